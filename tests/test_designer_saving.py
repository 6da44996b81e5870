"""A save changes what was edited, and nothing else."""

import difflib
import json

import pytest
from designer_client import add_element, element, remove_element, serving
from harness import ROOT

KETTLE = (ROOT / "designer/tests/files/staff.ktr").read_text()
YAML = """\
# The nightly staff list.
decant: 1
connections:
  dw: postgresql://etl:hunter22@localhost/dw  # the old server

steps:
  # Payroll drops this at six.
  - read_csv:
      file: staff.csv   # no title line
      fields:
        - name
        # In whole euros
        - {name: salary, type: integer}
  - filter: salary > 3000  # agreed with HR
  - sort: name
  - write_text: "out.csv"
# The end.
"""
JOB = """\
decant: 1
entries:
  - log: first  # says hello
  - success
"""


def changed_lines(designer, name, text, edit):
    """Save a file after an edit of its drawing, and return the lines of the diff."""
    path = designer.folder / name
    path.write_text(text)
    with designer.editing(name) as drawing:
        edit(drawing)
    diff = difflib.unified_diff(text.splitlines(), path.read_text().splitlines(), n=0)
    return [line[0] + line[1:].strip() for line in list(diff)[2:] if line[0] != "@"]


def set_option(step, **values):
    return lambda drawing: element(drawing, step)["options"].update(values)


def kettle_choices(element_type):
    """Values for the options whose default a Kettle file cannot say, as the page gives them."""
    values = {}
    for option in element_type["options"]:
        choices = [each["value"] for each in option["choices"] if not each["yamlOnly"]]
        if choices and option["default"] not in choices:
            values[option["key"]] = choices[0]
    return values


def hops_of(drawing):
    names = {each["id"]: each["name"] for each in drawing["elements"]}
    return sorted((names[hop["from"]], names[hop["to"]]) for hop in drawing["hops"])


