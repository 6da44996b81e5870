"""Runs a workload and what it is set against in turn, and checks that their outputs agree."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from workloads import Job, Options, Work, Workload, psql

BASH = ["bash", "-o", "pipefail", "-c"]


class Failure(Exception):
    """A command failed, or its output is wrong."""


@dataclass
class Measure:
    """The CPU time and memory are those of the client programs, not of a server."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float


@dataclass
class Comparison:
    ours: Measure
    theirs: Measure
    ratio: float
    # What `fingerprint` gives for the right output.
    output: str


def shell(command: str) -> str:
    done = subprocess.run([*BASH, command], text=True, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise Failure(f"this failed: {command[:300]}")
    return done.stdout


def reset(workload: Workload) -> None:
    shell("rm -rf out.csv")
    if workload.reset:
        shell(psql(*workload.reset.split("; ")))


def measure(workload: Workload, command: str) -> Measure:
    reset(workload)
    os.sync()
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    process = os.posix_spawnp("bash", [*BASH, command], os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise Failure(f"this failed: {command[:300]}")
    return Measure(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def fingerprint(workload: Workload) -> str:
    """The number of rows written, and a sum of their hashes that ignores how values are spelt."""
    if Path("out.csv").is_dir():
        # A cluster writes a folder of parts, each with the header.
        shell("mv out.csv parts && awk 'NR == 1 || FNR > 1' parts/part-* > out.csv && rm -r parts")
    if workload.checksum:
        return shell(workload.checksum).strip()
    if workload.table:
        sums = f"SELECT count(*), sum(hashtextextended(t::text, 0)) FROM {workload.table} t"
        return shell(psql(sums) + " -At").strip()
    numbered = "row_number() OVER () AS n, " if workload.ordered else ""
    names = shell("head -n 1 out.csv").strip().split(",")
    types = {"paid": "BOOLEAN", "day": "TIMESTAMP", "seen": "TIMESTAMP", "all_units": "DOUBLE"}
    listed = ", ".join(f"{name}: '{kind}'" for name, kind in types.items() if name in names)
    source = f"read_csv('out.csv', header = true{f', types = {{{listed}}}' if listed else ''})"
    query = f"SELECT count(*), sum(hash(t)) FROM (SELECT {numbered}* FROM {source}) t"
    return shell(f'duckdb -csv -noheader -c "{query}"').strip()


def connection(kind: str, variable: str) -> Options:
    url = urlsplit(os.environ[variable])
    return {
        "type": kind,
        "access": "Native",
        "server": url.hostname,
        "port": url.port,
        "database": url.path[1:],
        "user": url.username,
        "password": url.password,
        "attributes": {"SUPPORTS_BOOLEAN_DATA_TYPE": "Y", "SUPPORTS_TIMESTAMP_DATA_TYPE": "Y"},
    }


def write_kettle_file(file: str, contents: Options) -> None:
    used = {"pg": connection("POSTGRESQL", "PG"), "mysql": connection("MYSQL", "MYSQL_URL")}
    head = {"decant": 1, "behaviour": "kettle", "connections": used}
    Path("written.yaml").write_text(json.dumps(head | contents))
    shell(f'"$DECANT_BIN" convert --force written.yaml {file}')


def decant_command(work: Work, name: str, flags: str) -> str:
    """Writes the files that it needs."""
    if isinstance(work, str) and work.startswith("sqoop "):
        return f'"$DECANT_BIN" {work} 2> sqoop.log || ! cat sqoop.log >&2'
    if isinstance(work, str):
        arguments = f"copy {work}"
    elif isinstance(work, dict):
        Path(f"{name}.yaml").write_text(json.dumps({"decant": 1, "entries": [work]}))
        arguments = f"run {name}.yaml"
    elif isinstance(work, Job):
        for file, steps in work.transformations.items():
            write_kettle_file(f"{file}.ktr", {"parameters": {"NUMBER": ""}, "steps": steps})
        write_kettle_file(f"{name}.kjb", {"entries": work.entries})
        arguments = f"run {name}.kjb"
    else:
        write_kettle_file(f"{name}.ktr", {"steps": work})
        arguments = f"run {name}.ktr"
    return f'"$DECANT_BIN" {arguments} {flags} --level Error'


def typical(measures: list[Measure]) -> Measure:
    return Measure(
        statistics.median(each.seconds for each in measures),
        statistics.median(each.cpu_seconds for each in measures),
        max(each.peak_megabytes for each in measures),
    )


def compare(workload: Workload, runs: int) -> Comparison:
    own = decant_command(workload.work, workload.name, workload.flags)
    other = workload.command or decant_command(
        workload.baseline, f"{workload.name}-base", workload.baseline_flags
    )
    shell(workload.prepare)

    ours = [measure(workload, own)]
    shell(workload.gather)
    output = fingerprint(workload)
    theirs = [measure(workload, other)]
    if workload.reference:
        reset(workload)
        shell(workload.reference)
    if (expected := fingerprint(workload)) != output:
        raise Failure(f"the count and hash of the rows are {output}, and should be {expected}")

    # Short runs vary most, and cost least to repeat.
    is_short = ours[0].seconds + theirs[0].seconds < 0.5
    for _ in range(1, workload.most_runs or (runs * 5 if is_short else runs)):
        ours.append(measure(workload, own))
        theirs.append(measure(workload, other))
    shell(workload.clean_up)
    ratio = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
    return Comparison(typical(ours), typical(theirs), ratio, output)
