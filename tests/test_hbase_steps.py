"""Kettle's HBase Input and HBase Output, with a real HBase."""

from struct import pack

import pytest
from pipelines import rows, steps

pytestmark = pytest.mark.jvm

DAY = 86_400_000
TYPES = {"b": "Boolean", "big": "BigNumber", "d": "Date", "f": "Float", "i": "Integer"}
TYPES |= {"l": "Long", "s": "String", "x": "Double"}


def long_key(number):
    return pack(">Q", number + 2**63)


def tags(**values):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in values.items())


def embedded(key="id", key_type="Long", types=TYPES):
    columns = (
        tags(mapped_column=tags(alias=name, column_family="f", column_name=name, type=kind))
        for name, kind in types.items()
    )
    return tags(mapping=tags(key=key, key_type=key_type, mapped_columns="".join(columns)))


def chosen(**types):
    fields = (
        tags(field=tags(alias=name, family="f", column=name, key="NY"[name == "id"], type=kind))
        for name, kind in types.items()
    )
    return tags(output_fields="".join(fields))


def filters(*tests, signed="Y"):
    each = (
        tags(filter=tags(alias=name, comparison_opp=test, signed_comp=signed, constant=value))
        for name, test, value in tests
    )
    return tags(column_filters="".join(each))


def transformation(source, settings, target=None, target_settings=""):
    cluster = tags(cluster_name="prod", GUI=tags(draw="Y"))
    body = tags(
        step=tags(name="in", type="HBaseInput", source_table_name=source) + cluster + settings
    )
    if target:
        output = tags(name="out", type="HBaseOutput", target_table_name=target)
        body += tags(step=output + cluster + target_settings)
        body += tags(order=tags(hop=tags(**{"from": "in"}, to="out", enabled="Y")))
    return tags(transformation=tags(info=tags(name="t")) + body)


@pytest.fixture
def run(decant, hbase):
    def run_file(*parts, **options):
        decant.write("t.ktr", transformation(*parts))
        return decant.run("t.ktr", "--connection", f"prod={hbase.url}", **options)

    return run_file


@pytest.fixture(scope="module")
def people(hbase):
    full = {"f:b": "Y", "f:big": "1.50", "f:d": pack(">q", -DAY), "f:f": pack(">f", 0.5)}
    full |= {"f:i": pack(">i", -7), "f:l": pack(">q", 2**40), "f:s": "Zoë", "f:x": pack(">d", 0.1)}
    data = {
        long_key(-5): full,
        long_key(1): {"f:i": pack(">i", 3), "f:s": "ann"},
        long_key(2): {"f:i": pack(">i", 1200), "f:b": "N"},
        long_key(300): {"f:s": "Joanna"},
    }
    return hbase.table("f", rows=data)


def test_cells_of_every_type_are_read_and_written_as_kettle_does(decant, hbase, run, people):
    target = hbase.table("f")
    outcome = run(people, embedded(), target, embedded())
    assert outcome.fields["in"] == (
        "id Integer, b Boolean, big BigNumber, d Date, f Number, i Integer, l Integer, s String, "
        "x Number"
    )
    first = outcome.rows["in"][0]
    assert first[:3] + first[4:] == [-5, True, "1.50", 0.5, -7, 2**40, "Zoë", 0.1]
    assert first[3].startswith("1969-12-31")
    assert hbase.rows(target) == hbase.rows(people)
    decant("check", "t.ktr")
    decant("convert", "t.ktr", "t.yaml")
    again = decant.run("t.yaml", "--connection", f"hbase={hbase.url}")
    assert again.rows == outcome.rows


@pytest.mark.parametrize(
    ("settings", "ids"),
    [
        (tags(key_start=-5, key_stop=2), [-5, 1]),
        (tags(key_start=1, key_stop=1), [1]),
        (tags(key_start="0,002@#,###"), [2, 300]),
        (tags(key_start=2, key_stop=1), []),
        (tags(key_stop=2), [-5, 1, 2, 300]),
        (chosen(id="Integer", s="String"), [-5, 1, 300]),
        (filters(("i", "&lt;", "1,000")), [-5, 1]),
        (filters(("i", "&gt;", 3), signed="N"), [-5, 2]),
        (filters(("i", "!=", 3)), [-5, 2]),
        (filters(("s", "Substring", "ANN")), [1, 300]),
        (filters(("s", "Regular expression", "^[A-Z]")), [-5, 300]),
        (filters(("s", "Starts from", "Jo")), [300]),
        (filters(("s", "=", "ann")), [-5, 1, 2, 300]),
        (filters(("d", "&lt;", "1/1/70 12:00 AM"), ("x", "&gt;=", "0.1")), [-5]),
        (
            filters(("b", "=", "no"), ("s", "Substring", "zoË")) + tags(match_any_filter="Y"),
            [-5, 2],
        ),
        (chosen(id="Integer", s="String") + filters(("i", "=", 3)), [1]),
    ],
)
def test_ranges_and_filters(run, people, settings, ids):
    assert [row[0] for row in run(people, settings + embedded()).rows.get("in", [])] == ids


