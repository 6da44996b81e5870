"""Each workload as a decant pipeline, beside the fastest ordinary way to do the same."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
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
DUCK_TYPES = ", ".join(f"{name}: '{kind}'" for name, _, _, kind in COLUMNS)
DUCK_SALES = f"read_csv('sales.csv', header = true, columns = {{{DUCK_TYPES}}})"


@dataclass
class Workload:
    name: str
    # The steps of a Kettle file, a job's entry, the arguments of `decant copy`, or "sqoop" and
    # its own.
    work: list[Options] | Options | str
    peer: str
    # A shell command, with $PG for PostgreSQL's URL and $MYSQL for MySQL's client.
    command: str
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


def read_csv(file: str = "sales.csv") -> Options:
    return {"read_csv": {"file": file, "fields": FIELDS}}


def write_csv(fields: list[Options]) -> Options:
    listed = [{"name": each["name"], "format": each.get("format", "#")} for each in fields]
    return {"write_text": {"file": "out.csv", "fields": listed}}


def read_table(connection: str) -> Options:
    return {"read_table": {"connection": connection, "sql": "SELECT * FROM sales"}}


def psql(*statements: str) -> str:
    return 'psql -Xq -v ON_ERROR_STOP=1 "$PG" ' + " ".join(
        f"-c {shlex.quote(s)}" for s in statements
    )


def duckdb(query: str) -> str:
    return "duckdb -c " + shlex.quote(f"COPY ({query}) TO 'out.csv'")


LOAD = {"write_table": {"connection": "pg", "table": "sales_copy", "truncate": True}}
EMPTY_THE_COPY = "TRUNCATE sales_copy; CHECKPOINT"
TOTAL = {"name": "total", "type": "number", "format": "0.00"}
SUMS = [("sales", "count_rows", "id"), ("units", "sum", "units"), ("price", "sum", "price")]
CHANGES = ", ".join(f"{name} = excluded.{name}" for name in NAMES[1:])

MYSQL_PIPE = "$MYSQL --quick --batch -N -e 'SELECT * FROM sales' | " + psql(
    "COPY sales_copy FROM STDIN NULL 'NULL'"
)
NEW_EVENTS = '"$PG" "$PG" --table events --into events_copy --incremental id'
SMALL_TABLES = range(200)

WORKLOADS = [
    Workload(
        "pg-to-pg",
        [read_table("pg"), LOAD],
        "text COPY | COPY",
        psql("COPY sales TO STDOUT") + " | " + psql("COPY sales_copy FROM STDIN"),
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "pg-to-csv",
        [read_table("pg"), write_csv(FIELDS)],
        "COPY TO",
        psql("COPY sales TO STDOUT CSV HEADER") + " > out.csv",
    ),
    Workload(
        "csv-to-pg",
        [read_csv(), LOAD],
        "COPY FROM",
        psql("COPY sales_copy FROM STDIN CSV HEADER") + " < sales.csv",
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "mysql-to-pg",
        [read_table("mysql"), LOAD],
        "mysql | COPY",
        MYSQL_PIPE,
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "csv-filter",
        [
            read_csv(),
            {"filter": "units >= 500"},
            {
                "calculate": [
                    {**TOTAL, "function": "multiply", "a": "price", "b": "units"},
                    {"name": "year", "type": "integer", "function": "year", "a": "day"},
                ]
            },
            write_csv([*FIELDS, TOTAL, {"name": "year"}]),
        ],
        "DuckDB",
        duckdb(
            f"SELECT *, round(price * units, 2) AS total, year(day) AS year FROM {DUCK_SALES} "
            "WHERE units >= 500"
        ),
        ordered=True,
    ),
    Workload(
        "csv-sort",
        [read_csv(), {"sort": ["customer", "id"]}, write_csv(FIELDS)],
        "DuckDB",
        duckdb(f"SELECT * FROM {DUCK_SALES} ORDER BY customer, id"),
        ordered=True,
    ),
    Workload(
        "csv-group",
        [
            read_csv(),
            {
                "group": {
                    "by": "shelf",
                    "aggregates": [
                        {"name": f"all_{name}", "function": function, "field": field}
                        for name, function, field in SUMS
                    ],
                }
            },
            write_csv(
                [{"name": "shelf"}, *({"name": f"all_{n}", "format": "0.##"} for n, *_ in SUMS)]
            ),
        ],
        "DuckDB",
        duckdb(
            "SELECT shelf, count(*) AS all_sales, sum(units) AS all_units, "
            f"round(sum(price), 2) AS all_price FROM {DUCK_SALES} GROUP BY shelf"
        ),
    ),
    Workload(
        "csv-lookup",
        [
            {
                "read_csv": {"file": "customers.csv", "fields": ["customer", "area", "band"]},
                "name": "customers",
            },
            read_csv(),
            {"lookup": {"table": "customers", "keys": "customer", "values": ["area", "band"]}},
            write_csv([*FIELDS, {"name": "area"}, {"name": "band"}]),
        ],
        "DuckDB",
        duckdb(f"SELECT * FROM {DUCK_SALES} LEFT JOIN 'customers.csv' USING (customer)"),
    ),
    Workload(
        "insert-update",
        [
            read_csv("changes.csv"),
            {
                "upsert": {
                    "connection": "pg",
                    "table": "sales_merged",
                    "keys": "id",
                    "fields": NAMES,
                }
            },
        ],
        "COPY, ON CONFLICT",
        psql(
            "CREATE TEMP TABLE changes (LIKE sales)",
            "COPY changes FROM STDIN CSV HEADER",
            f"INSERT INTO sales_merged TABLE changes ON CONFLICT (id) DO UPDATE SET {CHANGES}",
        )
        + " < changes.csv",
        table="sales_merged",
        reset="TRUNCATE sales_merged; "
        f"INSERT INTO sales_merged SELECT id, -1, {', '.join(NAMES[2:])} FROM sales "
        "WHERE id <= 200000 AND id % 2 = 0; ANALYZE sales_merged; CHECKPOINT",
    ),
    Workload(
        "start-up",
        [
            {"rows": {"fields": ["word"], "data": [["one"], ["two"], ["three"]]}},
            write_csv([{"name": "word"}]),
        ],
        "decant --version",
        r'"$DECANT_BIN" --version && printf "word\none\ntwo\nthree\n" > out.csv',
    ),
    Workload(
        "copy-pg-to-pg",
        '"$PG" "$PG" --table sales --into sales_copy',
        "binary COPY | COPY",
        psql("COPY sales TO STDOUT BINARY") + " | " + psql("COPY sales_copy FROM STDIN BINARY"),
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "copy-mysql-to-pg",
        '"$MYSQL_URL" "$PG" --table sales --into sales_copy',
        "mysql | COPY",
        MYSQL_PIPE,
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "copy-no-new-rows",
        NEW_EVENTS,
        "start-up, psql",
        '"$DECANT_BIN" --version; '
        + psql("SELECT max(id) FROM events")
        + "; "
        + psql("SELECT max(id) FROM events_copy"),
        table="events_copy",
        prepare=psql(
            "CREATE TABLE events (id bigint GENERATED ALWAYS AS IDENTITY, units integer)",
            "INSERT INTO events (units) SELECT units FROM sales, generate_series(1, 5)",
            "ALTER TABLE events ADD PRIMARY KEY (id)",
            "VACUUM ANALYZE events",
        )
        + f' && "$DECANT_BIN" copy {NEW_EVENTS} --level Error',
    ),
    Workload(
        "sqoop-import",
        'sqoop import --connect "$PG" --table sales --split-by id --target-dir imported '
        "--delete-target-dir --optionally-enclosed-by '\"' --null-string '' --null-non-string ''",
        "\\copy to",
        psql("\\copy sales TO 'out.csv' CSV HEADER"),
        gather=f"{{ echo {','.join(NAMES)}; cat imported/part-*; }} > out.csv",
    ),
    Workload(
        "sqoop-export",
        'sqoop export --connect "$PG" --table sales_copy --export-dir sales.txt '
        "--input-optionally-enclosed-by '\"' --input-null-string ''",
        "\\copy from",
        psql("\\copy sales_copy FROM 'sales.txt' CSV"),
        table="sales_copy",
        reset=EMPTY_THE_COPY,
        prepare="tail -n +2 sales.csv > sales.txt",
    ),
    Workload(
        "copy-200-tables",
        '"$PG" "$PG" --control-table listed',
        "pg_dump | psql",
        "pg_dump --data-only -t 'in_*' \"$PG\" | sed 's/^COPY public.in_/COPY public.out_/' | "
        + psql(),
        table="all_out",
        reset="TRUNCATE " + ", ".join(f"out_{n}" for n in SMALL_TABLES),
        prepare=psql(
            *(f"CREATE TABLE in_{n} AS SELECT * FROM sales LIMIT 100" for n in SMALL_TABLES),
            *(f"CREATE TABLE out_{n} (LIKE sales)" for n in SMALL_TABLES),
            "CREATE VIEW all_out AS " + " UNION ALL ".join(f"TABLE out_{n}" for n in SMALL_TABLES),
            "CREATE TABLE listed AS SELECT 'in_' || n AS table_name, 'out_' || n AS target_name "
            f"FROM generate_series(0, {SMALL_TABLES[-1]}) n",
        ),
    ),
]
