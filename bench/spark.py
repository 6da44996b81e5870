"""Kettle files on the cluster that DECANT_TEST_SPARK names, beside Spark SQL on the same one."""

from __future__ import annotations

import os
import shlex

from kettle_files import filtering, grouping, sorting
from workloads import COLUMNS, FIELDS, Workload, read_csv, write_csv

SQL_TYPES = {"integer": "BIGINT", "number": "DOUBLE", "day": "DATE", "seen": "TIMESTAMP"}
SCHEMA = ", ".join(
    f"{name} {SQL_TYPES.get(name) or SQL_TYPES.get(kind, 'STRING')}" for name, kind, *_ in COLUMNS
)
TIMES = "yyyy-MM-dd HH:mm:ss"


def spark_sql(query: str) -> str:
    """With a schema given, no metastore, and as many shuffle partitions as there are cores."""
    script = (
        "from pyspark.sql import SparkSession\n"
        "spark = SparkSession.builder.config('spark.sql.shuffle.partitions', 2).getOrCreate()\n"
        f"spark.read.csv('sales.csv', {SCHEMA!r}, header=True, timestampFormat={TIMES!r})"
        ".createTempView('sales')\n"
        f"spark.sql({query!r}).write.csv('out.csv', header=True, timestampFormat={TIMES!r})\n"
        "spark.stop()\n"
    )
    submit = '"$SPARK_HOME/bin/spark-submit" --master "$DECANT_TEST_SPARK" query.py'
    return f"echo {shlex.quote(script)} > query.py && {submit} 2> spark.log"


def spark_workloads() -> list[Workload]:
    if "DECANT_TEST_SPARK" not in os.environ:
        return []
    flags = '--spark "$DECANT_TEST_SPARK"'
    sums = (
        "count(*) AS all_sales, sum(units) AS all_units, round(sum(price), 2) AS all_price, "
        "round(avg(weight), 6) AS mean_weight"
    )
    added = "round(price * units, 2) AS total, year(day) AS year"
    copying = [read_csv(lazy=True), write_csv(FIELDS)]
    few = [read_csv("changes.csv", lazy=True), write_csv(FIELDS)]
    lines = "sort out.csv | cksum"
    return [
        Workload(
            "spark-filter",
            filtering("sales.csv"),
            "Spark SQL",
            spark_sql(f"SELECT *, {added} FROM sales WHERE units >= 500"),
            target=1.0,
            flags=flags,
        ),
        Workload(
            "spark-group",
            grouping("sales.csv", ["shelf"]),
            "Spark SQL",
            spark_sql(f"SELECT shelf, {sums} FROM sales GROUP BY shelf"),
            target=1.0,
            flags=flags,
        ),
        Workload(
            "spark-202-tasks",
            few,
            "2 tasks",
            baseline=few,
            flags=f"{flags} --partitions 202",
            baseline_flags=f"{flags} --partitions 2",
            checksum=lines,
            most_runs=1,
        ),
        Workload(
            "spark-sort",
            sorting("sales.csv"),
            "no sort",
            baseline=copying,
            flags=flags,
            baseline_flags=flags,
            checksum=lines,
            most_runs=1,
        ),
    ]
