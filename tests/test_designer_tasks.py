"""What the designer checks, previews and runs in its child processes."""

import pytest
from designer_client import add_element, element

NUMBERS = {"rows": {"fields": ["n"], "data": [["1"], ["two"], ["3"]]}}
ENDLESS = {"generate": {"count": 10**12, "fields": [{"name": "n", "value": "1"}]}}


def test_check_sees_unsaved_edits_and_the_fields_on_hops(decant, designer):
    decant.write("project/a.yaml", {"steps": [NUMBERS]})
    edit = designer.open("a.yaml")
    add_element(edit["drawing"], "Big", "filter", {"where": "m > 1"}, after="rows")
    check = designer.task("check", edit=edit)
    assert [(each["step"], each["code"]) for each in check["problems"]] == [
        ("Big", "unknown_field")
    ]
    assert [field["name"] for field in check["hops"][0]["fields"]] == ["n"]


def test_a_preview_writes_to_no_target(decant, designer, sqlite):
    sqlite("CREATE TABLE t (n text)")
    sqlite("INSERT INTO t VALUES ('old')")
    write = {"write_table": {"connection": sqlite.url, "table": "t", "truncate": True}}
    decant.write("project/a.yaml", {"steps": [NUMBERS, write, {"write_text": "out.csv"}]})
    table = designer.task("preview", edit=designer.open("a.yaml"), step="write_text", rows=2)
    assert table["rows"] == [["1"], ["two"]]
    assert sqlite("SELECT n FROM t") == [("old",)]
    assert not (designer.folder / "out.csv").exists()


def test_a_run_takes_parameters_and_reports_counts_and_rejected_rows(decant, designer):
    steps = [
        NUMBERS,
        {"select": {"change": {"name": "n", "type": "integer"}}, "on_error": "pass"},
        {"write_text": "${NAME}.csv"},
        "pass",
    ]
    decant.write("project/a.yaml", {"parameters": {"NAME": "out"}, "steps": steps})
    request = {"kind": "run", "edit": designer.open("a.yaml"), "parameters": {"NAME": "given"}}
    last = {each["event"]: each["value"] for each in designer.follow(designer("start", request))}
    assert last["result"] == "finished"
    assert [row[0] for row in last["rejected"]["table"]["rows"]] == ["two"]
    select = element({"elements": last["steps"]["steps"]}, "select")
    assert (select["read"], select["written"], select["rejected"]) == (3, 2, 1)
    assert (designer.folder / "given.csv").read_text() == "n\n1\n3\n"


def test_what_a_script_prints_stays_out_of_the_events(decant, designer):
    decant.write("project/a.yaml", {"steps": [NUMBERS, {"script": "println(n); print(n);"}]})
    assert designer.task("run", edit=designer.open("a.yaml")) == "finished"


def test_a_stopped_run_publishes_nothing(decant, designer):
    steps = [ENDLESS, {"filter": "n = '2'"}, {"write_text": "out.csv"}]
    decant.write("project/a.yaml", {"steps": steps})
    started = designer("start", {"kind": "run", "edit": designer.open("a.yaml")})
    events = designer.follow(started)
    assert next(events)["event"] == "steps"
    assert designer("runs") == [started | {"path": "a.yaml"}]
    designer("stop", started)
    assert list(events)[-1] == {"event": "result", "value": "stopped"}
    assert [each.name for each in designer.folder.iterdir()] == ["a.yaml"]


@pytest.mark.parametrize("name", ["a.yaml", "a.ktr"])
def test_the_fields_that_it_finds_read_the_file(decant, designer, name):
    text = "id;code;price;day;seen\n1;007;1.234,50;31/01/2026;2026-01-31 10:00:00\n2;ü;2,25;;\n"
    path = str(decant.write("project/in.csv", text.encode("latin-1")))
    designer("create", {"path": name})
    edit = designer.open(name)
    dialect = {"separator": ";", "quote": '"', "header": True}
    guesses = designer.task("fields", edit=edit, path=path, charset="ISO-8859-1", **dialect)
    assert [each["type"] for each in guesses][:4] == ["integer", "string", "decimal", "date"]
    fields = [{key: value for key, value in each.items() if value} for each in guesses]
    options = {"file": path, "encoding": "ISO-8859-1", "fields": fields} | dialect
    add_element(edit["drawing"], "Read", "read_csv", options)
    first, second = designer.task("preview", edit=edit, step="Read", rows=9)["rows"]
    assert first[:2] == ["1", "007"] and float(first[2]) == 1234.5
    assert first[3].startswith("2026-01-31") and "10:00:00" in first[4]
    assert second == ["2", "ü", "2.25", None, None]


@pytest.mark.parametrize("mark", [".", " ", "'", "\u00a0", "\u202f"])
def test_the_grouping_that_it_finds_reads_the_numbers(decant, designer, mark):
    path = str(decant.write("project/in.csv", f"id;price\n1;1{mark}234,50\n".encode()))
    dialect = {"separator": ";", "quote": '"', "header": True}
    guesses = designer.task("fields", path=path, **dialect)
    assert guesses[1]["grouping"] == mark
    fields = [{key: value for key, value in each.items() if value} for each in guesses]
    read = {"read_csv": {"file": path, "fields": fields} | dialect}
    decant.write("project/a.yaml", {"steps": [read]})
    [row] = designer.task("preview", edit=designer.open("a.yaml"), step="read_csv", rows=9)["rows"]
    assert float(row[1]) == 1234.5


def test_dates_that_could_be_read_two_ways_stay_text(decant, designer):
    decant.write("project/in.csv", "day\n01/02/2026\n")
    [guess] = designer.task("fields", path="in.csv", separator=",", quote='"', header=True)
    assert guess["type"] == "string" and "dd/MM/yyyy and MM/dd/yyyy" in guess["doubt"]


def test_the_offered_ddl_makes_a_table_that_takes_the_rows(decant, designer, database):
    fields = [
        {"name": "id", "type": "integer"},
        {"name": "first name"},
        {"name": "Paid", "type": "decimal"},
        {"name": "hired", "type": "date"},
    ]
    steps = [
        {"rows": {"fields": fields, "data": [[1, "Ada", "1.25", "2026-01-31"]]}},
        {"write_table": {"connection": "dw", "table": "staff"}},
    ]
    decant.write("project/a.yaml", {"connections": {"dw": database.url}, "steps": steps})
    place = {"edit": designer.open("a.yaml"), "connection": "dw"}
    target = {"table": "staff", "fields": designer.task("check", **place)["hops"][0]["fields"]}
    designer.task("execute", sql=";".join(designer.task("ddl", **place, **target)), **place)
    assert designer.task("ddl", **place, **target) == []
    assert designer.task("run", **place) == "finished"
    assert designer.task("tables", **place)["tables"] == ["staff"]
    [row] = designer.task("rows", table="staff", **place)["rows"]
    assert row[:2] == ["1", "Ada"] and float(row[2]) == 1.25 and row[3].startswith("2026-01-31")


def test_a_copy_can_be_saved_without_running(decant, designer, sqlite):
    sqlite("CREATE TABLE t (id integer)")
    spec = {"source": sqlite.url, "target": "lake", "tables": ["t"]}
    started = designer("start", {"kind": "copy", "spec": spec, "save": "later", "saveOnly": True})
    while (status := designer("news", started | {"seen": 10**6})["status"]) is None:
        pass
    assert status == 0 and not (designer.folder / "lake/t").exists()
    decant("saved", "run", "later")
    assert (designer.folder / "lake/t").is_dir()
