"""What the steps write into workbooks, as other libraries read it, and what they leave alone."""

import zipfile
from datetime import date, datetime

import openpyxl
import pytest
import xlrd
import xlwt
from workbooks import load, save

KINDS = ["xlsx", "xls"]
TABLE = [["id", "name"], [1, "Ann"], [2, "Bo"]]
TYPED = "n,price,day,at,ok,note\n1,2.50,2024-02-29,2001-02-03 04:05:06,true,=1+1\n"


def write(decant, options, text="id,name\n1,Ann\n2,Bo\n", step="write_excel", **more):
    decant.write("in.csv", text)
    return decant.run({"steps": [{"read_csv": "in.csv"}, {step: options}]}, **more)


def write_as_kettle(decant, step, options, rows=("1,Ann", "2,Bo"), fields=None):
    """Through a Kettle file, so that the options take the way through its tags."""
    decant.write("in.csv", "".join(row + "\n" for row in rows))
    fields = fields or [{"name": "id", "type": "integer"}, "name"]
    steps = [{"read_csv": {"file": "in.csv", "header": False, "fields": fields}}, {step: options}]
    decant.write("job.yaml", {"behaviour": "kettle", "steps": steps})
    (decant.folder / "job.ktr").unlink(missing_ok=True)
    decant("convert", "job.yaml", "job.ktr")
    return decant.run("job.ktr")


@pytest.mark.parametrize(
    ("step", "kind"), [("write_excel", "xlsx"), ("write_excel", "xls"), ("write_xls", "xls")]
)
def test_values_keep_their_types_and_text_is_no_formula(decant, step, kind):
    write(decant, f"out/a.{kind}", TYPED + ',,,,," <é> & 😀"\n', step)
    assert load(decant.folder / f"out/a.{kind}")["Sheet1"][1:] == [
        [1, 2.5, datetime(2024, 2, 29), datetime(2001, 2, 3, 4, 5, 6), True, "=1+1"],
        [None, None, None, None, None, " <é> & 😀"],
    ]
    if kind == "xlsx":
        assert openpyxl.load_workbook(decant.folder / "out/a.xlsx").active["F2"].data_type == "s"


@pytest.mark.parametrize("kind", KINDS)
def test_what_a_cell_would_change_is_written_as_text(decant, kind):
    values = [
        "4111111111111111",
        "0.12345678901234567890",
        "1850-01-01",
        "2020-01-01T00:00:00.000001",
    ]
    write(decant, f"a.{kind}", "a,b,c,d\n" + ",".join(values))
    assert load(decant.folder / f"a.{kind}")["Sheet1"][1] == values


@pytest.mark.parametrize("kind", KINDS)
def test_any_text_reads_back(decant, kind):
    texts = ["a\r\nb", "\x01_x0041_", "я" * 4111 + "😀" * 5000, "x" * 32_767]
    write(decant, f"a.{kind}", "t\n" + "".join(f'"{text}"\n' for text in texts))
    assert decant.run({"steps": [{"read_excel": f"a.{kind}"}]}).rows["read_excel"] == [
        [text] for text in texts
    ]
    assert kind == "xlsx" or load(decant.folder / "a.xls")["Sheet1"][1:] == [
        [text] for text in texts
    ]
    assert (
        "longer than the 32,767" in write(decant, f"b.{kind}", "t\n" + "x" * 32_768, status=1).log
    )


def test_a_field_may_be_declared_a_formula(decant):
    write(decant, {"file": "a.xlsx", "fields": [{"name": "note", "formula": True}]}, TYPED)
    cell = openpyxl.load_workbook(decant.folder / "a.xlsx").active["A2"]
    assert (cell.data_type, cell.value) == ("f", "=1+1")
    assert (
        "saved without its result"
        in decant.run({"steps": [{"read_excel": "a.xlsx"}]}, status=1).log
    )


@pytest.mark.parametrize("kind", KINDS)
def test_appending_keeps_the_workbook(decant, kind):
    path = save(
        decant.folder / f"a.{kind}", {"Notes": [["keep", date(2020, 1, 2)]], "Sheet1": TABLE}
    )
    for _ in range(2):
        write(decant, {"file": path.name, "append": True})
    assert load(path) == {
        "Notes": [["keep", datetime(2020, 1, 2)]],
        "Sheet1": TABLE + TABLE[1:] * 2,
    }
    before = path.read_bytes()
    assert (
        'under "id"'
        in write(decant, {"file": path.name, "append": True}, "name,id\nCy,3\n", status=1).log
    )
    assert path.read_bytes() == before


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, TABLE),
        (
            {"if_sheet_exists": "keep", "header": False, "start_cell": "B2"},
            [["a", "b", None], ["c", 1, "Ann"], [None, 2, "Bo"]],
        ),
        (
            {"if_sheet_exists": "keep", "old_rows": "push_down", "start_cell": "A2"},
            [["a", "b"], *TABLE, ["c", "d"]],
        ),
    ],
)
def test_a_sheet_is_replaced_overwritten_or_pushed_down(decant, kind, options, expected):
    path = save(decant.folder / f"a.{kind}", {"Sheet1": [["a", "b"], ["c", "d"]], "Last": [[1]]})
    write(decant, {"file": path.name, "if_file_exists": "keep", **options})
    assert list(load(path).items()) == [("Sheet1", expected), ("Last", [[1]])]


