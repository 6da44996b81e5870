"""`decant copy` and `decant sqoop`, beside the databases' own clients."""

from __future__ import annotations

import shlex

from workloads import EMPTY_THE_COPY, MYSQL_PIPE, NAMES, Workload, psql

NEW_EVENTS = '"$PG" "$PG" --table events --into events_copy --incremental id'


def small_tables(name: str, count: int) -> str:
    """Makes tables NAME_in_N of 100 rows and empty NAME_out_N, and lists the pairs in NAME."""
    numbers = f"FROM generate_series(1, {count}) n"
    pair = (
        f"'CREATE TABLE {name}_in_' || n || ' AS SELECT * FROM sales LIMIT 100; "
        f"CREATE TABLE {name}_out_' || n || ' (LIKE sales)'"
    )
    union = f"string_agg('TABLE {name}_out_' || n, ' UNION ALL ')"
    script = (
        f"SELECT {pair} {numbers} \\gexec\n"
        f"SELECT 'CREATE VIEW {name}_out AS ' || {union} {numbers} \\gexec\n"
        f"CREATE TABLE {name} AS SELECT '{name}_in_' || n AS table_name, "
        f"'{name}_out_' || n AS target_name {numbers}"
    )
    return f"PGOPTIONS='-c synchronous_commit=off' {psql()} <<< {shlex.quote(script)}"


def empty_tables(name: str, count: int) -> str:
    return "TRUNCATE " + ", ".join(f"{name}_out_{n + 1}" for n in range(count))


def dump_tables(name: str) -> str:
    rename = f"sed 's/^COPY public.{name}_in_/COPY public.{name}_out_/'"
    return f"pg_dump --data-only -t '{name}_in_*' \"$PG\" | {rename} | {psql()}"


COPIES = [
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
        most_runs=1,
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
            "INSERT INTO events (units) SELECT units FROM sales",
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
        most_runs=1,
    ),
    Workload(
        "copy-200-tables",
        '"$PG" "$PG" --control-table listed',
        "pg_dump | psql",
        dump_tables("listed"),
        table="listed_out",
        reset=empty_tables("listed", 200),
        prepare=small_tables("listed", 200),
    ),
]
