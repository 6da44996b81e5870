"""The commands around a run."""

import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from harness import BINARY, ROOT, Process

ROWS = {
    "rows": {"fields": [{"name": "n", "type": "integer"}, "word"], "data": [[1, "a"], [20, None]]}
}


def foreign(kind):
    return {"kettle_xml": f"<step><type>{kind}</type><odd>1 &lt; 2</odd></step>", "name": kind}


def test_init_makes_a_project_that_runs(decant):
    decant("init", "new")
    decant("run", "new/pipeline.yaml")
    assert (decant.folder / "new/large_orders.csv").read_text() == (
        'id,customer,amount,ordered\n2,"Hill, Dale & Co",180.00,2026-03-01\n'
        "4,North Books,1250.10,2026-03-04\n"
    )
    assert "is there already" in decant("init", "new", status=1).log


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["rnu"],
        ["run"],
        ["run", "x", "--reprot", "y"],
        ["run", "x", "-p", "V"],
        ["run", "x", "--memory=lots"],
    ],
)
def test_wrong_usage_exits_with_2(decant, words):
    outcome = decant(*words, status=2)
    assert outcome.out == ""
    assert "help" in outcome.log


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: []", 'start it with the line "decant: 1"'),
        ("decant: 2\nsteps: []", "upgrade decant"),
        ("decant: 1\nstep: []", 'p.yaml:2\n  help: did you mean "steps"?'),
        ("decant: 1\nsteps:\n  - sotr: n", 'did you mean "sort"?'),
        ("decant: 1\nsteps:\n  - generate:\n    count: 3", 'indent it under "generate:"'),
        (
            "decant: 1\nsteps:\n  - generate:\n      cuont: 3",
            'p.yaml:4, step "generate"\n  help: did you mean "count"?',
        ),
        ("decant: 1\nsteps:\n  - pass:\n    from: nowhere", 'no step is named "nowhere"'),
        ("decant: 1\nsteps:\n  - generate: {count: 1, count: 2}", "given twice"),
        ("decant: 1\nsteps: [", "not valid YAML"),
    ],
)
def test_a_fault_in_yaml_says_what_to_do(decant, text, message):
    decant.write("p.yaml", text)
    assert message in decant("run", "p.yaml", status=1).log


def test_a_misspelt_connection_stops_the_run_before_it_starts(decant, sqlite):
    create = {"sql": {"connection": "warehouse", "sql": "CREATE TABLE t (n integer)"}}
    decant.write("inner.yaml", {"connections": {"warehouse": sqlite.url}, "entries": [create]})
    decant.write("main.yaml", {"entries": [{"job": "inner.yaml"}]})
    outcome = decant("run", "main.yaml", "--connection=warehose=sqlite:other.db", status=2)
    assert 'did you mean "warehouse"' in outcome.log
    assert sqlite("SELECT name FROM sqlite_schema") == []


def test_a_report_never_replaces_a_pipeline(decant):
    before = decant.write("p.yaml", {"steps": [ROWS]}).read_text()
    decant("run", "p.yaml", "--report", "p.yaml", status=2)
    assert (decant.folder / "p.yaml").read_text() == before


def test_a_malformed_url_does_not_show_its_password(decant):
    assert "hunter22" not in decant("tables", "postgres:ann:hunter22@127.0.0.1/x", status=1).log


def test_the_report_has_the_status_counts_and_errors(decant):
    def report(status, *steps):
        decant.run(
            {"steps": [ROWS, {"filter": "n > 5"}, *steps]}, "--report", "r.json", status=status
        )
        return json.loads((decant.folder / "r.json").read_text())

    good = report(0)
    assert good["status"] == "finished"
    assert [(s["name"], s["read"], s["written"]) for s in good["steps"]] == [
        ("rows", 0, 2),
        ("filter", 2, 1),
    ]
    bad = report(1, {"abort": "no"})
    assert (bad["status"], bad["errors"][0]["step"]) == ("failed", "abort")


def test_a_terminal_gets_a_closing_table_and_a_log_gets_lines(decant):
    decant.write("p.yaml", {"steps": [ROWS]})
    assert (
        "rows.0 - Finished processing (I=0, O=0, R=0, W=2, U=0, E=0)" in decant("run", "p.yaml").log
    )
    ours, theirs = pty.openpty()
    subprocess.run(
        [BINARY, "run", "p.yaml"], cwd=decant.folder, env=decant.env, stderr=theirs, check=True
    )
    os.close(theirs)
    screen = os.read(ours, 10_000).decode()
    os.close(ours)
    assert "Read  Written  Rejected" in screen
    assert "Finished processing" not in screen


