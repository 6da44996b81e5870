"""Times decant and its peers in turn on the same data, and checks that their outputs agree."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from hdfs import hdfs_workloads
from workloads import NAMES, WORKLOADS, Options, Workload, psql

DATABASE = f"decant_bench_{os.getpid()}"


@dataclass
class Measure:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def shell(command: str) -> str:
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", command], text=True)


def measure(command: str) -> Measure:
    """The CPU time and memory are those of the client programs, not of a server."""
    Path("out.csv").unlink(missing_ok=True)
    os.sync()
    start = time.perf_counter()
    words = ["bash", "-o", "pipefail", "-c", command]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status, usage = os.wait4(os.posix_spawnp("bash", words, os.environ, file_actions=quiet), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"error: this failed: {command}")
    return Measure(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def fingerprint(workload: Workload) -> str:
    """The number of rows written, and a sum of their hashes that ignores how values are spelt."""
    if workload.checksum:
        return shell(workload.checksum)
    if workload.table:
        sums = f"SELECT count(*), sum(hashtextextended(t::text, 0)) FROM {workload.table} t"
        return shell(psql(sums) + " -At")
    numbered = "row_number() OVER () AS n, " if workload.ordered else ""
    with Path("out.csv").open() as file:
        names = file.readline().strip().split(",")
    types = {"paid": "BOOLEAN", "all_units": "DOUBLE", "all_price": "DOUBLE"}
    listed = ", ".join(f"{name}: '{kind}'" for name, kind in types.items() if name in names)
    source = f"read_csv('out.csv', header = true{f', types = {{{listed}}}' if listed else ''})"
    query = f"SELECT count(*), sum(hash(t)) FROM (SELECT {numbered}* FROM {source}) t"
    return subprocess.check_output(["duckdb", "-csv", "-noheader", "-c", query], text=True)


def connection(kind: str, variable: str) -> Options:
    url = urlsplit(os.environ[variable])
    return {
        "type": kind,
        "access": "Native",
        "server": url.hostname,
        "port": url.port,
        "database": DATABASE,
        "user": url.username,
        "password": url.password,
        "attributes": {"SUPPORTS_BOOLEAN_DATA_TYPE": "Y", "SUPPORTS_TIMESTAMP_DATA_TYPE": "Y"},
    }


def decant_arguments(workload: Workload) -> str:
    if isinstance(workload.work, str):
        if workload.work.startswith("sqoop "):
            return f"{workload.work} 2> sqoop.log || ! cat sqoop.log >&2"
        return f"copy {workload.work} --level Error"
    if isinstance(workload.work, dict):
        Path("job.yaml").write_text(json.dumps({"decant": 1, "entries": [workload.work]}))
        return "run job.yaml --level Error"
    connections = {
        "pg": connection("POSTGRESQL", "DECANT_TEST_POSTGRES"),
        "mysql": connection("MYSQL", "DECANT_TEST_MYSQL"),
    }
    pipeline = {"decant": 1, "behaviour": "kettle", "connections": connections}
    Path("pipeline.yaml").write_text(json.dumps(pipeline | {"steps": workload.work}))
    shell(f'"$DECANT_BIN" convert pipeline.yaml {workload.name}.ktr')
    return f"run {workload.name}.ktr --level Error"


def compare(workload: Workload, runs: int) -> str:
    commands = [f'"$DECANT_BIN" {decant_arguments(workload)}', workload.command]
    shell(workload.prepare)
    ours: list[Measure] = []
    theirs: list[Measure] = []
    outputs = set()
    for run in range(runs):
        for command, measures in zip(commands, (ours, theirs), strict=True):
            if workload.reset:
                shell(psql(*workload.reset.split("; ")))
            measures.append(measure(command))
            if run == 0:
                shell(workload.gather if measures is ours else "")
                outputs.add(fingerprint(workload).strip())
    shell(workload.clean_up)
    if len(outputs) != 1:
        sys.exit(f"error: in {workload.name}, the rows and hashes differ: {sorted(outputs)}")

    def figures(measures: list[Measure]) -> str:
        seconds = statistics.median(each.seconds for each in measures)
        cpu = statistics.median(each.cpu_seconds for each in measures)
        return f"{seconds:.2f} | {cpu:.2f} | {max(each.peak_megabytes for each in measures):.0f}"

    ratio = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
    peer = workload.peer.replace("|", "\\|")
    return f"| {workload.name} | {peer} | {ratio:.2f} | {figures(ours)} | {figures(theirs)} |"


def fill_mysql() -> None:
    columns = ", ".join([*NAMES[:-1], "paid::integer"])
    shell(psql(f"COPY (SELECT {columns} FROM sales) TO STDOUT") + " > sales.tsv")
    table = (
        "CREATE TABLE sales (id bigint PRIMARY KEY, units int, price decimal(12, 2), "
        "weight double, shelf varchar(20), customer varchar(40), remark varchar(100), day date, "
        "seen datetime, paid boolean)"
    )
    shell(
        f"$MYSQL --local-infile -e \"{table}; LOAD DATA LOCAL INFILE 'sales.tsv' INTO TABLE sales\""
    )


def run_all(workloads: list[Workload], rows: int, runs: int) -> None:
    data = Path(__file__).resolve().with_name("data.sql")
    with tempfile.TemporaryDirectory(prefix="decant-bench-") as folder:
        os.chdir(folder)
        print(f"Making {rows:,} rows", file=sys.stderr)
        subprocess.run(["psql", "-Xq", f"-vrows={rows}", "-f", data, os.environ["PG"]], check=True)
        if any("$MYSQL" in workload.command for workload in workloads):
            fill_mysql()
        print("| Workload | Peer | Ratio | s | CPU s | MB | Peer s | Peer CPU s | Peer MB |")
        print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
        for workload in workloads:
            print(compare(workload, runs), flush=True)


def main() -> None:
    workloads = WORKLOADS + hdfs_workloads()
    names = [workload.name for workload in workloads]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"some of: {', '.join(names)}")
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.workloads) - set(names):
        parser.error(f"no workload is named {', '.join(unknown)}")

    server = os.environ["DECANT_TEST_POSTGRES"]
    mysql = urlsplit(os.environ["DECANT_TEST_MYSQL"])
    client = f"mysql --no-defaults -h {mysql.hostname} -P {mysql.port} -u {mysql.username}"
    os.environ["PG"] = urlsplit(server)._replace(path=f"/{DATABASE}").geturl()
    os.environ["MYSQL_URL"] = mysql._replace(path=f"/{DATABASE}").geturl()
    os.environ |= {"MYSQL": f"{client} {DATABASE}", "MYSQL_PWD": mysql.password or "", "TZ": "UTC"}

    def on_both_servers(statement: str) -> None:
        subprocess.run(["psql", "-Xq", "-c", statement, server], check=True, cwd="/")
        subprocess.run([*client.split(), "-e", statement], check=True, cwd="/")

    on_both_servers(f"CREATE DATABASE {DATABASE}")
    try:
        chosen = [each for each in workloads if each.name in (arguments.workloads or names)]
        run_all(chosen, arguments.rows, arguments.runs)
    finally:
        on_both_servers(f"DROP DATABASE {DATABASE}")


if __name__ == "__main__":
    main()
