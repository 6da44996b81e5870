"""`decant copy` reads and writes workbooks."""

from datetime import date, datetime

from workbooks import load, save

TABLE = [["id", "zip", "day"], [1, "01234", date(2024, 2, 29)], [2, None, None]]
AS_CSV = "id,zip,day\n1,01234,2024-02-29\n2,,\n"


def test_a_workbook_is_a_source(decant):
    for kind in ("xlsx", "xls", "ods"):
        save(decant.folder / f"in.{kind}", TABLE)
        decant("copy", f"in.{kind}", f"{kind}.csv")
        assert (decant.folder / f"{kind}.csv").read_text() == AS_CSV


def test_a_sheet_and_a_title_are_asked_for(decant):
    save(decant.folder / "in.xlsx", {"Notes": [["x"]], "Data": [["Title"], *TABLE]})
    assert "--sheet" in decant("copy", "in.xlsx", "out.csv", status=1).log
    assert "--skip-lines" in decant("copy", "in.xlsx", "out.csv", "--sheet", "Data", status=1).log
    decant("copy", "in.xlsx", "out.csv", "--sheet", "Data", "--skip-lines", "1")
    assert (decant.folder / "out.csv").read_text() == AS_CSV


def test_a_table_survives_a_workbook(decant, postgres):
    postgres(
        "CREATE TABLE t (id bigint, n numeric(30,10), f float8, at timestamptz,"
        " day date, b bytea, t text)"
    )
    postgres(
        "INSERT INTO t VALUES (1, 1.5, 0.1, '2020-01-01 10:00Z', '2024-02-29', '\\x00ff', '=A1'),"
        "(9007199254740993, 12345678901234567890.0123456789, 'NaN',"
        " '2020-01-01 10:00:00.000001Z', '1066-10-14', '', ''),"
        "(NULL, NULL, NULL, NULL, NULL, NULL, NULL)"
    )
    decant("copy", postgres.url, "t.xlsx", "--table", "t")
    assert load(decant.folder / "t.xlsx")["Sheet1"][1][:5] == [
        1,
        1.5,
        0.1,
        datetime(2020, 1, 1, 10),
        datetime(2024, 2, 29),
    ]
    decant("copy", postgres.url, "t.xlsx", "--table", "t", "--mode", "append")
    postgres("ALTER TABLE t RENAME TO old")
    decant("copy", "t.xlsx", postgres.url)
    as_text = "SELECT x::text FROM {} x"
    assert sorted(postgres(as_text.format("t"))) == sorted(postgres(as_text.format("old")) * 2)


def test_a_copy_never_drops_what_else_a_workbook_holds(decant):
    decant.write("in.csv", AS_CSV)
    path = save(decant.folder / "out.xlsx", {"Data": TABLE, "Notes": [["x"]]})
    before = path.read_bytes()
    for mode in ("append", "replace"):
        assert "would lose" in decant("copy", "in.csv", "out.xlsx", "--mode", mode, status=1).log
    assert path.read_bytes() == before


def test_in_a_folder_another_format_comes_before_a_workbook(decant):
    decant.write("in/a.csv", "n\n1\n")
    decant.write("in/~$b.xlsx", "lock")
    for name in "ab":
        save(decant.folder / f"in/{name}.xlsx", [["n"], [2]])
    decant("copy", "in", "out", "--all", "--format", "csv")
    assert [each.read_text() for each in sorted(decant.folder.glob("out/[ab]/*.csv"))] == [
        "n\n1\n",
        "n\n2\n",
    ]
