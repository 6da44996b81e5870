"""Kettle files with default settings, each beside the fastest ordinary way to do the same.

Lazy conversion is on where it makes Kettle faster, as a user of Kettle would have left it.
"""

from __future__ import annotations

from workloads import (
    EMPTY_THE_COPY,
    FIELDS,
    LINES_CHECKSUM,
    MYSQL_PIPE,
    NAMES,
    Job,
    Options,
    Workload,
    duck_csv,
    duckdb,
    psql,
    read_csv,
    read_table,
    write_csv,
)

STREAMING_MEGABYTES = 150
BATCHES = {"connection": "pg", "commit_size": 10_000}
LOAD = {"write_table": BATCHES | {"table": "sales_copy", "truncate": True, "batch_inserts": True}}
TOTAL = {"name": "total", "type": "number", "format": "0.00"}
CHANGES = ", ".join(f"{name} = excluded.{name}" for name in NAMES[1:])
VERSION = '"$DECANT_BIN" --version'

SCRIPT = """\
var total = price == null || units == null ? 0 : price * units;
var place = shelf.toUpperCase() + "/" + customer.substring(9);
var size = total > 10000000 ? "large" : "small";
"""
SCRIPT_FIELDS: list[Options] = [
    {"name": "total", "type": "number"},
    {"name": "place"},
    {"name": "size"},
]


def whole(name: str) -> Options:
    return {"name": name, "type": "integer", "format": "#"}


def filtering(file: str) -> list[Options]:
    year = {"name": "year", "type": "integer", "function": "year", "a": "day"}
    return [
        read_csv(file),
        {"filter": "units >= 500"},
        {"calculate": [{**TOTAL, "function": "multiply", "a": "price", "b": "units"}, year]},
        write_csv([*FIELDS, TOTAL, whole("year")]),
    ]


def sorting(file: str) -> list[Options]:
    return [read_csv(file, lazy=True), {"sort": ["customer", "id"]}, write_csv(FIELDS)]


def grouping(file: str, keys: list[str]) -> list[Options]:
    aggregates = [
        {"name": "all_sales", "function": "count_rows", "field": "id"},
        {"name": "all_units", "function": "sum", "field": "units"},
        {"name": "all_price", "function": "sum", "field": "price"},
        {"name": "mean_weight", "function": "average", "field": "weight"},
    ]
    figures: list[Options] = [
        whole("all_sales"),
        whole("all_units"),
        {"name": "all_price", "format": "0.00"},
        {"name": "mean_weight", "format": "0.######"},
    ]
    return [
        read_csv(file, lazy=True),
        {"group": {"by": keys, "aggregates": aggregates}},
        write_csv([*(each for each in FIELDS if each["name"] in keys), *figures]),
    ]


def duck_filtering(file: str) -> str:
    added = "round(price * units, 2) AS total, year(day) AS year"
    return duckdb(f"SELECT *, {added} FROM {duck_csv(file)} WHERE units >= 500")


def duck_sorting(file: str) -> str:
    return duckdb(f"SELECT * FROM {duck_csv(file)} ORDER BY customer, id")


def duck_grouping(file: str, keys: list[str]) -> str:
    return duckdb(
        f"SELECT {', '.join(keys)}, count(*) AS all_sales, sum(units) AS all_units, "
        "round(sum(price), 2) AS all_price, round(avg(weight), 6) AS mean_weight "
        f"FROM {duck_csv(file)} GROUP BY ALL"
    )


def looping(rows: int) -> Job:
    """Runs a transformation for each number up to `rows`, which adds its number to out.csv."""
    each_row = {"for_each_row": True, "parameters": {"name": "NUMBER", "field": "id"}}
    return Job(
        [
            {"transformation": {"file": f"count-{rows}.ktr"}, "name": "count"},
            {"transformation": {"file": "append.ktr"} | each_row, "name": "loop"},
        ],
        {
            f"count-{rows}": [
                {"generate": {"count": rows}},
                {"sequence": {"field": "id"}},
                {"rows_to_result": {}},
            ],
            "append": [
                {"get_variables": [{"name": "id", "value": "${NUMBER}", "type": "string"}]},
                {"write_text": {"file": "out.csv", "append": True, "header": False}},
            ],
        },
    )