def test_an_interrupt_is_announced_above_the_live_table(decant):
    decant.write("p.yaml", {"steps": [{"generate": 10**15}, "pass"]})
    ours, theirs = pty.openpty()
    with Process(
        [BINARY, "run", "p.yaml"], cwd=decant.folder, env=decant.env, stderr=theirs
    ) as process:
        os.close(theirs)
        screen = b""
        while b"running" not in screen:
            screen += os.read(ours, 10_000)
        process.terminate()
        while b"Stopped after" not in screen:
            screen += os.read(ours, 10_000)
    os.close(ours)
    assert b"\x1b[JStopping." in screen  # The table was erased first.


def test_preview_shows_rows_and_writes_nothing(decant, sqlite):
    sqlite("CREATE TABLE t (n integer, word text)")
    load = {"write_table": {"connection": sqlite.url, "table": "t"}}
    decant.write("p.yaml", {"steps": [ROWS, load, {"write_text": "out.csv"}, "pass"]})
    assert (
        decant("preview", "p.yaml", "--step", "pass").out == " n  word\n--  ----\n 1  a\n20  NULL\n"
    )
    assert sqlite("SELECT * FROM t") == []
    assert not (decant.folder / "out.csv").exists()


def test_preview_fills_a_json_field_and_writes_no_file(decant):
    source = {"rows": {"fields": ["word"], "data": [["a"]]}}
    decant.write("p.yaml", {"steps": [source, {"write_json": {"field": "doc", "file": "o.json"}}]})
    assert '[{"word":"a"}]' in decant("preview", "p.yaml", "--step", "write_json").out
    assert not (decant.folder / "o.json").exists()


def test_preview_stops_an_endless_source(decant):
    decant.write("p.yaml", {"steps": [{"generate": 10**15}, {"sequence": "n"}]})
    assert decant("preview", "p.yaml", "--step=sequence", "--rows=2").out.split() == [
        "n",
        "-",
        "1",
        "2",
    ]


def test_preview_refuses_a_query_that_writes(decant, postgres):
    postgres("CREATE TABLE t AS SELECT 1 AS n")
    query = {"read_table": {"connection": postgres.url, "sql": "DELETE FROM t RETURNING n"}}
    decant.write("p.yaml", {"steps": [query]})
    assert "read-only" in decant("preview", "p.yaml", "--step", "read_table", status=1).log
    assert postgres("SELECT * FROM t") == [(1,)]


def test_check_finds_faults_without_connecting_or_reading(decant):
    read = {"read_csv": {"file": "absent.csv", "fields": ["hiredate"]}}
    load = {"write_table": {"connection": "sqlite:absent.db", "table": "t"}}
    decant.write("good.yaml", {"steps": [read, load]})
    decant.write("bad.yaml", {"steps": [read, {"sort": "hire_date"}]})
    decant.write("other.yaml", "not: a pipeline")
    lines = [json.loads(line) for line in decant("check", ".", "--json", status=1).out.splitlines()]
    assert [(line["file"], line["runnable"]) for line in lines] == [
        ("bad.yaml", False),
        ("good.yaml", True),
    ]
    problem = lines[0]["problems"][0]
    assert (problem["severity"], problem["code"], problem["step"]) == (
        "error",
        "unknown_field",
        "sort",
    )
    assert not (decant.folder / "absent.db").exists()


def test_check_follows_calls_and_ranks_what_blocks(decant):
    needs = {"a": ["Rare", "Common"], "b": ["Common"], "c": ["Common"], "d": []}
    for name, kinds in needs.items():
        decant.write(f"parts/{name}.yaml", {"steps": [ROWS, *map(foreign, kinds)]})
        decant.write(f"{name}.yaml", {"entries": [{"transformation": f"parts/{name}.yaml"}]})
    decant.write("e.yaml", {"entries": [{"job": "b.yaml"}]})
    lines = [" ".join(line.split()) for line in decant("check", ".", status=1).out.splitlines()]
    assert "a.yaml blocked step Common; step Rare" in lines
    assert "d.yaml can run" in lines
    assert "e.yaml blocked step Common" in lines
    assert lines.index("step Common 3 2 3 of 4") + 1 == lines.index("step Rare 1 1 4 of 4")
    assert lines[-1] == "Can run: 1 of 4 top-level jobs, 1 of 5 jobs, 1 of 4 transformations."