def test_rows_that_a_formula_refers_to_are_not_pushed(decant):
    save(decant.folder / "a.xlsx", {"Sheet1": [[1]], "Sum": [["=Sheet1!A1"]]})
    options = {"file": "a.xlsx", "if_sheet_exists": "keep", "old_rows": "push_down"}
    assert "cannot push rows down" in write(decant, options, status=1).log


def test_an_xlsx_template_keeps_its_looks_formulas_and_charts(decant):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Form"
    sheet["A1"], sheet["D3"] = "Staff", "=SUM(A3:A9)"
    sheet["A3"].font = openpyxl.styles.Font(bold=True)
    sheet.merge_cells("A1:B1")
    sheet.add_chart(openpyxl.chart.BarChart(), "F1")
    book.save(decant.folder / "form.xlsx")
    options = {
        "file": "a.xlsx",
        "template": "form.xlsx",
        "start_cell": "A2",
        "fields": [{"name": "id", "format": "0.0"}],
    }
    write(decant, {**options, "sheet": "Form"})
    sheet = openpyxl.load_workbook(decant.folder / "a.xlsx")["Form"]
    assert [sheet[name].value for name in ("A1", "A4", "D3")] == ["Staff", 2, "=SUM(A3:A9)"]
    assert (sheet["A4"].font.bold, sheet["A4"].number_format, str(sheet.merged_cells)) == (
        True,
        "0.0",
        "A1:B1",
    )
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(decant.folder / "a.xlsx").namelist()

    write(
        decant, {**options, "sheet": "May", "template_sheet": "Form", "hide_template_sheet": True}
    )
    book = openpyxl.load_workbook(decant.folder / "a.xlsx")
    assert (book["Form"].sheet_state, book["Form"]["A4"].value) == ("hidden", None)
    assert (book.active.title, book["May"]["A1"].value, book["May"]["A4"].value) == (
        "May",
        "Staff",
        2,
    )


@pytest.mark.parametrize("kind", KINDS)
def test_dates_follow_a_workbook_that_counts_from_1904(decant, kind):
    path = save(decant.folder / f"a.{kind}", [["day"]], from_1904=True)
    write(decant, {"file": path.name, "append": True}, "day\n2024-02-29\n")
    assert load(path)["Sheet1"][1] == [datetime(2024, 2, 29)]


@pytest.mark.parametrize("kind", KINDS)
def test_several_steps_write_the_sheets_of_one_file(decant, kind):
    decant.write("in.csv", "id,name\n1,Ann\n2,Bo\n")
    steps = [{"read_csv": "in.csv", "name": "in"}]
    steps += [
        {"write_excel": {"file": f"a.{kind}", "sheet": name}, "name": name, "from": "in"}
        for name in "CAB"
    ]
    decant.run({"steps": steps})
    assert list(load(decant.folder / f"a.{kind}").items()) == [(name, TABLE) for name in "CAB"]
    steps[-1]["write_excel"]["sheet"] = "A"
    assert "written twice" in decant.run({"steps": steps}, status=1).log


def test_a_full_sheet_is_an_error_or_goes_on_in_the_next(decant):
    rows = 66_000
    # Over 7 MB, where the container needs more than its header to list its sectors.
    text = "n,t\n" + "".join(f"{n},{n:0120}\n" for n in range(rows))
    assert "at most 65,536 rows" in write(decant, "a.xls", text, status=1).log
    assert not (decant.folder / "a.xls").exists()
    write(decant, {"file": "a.xls", "if_sheet_is_full": "new_sheet"}, text)
    sheets = load(decant.folder / "a.xls")
    assert list(sheets) == ["Sheet1", "Sheet1 (2)"]
    assert [row for sheet in sheets.values() for row in sheet[1:]] == [
        [n, f"{n:0120}"] for n in range(rows)
    ]


