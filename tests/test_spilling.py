"""Sorts, groups and joins of more rows than fit in --memory."""

import itertools
import random
import statistics

import pytest

BUDGET_MB = 24
WIDE_ROWS = [
    {"generate": {"count": 2_000_000, "fields": {"name": "text", "value": "x" * 100}}},
    {"sequence": "id"},
    {"sequence": {"field": "few", "max": 1000}, "name": "wide"},
]


def aggregates(*functions, field="id"):
    return [{"name": name, "function": name, "field": field} for name in functions]


def peak_megabytes(decant, steps):
    decant.write("pipeline.yaml", {"steps": WIDE_ROWS + steps})
    return decant.peak_megabytes("run", "pipeline.yaml", "--memory", f"{BUDGET_MB}M")


@pytest.mark.parametrize(
    "steps",
    [
        [{"sort": ["few", "text"]}],
        [{"group": {"by": "id", "aggregates": aggregates("max", field="text")}}],
        [{"group": {"by": "few", "aggregates": aggregates("concat", field="text")}}],
        [{"group": {"aggregates": aggregates("median", "count_distinct")}}],
        [{"group_sorted": {"all_rows": True, "aggregates": aggregates("sum")}}],
        [
            {"rows": {"fields": "text", "data": ["x" * 100]}},
            {"merge_join": {"left": "rows", "right": "wide", "keys": "text"}},
        ],
        [{"unique": ["id", "text"]}],
        [{"hold": None}],
        [
            {"rows": {"fields": {"name": "id", "type": "integer"}, "data": [7]}},
            {"lookup": {"table": "wide", "keys": "id", "values": "text"}},
        ],
        [
            {"rows": {"fields": "one", "data": ["x"]}},
            {"cross_join": None, "from": ["rows", "wide"]},
        ],
    ],
    ids=[
        "sort",
        "many groups",
        "concat",
        "median",
        "all rows",
        "one key",
        "unique",
        "hold",
        "lookup",
        "cross",
    ],
)
@pytest.mark.memory
def test_ten_times_the_budget_takes_twice_the_budget_at_most(decant, steps):
    assert peak_megabytes(decant, steps) - peak_megabytes(decant, []) < 2 * BUDGET_MB


def random_rows(seed, count, keys):
    chance = random.Random(seed)
    return [
        [f"k{chance.randrange(keys)}", chance.choice([None, *range(-9, 9)])] for _ in range(count)
    ]


def source(name, rows):
    return {"rows": {"fields": ["k", {"name": "n", "type": "integer"}], "data": rows}, "name": name}


@pytest.mark.parametrize("memory", ["8K", "1G"])
@pytest.mark.parametrize("keys", [3, 700])
def test_groups_agree_with_python(decant, memory, keys):
    rows = random_rows(keys, 2000, keys)
    functions = {
        "sum": sum,
        "min": min,
        "max": max,
        "median": statistics.median,
        "first": lambda values: values[0],
        "last": lambda values: values[-1],
    }
    expected = []
    for key in sorted({key for key, _ in rows}):
        values = [n for k, n in rows if k == key and n is not None]
        results = [function(values) if values else None for function in functions.values()]
        expected.append([key, *results, len(set(values))])
    grouping = {"by": "k", "aggregates": aggregates(*functions, "count_distinct", field="n")}
    steps = [source("in", rows), {"group": grouping}, {"sort": "k", "from": "in"}]
    pipeline = {"steps": [*steps, {"group_sorted": grouping}]}
    outcome = decant.run(pipeline, "--memory", memory, env={"DECANT_BATCH_ROWS": "37"})
    assert sorted(outcome.rows["group"]) == expected
    assert outcome.rows["group_sorted"] == expected


@pytest.mark.parametrize("memory", ["1K", "1G"])
@pytest.mark.parametrize("keys", [4, 150])
def test_a_merge_join_agrees_with_python(decant, memory, keys):
    left, right = (sorted(random_rows(seed, 200, keys), key=lambda row: row[0]) for seed in (1, 2))
    expected = []
    for key in sorted({key for key, _ in left + right}):
        sides = ([row for row in side if row[0] == key] or [[None, None]] for side in (left, right))
        expected += [one + two for one, two in itertools.product(*sides)]
    join = {"merge_join": {"left": "a", "right": "b", "keys": "k", "type": "full"}}
    pipeline = {"steps": [source("a", left), source("b", right), join]}
    outcome = decant.run(pipeline, "--memory", memory, env={"DECANT_BATCH_ROWS": "7"})
    assert outcome.rows["merge_join"] == expected


@pytest.mark.parametrize("memory", ["1K", "12K", "1G"])
@pytest.mark.parametrize("keys", [4, 600])
def test_a_lookup_agrees_with_python(decant, memory, keys):
    table, rows = random_rows(1, 500, keys), random_rows(2, 900, keys + 2)
    values = {"name": "n", "rename": "found", "default": 99}
    lookup = {"lookup": {"table": "table", "keys": "k", "values": values}}
    pipeline = {"steps": [source("table", table), source("in", rows), lookup]}
    outcome = decant.run(pipeline, "--memory", memory, env={"DECANT_BATCH_ROWS": "7"})
    last = dict(table)
    assert outcome.rows["lookup"] == [[k, n, last.get(k, 99)] for k, n in rows]


@pytest.mark.parametrize("memory", ["1K", "1G"])
def test_a_lookup_passes_lazy_text_on_as_it_was(decant, memory, tmp_path):
    (tmp_path / "table.csv").write_text("k,n\n" + "".join(f"k{n},yes\n" for n in range(300)))
    fields = ["k", {"name": "n", "type": "boolean"}]
    steps = [
        {"read_csv": {"file": "table.csv", "fields": fields, "lazy": True}},
        {"rows": {"fields": "k", "data": ["k299", "other", "k0"]}},
        {"lookup": {"table": "read_csv", "keys": "k", "values": "n"}},
        {"write_text": {"file": "out.csv", "line_end": "unix"}},
    ]
    pipeline = {"behaviour": "kettle", "steps": steps}
    decant.run(pipeline, "--memory", memory, env={"DECANT_BATCH_ROWS": "7"})
    assert (tmp_path / "out.csv").read_text() == "k,n\nk299,yes\nother,\nk0,yes\n"
