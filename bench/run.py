"""Times decant and its peers in turn on the same data, and prints the tables as Markdown."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from copies import COPIES
from growth import GROWTH, SPILLING
from hdfs import hdfs_workloads
from kettle_files import KETTLE_FILES
from peers import install_peers, print_peers
from timing import Comparison, Failure, Measure, compare, shell
from workloads import NAMES, Workload, psql

from spark import spark_workloads

DATABASE = f"decant_bench_{os.getpid()}"
HEADER = """\
| Workload | Against | Ratio | Target | Met | s | CPU s | MB | Its s | Its CPU s | Its MB |
|---|---|--:|---|---|--:|--:|--:|--:|--:|--:|"""

Tables = dict[str, list[Workload]]


def all_tables() -> Tables:
    return {
        "Kettle files": KETTLE_FILES,
        "Copies and Sqoop": COPIES,
        "Ten times the memory": SPILLING,
        "Ten times the work": GROWTH,
        "HDFS": hdfs_workloads(),
        "Spark": spark_workloads(),
    }


def table_row(workload: Workload, found: Comparison) -> str:
    def figures(of: Measure) -> str:
        return f"{of.seconds:.2f} | {of.cpu_seconds:.2f} | {of.peak_megabytes:.0f}"

    targets: dict[str, bool] = {}
    if workload.target:
        targets[f"{workload.target}"] = round(found.ratio, 2) <= workload.target
    if megabytes := workload.target_megabytes:
        targets[f"{megabytes} MB"] = found.ours.peak_megabytes <= megabytes
    met = ("yes" if all(targets.values()) else "**no**") if targets else ""
    against = workload.against.replace("|", "\\|")
    return (
        f"| {workload.name} | {against} | {found.ratio:.2f} | {', '.join(targets)} | {met} | "
        f"{figures(found.ours)} | {figures(found.theirs)} |"
    )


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


def make_data(workloads: list[Workload], rows: int) -> None:
    print(f"Making {rows:,} rows", file=sys.stderr)
    data = Path(__file__).with_name("data.sql")
    subprocess.run(["psql", "-Xq", f"-vrows={rows}", "-f", data, os.environ["PG"]], check=True)
    if any("$MYSQL" in workload.command for workload in workloads):
        fill_mysql()


def print_tables(tables: Tables, runs: int) -> dict[str, Comparison]:
    """A workload that fails says so in its row, and is missing from the result."""
    found = {}
    for title, workloads in tables.items():
        if workloads:
            print(f"### {title}\n\n{HEADER}")
        for workload in workloads:
            try:
                found[workload.name] = compare(workload, runs)
                print(table_row(workload, found[workload.name]), flush=True)
            except Failure as failure:
                print(f"error: in {workload.name}, {failure}", file=sys.stderr)
                print(f"| {workload.name} | **failed** |", flush=True)
        if workloads:
            print()
    return found


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"some of: {', '.join(names)}")
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peers", action="store_true", help="install and run other tools too")
    arguments = parser.parse_args()
    if unknown := set(arguments.workloads) - set(names):
        parser.error(f"no workload is named {', '.join(unknown)}")
    return arguments


def main() -> int:
    tables = all_tables()
    names = [workload.name for workloads in tables.values() for workload in workloads]
    arguments = parse_arguments(names)
    for title, workloads in tables.items():
        tables[title] = [each for each in workloads if each.name in (arguments.workloads or names)]
    chosen = [workload for workloads in tables.values() for workload in workloads]
    peers = install_peers() if arguments.peers else []

    server = os.environ["DECANT_TEST_POSTGRES"]
    mysql = urlsplit(os.environ["DECANT_TEST_MYSQL"])
    client = f"mysql --no-defaults -h {mysql.hostname} -P {mysql.port} -u {mysql.username}"
    os.environ["PG"] = urlsplit(server)._replace(path=f"/{DATABASE}").geturl()
    os.environ["MYSQL_URL"] = mysql._replace(path=f"/{DATABASE}").geturl()
    os.environ |= {"MYSQL": f"{client} {DATABASE}", "MYSQL_PWD": mysql.password or ""}
    os.environ |= {"TZ": "UTC", "ROWS": str(arguments.rows)}

    def on_both_servers(statement: str) -> None:
        subprocess.run(["psql", "-Xq", "-c", statement, server], check=True, cwd="/")
        subprocess.run([*client.split(), "-e", statement], check=True, cwd="/")

    on_both_servers(f"CREATE DATABASE {DATABASE}")
    try:
        with tempfile.TemporaryDirectory(prefix="decant-bench-") as folder:
            os.chdir(folder)
            os.environ["DECANT_HOME"] = f"{folder}/decant"
            make_data(chosen, arguments.rows)
            found = print_tables(tables, arguments.runs)
            if peers:
                print_peers(peers, chosen, found)
    finally:
        on_both_servers(f"DROP DATABASE {DATABASE}")
    return 0 if len(found) == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
