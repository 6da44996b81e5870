"""Reading text files: sizes past one block, the limit on a row, and old Kettle spellings."""

import gzip

import pytest

READERS = ["read_csv", "read_text"]


@pytest.mark.parametrize("reader", READERS)
def test_line_numbers_stay_right_past_many_quoted_line_breaks(decant, reader):
    decant.write("in.csv", "a,b\n" + '1,"two\r\nlines"\n' * 200_000 + "short\n")
    pipeline = decant.write("run.yaml", {"steps": [{reader: "in.csv"}]})
    assert "in.csv:400002" in decant("run", pipeline, status=1).log


@pytest.mark.parametrize("reader", READERS)
def test_a_value_may_be_longer_than_a_block(decant, reader):
    text = 'a,b\n1,"' + 'a ""long"", long line\n' * 200_000 + '"\n2,x\n'
    decant.write("in.csv", text)
    steps = [{reader: "in.csv"}, {"write_text": "out.csv"}]
    decant("run", decant.write("run.yaml", {"steps": steps}))
    assert (decant.folder / "out.csv").read_text() == text


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(("start", "ending"), [(b"", b"x"), (b'"', b"\n")])
def test_a_row_past_the_limit_is_refused(decant, reader, start, ending):
    megabyte = gzip.compress(b"x" * ((1 << 20) - 1) + ending)
    decant.write("in.gz", gzip.compress(b"a\n1\n" + start) + megabyte * 300)
    log = decant("run", decant.write("run.yaml", {"steps": [{reader: "in.gz"}]}), status=1).log
    assert "more than 256 MB" in log
    assert "in.gz:3" in log


def kettle_rows(decant, kind, text, settings=""):
    decant.write("in.txt", text)
    step = f"""<name>read</name><type>{kind}</type><GUI><draw>Y</draw></GUI>
        <file><name>in.txt</name><type>CSV</type></file><format>DOS</format>
        <separator>;</separator><enclosure>"</enclosure>{settings}
        <fields><field><name>a</name><type>String</type></field></fields>"""
    decant.write("t.ktr", f"<transformation><step>{step}</step></transformation>")
    return decant.run("t.ktr").rows["read"]


def test_only_the_newer_kettle_step_joins_quoted_lines(decant):
    assert kettle_rows(decant, "TextFileInput", '"x\ny"\n') == [["xy"]]
    assert kettle_rows(decant, "OldTextFileInput", '"x\ny"\n') == [["x"], ['y"']]


@pytest.mark.parametrize(
    "settings",
    [
        "<filters><filter><filter_string>Base64: UkVN</filter_string></filter></filters>",
        "<filter>Y</filter><filter_position>0</filter_position><filter_string>rem</filter_string>",
    ],
)
def test_older_spellings_of_a_filter(decant, settings):
    assert kettle_rows(decant, "TextFileInput", "REM x\ny\n", settings) == [["y"]]