def test_a_failed_run_leaves_the_workbook_and_keeps_its_rejected_rows(decant):
    path = save(decant.folder / "a.xlsx", TABLE)
    before = path.read_bytes()
    decant.write("in.csv", "id,name\n3,Cy\nx,Di\n")
    fields = [{"name": "id", "type": "integer"}, "name"]
    steps = [
        {"read_csv": {"file": "in.csv", "fields": fields}, "name": "in", "on_error": "bad"},
        {"write_excel": {"file": "a.xlsx", "append": True}, "from": "in"},
        {"write_excel": {"file": "bad.xlsx", "fields": ["name"], "sheet": "Bad"}, "name": "bad"},
        {"abort": {}, "from": "bad"},
    ]
    decant.run({"steps": steps}, status=1)
    assert path.read_bytes() == before
    assert load(decant.folder / "bad.xlsx") == {"Bad": [["name"], ["Di"]]}
    steps[2]["write_excel"]["file"] = "a.xlsx"
    assert "a file of their own" in decant.run({"steps": steps}, status=1).log


def test_kettles_excel_output_has_its_formats_and_always_a_header(decant):
    fields = [
        {"name": "n", "type": "integer"},
        {"name": "day", "type": "date", "format": "yyyyMMdd"},
        {"name": "ok", "type": "boolean"},
    ]
    options = {
        "file": "a",
        "extension": "xls",
        "header": False,
        "null_is_blank": False,
        "header_bold": True,
        "header_background": "blue",
        "protect": True,
        "password": "abcdefghij",
    }
    write_as_kettle(decant, "write_xls", options, ["1,20240229,Y", "2,,N"], fields)
    assert load(decant.folder / "a.xls")["Sheet1"] == [
        ["n", "day", "ok"],
        [1, datetime(2024, 2, 29), "Y"],
        [2, "", "N"],
    ]
    book = xlrd.open_workbook(decant.folder / "a.xls", formatting_info=True)
    title, number = (book.xf_list[book[0].cell_xf_index(row, 0)] for row in (0, 1))
    assert (book.font_list[title.font_index].weight, title.background.pattern_colour_index) == (
        700,
        12,
    )
    assert book.format_map[number.format_key].format_str == "#,###.00"
    # The check value of this password is an example in OpenOffice's description of the format.
    assert b"\x13\x00\x02\x00\xf1\xfe" in (decant.folder / "a.xls").read_bytes()


def test_kettles_excel_output_fills_a_template_appends_and_splits(decant):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Form")
    sheet.write(0, 0, "Staff")
    sheet.write(0, 3, xlwt.Formula("SUM(A2:A9)"))
    book.save(decant.folder / "form.xls")
    options = {
        "file": "a",
        "extension": "xls",
        "template": "form.xls",
        "sheet": "Form",
        "append": True,
    }
    for _ in range(2):
        write_as_kettle(decant, "write_xls", options)
    rows = load(decant.folder / "a.xls")["Form"]
    assert [row[:2] for row in rows] == [["Staff", None], *TABLE, *TABLE[1:]]
    assert rows[0][3] is not None

    write_as_kettle(decant, "write_xls", {"file": "b", "extension": "xls", "split_every": 1})
    assert [load(decant.folder / f"b_{n}.xls")["Sheet1"] for n in (0, 1)] == [TABLE[:2], TABLE[::2]]


@pytest.mark.parametrize("kind", KINDS)
def test_kettles_excel_writer_appends_as_it_is_told(decant, kind):
    options = {
        "file": "a",
        "extension": kind,
        "append": True,
        "if_file_exists": "keep",
        "if_sheet_exists": "keep",
        "empty_rows": 1,
    }
    write_as_kettle(decant, "write_excel", options)
    write_as_kettle(decant, "write_excel", options, ["3,Cy"])
    write_as_kettle(decant, "write_excel", {**options, "omit_header": True, "offset": -2}, ["4,"])
    assert load(decant.folder / f"a.{kind}")["Sheet1"] == [
        *TABLE,
        [None, None],
        TABLE[0],
        [4, "Cy"],
    ]


def peak_megabytes(decant, steps):
    return decant.peak_megabytes("run", decant.write("big.yaml", {"steps": steps}))


@pytest.mark.memory
def test_memory_does_not_grow_with_the_rows(decant):
    def peaks(rows):
        with (decant.folder / "in.csv").open("w") as file:
            file.writelines(["n,text\n", *(f"{n},{n:01000}\n" for n in range(rows))])
        written = peak_megabytes(decant, [{"read_csv": "in.csv"}, {"write_excel": "a.xlsx"}])
        read = peak_megabytes(decant, [{"read_excel": "a.xlsx"}, {"write_text": "out.csv"}])
        assert (decant.folder / "out.csv").read_bytes() == (decant.folder / "in.csv").read_bytes()
        return written, read

    # 100 MB more of text.
    for small, large in zip(peaks(30_000), peaks(130_000), strict=True):
        assert large < small + 50