KETTLE_FILES = [
    Workload(
        "pg-to-pg",
        [read_table("pg"), LOAD],
        "text COPY | COPY",
        psql("COPY sales TO STDOUT") + " | " + psql("COPY sales_copy FROM STDIN"),
        target=1.0,
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "pg-to-csv",
        [read_table("pg"), write_csv(FIELDS)],
        "COPY TO",
        psql("COPY sales TO STDOUT CSV HEADER") + " > out.csv",
        target=1.0,
    ),
    Workload(
        "csv-to-pg",
        [read_csv(), LOAD],
        "COPY FROM",
        psql("COPY sales_copy FROM STDIN CSV HEADER") + " < sales.csv",
        target=1.1,
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "mysql-to-pg",
        [read_table("mysql"), LOAD],
        "mysql | COPY",
        MYSQL_PIPE,
        target=1.1,
        table="sales_copy",
        reset=EMPTY_THE_COPY,
    ),
    Workload(
        "csv-filter",
        filtering("sales.csv"),
        "DuckDB",
        duck_filtering("sales.csv"),
        target=0.8,
        ordered=True,
    ),
    Workload(
        "csv-sort",
        sorting("sales.csv"),
        "DuckDB",
        duck_sorting("sales.csv"),
        target=1.0,
        ordered=True,
    ),
    Workload(
        "csv-group",
        grouping("sales.csv", ["shelf"]),
        "DuckDB",
        duck_grouping("sales.csv", ["shelf"]),
        target=1.0,
    ),
    Workload(
        "csv-lookup",
        [
            {
                "read_csv": {
                    "file": "customers.csv",
                    "fields": ["customer", "area", whole("band")],
                },
                "name": "customers",
            },
            read_csv(lazy=True),
            {"lookup": {"table": "customers", "keys": "customer", "values": ["area", "band"]}},
            write_csv([*FIELDS, {"name": "area"}, whole("band")]),
        ],
        "DuckDB",
        duckdb(f"SELECT * FROM {duck_csv()} LEFT JOIN 'customers.csv' USING (customer)"),
        target=1.0,
    ),
    Workload(
        "insert-update",
        [
            read_csv("changes.csv"),
            {"upsert": BATCHES | {"table": "sales_merged", "keys": "id", "fields": NAMES}},
        ],
        "COPY, ON CONFLICT",
        psql(
            "CREATE TEMP TABLE changes (LIKE sales)",
            "COPY changes FROM STDIN CSV HEADER",
            f"INSERT INTO sales_merged TABLE changes ON CONFLICT (id) DO UPDATE SET {CHANGES}",
        )
        + " < changes.csv",
        target=2.0,
        table="sales_merged",
        reset="TRUNCATE sales_merged; "
        f"INSERT INTO sales_merged SELECT id, -1, {', '.join(NAMES[2:])} FROM sales "
        "WHERE id <= 200000 AND id % 2 = 0; VACUUM ANALYZE sales_merged; CHECKPOINT",
    ),
    Workload(
        "javascript",
        [
            read_csv(lazy=True),
            {"script": {"code": SCRIPT, "fields": SCRIPT_FIELDS}},
            write_csv([*FIELDS, TOTAL, *SCRIPT_FIELDS[1:]]),
        ],
        "the same without the script",
        baseline=[read_csv(lazy=True), write_csv(FIELDS)],
        reference=duckdb(
            "SELECT *, round(coalesce(price * units, 0), 2) AS total, "
            "upper(shelf) || '/' || customer[10:] AS place, "
            f"if(price * units > 10000000, 'large', 'small') AS size FROM {duck_csv()}"
        ),
        target=3.0,
        ordered=True,
    ),
    Workload(
        "start-up",
        [
            {
                "rows": {
                    "fields": [{"name": "id", "type": "integer"}, "word"],
                    "data": [["1", "one"], ["2", "two"], ["3", "three"]],
                }
            },
            write_csv([whole("id"), {"name": "word"}]),
        ],
        "decant --version",
        VERSION,
        reference=r'printf "id,word\n1,one\n2,two\n3,three\n" > out.csv',
        target=1.3,
    ),
    Workload(
        "job-loop",
        looping(1000),
        "decant --version",
        VERSION,
        reference="seq 1000 > out.csv",
        # A tenth of a start-up for each row.
        target=100,
        checksum=LINES_CHECKSUM,
    ),
]

for workload in KETTLE_FILES:
    if workload.name != "csv-sort":
        workload.target_megabytes = STREAMING_MEGABYTES
