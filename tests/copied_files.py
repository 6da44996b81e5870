"""Reads what `decant copy` left in a folder, through DuckDB."""

import json
import subprocess

FORMATS = ["parquet", "csv", "jsonl"]


def duckdb(decant, sql):
    """The rows of a query, as tuples."""
    command = ["duckdb", "-json", "-c", f"SET TimeZone = 'UTC'; {sql}"]
    done = subprocess.run(command, cwd=decant.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [tuple(row.values()) for row in json.loads(done.stdout.strip() or "[]")]


def table_rows(decant, folder, kind="parquet"):
    """A table's rows, in the order of its first column."""
    reader = {"parquet": "read_parquet", "csv": "read_csv", "jsonl": "read_ndjson"}[kind]
    return duckdb(decant, f"FROM {reader}('{folder}/*.{kind}', union_by_name = true) ORDER BY 1")


def column_types(decant, path):
    return [row[1] for row in duckdb(decant, f"FROM (DESCRIBE FROM '{path}')")]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def strays(folder):
    """What only a run that is under way should have."""
    return [*folder.rglob(".decant-*"), *folder.rglob("*.journal")]
