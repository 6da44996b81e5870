"""The SFTP entries refuse a server that they do not know. OpenSSH serves, and admits nobody."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from server_launcher import free_port

# As root, sshd would need an account of its own on the machine.
AS_USER = {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def make_key(path):
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path]
    subprocess.run(command, check=True, **AS_USER)
    return path.with_suffix(".pub").read_text()


@pytest.fixture(scope="module")
def sshd():
    """Its port, and lines for known_hosts with its key and with another."""
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        if AS_USER:
            shutil.chown(folder, "nobody")
        lines = {key: f"[127.0.0.1]:{port} {make_key(folder / key)}" for key in ("own", "other")}
        settings = [
            f"ListenAddress 127.0.0.1:{port}",
            f"HostKey {folder}/own",
            "PidFile none",
            "PerSourcePenalties no",
            "DenyUsers *",
        ]
        (folder / "config").write_text("\n".join(settings) + "\n")
        command = [shutil.which("sshd"), "-D", "-e", "-f", folder / "config"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **AS_USER) as server:
            try:
                assert any("listening" in line for line in server.stderr)
                yield port, lines
            finally:
                server.terminate()


@pytest.mark.parametrize("known", ["no file", "no line", "other", "own"])
def test_only_a_known_server_is_offered_the_login(decant, sshd, known):
    port, lines = sshd
    if known != "no file":
        decant.write(".ssh/known_hosts", lines.get(known, ""))
    source = decant.write("out/a", "a")
    server = {"server": "127.0.0.1", "port": port, "user": "etl", "password": "s3cret!"}
    put = {"sftp_put": server | {"from": "out", "afterwards": "delete"}}
    log = decant.run({"entries": [put]}, status=1).log
    assert ("known_hosts" in log) == (known != "own")
    assert ("sftp://127.0.0.1" in log) == (known == "own")
    assert "s3cret" not in log
    assert source.exists()
