"""Pipelines cut into stages, whose tasks run in decant's own process: `--spark none`."""

import json
import random
import subprocess

import pytest
from incremental import another_session, create_events
from stages import (
    FIELDS,
    PIPELINES,
    SHOPS,
    counts,
    group,
    join,
    joined_parts,
    read,
    sales_csv,
    shops_csv,
)

STAGED = ("--spark", "none", "--partitions", 5)
WRITE = {"write_text": "${OUT}"}
BY_SHOP = {"sort": "shop"}
MORE = {
    "inner join": join("inner"),
    "group without keys": [read(), group("sum", "count_distinct", by=[])],
    "group of big numbers": [read(), group("sum", "max", by=["shop", "note"], field="tax")],
    "group that keeps order": [read(), group("first", "last", "concat_comma", field="note")],
    "group of no rows": [read(), {"filter": "units < 0"}, group("sum")],
    "unique": [read(), {"unique": ["shop", "units"]}],
    "unique sort": [
        read(),
        {"sort": {"by": [{"name": "units", "descending": True}], "unique": True}},
    ],
    "sorted group": [read(), BY_SHOP, group("sum", "last", step="group_sorted", field="price")],
    "group by less than the sort": [
        read(),
        {"sort": ["shop", "id"]},
        group("sum", "first", step="group_sorted"),
    ],
    "sorted unique": [read(), BY_SHOP, {"unique_sorted": {"by": "shop", "count": True}}],
    "lag": [
        read(),
        BY_SHOP,
        {"lag_lead": {"by": "shop", "fields": {"name": "b", "field": "id", "function": "lag"}}},
    ],
    "a step on the driver between": [
        read(),
        {"sequence": {"field": "n"}},
        group("last", field="n"),
    ],
    "lookup in its own groups": [
        read(),
        {**group("sum"), "name": "totals"},
        {"lookup": {"table": "totals", "keys": "shop", "values": "sum"}, "from": "sales"},
    ],
    "two ways": [
        read(),
        {"filter": {"where": "units < 30", "then": "few", "else": "many"}, "name": "split"},
        {**group("count"), "name": "few", "from": "split"},
        {
            "lookup": {"table": "few", "keys": "shop", "values": "count"},
            "name": "many",
            "from": "split",
        },
    ],
}


def run_both(decant, steps, *flags, **pipeline):
    """Check that stages give the bytes and counts of one machine, and return those bytes."""
    decant.write("p.yaml", {**pipeline, "steps": [*steps, WRITE]})
    decant("run", "p.yaml", "-p", "OUT=one.csv", "--report", "one.json")
    decant("run", "p.yaml", "-p", "OUT=many.csv", "--report", "many.json", *STAGED, *flags)
    expected = (decant.folder / "one.csv").read_bytes()
    if expected:
        assert joined_parts(decant.folder / "many.csv") == expected
    one, many = (json.loads((decant.folder / f"{n}.json").read_text()) for n in ("one", "many"))
    # With Kettle's behaviour each part's header counts as a line of output.
    assert counts(many)[:-1] == counts(one)[:-1]
    return expected


def parts_in(decant, name="many.csv"):
    return sorted(path.name for path in (decant.folder / name).iterdir())


@pytest.fixture
def sales(decant):
    decant.write("sales.csv", sales_csv(3000))
    decant.write("shops.csv", shops_csv())


@pytest.mark.parametrize("behaviour", [{}, {"behaviour": "kettle"}], ids=["plain", "kettle"])
@pytest.mark.parametrize("name", PIPELINES | MORE)
def test_stages_give_the_rows_of_one_machine_in_order(decant, sales, name, behaviour):
    written = run_both(decant, (PIPELINES | MORE)[name], **behaviour)
    assert written.count(b"\n") > 1 or name == "group of no rows"
    if name in PIPELINES:
        assert len(parts_in(decant)) > 2


def test_unsorted_rows_are_grouped_as_kettle_does_and_otherwise_refused(decant, sales):
    steps = [read(), group("sum", step="group_sorted")]
    run_both(decant, steps, behaviour="kettle")
    assert "is not sorted" in decant.run({"steps": steps}, *STAGED, status=1).log