@pytest.mark.parametrize(
    "name, content",
    [("a.ktr", KETTLE.encode()), ("a.yaml", YAML.encode()), ("job.yaml", JOB.encode().strip())]
    + [(path.name, path.read_bytes()) for path in sorted(ROOT.glob("examples/*/*.k*"))],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unchanged_file_keeps_its_bytes(designer, name, content):
    (designer.folder / name).write_bytes(content)
    designer("save", designer.open(name) | {"as": f"copy-{name}"})
    assert (designer.folder / f"copy-{name}").read_bytes() == content


@pytest.mark.parametrize(
    "edit, lines",
    [
        (
            set_option("Write staff", separator="<|>"),
            ["-<separator>;</separator>", "+<separator>&lt;|&gt;</separator>"],
        ),
        (
            lambda drawing: element(drawing, "Read staff")["options"]["fields"][0].update(name="n"),
            ["-<name>name</name>", "+<name>n</name>"],
        ),
        (
            lambda drawing: element(drawing, "Old export").update(x=248),
            ["-<xloc>240</xloc>", "+<xloc>248</xloc>"],
        ),
        (
            lambda drawing: drawing["connections"][0].update(port="6543"),
            [
                "-<port>5432</port>",
                "+<port>6543</port>",
                "-<attribute><code>PORT_NUMBER</code><attribute>5432</attribute></attribute>",
                "+<attribute><code>PORT_NUMBER</code><attribute>6543</attribute></attribute>",
            ],
        ),
        (
            lambda drawing: element(drawing, "Old export").update(name="Ledger"),
            [
                "-<hop> <from>Read staff</from><to>Old export</to><enabled>N</enabled> </hop>",
                "+<hop> <from>Read staff</from><to>Ledger</to><enabled>N</enabled> </hop>",
                "-<name>Old export</name>",
                "+<name>Ledger</name>",
            ],
        ),
    ],
)
def test_a_small_edit_of_a_kettle_file_is_a_small_diff(designer, edit, lines):
    assert changed_lines(designer, "a.ktr", KETTLE, edit) == lines


def test_a_kettle_field_takes_its_unknown_tags_and_comments_along(designer):
    def reverse(drawing):
        element(drawing, "Read staff")["options"]["fields"].reverse()

    changed_lines(designer, "a.ktr", KETTLE, reverse)
    text = (designer.folder / "a.ktr").read_text()
    parts = ["In whole euros", "<name>salary", "<name>name", "<reviewed>2019"]
    assert sorted(parts, key=text.index) == parts
    assert sorted(text.splitlines()) == sorted(KETTLE.splitlines())


@pytest.mark.parametrize("charset", ["ISO-8859-1", "UTF-16"])
def test_a_kettle_file_keeps_its_character_set_and_line_ends(designer, charset):
    text = KETTLE.replace("UTF-8", charset).replace("Exported", "Exporté").replace("\n", "\r\n")
    path = designer.folder / "a.ktr"
    path.write_bytes(text.encode(charset))
    with designer.editing("a.ktr") as drawing:
        drawing["description"] = "é\n€"
    euro = "€" if charset == "UTF-16" else "&#8364;"
    added = f"</house_style>\r\n    <description>é\r\n{euro}</description>"
    assert path.read_bytes() == text.replace("</house_style>", added).encode(charset)
    assert designer.open("a.ktr")["drawing"]["description"] == "é\n€"


def test_a_kettle_file_that_wrongly_says_utf_16_opens_as_it_runs(designer):
    text = KETTLE.replace("UTF-8", "UTF-16")
    (designer.folder / "a.ktr").write_text(text)
    with designer.editing("a.ktr") as drawing:
        drawing["description"] = "é"
    assert "<description>é</description>" in (designer.folder / "a.ktr").read_text("utf-8")


def test_steps_added_to_a_kettle_file_run(decant, designer):
    (designer.folder / "a.ktr").write_text(KETTLE)
    (designer.folder / "staff.csv").write_text("name,salary\nAda,4000\nBob,100\nx1,5000\n")
    with designer.editing("a.ktr") as drawing:
        remove_element(drawing, "Write staff")
        add_element(drawing, "Rich", "filter", {"where": "salary > 3000"}, after="Read staff")
        change = {"change": [{"name": "name", "type": "integer"}]}
        add_element(drawing, "Convert", "select", change, after="Rich")
        add_element(drawing, "Bad", "pass", {}, after="Convert")
        element(drawing, "Convert")["onError"] = {"to": "Bad"}
    assert decant.run("project/a.ktr").rows["Bad"] == [["Ada", 4000], ["x1", 5000]]
    assert "<ledger_password>opensesame" in (designer.folder / "a.ktr").read_text()


@pytest.mark.parametrize(
    "edit, lines",
    [
        (
            set_option("read_csv", file="new.csv"),
            ["-file: staff.csv   # no title line", "+file: new.csv   # no title line"],
        ),
        (set_option("read_csv", separator=";"), ["+separator: ;"]),
        (
            set_option("filter", where="name <> '# 1'"),
            [
                "-- filter: salary > 3000  # agreed with HR",
                "+- filter: name <> '# 1'  # agreed with HR",
            ],
        ),
        (
            set_option("write_text", header="false"),
            ['-- write_text: "out.csv"', "+- write_text: {file: out.csv, header: false}"],
        ),
        (
            lambda drawing: element(drawing, "read_csv")["options"]["fields"].pop(),
            ["-- {name: salary, type: integer}"],
        ),
        (
            lambda drawing: element(drawing, "sort").update(name="By name", x=1, y=2),
            ["-- sort: name", "+- name: By name", "+sort: name", "+at: [1, 2]"],
        ),
        (
            lambda drawing: remove_element(drawing, "sort"),
            ["-- sort: name", "+from: []"],
        ),
        (
            lambda drawing: drawing["parameters"].append({"name": "DAY", "default": "1"}),
            ["+parameters:", "+DAY: 1"],
        ),
    ],
)
def test_a_small_edit_of_yaml_is_a_small_diff(designer, edit, lines):
    assert changed_lines(designer, "a.yaml", YAML, edit) == lines


def test_yaml_hops_are_saved_as_they_were_drawn(designer):
    (designer.folder / "a.yaml").write_text(YAML)
    with designer.editing("a.yaml") as drawing:
        add_element(drawing, "Poor", "pass", {}, after="filter")
        element(drawing, "filter")["options"]["else"] = "Poor"
        add_element(drawing, "Alone", "pass", {})
        add_element(drawing, "All", "pass", {}, after="read_csv")
    assert hops_of(designer.open("a.yaml")["drawing"]) == hops_of(drawing)


def test_a_yaml_job_gets_a_start_only_when_it_needs_one(designer):
    def add(after):
        return lambda drawing: add_element(drawing, "Last", "abort", {}, after=after)

    assert "+- start:" not in changed_lines(designer, "a.yaml", JOB, add("success"))
    assert "+start:" in changed_lines(designer, "a.yaml", JOB, add("START"))
    hops = hops_of(designer.open("a.yaml")["drawing"])
    assert hops == [("START", "Last"), ("START", "log"), ("log", "success")]


def test_an_edit_that_an_anchor_would_spread_is_refused(designer):
    text = "decant: 1\nsteps:\n  - read_csv: &same\n      file: a\n  - read_csv: *same\n"
    (designer.folder / "a.yaml").write_text(text)
    edit = designer.open("a.yaml")
    element(edit["drawing"], "read_csv")["options"]["file"] = "b"
    assert designer("save", edit, status=422)["code"] == "cannot_patch"
    assert (designer.folder / "a.yaml").read_text() == text


@pytest.mark.parametrize("name", ["new.yaml", "new.ktr", "job.yaml", "job.kjb"])
def test_every_type_can_be_added_and_opened_again(designer, name):
    kind = "job" if name.startswith("job") else "transformation"
    types = designer("catalog")["entries" if kind == "job" else "steps"]
    types = [each for each in types if each["kettle"] or name.endswith("yaml")]
    types = [each for each in types if each["name"] != "start"]
    names = [each["name"] for each in types]
    designer("create", {"path": name, "kind": kind})
    with designer.editing(name) as drawing:
        for each in types:
            add_element(drawing, f"A {each['name']}", each["name"], kettle_choices(each))
    opened = designer.open(name)["drawing"]
    assert [each["type"] for each in opened["elements"] if each["name"] != "Start"] == names
    assert opened["hops"] == []


def test_a_change_on_disk_is_never_overwritten(designer):
    path = designer.folder / "a.yaml"
    path.write_text(YAML)
    edit = designer.open("a.yaml")
    set_option("read_csv", file="mine.csv")(edit["drawing"])
    path.write_text(YAML + "# Theirs.\n")
    assert designer("save", edit, status=409)["code"] == "changed_on_disk"
    assert designer("save", edit | {"as": "a.yaml"}, status=409)["code"] == "exists"
    assert path.read_text() == YAML + "# Theirs.\n"
    designer("save", edit | {"as": "b.yaml"})
    assert (designer.folder / "b.yaml").read_text() == YAML.replace("staff.csv", "mine.csv")


def test_a_save_keeps_the_rights_of_the_file(designer):
    path = designer.folder / "a.yaml"
    path.write_text(YAML)
    path.chmod(0o600)
    with designer.editing("a.yaml") as drawing:
        drawing["description"] = "Private"
    assert path.stat().st_mode & 0o777 == 0o600
    assert [each.name for each in designer.folder.iterdir()] == ["a.yaml"]


def test_unsaved_edits_outlive_the_server(decant):
    path = decant.write("project/a.yaml", YAML)
    with serving(decant) as designer:
        edit = designer.open("a.yaml")
        set_option("read_csv", file="mine.csv")(edit["drawing"])
        designer("draft", edit)
    assert path.read_text() == YAML
    with serving(decant) as designer:
        edit = designer.open("a.yaml")
        assert edit["unsaved"] and "hunter22" not in json.dumps(edit)
        designer("save", edit)
        assert not designer.open("a.yaml")["unsaved"]
    assert path.read_text() == YAML.replace("staff.csv", "mine.csv")


def test_two_tabs_on_one_file_keep_their_own_edits(decant, designer):
    def unsaved_file(edit):
        return edit["unsaved"] and element(edit["drawing"], "read_csv")["options"]["file"]

    decant.write("project/a.yaml", YAML)
    older, newer, idle = (designer.open("a.yaml") for _ in range(3))
    for edit, name in ((older, "first.csv"), (older, "older.csv"), (newer, "newer.csv")):
        set_option("read_csv", file=name)(edit["drawing"])
        designer("draft", edit)
    designer("draft", idle | {"drawing": None})
    reloaded = designer.open("a.yaml")
    assert unsaved_file(reloaded) == "newer.csv"
    designer("save", reloaded)
    assert not designer("open", {"path": "a.yaml", "saved": True})["unsaved"]
    left = designer.open("a.yaml")
    assert unsaved_file(left) == "older.csv"
    assert designer("save", left, status=409)["code"] == "changed_on_disk"
    assert not designer("open", {"path": "a.yaml", "discard": left["tab"]})["unsaved"]


def test_a_file_with_a_named_cluster_can_be_saved(designer):
    cluster = {"children": [{"id": "hdfsHost", "value": "nn"}, {"id": "hdfsPort", "value": "8020"}]}
    group = (
        '<attributes><group><name>{"type":"NamedCluster"}</name><attribute><key>lake</key>'
        f"<value>{json.dumps(cluster)}</value></attribute></group></attributes>\n"
    )
    text = KETTLE.replace("</transformation>", group + "</transformation>")
    lines = changed_lines(designer, "a.ktr", text, lambda drawing: drawing.update(name="crew"))
    assert lines == ["-<name>staff</name>", "+<name>crew</name>"]
    assert "lake" in str(designer.task("check", edit=designer.open("a.ktr"))["fileConnections"])


def rename_source_and_connection(drawing):
    drawing["elements"][0]["name"] = "Source"
    drawing["connections"][0]["name"] = "Store"


def test_a_rename_reaches_what_a_kettle_drawing_does_not_show(designer):
    def with_references(step, connection):
        uses = f"<connection>{connection}</connection>"
        log = f"<log><trans-log-table>{uses}<field><subject>{step}</subject></field>"
        unknown = f"{uses}<info><step_name>{step}</step_name></info><label>Read staff</label>"
        error = f"<error><source_step>Old export</source_step><target_step>{step}</target_step>"
        error += "<is_enabled>N</is_enabled></error>"
        return (
            KETTLE.replace("Read staff", step)
            .replace("<name>payroll", f"<name>{connection}")
            .replace("<size_rowset>", f"{log}</trans-log-table></log><size_rowset>")
            .replace("<ledger_password>", f"{unknown}<ledger_password>")
            .replace("<order>", f"<step_error_handling>{error}</step_error_handling><order>")
        )

    text = with_references("Read staff", "payroll")
    changed_lines(designer, "a.ktr", text, rename_source_and_connection)
    assert (designer.folder / "a.ktr").read_text() == with_references("Source", "Store")


def test_a_rename_reaches_the_log_tables_of_yaml(designer):
    logging = """\
logging:
  tables:
    - kind: transformation
      connection: dw
      table: runs
      fields:
        - id: LINES_READ
          step: read_csv
"""
    lines = changed_lines(designer, "a.yaml", YAML + logging, rename_source_and_connection)
    assert {"+connection: Store", "+step: Source"} <= set(lines)
