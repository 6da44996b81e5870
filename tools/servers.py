"""Starts and stops throwaway servers on free loopback ports."""

from __future__ import annotations

import argparse
import json
import os
import secrets
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from hadoop_servers import start_hbase, start_hdfs, start_hive
from server_launcher import Launcher, Server, free_port, succeeds
from spark_servers import start_spark

STATE = Path(__file__).resolve().parent.parent / "build" / "servers.json"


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
        succeeds(["pg_isready", "--host=127.0.0.1", f"--port={port}"]),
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
        succeeds(["mysqladmin", "--no-defaults", "--host=127.0.0.1", f"--port={port}", "ping"]),
        f"mysql://decant:{password}@127.0.0.1:{port}/decant",
    )


STARTERS: dict[str, Callable[[bool], Server]] = {
    "postgres": start_postgres,
    "mysql": start_mysql,
    "hdfs": start_hdfs,
    "hive": start_hive,
    "hbase": start_hbase,
    "spark": start_spark,
}
# The others need a JVM.
DATABASES = ["postgres", "mysql"]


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


def addresses(servers: dict[str, Server]) -> dict[str, str]:
    others = {name: text for each in servers.values() for name, text in each.variables.items()}
    return others | {
        variable(name): url
        for own_name, server in servers.items()
        for name, url in {own_name: server.url, **server.other_urls}.items()
    }


def recorded() -> dict[str, Server]:
    state = json.loads(STATE.read_text()) if STATE.exists() else {}
    return {name: Server(**fields) for name, fields in state.items()}


def up(names: list[str], durable: bool) -> None:
    servers = {name: server for name, server in recorded().items() if server.is_running()}
    servers |= start([name for name in names if name not in servers], durable)
    STATE.parent.mkdir(exist_ok=True)
    STATE.touch(mode=0o600)
    STATE.write_text(json.dumps({name: asdict(server) for name, server in servers.items()}))
    variables = addresses(servers)
    homes = [os.environ["DECANT_TOOLCHAIN"], variables.get("SPARK_HOME")]
    clients = ":".join(f"{home}/bin" for home in homes if home)
    print(f'export PATH={shlex.quote(clients)}:"$PATH"')
    for name, url in variables.items():
        print(f"export {name}={shlex.quote(url)}")


def down() -> None:
    for server in recorded().values():
        server.stop()
    STATE.unlink(missing_ok=True)


def run_with_servers(command: list[str], names: list[str], durable: bool) -> int:
    """Run a command, with a server of its own for each one that the environment does not name."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    servers = start([name for name in names if variable(name) not in os.environ], durable)
    try:
        return subprocess.run(command, env=os.environ | addresses(servers), check=False).returncode
    finally:
        for server in servers.values():
            server.stop()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--durable", action="store_true", help="sync to disk, as in production")
    parser.add_argument("--also", action="append", default=[], choices=list(STARTERS))
    parser.add_argument("action", choices=["up", "down", "with"])
    parser.add_argument("words", nargs=argparse.REMAINDER, help="server names, or the command")
    arguments = parser.parse_args()
    if arguments.action == "with":
        return run_with_servers(arguments.words, DATABASES + arguments.also, arguments.durable)
    if arguments.action == "down":
        down()
    elif unknown := set(arguments.words) - set(STARTERS):
        parser.error(f"no server named {', '.join(unknown)}; choose from {', '.join(STARTERS)}")
    else:
        up(arguments.words or DATABASES, arguments.durable)
    return 0


if __name__ == "__main__":
    sys.exit(main())
