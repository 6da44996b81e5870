"""What a workload is, and the pieces that workloads are made of."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from typing import Any

Options = dict[str, Any]

# Name, Kettle type, Kettle mask, DuckDB type.
COLUMNS = [
    ("id", "integer", "#", "BIGINT"),
    ("units", "integer", "#", "BIGINT"),
    ("price", "number", "0.00", "DOUBLE"),
    ("weight", "number", "0.######", "DOUBLE"),
    ("shelf", "string", "", "VARCHAR"),
    ("customer", "string", "", "VARCHAR"),
    ("remark", "string", "", "VARCHAR"),
    ("day", "date", "yyyy-MM-dd", "DATE"),
    ("seen", "date", "yyyy-MM-dd HH:mm:ss", "TIMESTAMP"),
    ("paid", "boolean", "", "VARCHAR"),
]
NAMES = [name for name, *_ in COLUMNS]
FIELDS = [{"name": name, "type": kind, "format": mask} for name, kind, mask, _ in COLUMNS]


@dataclass
class Job:
    entries: list[Options]
    # The steps of each .ktr file that they run, by its name.
    transformations: dict[str, list[Options]] = field(default_factory=dict)


# The steps of a Kettle file, a Kettle job, an entry of a YAML job, the arguments of `decant copy`,
# or "sqoop" and its own.
Work = list[Options] | Job | Options | str


@dataclass
class Workload:
    name: str
    work: Work
    against: str
    # A shell command, with $PG for PostgreSQL's URL and $MYSQL for MySQL's client.
    command: str = ""
    # In place of `command`: other work of decant's own.
    baseline: Work = ""
    # A shell command that writes the right output, where `command` does not. It is not timed.
    reference: str = ""
    # The most that decant's time may be over the other's, and the most memory that it may take.
    target: float | None = None
    target_megabytes: int | None = None
    # More arguments for decant.
    flags: str = ""
    baseline_flags: str = ""
    # The table that both fill; without one, both write out.csv.
    table: str = ""
    # SQL to run in PostgreSQL before each run.
    reset: str = ""
    ordered: bool = False
    # A shell command to run once before.
    prepare: str = ""
    # A shell command that makes out.csv of what decant wrote. It is not timed.
    gather: str = ""
    # A shell command that prints a checksum of the output, where that is not rows.
    checksum: str = ""
    # A shell command to run once after.
    clean_up: str = ""
    # For a workload that takes long.
    most_runs: int | None = None


def read_csv(file: str = "sales.csv", lazy: bool = False) -> Options:
    return {"read_csv": {"file": file, "fields": FIELDS, "lazy": lazy}}


def write_csv(fields: list[Options]) -> Options:
    listed = [{"name": each["name"], "format": each.get("format", "")} for each in fields]
    return {"write_text": {"file": "out.csv", "fields": listed}}


def read_table(connection: str, table: str = "sales") -> Options:
    return {"read_table": {"connection": connection, "sql": f"SELECT * FROM {table}"}}


def psql(*statements: str) -> str:
    return 'psql -Xq -v ON_ERROR_STOP=1 "$PG" ' + " ".join(
        f"-c {shlex.quote(s)}" for s in statements
    )


def duckdb(query: str, file: str = "out.csv") -> str:
    return "duckdb -c " + shlex.quote(f"COPY ({query}) TO '{file}'")


def duck_csv(file: str = "sales.csv") -> str:
    types = ", ".join(f"{name}: '{kind}'" for name, _, _, kind in COLUMNS)
    return f"read_csv('{file}', header = true, columns = {{{types}}})"


LINES_CHECKSUM = "tr -d '\\r' < out.csv | cksum"
EMPTY_THE_COPY = "TRUNCATE sales_copy; CHECKPOINT"
MYSQL_PIPE = "$MYSQL --quick --batch -N -e 'SELECT * FROM sales' | " + psql(
    "COPY sales_copy FROM STDIN NULL 'NULL'"
)
