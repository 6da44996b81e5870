"""Templates in Kettle's format, filled in by Kettle's own injection keys."""

from pipelines import rows, steps
from test_surroundings import connection, transformation

TEXT_FIELDS = "".join(f"<field><name>{name}</name><type>String</type></field>" for name in "ab")
READ = ("CsvInput", f"<separator>,</separator><fields>{TEXT_FIELDS}</fields>")
FROM_CSV = {"FILENAME": "in.csv", "DELIMITER": ";", "HEADER_PRESENT": "Y", "BUFFERSIZE": "9"}


def inject(decant, template, keys_by_step, more="", **options):
    """A list of values comes from the rows of a step, and a text is a constant."""
    decant.write("in.csv", "a;b\n1;x\n2;y\n")
    decant.write("template.ktr", transformation(*template, more=more))
    sources, settings = [], []
    for step, keys in keys_by_step.items():
        for key, value in keys.items():
            setting = {"step": step, "option": key, "value": value}
            if isinstance(value, list):
                sources.append(rows("v string", [[each] for each in value], name=key))
                setting |= {"from": key, "value": "v"}
            settings.append(setting)
    call = {"inject": {"file": "template.ktr", "set": settings, **options}}
    outcome = decant.run(steps(*sources, call, kettle=True))
    decant("check", "pipeline.yaml")
    return outcome.rows.get("inject")


def load(decant, sqlite, step, keys):
    own = connection(name="db", type="SQLITE", database=sqlite.url.removeprefix("sqlite:"))
    inject(decant, [READ, step], {"s0": FROM_CSV, "s1": {"CONNECTIONNAME": "db", **keys}}, own)
    return sqlite("SELECT * FROM t ORDER BY 1")


def test_table_output_uses_the_fields_only_when_switched_on(decant, sqlite):
    sqlite("CREATE TABLE t (a text, b text)")
    keys = {
        "TARGET_TABLE": "t",
        "TRUNCATE_TABLE": "Y",
        "DATABASE_FIELD_NAME": ["b"],
        "DATABASE_STREAM_NAME": ["a"],
    }
    off, on = (("TableOutput", f"<specify_fields>{flag}</specify_fields>") for flag in "NY")
    chosen = [("x", None), ("y", None)]
    assert load(decant, sqlite, on, keys) == chosen
    assert load(decant, sqlite, off, keys) == [("1", "x"), ("2", "y")]
    assert load(decant, sqlite, off, keys | {"SPECIFY_DATABASE_FIELDS": "Y"}) == chosen


def test_insert_update_takes_its_keys_and_fields(decant, sqlite):
    sqlite("CREATE TABLE t (id text, v text)")
    sqlite("INSERT INTO t VALUES ('1', 'old')")
    keys = {
        "TABLE_NAME": "t",
        "KEY_LOOKUP": ["id"],
        "KEY_STREAM": ["a"],
        "KEY_CONDITION": "=",
        "UPDATE_LOOKUP": ["id", "v"],
        "UPDATE_STREAM": ["a", "b"],
        "UPDATE_FLAG": ["N", "Y"],
    }
    assert load(decant, sqlite, ("InsertUpdate", ""), keys) == [("1", "x"), ("2", "y")]


def test_a_switch_brings_in_the_templates_own_count(decant):
    tags = "<header>N</header><nr_headerlines>2</nr_headerlines><file><type>CSV</type></file>"
    read = ("TextFileInput", f"{tags}<separator>;</separator><fields>{TEXT_FIELDS}</fields>")
    keys = {"FILENAME": "in.csv", "HEADER_PRESENT": "true"}
    assert inject(decant, [read], {"s0": keys}, read_from="s0") == [["2", "y"]]


def test_a_condition_comes_as_xml(decant):
    condition = "<leftvalue>a</leftvalue><function>=</function>"
    condition += "<value><name>c</name><type>String</type><text>2</text></value>"
    keys = {"s0": FROM_CSV, "s1": {"CONDITION": f"<condition>{condition}</condition>"}}
    assert inject(decant, [READ, ("FilterRows", "")], keys, read_from="s1") == [["2", "y"]]