@pytest.mark.parametrize("step", ["read_csv", "read_text"])
@pytest.mark.parametrize("behaviour", [{}, {"behaviour": "kettle"}], ids=["plain", "kettle"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_quoted_line_break_is_not_cut(decant, step, behaviour, line_end):
    looks_like_rows = "\n".join(["a"] + ["7,shop 1,1,1,1,x"] * 30)
    decant.write("sales.csv", sales_csv(300, notes=[looks_like_rows, "short"], line_end=line_end))
    key = "file" if step == "read_csv" else "files"
    run_both(decant, [{step: {key: "sales.csv", "fields": FIELDS}}], **behaviour)
    assert len(parts_in(decant)) == 5


@pytest.mark.parametrize("step", ["read_csv", "read_text"])
@pytest.mark.parametrize("partitions", [2, 3, 17, 40])
def test_uneven_lines_are_all_read(decant, step, partitions):
    chance = random.Random(partitions)
    lines = "".join(f"{n},{'x' * chance.choice([1, 1, 9, 90])}\n" for n in range(40))
    decant.write("in.csv", "a,b\n" + lines)
    steps = [{step: {"file" if step == "read_csv" else "files": "in.csv", "fields": ["a", "b"]}}]
    assert run_both(decant, steps, "--partitions", partitions).decode() == "a,b\n" + lines


def test_a_step_that_stops_the_sources_keeps_all_on_the_driver(decant, sales):
    stop = {"abort": {"mode": "stop_sources", "threshold": 9}}
    decant.write("p.yaml", {"steps": [read(), stop, {"sort": "id", "from": "sales"}]})
    assert "Stage" not in decant("run", "p.yaml", "--explain").out


def test_a_stage_that_writes_hands_no_rows_on(decant, sales):
    decant.write(
        "p.yaml", {"steps": [read(), {"write_text": "o"}, {"sort": "id", "from": "sales"}]}
    )
    assert decant("run", "p.yaml", "--explain").out.count("Stage") == 3


def test_tasks_round_and_map_paths_as_the_driver_does(decant):
    decant.write("in.csv", "x,places\n0.5,0\n2.5,0\n")
    fields = [{"name": "x", "type": "number"}, {"name": "places", "type": "integer"}]
    rounded = {"name": "y", "function": "round_half_ceiling_to", "a": "x", "b": "places"}
    steps = [
        {"read_csv": {"file": "in.csv", "fields": fields}},
        {"calculate": [rounded]},
        {"sort": {"by": "x", "temp_folder": "C:\\tmp"}},
    ]
    flags = ("-p", "ROUND_2_MODE=ROUND_HALF_EVEN", "--map-path", f"C:\\tmp={decant.folder}")
    rows = decant.run({"behaviour": "kettle", "steps": steps}, *flags, *STAGED).rows
    assert [row[2] for row in rows["sort"]] == [0, 2]


def test_a_rejected_row_is_counted_among_all(decant):
    decant.write("in.csv", "n\n" + "1\n" * 1233 + "x\n" + "1\n" * 99)
    rule = {"validate": [{"field": "n", "allowed": ["1"]}]}
    steps = [{"read_csv": {"file": "in.csv", "fields": ["n"]}}, rule]
    assert "in the step's row 1,234" in decant.run({"steps": steps}, *STAGED, status=1).log


def test_a_file_whose_quotes_mislead_is_read_whole(decant):
    rows = "".join(f'{n},"a\n' + "1,b\n" * 50 + '"\n' for n in range(40))
    decant.write("odd.csv", 'id,note\n0,5" pipe\n' + rows)
    assert run_both(decant, [{"read_csv": {"file": "odd.csv", "fields": ["id", "note"]}}])
    assert parts_in(decant) == ["part-00000.csv"]


@pytest.mark.parametrize(
    ("start", "charset", "options"),
    [
        ("\ufeff", "utf-8", {}),
        ("\ufeff", "utf-16-le", {}),
        ("", "cp1252", {"encoding": "windows-1252"}),
        ("sep=,\n", "utf-8", {"separator": ";"}),
        ("A title\n" * 400, "utf-8", {"skip_lines": 400}),
    ],
)
def test_each_part_is_read_as_the_start_of_its_file_says(decant, start, charset, options):
    decant.write("sales.csv", (start + sales_csv(200, notes=["größer"])).encode(charset))
    assert "größer".encode() in run_both(decant, [read(**options)])


def test_types_are_found_in_all_rows_of_all_files(decant):
    for number in range(3):
        rows = "".join(f"{n},{n}\n" for n in range(500))
        decant.write(f"in/{number}.csv", "id,amount\n" + rows + "9,0.5\n" * (number == 2))
    steps = [{"read_text": {"files": "in/*.csv", "file_name_field": "file"}}, {"sort": "amount"}]
    assert b"\n9,0.5," in run_both(decant, steps)


@pytest.mark.parametrize("step", ["read_csv", "read_text"])
@pytest.mark.parametrize("fault", ["2900,x,many,1,1,x", '2900,"x,1,1,1,x'])
def test_an_error_names_its_line_and_leaves_nothing(decant, step, fault):
    lines = sales_csv(3000, notes=["plain"]).splitlines()
    lines[2000] = fault
    decant.write("sales.csv", "\n".join(lines) + "\n")
    key = "file" if step == "read_csv" else "files"
    steps = [{step: {key: "sales.csv", "fields": FIELDS}}, {"write_text": "out/all.csv"}]
    log = decant.run({"steps": steps}, *STAGED, "--report", "r.json", status=1).log
    assert "sales.csv:2001" in log
    assert not (decant.folder / "out").exists()
    report = json.loads((decant.folder / "r.json").read_text())
    assert [each["status"] for each in report["steps"]] == ["failed", "stopped"]


def test_a_later_failure_publishes_no_part(decant, sales):
    decant.write("out.csv/part-00007.csv", "old\n")
    abort = [{"sort": "id", "from": "sales"}, {"sequence": {"field": "n"}}, {"abort": {}}]
    decant.run({"steps": [read(), {"write_text": "out.csv"}, *abort]}, *STAGED, status=1)
    assert parts_in(decant, "out.csv") == ["part-00007.csv"]


def test_parts_replace_those_of_an_earlier_run_and_nothing_else(decant, sales):
    pipeline = {"steps": [read(), {"write_text": "out.csv"}]}
    decant.run(pipeline, *STAGED)
    decant.run(pipeline, "--spark", "none", "--partitions", 2)
    assert parts_in(decant, "out.csv") == ["part-00000.csv", "part-00001.csv"]
    decant.write("out.csv/part-m-00000.csv", "mine")
    assert "part-m-00000.csv, which is no part" in decant.run(pipeline, *STAGED, status=1).log
    assert len(parts_in(decant, "out.csv")) == 3


@pytest.mark.parametrize("way", ["option", "flag", "job", "there already", "append"])
def test_an_output_stays_one_file(decant, sales, way):
    options = {"option": {"one_file": True}, "append": {"append": True}}.get(way, {})
    decant.write("p.yaml", {"steps": [read(), {"write_text": {"file": "${OUT}", **options}}]})
    decant.write("job.yaml", {"entries": [{"transformation": "p.yaml"}]})
    if way == "there already":
        decant.write("many.csv", "old")
    decant("run", "p.yaml", "-p", "OUT=one.csv")
    file = "job.yaml" if way == "job" else "p.yaml"
    decant("run", file, "-p", "OUT=many.csv", *STAGED, *["--one-file"] * (way == "flag"))
    assert (decant.folder / "many.csv").read_bytes() == (decant.folder / "one.csv").read_bytes()


@pytest.mark.parametrize("partitions", [2, 5, 40])
@pytest.mark.parametrize("name", ["sales.csv", "sales.csv.gz"])
@pytest.mark.parametrize("options", [{}, {"fields": FIELDS}, {"infer_types": False}], ids=str)
def test_read_csv_reads_a_folder_of_parts_in_order(decant, sales, options, name, partitions):
    parts = f"parts/{name}"
    write = {"steps": [read(), {"write_text": parts}]}
    decant.run(write, "--spark", "none", "--partitions", 12)
    assert len(parts_in(decant, parts)) == 12
    decant.write(f"{parts}/_SUCCESS", "")
    decant.write(f"{parts}/.part-00000.csv.crc", "crc")
    steps = [{"read_csv": {"file": parts, **options}}]
    rows = run_both(decant, steps, "--partitions", partitions).splitlines()
    assert [int(row.split(b",")[0]) for row in rows[1:]] == list(range(3000))


def test_a_folder_has_the_types_of_all_its_parts_and_the_columns_of_its_first(decant):
    decant.write("in/part-00000.csv", "id,amount\n" + "1,2\n" * 50)
    decant.write("in/part-00001.csv", "amount,id\n" + "0.5,3\n" * 50)
    total = group("sum", by="id", field="amount")
    assert run_both(decant, [{"read_csv": "in"}, total]).split()[1:] == [b"1,100", b"3,25.0"]
    as_text = {"read_csv": {"file": "in", "infer_types": False}}
    assert run_both(decant, [as_text]).endswith(b"\n3,0.5\n")


@pytest.mark.parametrize("flags", [(), STAGED], ids=["one machine", "stages"])
@pytest.mark.parametrize(
    ("files", "behaviour", "error"),
    [
        ({}, {}, "in holds no file"),
        ({"part-0.csv": "id\n1\n", "year=1/part-0.csv": "id\n2\n"}, {}, "would be left out"),
        ({"part-0.csv": "id\n1\n", "part-1.csv": "id\n2\nx\n"}, {}, "in/part-1.csv:3"),
        ({"part-0.csv": "id\n1\n"}, {"behaviour": "kettle"}, "Is a directory"),
    ],
)
def test_a_folder_that_read_csv_cannot_read(decant, flags, files, behaviour, error):
    (decant.folder / "in").mkdir()
    for name, text in files.items():
        decant.write(f"in/{name}", text)
    steps = [{"read_csv": {"file": "in", "fields": FIELDS[:1]}}]
    assert error in decant.run({**behaviour, "steps": steps}, *flags, status=1).log


@pytest.mark.parametrize(
    ("step", "form"),
    [
        ("read_csv", "csv"),
        ("read_text", "csv"),
        ("read_json", "jsonl"),
        ("read_parquet", "parquet"),
    ],
)
def test_each_reader_takes_the_folder_of_a_copy(decant, orders, step, form):
    decant("copy", orders.url, "lake", "--table", "orders", "--format", form, *STAGED)
    assert len(list(decant.folder.glob("lake/orders/part-*"))) == 5
    decant.write("lake/orders/.part-1.crc", "crc")
    rows = run_both(decant, [{step: "lake/orders"}]).splitlines()
    assert [int(row.split(b",")[0]) for row in rows[1:]] == list(range(1, 9001))


@pytest.mark.parametrize("behaviour", [{}, {"behaviour": "kettle"}], ids=["plain", "kettle"])
def test_only_the_whole_sum_must_fit_in_an_integer(decant, behaviour):
    rows = "shop,units\nb,\n" + f"a,{2**62}\n" * 300 + f"a,{-(2**62)}\n" * 300 + "a,7\n"
    steps = [read(fields=FIELDS[1:3]), group("sum")]
    decant.write("sales.csv", rows)
    assert b"a,7" in run_both(decant, steps, **behaviour).replace(b";", b",").replace(b" ", b"")
    decant.write("sales.csv", rows + f"a,{2**63 - 7}\n")
    for flags in ((), STAGED):
        log = decant.run({**behaviour, "steps": steps}, *flags, status=1).log
        assert "a sum is too large for an Integer" in log


def duckdb(sql):
    return subprocess.check_output(["duckdb", "-csv", "-noheader", "-c", sql], text=True).split()


def test_parquet_parts_agree_on_their_types(decant):
    rows = "".join(f"{n},2024-01-01 00:00:00\n" for n in range(500)) + "0.125,2024-01-01 10:30:00\n"
    decant.write("in.csv", "amount,at\n" + rows)
    fields = [{"name": "amount", "type": "decimal"}, {"name": "at", "type": "date"}]
    steps = [{"read_csv": {"file": "in.csv", "fields": fields}}, {"write_parquet": "out.parquet"}]
    decant("run", decant.write("p.yaml", {"steps": steps}), *STAGED)
    found = duckdb(
        f"""SELECT sum(amount), hour(max("at")) FROM '{decant.folder}/out.parquet/*.parquet'"""
    )
    assert found == ["124750.125,10"]
    assert len(parts_in(decant, "out.parquet")) == 5
    assert run_both(decant, [{"read_parquet": "out.parquet"}]).count(b"\n") == 502


@pytest.fixture
def orders(postgres):
    postgres(
        "CREATE TABLE orders AS SELECT n AS id, md5(n::text) code FROM generate_series(1, 9000) n"
    )
    # That drops the empty pages at its end.
    postgres("VACUUM orders")
    return postgres


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ({"table": "orders"}, 5),
        (
            {"sql": 'select o.id AS "from" FROM public.orders o where id > 8000 OR id IN (3) -- x'},
            2,
        ),
        ({"sql": "SELECT * FROM orders ORDER BY code"}, None),
        ({"sql": "SELECT max(id) FROM orders"}, None),
        ({"sql": "SELECT DISTINCT id / 10 AS n FROM orders"}, None),
        ({"sql": "SELECT * FROM orders WHERE id > 3 LIMIT 7"}, None),
        ({"table": "orders", "limit": 4}, None),
    ],
)
def test_only_a_plain_query_is_read_in_ranges(decant, orders, source, parts):
    run_both(decant, [{"read_table": {"connection": orders.url, **source}}])
    plan = decant("run", "p.yaml", "-p", "OUT=x", "--explain").out
    assert ("each task reads a part" in plan) == (parts is not None)
    assert parts is None or len(parts_in(decant)) == parts