def test_a_stored_mapping(hbase, run, people):
    mapping = {"key:id": "Long", "columns:f,s,name": "String", "columns:f,i,age": "Integer"}
    strict = {"key:id": "Long", "columns:f,s,name": "{ann,Joanna}"}
    stored = {f"{people},m": mapping, f"{people},strict": strict}
    hbase.table("key", "columns", rows=stored, name="pentaho_mappings")
    outcome = run(people, tags(source_mapping_name="m", key_start=1, key_stop=2))
    assert outcome.fields["in"] == "id Integer, age Integer, name String"
    assert list(map(str, outcome.rows["in"][0])) == ["1", "3", "ann"]
    assert "indexed values" in run(people, tags(source_mapping_name="strict"), status=1).log
    assert "has no mapping" in run(people, tags(source_mapping_name="other"), status=1).log
    assert "cannot be read as Date" in run(people, embedded(types={"i": "Date"}), status=1).log


def test_tuples(hbase, run):
    source, target = hbase.table("f", "g"), hbase.table("f", "g")
    hbase.put(source, {"a": {"f:x": "1", "g:y": "2"}, "b": {"f:z": "3"}}, timestamp=1234)
    parts = {"Family": "String", "Column": "String", "Value": "String", "Timestamp": "Long"}
    mapping = embedded("KEY,", "String", parts)
    outcome = run(source, mapping, target, mapping)
    assert [list(map(str, row)) for row in outcome.rows["in"]] == [
        ["a", "f", "x", "1", "1234"],
        ["a", "g", "y", "2", "1234"],
        ["b", "f", "z", "3", "1234"],
    ]
    assert hbase.rows(target) == hbase.rows(source)
    for settings in (
        embedded("KEY,g", "String", parts),
        mapping + filters(("Column", "Substring", "y")),
    ):
        assert [row[2] for row in run(source, settings).rows["in"]] == ["y"]


def test_nothing_is_written_until_the_run_has_succeeded(decant, hbase):
    table = hbase.table("f", rows={"old": {"f:n": pack(">i", 0)}})
    columns = [{"name": "n", "family": "f", "type": "integer"}]
    settings = {"connection": hbase.url, "table": table, "key": "id", "columns": columns}
    data = [["a", 1], ["a", 2], [None, 3], ["wide", 2**31], ["bare", None]]
    source = rows("id string, n integer", data)
    assert "row key is NULL" in decant.run(steps(source, {"write_hbase": settings}), status=1).log
    good = rows("id string, n integer", data[:2])
    failing = [{"filter": "n = 2"}, {"abort": {}}]
    assert "abort" in decant.run(steps(good, {"write_hbase": settings}, *failing), status=1).log
    assert list(hbase.rows(table)) == [b"old"]

    write = {"write_hbase": settings, "name": "write", "on_error": "bad"}
    outcome = decant.run(steps(source, write, {"name": "bad", "pass": {}}))
    assert [row[0] for row in outcome.rows["bad"]] == [None, "wide", "bare"]
    assert hbase.rows(table)[b"a"] == {"f:n": pack(">i", 2)}
    decant.run(steps(good, {"write_hbase": {**settings, "delete": True, "skip_wal": True}}))
    assert list(hbase.rows(table)) == [b"old"]


def test_steps_that_wait_for_the_writer_see_its_rows(decant, hbase):
    table = hbase.table("f")
    columns = [{"name": "v", "family": "f"}]
    write = {
        "write_hbase": {"connection": hbase.url, "table": table, "key": "id", "columns": columns}
    }
    source = rows("id string, v string", [["a", "x"]])
    failing = [{"hold": {}}, {"filter": "v = 'x'"}, {"abort": {}}]
    assert "Not undone" in decant.run(steps(source, write, *failing), status=1).log
    assert hbase.texts(table) == {"a": {"f:v": "x"}}


def test_a_writer_inside_a_mapping_is_sent_too(decant, hbase):
    table = hbase.table("f")
    columns = [{"name": "v", "family": "f"}]
    settings = {"connection": hbase.url, "table": table, "key": "id", "columns": columns}
    decant.write("inner.yaml", steps("mapping_input", {"write_hbase": settings}, "mapping_output"))
    decant.run(
        steps(rows("id string, v string", [["a", "x"]]), {"mapping": {"file": "inner.yaml"}})
    )
    assert hbase.texts(table) == {"a": {"f:v": "x"}}
