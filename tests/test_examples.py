"""The examples, on their own SQLite files and on servers."""

import shutil
import sqlite3

import pytest
from harness import ROOT


@pytest.fixture
def run_example(decant, database):
    """Runs a job with both of its connections on the database."""
    shutil.copytree(ROOT / "examples", decant.folder / "x", ignore=shutil.ignore_patterns("*.db"))
    moved = [f"--connection={name}={database.url}" for name in ("shop", "warehouse")]
    return lambda job: decant("run", f"x/{job}", *moved)


def as_text(rows):
    return [tuple(str(value) for value in row) for row in rows]


def test_each_example_runs_without_a_server(decant):
    shutil.copytree(ROOT / "examples", decant.folder / "x", ignore=shutil.ignore_patterns("*.db"))
    assert "Can run: 3 of 3 top-level jobs" in decant("check", "x").out
    for job in ("newest-rows/main.kjb", "watermark/main.yaml", "table-loop/main.yaml"):
        decant("run", f"x/{job}")
    warehouse = sqlite3.connect(decant.folder / "x/warehouse.db")
    tables = ("newest_orders", "order_history", "raw_customers", "raw_orders")
    counts = [warehouse.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]
    assert counts == [2, 5, 2, 2]


def test_the_first_command_of_the_readme_copies_each_row_once(decant):
    decant.write("examples/sample.db", (ROOT / "examples/sample.db").read_bytes())
    lines = (ROOT / "README.md").read_text().splitlines()
    words = next(line for line in lines if line.startswith("./dev ")).split()[2:]
    assert "Copied 5 rows into orders" in decant(*words).log
    assert "Copied 0 rows into orders" in decant(*words).log

    made = sqlite3.connect(":memory:")
    made.executescript((ROOT / "examples/sample.sql").read_text())
    copied = sqlite3.connect(decant.folder / "examples/copy.db")
    for query in ("SELECT * FROM customers", "SELECT * FROM orders"):
        assert as_text(copied.execute(query)) == as_text(made.execute(query))


def test_newest_rows_are_found_by_a_variable(run_example, database):
    assert "orders of 2026-03-04" in run_example("newest-rows/main.kjb").log
    query = "SELECT id, customer FROM newest_orders ORDER BY id"
    assert database(query) == [(4, "North Books"), (5, "Café Lumière")]

    database("INSERT INTO orders VALUES (6, 3, 1.25, '2026-03-05')")
    run_example("newest-rows/main.kjb")
    assert as_text(database("SELECT * FROM newest_orders")) == [("6", "O'Hara & Sons", "1.25")]


def test_a_watermark_lets_each_row_through_once(run_example, database):
    def run():
        run_example("watermark/main.yaml")
        ids = [row[0] for row in database("SELECT id FROM order_history ORDER BY id")]
        return ids, database("SELECT * FROM watermarks")

    assert run() == ([1, 2, 3, 4, 5], [("orders", 5)])
    database("INSERT INTO orders VALUES (9, 3, 1.25, '2026-03-05')")
    assert run() == ([1, 2, 3, 4, 5, 9], [("orders", 9)])
    assert run() == ([1, 2, 3, 4, 5, 9], [("orders", 9)])


def test_a_loop_copies_each_listed_table(run_example, database):
    for _ in range(2):
        run_example("table-loop/main.yaml")
        assert database("SELECT * FROM raw_customers ORDER BY id") == [
            (2, "Café Lumière", "FR", "shop"),
            (3, "O'Hara & Sons", "IE", "shop"),
        ]
        assert database("SELECT id, origin FROM raw_orders ORDER BY id") == [
            (2, "shop"),
            (4, "shop"),
        ]
