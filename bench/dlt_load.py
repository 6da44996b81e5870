"""dlt's way of a workload, which is the argument: Arrow tables in, and CSV through COPY out."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import Any

import dlt
import pyarrow
import pyarrow.csv
from dlt.sources.sql_database import sql_table


def csv_rows(file: str) -> Iterator[Any]:
    types = {
        "units": pyarrow.int32(),
        "price": pyarrow.decimal128(12, 2),
        "seen": pyarrow.timestamp("us"),
    }
    conversion = pyarrow.csv.ConvertOptions(
        column_types=types, true_values=["Y"], false_values=["N"], strings_can_be_null=True
    )
    blocks = pyarrow.csv.ReadOptions(block_size=16 << 20)
    yield from pyarrow.csv.open_csv(file, blocks, convert_options=conversion)


def table_rows(url: str, connectorx_url: str) -> Any:
    options = {"conn": connectorx_url, "return_type": "arrow_stream"}
    return sql_table(url, "sales", backend="connectorx", chunk_size=100_000, backend_kwargs=options)


def main(workload: str) -> None:
    postgres, mysql = os.environ["PG"], os.environ["MYSQL_URL"]
    load: dict[str, Any] = {"table_name": "sales_copy", "write_disposition": "append"}
    if workload == "pg-to-pg":
        rows = table_rows(postgres.replace("postgresql:", "postgresql+psycopg2:"), postgres)
    elif workload == "mysql-to-pg":
        rows = table_rows(mysql.replace("mysql:", "mysql+pymysql:"), mysql)
    elif workload == "csv-to-pg":
        rows = csv_rows("sales.csv")
    else:
        rows = csv_rows("changes.csv")
        load = {"table_name": "sales_merged", "write_disposition": "merge", "primary_key": "id"}
    target = dlt.destinations.postgres(postgres)
    pipeline = dlt.pipeline(workload, destination=target, dataset_name="public")
    columns = {"seen": {"data_type": "timestamp", "timezone": False}}
    pipeline.run(rows, loader_file_format="csv", columns=columns, **load)


if __name__ == "__main__":
    main(sys.argv[1])