def test_check_says_where_kettles_commit_sizes_apply(decant):
    steps = [
        ROWS,
        {"write_table": {"connection": "postgresql://localhost/x", "table": "t"}},
        "abort",
    ]
    decant.write("p.yaml", {"steps": steps})
    assert "note: " in decant("check", "p.yaml").out


def test_convert_keeps_a_step_that_decant_lacks(decant):
    decant.write("a.yaml", {"behaviour": "kettle", "steps": [ROWS, foreign("Mystery")]})
    decant("convert", "a.yaml", "b.ktr")
    decant("convert", "b.ktr", "c.yaml")
    assert "<odd>1 &lt; 2</odd>" in decant("convert", "c.yaml", "-").out
    assert "no step of type Mystery" in decant("run", "c.yaml", status=1).log
    assert "--force" in decant("convert", "b.ktr", "c.yaml", status=1).log


def test_convert_draws_no_hop_that_was_deleted(decant):
    split = {"filter": {"where": "n > 1", "then": "big", "else": "small"}}
    pipeline = [ROWS, split, {"pass": None, "name": "big"}, {"pass": None, "name": "small"}]
    decant.write("a.yaml", {"behaviour": "kettle", "steps": pipeline})
    decant("convert", "a.yaml", "b.ktr")
    tree = ElementTree.parse(decant.folder / "b.ktr")
    tree.find("order").remove(tree.find("order/hop[to='small']"))
    tree.write(decant.folder / "b.ktr")
    decant("convert", "b.ktr", "c.yaml")
    assert "small" in decant.run("a.yaml").rows
    assert "small" not in decant.run("b.ktr").rows
    assert "small" not in decant.run("c.yaml").rows


def test_convert_never_reorders_a_jobs_branches(decant):
    entries = "<entry><name>S</name><type>SPECIAL</type><start>Y</start></entry>"
    hops = ""
    for name, always in zip("abc", "YNY", strict=True):
        entries += f"<entry><name>{name}</name><type>SUCCESS</type></entry>"
        hops += f"<hop><from>S</from><to>{name}</to><unconditional>{always}</unconditional></hop>"
    decant.write("j.kjb", f"<job><entries>{entries}</entries><hops>{hops}</hops></job>")
    assert "another order" in decant("convert", "j.kjb", "-", status=1).log


def test_the_schema_accepts_the_examples_and_refuses_a_misspelt_option(decant):
    validator = jsonschema.Draft7Validator(json.loads(decant("steps", "--schema").out))
    for path in (ROOT / "examples").glob("*/*.yaml"):
        validator.validate(yaml.safe_load(path.read_text()))
    steps, entries = decant("steps", "--markdown").out.split("\n## Jobs\n")
    for key, text in (("steps", steps), ("entries", entries)):
        for block in text.split("```yaml\n")[1:]:
            validator.validate({"decant": 1, key: yaml.safe_load(block.split("```")[0])})
    assert not validator.is_valid({"decant": 1, "steps": [{"generate": {"cuont": 1}}]})


def test_the_reference_is_current_and_whole(decant):
    reference = decant("steps", "--markdown").out
    assert reference == (ROOT / "docs/steps.md").read_text(), (
        "run: decant steps --markdown > docs/steps.md"
    )
    assert [line for line in reference.splitlines() if line.endswith("|  |")] == []
    assert decant("steps", "SortRows").out == decant("steps", "sort").out


def test_tables_lists_tables_and_columns(decant, database):
    database("CREATE TABLE people (id integer PRIMARY KEY, name varchar(9))")
    assert "people  table" in decant("tables", database.url).out
    assert "primary key" in decant("tables", database.url, "people").out.splitlines()[2]


def test_connection_settings_are_not_taken_for_a_folder(decant, sqlite):
    sqlite("CREATE TABLE people AS SELECT 7 AS id")
    settings = "dbname=shop password=hunter22"
    assert "hunter22" not in decant("tables", settings, status=1).log
    assert "hunter22" not in decant("copy", sqlite.url, settings, "--all", status=1).log


