"""Other loading tools, each run once on the workloads that it can do."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import Comparison, Failure, fingerprint, measure, shell
from workloads import Workload

HERE = Path(__file__).resolve().parent
MOST_SECONDS = 120


@dataclass
class Peer:
    name: str
    # A shell command for each workload, by its name.
    commands: dict[str, str]


def python_environment() -> Path:
    """Has the packages of peers.txt, and is kept beside the toolchain."""
    listed = HERE / "peers.txt"
    cache = Path(os.environ["DECANT_TOOLCHAIN"]).parent
    folder = cache / f"peers-{hashlib.sha256(listed.read_bytes()).hexdigest()[:12]}"
    if not (folder / ".complete").exists():
        print(f"Installing Sling and dlt into {folder}", file=sys.stderr)
        pip = [str(folder / "bin" / "pip"), "install", "-q", "--disable-pip-version-check"]
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([*pip, "-r", listed], stdout=sys.stderr, check=True)
        (folder / ".complete").touch()
    return folder


def sling(environment: Path) -> Peer:
    program = next(environment.glob("lib/*/site-packages/sling_linux_amd64/bin/sling-*"))
    run = f"SLING_DIRECT_INSERT=true SLING_LOADED_AT_COLUMN=false {program} run"
    postgres = '"$PG?sslmode=disable"'
    load = f"--tgt-conn {postgres} --tgt-object public.sales_copy --mode truncate"
    merge = f"--tgt-conn {postgres} --tgt-object public.sales_merged --mode incremental"
    merge += " --primary-key id"
    read = f"--src-conn {postgres} --src-stream public.sales"
    read_mysql = '--src-conn "$MYSQL_URL" --src-stream "${MYSQL_URL##*/}.sales"'
    nulls = "--src-options " + shlex.quote('{"empty_as_null": true}')
    times = shlex.quote('{"datetime_format": "YYYY-MM-DD HH:mm:ss"}')
    return Peer(
        "Sling",
        {
            "pg-to-pg": f"{run} {read} {load}",
            "pg-to-csv": f"{run} {read} --tgt-object file://out.csv --tgt-options {times}",
            "csv-to-pg": f"{run} {nulls} --src-stream file://sales.csv {load}",
            "mysql-to-pg": f"{run} {read_mysql} {load}",
            "insert-update": f"{run} {nulls} --src-stream file://changes.csv {merge}",
        },
    )


def dlt(environment: Path) -> Peer:
    run = f"DLT_DATA_DIR=$HOME {environment}/bin/python {HERE}/dlt_load.py"
    names = ["pg-to-pg", "csv-to-pg", "mysql-to-pg", "insert-update"]
    return Peer("dlt", {name: f"{run} {name}" for name in names})


def pgloader() -> Peer:
    """It cannot log in to MySQL 9, whose ways of logging in it does not know."""
    if not shutil.which("pgloader") and shutil.which("apt-get") and os.geteuid() == 0:
        install = ["apt-get", "install", "-qy", "--no-install-recommends", "pgloader"]
        subprocess.run(install, stdout=sys.stderr, check=False)
    if not shutil.which("pgloader"):
        print("pgloader is left out: install it, as by `apt install pgloader`", file=sys.stderr)
        return Peer("pgloader", {})

    load = (
        "LOAD DATABASE FROM $PG INTO $PG "
        "WITH data only, reset no sequences, batch rows = 25000, prefetch rows = 25000 "
        "INCLUDING ONLY TABLE NAMES MATCHING 'sales' IN SCHEMA 'public' "
        "ALTER TABLE NAMES MATCHING 'sales' IN SCHEMA 'public' RENAME TO 'sales_copy';"
    )
    run = f'echo "{load}" > job.load && pgloader --root-dir "$HOME" --on-error-stop job.load'
    return Peer("pgloader", {"pg-to-pg": run})


def install_peers() -> list[Peer]:
    environment = python_environment()
    return [sling(environment), dlt(environment), pgloader()]


def confined(command: str, closed_port: int) -> str:
    """Runs with a new home, without telemetry, and knowing only the benchmark's own servers.

    Sling's look for a newer version has no switch, so its proxy is a port that takes no calls.
    """
    proxy = f"http://127.0.0.1:{closed_port}"
    kept = " ".join(f'{name}="${name}"' for name in ("PATH", "TZ", "PG", "MYSQL_URL"))
    quiet = "SLING_DISABLE_TELEMETRY=true RUNTIME__DLTHUB_TELEMETRY=false"
    return (
        f'env -i {kept} HOME="$(mktemp -d -p "$PWD")" {quiet} HTTP_PROXY={proxy} '
        f"HTTPS_PROXY={proxy} timeout {MOST_SECONDS} bash -c {shlex.quote(command)} &> peer.log"
    )


def peer_cell(workload: Workload, command: str, found: Comparison) -> str:
    try:
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            theirs = measure(workload, confined(command, closed.getsockname()[1]))
        differs = "" if fingerprint(workload) == found.output else ", other rows"
    except Failure:
        print(shell("tail -n 20 peer.log"), file=sys.stderr)
        return "failed"
    times = theirs.seconds / found.ours.seconds
    return f"{theirs.seconds:.1f} s ({times:.1f}×), {theirs.peak_megabytes:.0f} MB{differs}"


def print_peers(peers: list[Peer], workloads: list[Workload], found: dict[str, Comparison]) -> None:
    print(f"### Other tools\n\n| Workload | decant | {' | '.join(each.name for each in peers)} |")
    print("|---|--:|" + "--:|" * len(peers))
    for workload in workloads:
        commands = [peer.commands.get(workload.name) for peer in peers]
        if workload.name not in found or not any(commands):
            continue
        ours = found[workload.name]
        cells = [peer_cell(workload, each, ours) if each else "" for each in commands]
        own = f"{ours.ours.seconds:.1f} s, {ours.ours.peak_megabytes:.0f} MB"
        print(f"| {workload.name} | {own} | {' | '.join(cells)} |", flush=True)
    print()