def test_rows_keep_the_order_of_an_index_or_of_partitions(decant, postgres):
    postgres(
        "CREATE TABLE t AS SELECT n, md5(n::text) FROM generate_series(1, 20000) n ORDER BY 2;"
        "CREATE INDEX ON t (n); CREATE TABLE p (n int) PARTITION BY RANGE (n);"
        "CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (5000);"
        "CREATE TABLE high PARTITION OF p DEFAULT; INSERT INTO p SELECT generate_series(1, 9999)"
    )
    postgres("VACUUM ANALYZE t")
    for sql in ("SELECT n FROM t WHERE n < 300", "SELECT * FROM p", "SELECT t.count FROM t"):
        run_both(decant, [{"read_table": {"connection": postgres.url, "sql": sql}}])


def test_explain_tells_the_stages_and_why_and_runs_nothing(decant):
    lookup = {"lookup": {"table": "shops", "keys": "shop", "values": "town"}}
    steps = [SHOPS, read(), lookup, group("sum"), {"sequence": {"field": "n"}}, {"write_text": "o"}]
    decant.write("p.yaml", {"steps": steps})
    assert decant("run", "p.yaml", "--explain").out.splitlines()[1:] == [
        "  Stage 1",
        "    shops: each task reads a part",
        "  Stage 2",
        "    sales: each task reads a part",
        '    lookup: row by row; the rows of "shops" are broadcast',
        "  Stage 3",
        "    group: shuffle by shop, after partial results where those are exact",
        "  Stage 4",
        "    write_text: each task writes a part in a folder; "
        'the driver sends the rows of "sequence"',
        "  In a single task, on the driver",
        "    sequence: it may depend on the order of all rows",
    ]
    assert "executors do not see" in decant("run", "p.yaml", "--explain", "--spark", "yarn").out
    assert not (decant.folder / "o").exists()


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_copy_into_a_folder_has_a_file_for_each_range(decant, orders, form):
    copy = ("copy", orders.url, "lake", "--table", "orders", "--format", form, *STAGED)
    decant(*copy)
    decant(*copy, "--mode", "replace")
    assert len(parts_in(decant, "lake/orders")) == 5
    decant("verify", orders.url, "lake", "--table", "orders")
    assert not [name for name in parts_in(decant, "lake/_decant") if "attempts" in name]


def test_an_incremental_copy_waits_for_a_late_commit(decant, postgres, sqlite):
    create_events(postgres)
    postgres("INSERT INTO events (n) SELECT generate_series(1, 3000)")
    copy = ("copy", postgres.url, sqlite.url, "--table", "events", "--incremental", "id", *STAGED)
    late = another_session(postgres)
    late("BEGIN; INSERT INTO events (n) VALUES (-1)")
    postgres("INSERT INTO events (n) VALUES (-2)")
    decant(*copy)
    late("COMMIT")
    late.connection.close()
    decant(*copy)
    assert sqlite("SELECT id, n FROM events ORDER BY id") == postgres(
        "SELECT id, n FROM events ORDER BY id"
    )


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        (["--partitions", 3], "--partitions needs --spark"),
        (["--spark", "yran"], "is no Spark master"),
        (["--spark", "none", "--trial"], "a trial runs on one machine"),
    ],
)
def test_a_slip_in_the_flags_is_a_usage_error(decant, flags, error):
    assert error in decant.run({"steps": [read()]}, *flags, status=2).log