def test_tables_lists_those_of_a_folder(decant, sqlite, tmp_path):
    sqlite("CREATE TABLE people AS SELECT 7 AS id")
    lake = tmp_path / "lake"
    decant("copy", sqlite.url, lake, "--all")
    (lake / "towns.csv").write_text("town,since\nUlm,0854-07-22\n")
    assert decant("tables", lake).out.split()[-4:] == ["people", "table", "towns", "table"]
    assert decant("tables", lake, "towns").out.splitlines()[3].split()[:2] == ["since", "date"]


@pytest.fixture
def kettle_files(decant):
    log = [{"system_info": [{"name": "a", "type": "argument_1"}]}, {"log": "P is ${P}"}]
    for name, content in {
        "t.ktr": {"steps": log, "parameters": {"P": "default", "DB_PASSWORD": "hunter22"}},
        "fails.ktr": {"steps": [ROWS, "abort"]},
        "unreachable.ktr": {
            "steps": [{"read_table": {"connection": "sqlite:absent.db", "sql": "SELECT 1"}}]
        },
        "j.kjb": {"entries": ["success"]},
        "fails.kjb": {"entries": ["abort"]},
    }.items():
        decant.write("source.yaml", {"behaviour": "kettle", **content})
        decant("convert", "source.yaml", name)


@pytest.mark.usefixtures("kettle_files")
def test_pan_takes_kettles_flags(decant):
    outcome = decant(
        "pan", "/file", "t.ktr", "-param:P=x=y", "-level=Basic", "word", "-logfile:pan.log"
    )
    assert "P is x=y" in outcome.out
    assert "a = word" in outcome.out
    assert (decant.folder / "pan.log").read_text() == outcome.out
    listed = decant("pan", "-file:t.ktr", "-listparam", status=7).out
    assert listed == "Parameter: P=, default=default : \nParameter: DB_PASSWORD=, default=*** : \n"


@pytest.mark.usefixtures("kettle_files")
def test_pan_and_kitchen_exit_as_kettles_do(decant):
    expected = {
        "pan -file=t.ktr": 0,
        "pan -file=fails.ktr": 1,
        "pan -file=absent.ktr": 1,
        "pan -file=unreachable.ktr": 3,
        "pan -version": 6,
        "pan -level=Basic": 7,
        "pan": 9,
        "kitchen -file=j.kjb": 0,
        "kitchen -file=fails.kjb": 1,
        "kitchen -file=absent.kjb": 7,
        "kitchen -file": 9,
    }
    assert {line: decant(*line.split(), status=None).status for line in expected} == expected


def test_check_notes_tags_that_no_option_knows_when_asked(decant):
    decant.write("a.yaml", {"behaviour": "kettle", "steps": [{"generate": 1}, {"sort": []}]})
    decant("convert", "a.yaml", "a.ktr")
    assert "no use for" not in decant("check", "a.ktr", "--tags").out
    more = "<type>SortRows</type><sort_size>9</sort_size><odd><tag>Y</tag></odd>"
    text = (decant.folder / "a.ktr").read_text()
    decant.write("a.ktr", text.replace("<type>SortRows</type>", more))
    out = decant("check", "a.ktr", "--tags").out
    assert out.count("no use for") == 1
    assert "SortRows has no use for <odd/tag>" in out
    assert "no use for" not in decant("check", "a.ktr").out


def test_convert_keeps_a_hop_that_is_drawn_both_disabled_and_enabled(decant):
    decant.write("a.yaml", {"behaviour": "kettle", "steps": [{"generate": 2}, "pass"]})
    decant("convert", "a.yaml", "a.ktr")
    disabled = "<order><hop><from>generate</from><to>pass</to><enabled>N</enabled></hop>"
    decant.write("a.ktr", (decant.folder / "a.ktr").read_text().replace("<order>", disabled))
    decant("convert", "a.ktr", "b.yaml")
    assert decant.run("b.yaml").rows["pass"] == [[], []]


def test_a_web_request_left_over_on_the_canvas_needs_no_url(decant):
    steps = [{"generate": 1}, {"http": {}, "from": []}]
    decant.write("a.yaml", {"behaviour": "kettle", "steps": steps})
    decant("check", "a.yaml")
    assert decant.run("a.yaml").rows["generate"] == [[]]


def test_check_points_from_a_java_class_to_its_alternatives(decant):
    step = "<step><name>j</name><type>UserDefinedJavaClass</type><GUI><draw>Y</draw></GUI></step>"
    decant.write("a.ktr", f"<transformation>{step}</transformation>")
    assert "JavaScript or a plug-in" in decant("check", "a.ktr", status=1).out
