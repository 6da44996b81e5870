"""Input that is huge, wide, deep or endless works, or is refused at a limit of docs/limits.md."""

import gzip
import json
import resource
import zipfile

import pytest
import workbooks
from sqoop_calls import log_in

DEEP = 50_000
NAMES = [f"c{n}" for n in range(100_000)]
ONE_ROW = {"rows": {"fields": "a", "data": ["x"]}}
NOWHERE = {"write_text": "/dev/null"}


def capped(decant, *arguments, status=1):
    """The log of a command that has 6 GB and two minutes of CPU, so a runaway harms nothing."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        # A sanitizer reserves terabytes.
        if not any(name.endswith("SAN_OPTIONS") for name in decant.env):
            resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))

    return decant(*arguments, status=status, preexec_fn=cap).log


def pipeline(decant, name, **parts):
    """As JSON, which is quicker to write when it is large."""
    return decant.write(name, json.dumps({"decant": 1, **parts}))


def run(decant, *steps, status=1):
    return capped(decant, "run", pipeline(decant, "p.yaml", steps=steps), status=status)


def with_a_gigabyte(before, after):
    """A gzip file that expands a thousandfold."""
    parts = [gzip.compress(text.encode()) for text in (before, "x" * (1 << 20), after)]
    return parts[0] + parts[1] * 1025 + parts[2]


def export(decant, postgres):
    postgres("CREATE TABLE t (a text, b text)")
    return capped(
        decant, "sqoop", "export", *log_in(postgres), "--table", "t", "--export-dir", "in"
    )


@pytest.mark.parametrize(
    ("step", "before", "after", "said"),
    [
        ("read_json", '{"a":"', '"}', "more than 1 GB"),
        ("read_xml", "<r><a><b>", "</b></a></r>", "limits on size"),
        ("read_xml_events", '<r a="', '"/>', "longer than 1 GB"),
        ("read_yaml", "a: ", "", "larger than 64 MB"),
    ],
)
def test_a_gigabyte_in_one_value_of_a_document(decant, step, before, after, said):
    decant.write("in.gz", with_a_gigabyte(before, after))
    assert said in run(decant, {step: "in.gz"})


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"read_fixed": {"file": "in", "fields": [{"name": "a", "width": 1 << 30}]}}, "256 MB"),
        ({"read_properties": "in"}, "256 MB"),
        ({"load_file": "in"}, "1 GB"),
    ],
    ids=["fixed", "properties", "whole"],
)
def test_a_gigabyte_without_a_line_end(decant, step, said):
    with open(decant.folder / "in", "wb") as sparse:
        sparse.truncate(1025 << 20)
    assert said in run(decant, step)


@pytest.mark.parametrize(("name", "before"), [("a.csv.gz", "a\n"), ("a.jsonl.gz", '{"a":"')])
def test_a_gigabyte_in_a_row_of_a_copy(decant, name, before):
    decant.write(f"in/t/{name}", with_a_gigabyte(before, ""))
    assert "more than 256 MB" in capped(decant, "copy", "in", "out", "--table", "t")


def test_a_gigabyte_in_a_row_of_an_export(decant, postgres):
    decant.write("in/part-m-00000.gz", with_a_gigabyte("a,", "\n"))
    assert "longer than 256 MB" in export(decant, postgres)


def test_a_large_value_passes_from_a_database_through_parquet(decant, postgres):
    read = {"connection": postgres.url, "sql": "SELECT repeat(repeat('x', 1000), 70000) a"}
    run(decant, {"read_table": read}, {"write_parquet": "a.parquet"}, status=0)
    length = {"formula": [{"name": "n", "value": "LEN([a])", "type": "integer"}]}
    write = {"write_text": {"file": "n.csv", "fields": ["n"]}}
    run(decant, {"read_parquet": "a.parquet"}, length, write, status=0)
    assert (decant.folder / "n.csv").read_text() == "n\n70000000\n"


@pytest.mark.parametrize(("size", "said"), [(2 << 30, "1 GB and 500 times"), (10, "in.zip")])
def test_an_archive_unpacks_to_no_more_than_it_says_and_that_has_a_limit(decant, size, said):
    with zipfile.ZipFile(decant.folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(1 << 20))
        archive.getinfo("a").file_size = size
    job = decant.write("job.yaml", {"entries": [{"unzip": {"from": "in.zip", "to": "."}}]})
    assert said in capped(decant, "run", job)
    assert not (decant.folder / "a").exists()


@pytest.fixture
def wide(decant):
    return decant.write("in/t/a.csv", ",".join(NAMES) + "\n" + ",".join(NAMES) + "\n")


def test_100_000_columns_pass_from_text_to_json_and_back(decant, wide):
    run(decant, {"read_csv": str(wide)}, {"write_json": "a.jsonl"}, status=0)
    read = {"read_json": {"files": "a.jsonl", "fields": [{"name": name} for name in NAMES]}}
    run(decant, read, {"write_text": "back.csv"}, status=0)
    assert (decant.folder / "back.csv").read_bytes() == wide.read_bytes()


def test_100_000_columns_of_one_name(decant):
    decant.write("a.csv", ",".join(["c"] * 100_000) + "\n")
    run(decant, {"read_csv": "a.csv"}, {"write_text": "back.csv"}, status=0)
    assert (decant.folder / "back.csv").read_text().endswith(",c_99998,c_99999\n")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"write_parquet": "a.parquet"}, "20,000 columns"),
        ({"write_excel": {"file": "a.xlsx"}}, "16,384 columns"),
        ({"query": {"sql": "FROM input"}}, "4,096 fields"),
    ],
    ids=["parquet", "excel", "query"],
)
def test_too_many_columns_for_a_step(decant, step, said):
    assert said in run(decant, {"rows": {"fields": NAMES[:20_001], "data": [["x"] * 20_001]}}, step)


def test_too_many_columns_to_find_in_a_document(decant):
    decant.write("in/t/a.jsonl", json.dumps(dict.fromkeys(NAMES, 1)))
    decant.write("a.xml", "<r><a>" + "".join(f"<{name}>1</{name}>" for name in NAMES) + "</a></r>")
    for step in (
        {"read_json": "in/t/a.jsonl"},
        {"read_yaml": "in/t/a.jsonl"},
        {"read_xml": "a.xml"},
    ):
        assert "more than 10,000 fields" in run(decant, step)
    assert "more than 10,000 keys" in capped(decant, "copy", "in", "out", "--table", "t")


def test_too_many_columns_for_a_sheet(decant):
    workbooks.with_cells(decant.folder / "a.xlsx", "<row>" + "<c><v>1</v></c>" * 100_000 + "</row>")
    repeated = '<table:table-cell table:number-columns-repeated="100000" '
    ods = workbooks.save(decant.folder / "a.ods", [["a"]])
    workbooks.change_part(
        ods, "content.xml", lambda xml: xml.replace("<table:table-cell ", repeated)
    )
    for name in ("a.xlsx", "a.ods"):
        assert "16,384 columns" in run(decant, {"read_excel": name})


def test_too_many_columns_for_an_exported_table(decant, postgres):
    decant.write("in/part-m-00000", ",".join(NAMES) + "\n")
    assert "100,000 fields" in export(decant, postgres)


def nested(opening, middle, closing):
    return opening * DEEP + middle + closing * DEEP


DEEP_FILES = {
    "kettle": (
        "a.ktr",
        f"<transformation>{nested('<a>', '', '</a>')}</transformation>",
        "200 deep",
    ),
    "flow": ("a.yaml", "decant: 1\nsteps: " + nested("[", "", "]"), "200 deep"),
    "block": ("a.yaml", "decant: 1\nsteps:\n" + nested("- ", "x", ""), "200 deep"),
    "project": ("decant.yaml", "decant: 1\nvariables: " + nested("{a: ", "", "}"), "200 deep"),
}


@pytest.mark.parametrize("kind", DEEP_FILES)
def test_a_deep_pipeline_or_project_file(decant, kind):
    name, text, said = DEEP_FILES[kind]
    decant.write("a.yaml", {"steps": [ONE_ROW]})
    decant.write(name, text)
    assert said in capped(decant, "run", name.replace("decant", "a"))


BRACKETS = nested("(", "1", ")")
DEEP_STEPS = {
    "formula": ({"formula": [{"name": "f", "value": BRACKETS}]}, "more than 200 deep"),
    "java": ({"java_expression": [{"name": "f", "value": BRACKETS}]}, "more than 200 deep"),
    "java chain": (
        {"java_expression": [{"name": "f", "value": "1+" * DEEP + "1"}]},
        "2,000 operations",
    ),
    "condition": ({"filter": nested("(", "a = 'x'", ")")}, "more than 200 deep"),
    "script": ({"script": {"code": BRACKETS}}, "stack overflow"),
    "recursion": ({"script": {"code": "function f() { f() } f()"}}, "stack overflow"),
    "pattern": ({"regex": {"field": "a", "pattern": BRACKETS, "groups": ["g"]}}, "nested"),
    "json path": ({"read_json": {"files": "a.json", "records": f"$[?({BRACKETS})]"}}, "deep"),
    "yaml data": ({"read_yaml": "a.json"}, "deep"),
}


@pytest.mark.parametrize("kind", DEEP_STEPS)
def test_a_deep_expression(decant, kind):
    step, said = DEEP_STEPS[kind]
    decant.write("a.json", nested("[", "", "]"))
    assert said in run(decant, *([] if "read" in next(iter(step)) else [ONE_ROW]), step)


def test_deep_data_outside_a_step(decant):
    decant.write("in/t/a.jsonl", nested('{"a":', "1", "}"))
    assert "deeper than 500" in capped(decant, "copy", "in", "out", "--table", "t")
    decant.write("a.xml", nested("<a>", "", "</a>"))
    job = decant.write("job.yaml", {"entries": [{"check_xml": "a.xml"}]})
    assert "deeper than 1000" in capped(decant, "run", job)


TWO_ROWS = {"generate": 2}
AGAIN = {"run_transformation": "a.yaml"}
RINGS = {
    "job": ({"entries": [{"job": "a.yaml"}]}, {}, "calls itself"),
    "job and step": (
        {"entries": [{"transformation": "b.yaml"}]},
        {"steps": [TWO_ROWS, {"run_job": "a.yaml"}]},
        "calls itself",
    ),
    "for each row": ({"steps": [TWO_ROWS, AGAIN]}, {}, "more than 100 deep"),
    "two files": (
        {"steps": [TWO_ROWS, {"run_transformation": "b.yaml"}]},
        {"steps": [TWO_ROWS, AGAIN]},
        "more than 100 deep",
    ),
    "injection": ({"steps": [{"inject": {"file": "a.yaml"}}]}, {}, "more than 100 deep"),
    "mapping": (
        {"steps": [TWO_ROWS, {"mapping": "b.yaml"}]},
        {"steps": ["mapping_input", AGAIN, "mapping_output"]},
        "more than 100 deep",
    ),
}


@pytest.mark.parametrize("kind", RINGS)
def test_files_that_call_each_other_without_end(decant, kind):
    first, second, said = RINGS[kind]
    pipeline(decant, "b.yaml", **second)
    assert said in capped(decant, "run", pipeline(decant, "a.yaml", **first))


def test_a_file_that_calls_itself_from_two_steps_at_once(decant):
    steps = [TWO_ROWS, AGAIN, {**AGAIN, "name": "again", "from": "generate"}]
    # Uncapped, since the threads' stacks count as memory though they are never used.
    log = decant("run", pipeline(decant, "a.yaml", steps=steps), status=1).log
    assert "more than 1,000 files at once" in log or "more than 100 deep" in log
