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
