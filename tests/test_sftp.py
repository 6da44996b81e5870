"""The SFTP entries, against a server on this machine."""

import asyncio
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import asyncssh
import pytest

PASSWORD = "s3cret!"
PASSPHRASE = "open sesame"


def make_key(path, passphrase=None):
    key = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
    key.write_private_key(path, "pkcs8-pem", passphrase)
    return key


def public(key):
    return key.export_public_key().decode()


@pytest.fixture
def sshd(tmp_path_factory):
    """A server with accounts of its own, which sees one folder."""
    keys, home = tmp_path_factory.mktemp("keys"), tmp_path_factory.mktemp("home")
    host, user = make_key(keys / "host"), make_key(keys / "user", PASSPHRASE)

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, _user, password):
            return password == PASSWORD

    async def listen():
        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_factory=Server,
            server_host_keys=[host],
            authorized_client_keys=asyncssh.import_authorized_keys(public(user)),
            sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(home)),
            gss_host=None,
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    port = server.get_port()
    known = f"[127.0.0.1]:{port} {public(host)}"
    yield SimpleNamespace(port=port, home=home, key=str(keys / "user"), known=known)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    server.close()


@pytest.fixture
def remote(sshd):
    """The server's folder /remote."""
    (sshd.home / "remote").mkdir()
    return sshd.home / "remote"


@pytest.fixture
def sftp(decant, sshd):
    """Run one SFTP entry, after any others, as a Kettle job."""
    decant.write(".ssh/known_hosts", sshd.known)

    def run(kind, options, *before, **more):
        server = {"server": "127.0.0.1", "port": sshd.port, "user": "etl"}
        server |= {"key_file": sshd.key, "passphrase": PASSPHRASE}
        entries = [*before, {kind: server | options}]
        decant.write("job.yaml", {"behaviour": "kettle", "entries": entries})
        decant("convert", "job.yaml", "job.kjb", "--force")
        return decant.run("job.kjb", **more)

    return run


def contents(folder: Path):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_puts_files_in_place_of_old_ones(decant, sftp, remote):
    files = {"big.csv": os.urandom(300_000), 'a "b" #é%20.csv': b"new", "empty.csv": b""}
    for name, content in files.items():
        decant.write(f"out/{name}", content)
    decant.write("out/other.txt", "")
    decant.write(remote / 'a "b" #é%20.csv', "old and longer")
    put = {"from": "out", "matching": r".*\.csv", "remote_folder": "/remote"}
    sftp("sftp_put", put | {"afterwards": "move", "move_to": "sent"})
    assert contents(remote) == contents(decant.folder / "sent") == files
    assert list(contents(decant.folder / "out")) == ["other.txt"]


@pytest.mark.parametrize("in_place", ["N", "Y"])
def test_puts_the_results_files_into_a_new_folder_below_home(decant, sftp, sshd, in_place):
    decant.write("a", "a")
    put = {
        "from_result_files": True,
        "remote_folder": f"{in_place}/b",
        "create_remote_folder": True,
    }
    sftp("sftp_put", put, {"add_result_files": ["a"]}, env={"DECANT_SFTP_IN_PLACE": in_place})
    assert contents(sshd.home / in_place / "b") == {"a": b"a"}


def test_a_failed_put_keeps_its_source(decant, sftp, remote):
    source = decant.write("out/a", "a")
    put = {"from": "out", "remote_folder": "/none", "afterwards": "delete"}
    sftp("sftp_put", put, status=1)
    assert source.exists()


def test_gets_and_removes_files_but_no_folder(decant, sftp, remote):
    decant.write(remote / "a b.csv", "a")
    decant.write(remote / "x b.csv/inner", "")
    decant.write(remote / "b.csv", "")
    decant.write(remote / "c.txt", "c")
    get = {"remote_folder": "/remote", "to": "in", "matching": r".*\.csv", "remove": True}
    sftp("sftp_get", get)
    assert contents(decant.folder / "in") == {"a b.csv": b"a", "b.csv": b""}
    assert contents(remote) == {"c.txt": b"c"}


@pytest.mark.parametrize("known", ["no file", "no line", "another key"])
def test_an_unknown_host_key_is_refused(decant, sftp, sshd, remote, known):
    hosts = decant.write(".ssh/known_hosts", "")
    if known == "no file":
        hosts.unlink()
    if known == "another key":
        hosts.write_text(f"[127.0.0.1]:{sshd.port} {public(make_key(decant.folder / 'o'))}")
    decant.write(remote / "a", "a")
    log = sftp("sftp_get", {"remote_folder": "/remote", "to": "in"}, status=1).log
    assert "known_hosts" in log
    assert contents(decant.folder / "in") == {}


def test_a_wrong_passphrase_fails_unseen(decant, sftp, remote):
    get = {"remote_folder": "/remote", "to": "in", "passphrase": "wrong words"}
    assert "wrong words" not in sftp("sftp_get", get, status=1).log


@pytest.mark.parametrize(("password", "got"), [(PASSWORD, {"a": b"a"}), ("wrong words", {})])
def test_logs_in_by_password(decant, sftp, remote, password, got):
    decant.write(remote / "a", "a")
    get = {"remote_folder": "remote", "to": "in", "use_key": False, "password": password}
    assert password not in sftp("sftp_get", get, status=0 if got else 1).log
    assert contents(decant.folder / "in") == got
