"""The types that `decant copy` finds in text files, and files as people save them."""

import pytest
from copied_files import column_types, duckdb

CLEAN = "id,name,price,day\n1,Zoë,1234.50,2020-01-31\n2,b c,0.25,2020-02-01\n"
CLEAN_ROWS = [("1", "Zoë", "1234.50", "2020-01-31"), ("2", "b c", "0.25", "2020-02-01")]
CLEAN_TYPES = ["BIGINT", "VARCHAR", "DECIMAL(15,2)", "DATE"]
SEMICOLONS = CLEAN.replace(",", ";")


def read(decant, content, *options, name="t.csv"):
    """The types, the rows as text, and the log."""
    decant.write(name, content)
    log = decant("copy", name, "t.parquet", "--mode", "replace", *options).log
    rows = duckdb(decant, "SELECT COLUMNS(*)::varchar FROM 't.parquet'")
    return column_types(decant, "t.parquet"), rows, log


def test_a_type_holds_every_value(decant):
    columns = [
        ("1", "-9223372036854775808", "BIGINT"),
        ("1", "9223372036854775808", "DECIMAL(38,0)"),
        ("1", "9" * 40, "VARCHAR"),
        ("1.125", "2.500", "DECIMAL(15,3)"),
        ("1e-07", "nan", "VARCHAR"),
        ("1.5", "1e-07", "DOUBLE"),
        ("1", "007", "VARCHAR"),
        ("1", "+4930123", "VARCHAR"),
        ("1", "12E3", "VARCHAR"),
        ("true", "false", "BOOLEAN"),
        ("2020-01-01", "2020-02-30", "VARCHAR"),
        ("01/02/2020", "02/03/2020", "VARCHAR"),
        ("2020-01-01 00:00:00", "2020-01-01 01:02:03.5", "TIMESTAMP"),
        ("2020-01-01 00:00:00+00", "2020-01-01 01:00:00+00", "TIMESTAMP WITH TIME ZONE"),
        ("2020-01-01 00:00:00", "2020-01-01 00:00:00Z", "VARCHAR"),
        ("2020-01-01 00:00:00", "2020-01-01 00:00:00.123456789", "VARCHAR"),
    ]
    usual, last, expected = zip(*columns, strict=True)
    header = ",".join(f"c{number}" for number in range(len(columns)))
    types, rows, _ = read(decant, "\n".join([header, *[",".join(usual)] * 8000, ",".join(last)]))
    assert types == list(expected)
    assert (len(rows), rows[0], rows[-1]) == (8001, usual, last)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), []),
        (CLEAN.encode("utf-16"), []),
        (CLEAN.replace(",", "\t"), []),
        (CLEAN.replace(",", ", "), []),
        (CLEAN.replace("\n", ",\n"), []),
        ("sep=|\n" + CLEAN.replace(",", "|"), []),
        (",,,\n\n" + CLEAN + "\n,,,\n", []),
        (SEMICOLONS.replace(".", ",").replace("1234", "1.234"), []),
        (CLEAN.encode("cp1252"), ["--charset", "windows-1252"]),
        ("Sales\n\n" + SEMICOLONS, ["--skip-lines", "2"]),
        (CLEAN.replace("1234.50", '"1,234.50"'), ["--decimal", "."]),
        (CLEAN.partition("\n")[2], ["--no-header"]),
        (
            CLEAN.replace("2020-01-31", "31/01/2020").replace("2020-02-01", "1/2/2020"),
            ["--date-format", "dd/MM/yyyy"],
        ),
    ],
)
def test_a_saved_file_reads_as_the_clean_one(decant, content, options):
    assert read(decant, content, *options)[:2] == (CLEAN_TYPES, CLEAN_ROWS)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("Sales\n" + CLEAN, "--skip-lines"),
        ("Sales\n" + SEMICOLONS, "--skip-lines"),
        ("Sales,,,\n" + CLEAN, "--skip-lines"),
        (CLEAN.partition("\n")[2], "--no-header"),
        (CLEAN.encode("cp1252"), "--charset"),
        ("a,b;c\n1,2;3\n", "--separator"),
        (CLEAN + "3,c\n", "t.csv:4"),
        (CLEAN + '3,"c,1,2020-01-01\n', "t.csv:4"),
        ("", "is empty"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(decant, content, advice):
    decant.write("t.csv", content)
    assert advice in decant("copy", "t.csv", "t.parquet", status=1).log


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        (["1.234", "12"], "--decimal"),
        (["1,234.5", "2"], "--decimal"),
        (["01/02/2020", "03/04/2020"], "--date-format"),
        (["31 Jan 2020", "Feb 1, 2020"], "--date-format"),
        (["$1.50", "2 €"], "has a unit"),
        (["1", "2", "NA"], "--null-text"),
    ],
)
def test_doubtful_values_stay_text_and_name_the_option(decant, values, advice):
    types, rows, log = read(decant, "k;v\n" + "".join(f"x;{value}\n" for value in values))
    assert (types[1], [row[1] for row in rows]) == ("VARCHAR", values)
    assert advice in log


def test_types_and_nulls_can_be_chosen(decant):
    options = ["--type", "a=text", "--type", "b=integer", "--null-text", "NA"]
    types, rows, _ = read(decant, "a,b,c\n1,007,\nNA,NA,NA\n", *options)
    assert types == ["VARCHAR", "INTEGER", "VARCHAR"]
    assert rows == [("1", "7", ""), (None, None, None)]
    log = decant("copy", "t.csv", "out", "--type", "b=integer", status=1).log
    assert 'column "b": "NA" is not an integer' in log
    assert "t.csv:3" in log
    assert 'no column "d"' in decant("copy", "t.csv", "out", "--type", "d=text", status=1).log


def test_json_keeps_digits_strings_and_nested_values(decant):
    lines = (
        '{"n": 12345678901234567890.10, "s": "12", "day": "2020-01-01", "f": NaN}\r\n\n'
        '{"f": 1e3, "more": {"a": [1e999, "\\n"]}, "s": "\\u00e9", "n": null, "ok": true}'
    )
    types, rows, _ = read(decant, lines, name="t.jsonl")
    assert types == ["DECIMAL(38,2)", "VARCHAR", "DATE", "DOUBLE", "VARCHAR", "BOOLEAN"]
    assert rows == [
        ("12345678901234567890.10", "12", "2020-01-01", "nan", None, None),
        (None, "é", None, "1000.0", '{"a": [1e999, "\\n"]}', "true"),
    ]


@pytest.mark.parametrize(
    "line",
    ['{"a": 1', '{"a": 1} {"a": 2}', "[1]", '{"a": 01}', '{"a": [1,, 2]}', '{"a": 1, "a": 2}'],
)
def test_broken_json_names_its_line(decant, line):
    decant.write("t.jsonl", '{"a": 1}\n' + line + "\n")
    assert "t.jsonl:2" in decant("copy", "t.jsonl", "out", status=1).log
