"""Steps that hold rows back: the steps after them see what was written, and nothing hangs."""

import pytest
from pipelines import numbers, on, rows, steps

# More than the queues between steps can hold.
MANY = 300_000
MANY_ROWS = [
    {"generate": {"count": MANY, "fields": {"name": "text", "value": "x" * 40}}},
    {"sequence": "id", "name": "many"},
]
COUNT = {"group": {"aggregates": {"name": "n", "function": "count_rows"}}, "name": "count"}
SLOWLY = {"delay": {"time": 20, "unit": "milliseconds"}}


def after(writer, blocker, fields, row):
    """Steps that give one row, named `go`, once the writer has ended."""
    trigger = rows(fields, [row], name="trigger")
    if blocker == "wait_for_steps":
        return [trigger, {"wait_for_steps": writer, "name": "go"}]
    hold = {"hold": {"last_only": True}, "from": writer}
    joined = {"cross_join": None, "from": ["trigger", "hold"]}
    return [trigger, hold, joined, {"select": [fields.split()[0]], "name": "go"}]


@pytest.fixture(params=["postgres", "mysql", "sqlite"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("blocker", ["wait_for_steps", "hold"])
@pytest.mark.parametrize("fails", [False, True])
def test_a_later_query_sees_the_table_even_through_a_view(decant, database, blocker, fails):
    database("CREATE TABLE loaded (id integer)")
    database("CREATE VIEW seen AS SELECT id FROM loaded")
    query = "SELECT id FROM seen WHERE id > ? ORDER BY id"
    pipeline = steps(
        numbers(3),
        SLOWLY,
        on(database, "write_table", table="loaded"),
        *after("write_table", blocker, "least integer", [1]),
        on(database, "read_table", sql=query, parameters_from="go"),
        *([{"filter": "id = 3"}, {"abort": None}] if fails else []),
        kettle=True,
    )
    assert decant.run(pipeline, status=int(fails)).rows["read_table"] == [[2], [3]]
    assert database("SELECT count(*) FROM loaded") == [(0 if fails else 3,)]


def write_then_read(blocker, append, *more):
    return steps(
        numbers(2),
        SLOWLY,
        {"write_text": {"file": "out.csv", "append": append}},
        *after("write_text", blocker, "file string", ["out.csv"]),
        {"read_csv": {"file_field": "file", "fields": "id"}, "from": "go"},
        *more,
    )


@pytest.mark.parametrize("blocker", ["wait_for_steps", "hold"])
@pytest.mark.parametrize(("append", "old"), [(False, None), (False, "id\n9\n"), (True, "id\n9\n")])
@pytest.mark.parametrize("fails", [False, True])
def test_a_later_step_reads_the_file_and_a_failure_undoes_it(decant, blocker, append, old, fails):
    path = decant.write("out.csv", old) if old else decant.folder / "out.csv"
    failure = [{"filter": "id = '2'"}, {"abort": None}] if fails else []
    outcome = decant.run(write_then_read(blocker, append, *failure), status=int(fails))
    ids = ["9", "1", "2"] if append else ["1", "2"]
    assert outcome.rows["read_csv"] == [[each] for each in ids]
    if fails:
        assert (path.read_text() if path.exists() else None) == old
    else:
        assert path.read_text().split() == ["id", *ids]
    assert not list(decant.folder.glob(".decant-*"))


@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.parametrize(
    ("reader", "seen"),
    [
        ({"list_files": {"path_field": "folder"}}, "new.jsonl"),
        ({"read_json": {"field": "file", "field_holds": "file", "fields": "id"}}, 2),
        ({"count_lines": {"path_field": "file"}}, 2),
        ({"run_process": {"command_field": "program", "argument_fields": "folder"}}, "new.jsonl"),
    ],
    ids=["list_files", "read_json", "count_lines", "run_process"],
)
def test_a_step_straight_after_a_writer_sees_the_whole_file(decant, reader, seen, fails):
    data = [["out", "out/new.jsonl", "ls", n] for n in (1, 2)]
    pipeline = steps(
        rows("folder string, file string, program string, id integer", data),
        SLOWLY,
        {"write_json": {"file": "out/new.jsonl", "fields": "id"}},
        {"filter": "id = 1"},
        {"select": ["folder", "file", "program"]},
        {**reader, "from": "select", "name": "reader"},
        *([{"hold": None}, {"abort": None}] if fails else []),
    )
    outcome = decant.run(pipeline, env={"DECANT_BATCH_ROWS": "1"}, status=int(fails))
    assert seen in outcome.rows["reader"][-1]
    assert (decant.folder / "out/new.jsonl").exists() != fails


def test_waiting_for_a_written_file_holds_more_rows_than_the_queues(decant):
    look = {"file_exists": {"field": "text"}}
    pipeline = steps(*MANY_ROWS, {"write_text": "all.csv"}, look, COUNT, {"write_text": "n.csv"})
    decant.write("pipeline.yaml", pipeline)
    decant("run", "pipeline.yaml", "--memory", "4M")
    assert (decant.folder / "n.csv").read_text().split() == ["n", str(MANY)]


@pytest.mark.parametrize(
    "graph",
    [
        [{"pass": None}, {"wait_for_steps": "pass", "from": "many"}],
        [
            {"pass": None},
            rows("id integer", [[1]]),
            {"wait_for_steps": "pass"},
            {"lookup": {"table": "wait_for_steps", "keys": "id"}, "from": "many"},
        ],
        [{"hold": {"last_only": True}}, {"cross_join": None, "from": ["many", "hold"]}],
        [{"sort": "id", "copies": 2}, {"merge_sorted": "id"}],
        [
            {"write_text": "all.csv"},
            {"filter": "id = 1"},
            {"file_exists": {"field": "text"}},
            {"lookup": {"table": "file_exists", "keys": "id"}, "from": "write_text"},
        ],
    ],
    ids=["same source", "ring through the wait", "cross join", "sorted copies", "written file"],
)
def test_a_stream_that_splits_and_waits_for_itself_ends(decant, graph):
    total = {"write_text": "count.csv"}
    decant.write("pipeline.yaml", steps(*MANY_ROWS, *graph, COUNT, total))
    decant("run", "pipeline.yaml", "--memory", "4M")
    assert (decant.folder / "count.csv").read_text().split() == ["n", str(MANY)]


def test_waiting_for_a_mapping_waits_for_the_steps_inside(decant):
    inner = steps(numbers(2), SLOWLY, {"write_text": "out.csv"})
    decant.write("inner.yaml", inner)
    pipeline = steps(
        {"mapping": "inner.yaml"},
        *after("mapping", "wait_for_steps", "file string", ["out.csv"]),
        {"read_csv": {"file_field": "file", "fields": "id"}, "from": "go"},
    )
    assert decant.run(pipeline).rows["read_csv"] == [["1"], ["2"]]


@pytest.mark.parametrize("reader", ["other settings", "any SQL"])
def test_a_step_on_another_connection_sees_the_last_rows_too(decant, postgres, reader):
    postgres("CREATE TABLE loaded (id integer)")
    if reader == "any SQL":
        last = on(postgres, "sql", sql="CREATE TABLE copied AS TABLE loaded", each_row=True)
    else:
        url = postgres.url + ("&" if "?" in postgres.url else "?") + "application_name=other"
        copy = "INSERT INTO copied TABLE loaded"
        postgres("CREATE TABLE copied (id integer)")
        last = {"sql": {"connection": url, "sql": copy, "each_row": True}}
    pipeline = steps(
        numbers(3),
        SLOWLY,
        on(postgres, "write_table", table="loaded", commit_size=2),
        *after("write_table", "wait_for_steps", "least integer", [1]),
        last,
    )
    decant.run(pipeline)
    assert postgres("SELECT count(*) FROM copied") == [(3,)]
