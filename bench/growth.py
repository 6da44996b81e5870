"""Work that outgrows memory, and work beside a tenth of itself."""

from __future__ import annotations

from typing import Any

from copies import dump_tables, empty_tables, small_tables
from kettle_files import (
    duck_filtering,
    duck_grouping,
    duck_sorting,
    filtering,
    grouping,
    looping,
    sorting,
)
from workloads import (
    LINES_CHECKSUM,
    Job,
    Options,
    Work,
    Workload,
    write_csv,
)

BUDGET_MEGABYTES = 96
# Copies of the rows, under new ids, up to ten times the budget. The cut line at the end is dropped.
MAKE_LARGE = f"""[ -e large.csv ] || head -c {10 * BUDGET_MEGABYTES}M <(
  head -n 1 sales.csv
  while sed "1d; s/^/$((++copy))0/" sales.csv 2> /dev/null; do :; done
) | head -n -1 > large.csv"""
EVERY_ROW = ["id", "shelf", "customer", "remark", "day", "seen"]


def spilling(name: str, work: Work, command: str, ordered: bool) -> Workload:
    return Workload(
        name,
        work,
        "DuckDB with no limit",
        command,
        target_megabytes=2 * BUDGET_MEGABYTES,
        flags=f"--memory {BUDGET_MEGABYTES}M",
        prepare=MAKE_LARGE,
        ordered=ordered,
        most_runs=1,
    )


SPILLING = [
    spilling("large-sort", sorting("large.csv"), duck_sorting("large.csv"), ordered=True),
    spilling(
        "large-group",
        grouping("large.csv", EVERY_ROW),
        duck_grouping("large.csv", EVERY_ROW),
        ordered=False,
    ),
]


def make_wide(columns: int) -> str:
    """500 rows, in which each value is the row's number."""
    header = f"seq -s , -f 'c%.0f' {columns}"
    rows = f"""seq 500 | awk '{{ for (i = 1; i < {columns}; i++) printf "%s,", $1; print }}'"""
    return f"{{ {header}; {rows}; }} > wide-{columns}.csv"


def wide(columns: int) -> list[Options]:
    """Converts, copies, drops, renames and sorts by every column, and so ends where it began."""
    names = [f"c{n + 1}" for n in range(columns)]
    fields = [{"name": name, "type": "integer", "format": "#"} for name in names]
    return [
        {"read_csv": {"file": f"wide-{columns}.csv", "fields": fields}},
        {"calculate": [{"name": f"new_{name}", "function": "copy", "a": name} for name in names]},
        {
            "select": {
                "remove": names,
                "change": [{"name": f"new_{name}", "rename": name} for name in names],
            }
        },
        {"sort": names},
        write_csv(fields),
    ]


def chain(steps: int) -> list[Options]:
    """Filters that every row passes."""
    filters: list[Options] = [{"filter": "id > 0", "name": f"filter {n}"} for n in range(steps)]
    counting: list[Options] = [{"generate": {"count": 10_000}}, {"sequence": {"field": "id"}}]
    return [*counting, *filters, write_csv([{"name": "id", "format": "#"}])]


def long_job(entries: int) -> Job:
    """Entries that each add their number to out.csv."""
    appending: list[Options] = [
        {
            "transformation": {"file": "append.ktr", "parameters": {"name": "NUMBER", "value": n}},
            "name": f"append {n}",
        }
        for n in range(1, entries + 1)
    ]
    return Job(appending, {"append": looping(1).transformations["append"]})


def tenfold(name: str, work: Work, tenth: Work, reference: str, **more: Any) -> Workload:
    # Ten, and a fifth more for noise and for a sort's logarithm.
    return Workload(name, work, "a tenth", baseline=tenth, reference=reference, target=12, **more)


MAKE_TENTH = "head -n $((ROWS / 10 + 1)) sales.csv > tenth.csv"
GROWTH = [
    tenfold(
        "rows-filter",
        filtering("sales.csv"),
        filtering("tenth.csv"),
        duck_filtering("sales.csv"),
        prepare=MAKE_TENTH,
    ),
    tenfold(
        "rows-sort",
        sorting("sales.csv"),
        sorting("tenth.csv"),
        duck_sorting("sales.csv"),
        prepare=MAKE_TENTH,
    ),
    tenfold(
        "5000-columns",
        wide(5000),
        wide(500),
        "cp wide-5000.csv out.csv",
        prepare=f"{make_wide(5000)}; {make_wide(500)}",
        checksum=LINES_CHECKSUM,
    ),
    tenfold("2000-steps", chain(2000), chain(200), "{ echo id; seq 10000; } > out.csv"),
    tenfold(
        "1000-entries", long_job(1000), long_job(100), "seq 1000 > out.csv", checksum=LINES_CHECKSUM
    ),
    tenfold(
        "500-tables",
        '"$PG" "$PG" --control-table many',
        '"$PG" "$PG" --control-table few',
        dump_tables("many"),
        prepare=f"{small_tables('many', 500)} && {small_tables('few', 50)}",
        table="many_out",
        most_runs=1,
        reset=f"{empty_tables('many', 500)}; {empty_tables('few', 50)}",
    ),
]
