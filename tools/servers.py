"""Starts and stops throwaway PostgreSQL and MySQL servers on free loopback ports."""

from __future__ import annotations

import argparse
import json
import os
import pwd
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

STATE = Path(__file__).resolve().parent.parent / "build" / "servers.json"
WAIT_SECONDS = 180


@dataclass
class Server:
    """A running server, whose data is deleted when it stops."""

    url: str
    pid: int
    folder: str

    def is_running(self) -> bool:
        """Tell whether the process is alive and is still this server."""
        try:
            return self.folder.encode() in Path(f"/proc/{self.pid}/cmdline").read_bytes()
        except OSError:
            return False

    def stop(self) -> None:
        """End the server at once and delete its data."""
        if self.is_running():
            quickest = signal.SIGQUIT if self.url.startswith("postgresql") else signal.SIGKILL
            os.kill(self.pid, quickest)
        deadline = time.monotonic() + WAIT_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            time.sleep(0.05)
        shutil.rmtree(self.folder, ignore_errors=True)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Launcher:
    """Runs a server's programs in a new folder, as "nobody" when we are root."""

    def __init__(self, name: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"decant-{name}-"))
        self.log = self.folder / "log"
        self.options: dict[str, Any] = {"cwd": self.folder, "stdin": subprocess.DEVNULL}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o644)
        return path

    def spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True, **self.options
            )

    def run(self, command: list[str]) -> None:
        if self.spawn(command).wait() != 0:
            raise self.failure(command)

    def serve(self, command: list[str], probe: list[str], url: str) -> Server:
        """Start a server and wait until the probe command succeeds."""
        process = self.spawn(command)
        deadline = time.monotonic() + WAIT_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            if subprocess.run(probe, capture_output=True, check=False).returncode == 0:
                return Server(url, process.pid, str(self.folder))
            time.sleep(0.1)
        process.kill()
        raise self.failure(command)

    def failure(self, command: list[str]) -> RuntimeError:
        log = self.log.read_text(errors="replace")
        shutil.rmtree(self.folder, ignore_errors=True)
        return RuntimeError(f"{command[0]} did not start:\n{log}")


def start_postgres(durable: bool = False) -> Server:
    launcher = Launcher("postgres")
    data, port, password = launcher.folder / "data", free_port(), secrets.token_hex(8)
    launcher.run(
        [
            "initdb",
            f"--pgdata={data}",
            "--username=decant",
            f"--pwfile={launcher.write('password', password)}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]
    )
    settings = {
        "listen_addresses": "127.0.0.1",
        "port": port,
        "unix_socket_directories": "",
        "timezone": "UTC",
        "max_connections": 200,
        "max_prepared_transactions": 10,
        "max_wal_size": "4GB",
        "fsync": "on" if durable else "off",
    }
    return launcher.serve(
        ["postgres", "-D", str(data), *(f"--{key}={value}" for key, value in settings.items())],
        ["pg_isready", "--host=127.0.0.1", f"--port={port}"],
        f"postgresql://decant:{password}@127.0.0.1:{port}/postgres",
    )


def start_mysql(durable: bool = False) -> Server:
    launcher = Launcher("mysql")
    port, password = free_port(), secrets.token_hex(8)
    mysqld = ["mysqld", "--no-defaults", f"--datadir={launcher.folder / 'data'}"]
    launcher.run([*mysqld, "--initialize-insecure", "--innodb-flush-method=nosync"])
    accounts = launcher.write(
        "accounts.sql",
        f"ALTER USER root@localhost IDENTIFIED BY '{password}';\n"
        f"CREATE USER decant@'%' IDENTIFIED BY '{password}';\n"
        "GRANT ALL ON *.* TO decant@'%' WITH GRANT OPTION;\n"
        "CREATE DATABASE decant;\n",
    )
    return launcher.serve(
        [
            *mysqld,
            f"--init-file={accounts}",
            "--bind-address=127.0.0.1",
            f"--port={port}",
            f"--socket={launcher.folder / 'socket'}",
            "--mysqlx=OFF",
            "--local-infile=ON",
            "--skip-log-bin",
            "--default-time-zone=+00:00",
            *([] if durable else ["--innodb-flush-method=nosync"]),
        ],
        ["mysqladmin", "--no-defaults", "--host=127.0.0.1", f"--port={port}", "ping"],
        f"mysql://decant:{password}@127.0.0.1:{port}/decant",
    )


STARTERS: dict[str, Callable[[bool], Server]] = {"postgres": start_postgres, "mysql": start_mysql}


def start(names: Iterable[str], durable: bool) -> dict[str, Server]:
    """Start servers side by side. If one fails, none is left running."""
    with ThreadPoolExecutor() as pool:
        starts = {name: pool.submit(STARTERS[name], durable) for name in names}
    servers = {name: each.result() for name, each in starts.items() if not each.exception()}
    for each in starts.values():
        if error := each.exception():
            for server in servers.values():
                server.stop()
            sys.exit(f"error: {error}")
    return servers


def variable(name: str) -> str:
    return f"DECANT_TEST_{name.upper()}"


def recorded() -> dict[str, Server]:
    state = json.loads(STATE.read_text()) if STATE.exists() else {}
    return {name: Server(**fields) for name, fields in state.items()}


def up(names: list[str], durable: bool) -> None:
    servers = {name: server for name, server in recorded().items() if server.is_running()}
    servers |= start([name for name in names if name not in servers], durable)
    STATE.parent.mkdir(exist_ok=True)
    STATE.touch(mode=0o600)
    STATE.write_text(json.dumps({name: asdict(server) for name, server in servers.items()}))
    print(f'export PATH={shlex.quote(os.environ["DECANT_TOOLCHAIN"] + "/bin")}:"$PATH"')
    for name, server in servers.items():
        print(f"export {variable(name)}={shlex.quote(server.url)}")


def down() -> None:
    for server in recorded().values():
        server.stop()
    STATE.unlink(missing_ok=True)


def run_with_servers(command: list[str], durable: bool) -> int:
    """Run a command, with a server of its own for each one that the environment does not name."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    servers = start([name for name in STARTERS if variable(name) not in os.environ], durable)
    try:
        urls = {variable(name): server.url for name, server in servers.items()}
        return subprocess.run(command, env=os.environ | urls, check=False).returncode
    finally:
        for server in servers.values():
            server.stop()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--durable", action="store_true", help="sync to disk, as in production")
    parser.add_argument("action", choices=["up", "down", "with"])
    parser.add_argument("words", nargs=argparse.REMAINDER, help="server names, or the command")
    arguments = parser.parse_args()
    if arguments.action == "with":
        return run_with_servers(arguments.words, arguments.durable)
    if arguments.action == "down":
        down()
    elif unknown := set(arguments.words) - set(STARTERS):
        parser.error(f"no server named {', '.join(unknown)}; choose from {', '.join(STARTERS)}")
    else:
        up(arguments.words or list(STARTERS), arguments.durable)
    return 0


if __name__ == "__main__":
    sys.exit(main())
