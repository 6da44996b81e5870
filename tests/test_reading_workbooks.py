"""read_excel gives what a workbook holds, however it was saved, or says why it cannot."""

import struct
from datetime import date, datetime, time

import openpyxl
import pytest
import xlwt
from workbooks import FORMATS, change_part, save, with_cells, with_shared_texts

TABLE = [["id", "name"], [1, "Ann"], [2, "Bo"]]
ROWS = TABLE[1:]


def read(decant, options, kettle=False, **more):
    behaviour = {"behaviour": "kettle"} if kettle else {}
    return decant.run({**behaviour, "steps": [{"read_excel": options, "name": "in"}]}, **more)


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_type_of_cell_is_found(decant, kind, from_1904):
    rows = [
        ["n", "price", "zip", "day", "at", "clock", "ok", "note"],
        [
            1,
            0.1,
            "01234",
            date(2024, 2, 29),
            datetime(2001, 2, 3, 4, 5, 6),
            time(9, 30),
            True,
            "é\n😀",
        ],
        [],
        [-(2**40), None, "98765", None, date(1999, 12, 31), None, False],
    ]
    save(decant.folder / f"in.{kind}", rows, from_1904)
    outcome = read(decant, f"in.{kind}")
    assert outcome.fields["in"] == (
        "n Integer, price BigNumber, zip String, day Date, at Timestamp, "
        "clock String, ok Boolean, note String"
    )
    assert outcome.rows["in"] == [
        [
            1,
            "0.1",
            "01234",
            "2024-02-29T00:00:00Z",
            "2001-02-03T04:05:06Z",
            "09:30:00",
            True,
            "é\n😀",
        ],
        [-(2**40), None, "98765", None, "1999-12-31T00:00:00Z", None, False, None],
    ]


@pytest.mark.parametrize("kind", FORMATS)
def test_kettle_reads_by_place_and_converts_by_the_format(decant, kind):
    rows = [
        ["title"],
        [None, "a", "b", "c"],
        [None, 7, 7, " 31/12/2020 "],
        [],
        [None, True, 1.5, date(2020, 1, 2)],
    ]
    save(decant.folder / f"in.{kind}", {"Other": TABLE, "Data": rows})
    options = {
        "files": f"in.{kind}",
        "sheets": [{"name": "Data", "skip_rows": 1, "skip_columns": 1}, "Absent"],
        "fields": [
            "x",
            {"name": "y", "format": "000"},
            {"name": "z", "type": "date", "format": "dd/MM/yyyy", "trim": "both"},
        ],
        "sheet_field": "sheet",
        "sheet_row_field": "row",
        "row_number_field": "n",
    }
    outcome = read(decant, options, kettle=True, env={"TZ": "Europe/Berlin"})
    assert outcome.rows["in"] == [
        ["7.0", "007", "2020-12-30T23:00:00Z", "Data", 3, 1],
        ["Y", "002", "2020-01-01T23:00:00Z", "Data", 5, 2],
    ]
    assert 'has no sheet "Absent"' in outcome.log


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1, 2, 3]),
        ({"skip_empty_rows": False}, [1, None, 2, 3]),
        ({"stop_at_empty_row": True}, [1, 3]),
        ({"stop_at_empty_row": True, "skip_empty_rows": False}, [1, None, 3]),
        ({"limit": 2}, [1, 2]),
        (
            {
                "skip_empty_rows": False,
                "fields": [{"name": "n", "type": "integer", "repeat": True}],
            },
            [1, 1, 2, 3],
        ),
    ],
)
def test_kettle_reads_every_sheet_and_obeys_its_rules_for_empty_rows(decant, options, expected):
    save(decant.folder / "in.xls", {"A": [["n"], [1], [], [2]], "B": [["n"], [3]]})
    options = {"files": "in.xls", "fields": [{"name": "n", "type": "integer"}], **options}
    assert read(decant, options, kettle=True).rows["in"] == [[n] for n in expected]


def test_a_bad_cell_is_named_or_ignored(decant):
    save(decant.folder / "in.xlsx", [["n"], [1], ["two"], ["3"]])
    options = {"files": "in.xlsx", "fields": [{"name": "n", "type": "integer"}]}
    for kettle in (False, True):
        assert 'in cell A3 of sheet "Sheet1"' in read(decant, options, kettle, status=1).log
    options["ignore_errors"] = True
    assert read(decant, options, kettle=True).rows["in"] == [[1], [None], [3]]
    options |= {"skip_bad_rows": True, "strict_types": True, "line_numbers_folder": "bad"}
    assert read(decant, options, kettle=True).rows["in"] == [[1]]
    assert [each.read_text() for each in decant.folder.glob("bad/in.xlsx_Sheet1.*.line")] == [
        "3\n4\n"
    ]


def test_formulas_give_their_saved_results_and_errors_their_text(decant):
    with_cells(
        decant.folder / "in.xlsx",
        '<row><c><f>1+1</f><v>2</v></c><c t="str"><f>"a"</f><v>a_x000A_b</v></c>'
        '<c t="e"><v>#N/A</v></c>'
        '<c r="E1" t="inlineStr"><is><r><t>x</t></r><r><t>y</t></r>'
        "<rPh><t>z</t></rPh></is></c></row>",
    )
    options = {"files": "in.xlsx", "header": False}
    assert read(decant, options).rows["in"] == [[2, "a\nb", "#N/A", None, "xy"]]
    assert read(decant, {**options, "null_if": "#N/A"}).rows["in"] == [
        [2, "a\nb", None, None, "xy"]
    ]
    assert read(decant, {**options, "fields": list("abc")}, kettle=True).rows["in"] == [
        ["2.0", "a\nb", None]
    ]


def test_an_xls_formula_gives_its_saved_result(decant):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, xlwt.Formula("1+1"))
    sheet.row(0).set_cell_error(1, "#DIV/0!")
    book.save(path := decant.folder / "in.xls")
    path.write_bytes(
        path.read_bytes().replace(bytes.fromhex("030000000000ffff"), struct.pack("<d", 2))
    )
    assert read(decant, {"files": "in.xls", "header": False}).rows["in"] == [[2, "#DIV/0!"]]


def test_long_xls_texts_run_over_several_records(decant):
    texts = [["x" * 9000], ["é" * 5000 + "я" * 9000], *([f"text {n} ü"] for n in range(2000))]
    save(decant.folder / "in.xls", texts)
    assert read(decant, {"files": "in.xls", "header": False}).rows["in"] == texts


def test_a_zero_that_only_the_format_shows_is_kept(decant):
    book = openpyxl.Workbook()
    book.active.append(["zip"])
    book.active.append([1234])
    book.active["A2"].number_format = "00000"
    book.save(decant.folder / "in.xlsx")
    assert read(decant, "in.xlsx").rows["in"] == [["01234"]]


def test_a_typed_date_needs_its_format(decant):
    save(decant.folder / "in.xlsx", [["day"], [date(2024, 3, 1)], ["01/02/2024"]])
    assert read(decant, "in.xlsx").rows["in"] == [["2024-03-01"], ["01/02/2024"]]
    outcome = read(decant, {"files": "in.xlsx", "date_format": "dd/MM/yyyy"})
    assert outcome.rows["in"] == [["2024-03-01T00:00:00Z"], ["2024-02-01T00:00:00Z"]]


def test_the_table_is_found_wherever_and_under_whatever_name(decant):
    save(
        decant.folder / "a.xlsx", {"Empty": [], "Data": [[], *([None, *row] for row in TABLE)]}
    ).rename(decant.folder / "a.xls")
    save(decant.folder / "b.xls", [["NAME ", "ID"], ["Cy", 3]])
    decant.write("~$a.xls", b"\x03Ann")
    assert read(decant, "*.xls").rows["in"] == [*ROWS, [3, "Cy"]]


@pytest.mark.parametrize(
    ("sheets", "cause", "remedy"),
    [
        ([["Staff list"], [], *TABLE], 'set "skip_rows"', {"skip_rows": 2}),
        ({"A": TABLE, "B": [["other"]]}, "several sheets: A, B", {"sheets": "a"}),
        (ROWS, "the first row looks like data", {"header": False}),
        (
            [["id", "name"], [1, "Ann"], [2, "Bo", "stray"]],
            "cell C3",
            {"fields": [{"name": "ID", "type": "integer"}, "Name"]},
        ),
    ],
)
def test_a_doubtful_layout_is_refused_with_its_remedy(decant, sheets, cause, remedy):
    save(decant.folder / "in.xlsx", sheets)
    assert cause in read(decant, "in.xlsx", status=1).log
    assert read(decant, {"files": "in.xlsx", **remedy}).rows["in"] == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.xls", "<html><table><tr><td>1", "an HTML page"),
        ("in.xls", "id\tname\n1\tAnn\n", "text, such as CSV"),
        ("in.xlsx", "", "empty"),
        ("in.xlsx", b"PK\x03\x04 and no more", "cut short"),
        ("~$in.xlsx", b"\x03Ann\0\0", "a lock file"),
    ],
)
def test_what_is_no_workbook_is_named(decant, name, content, cause):
    decant.write(name, content)
    assert cause in read(decant, name, status=1).log


def test_a_password_is_named_as_the_cause(decant):
    whole = save(decant.folder / "in.xls", TABLE).read_bytes()
    # The second record becomes FilePass; an xlsx is wrapped in a stream of this name.
    decant.write("old.xls", whole.replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x01\x00"))
    name = "EncryptedPackage".encode("utf-16-le")
    decant.write(
        "new.xlsx", whole.replace("Workbook".encode("utf-16-le").ljust(len(name), b"\0"), name)
    )
    for file in ("old.xls", "new.xlsx"):
        assert "protected by a password" in read(decant, file, status=1).log


def test_a_cut_xls_file_is_refused(decant):
    whole = save(decant.folder / "in.xls", TABLE).read_bytes()
    decant.write("in.xls", whole[: len(whole) // 2])
    assert "cut short" in read(decant, "in.xls", status=1).log


def test_a_part_that_expands_a_thousandfold_is_refused(decant):
    with_cells(decant.folder / "in.xlsx", " " * 40_000_000)
    assert "expands more than 400 times" in read(decant, "in.xlsx", status=1).log


def test_no_entity_is_expanded(decant):
    save(path := decant.folder / "in.xlsx", TABLE)
    change_part(
        path, "xl/worksheets/sheet1.xml", lambda xml: '<!DOCTYPE a [<!ENTITY b "c">]>' + xml
    )
    assert "has a DTD" in read(decant, "in.xlsx", status=1).log


def test_a_step_may_name_the_files(decant):
    save(decant.folder / "in.ods", TABLE)
    decant.write("names.csv", "file\nin.ods\n")
    steps = [
        {"read_csv": "names.csv", "name": "names"},
        {
            "read_excel": {"file_field": "file", "file_step": "names", "short_name_field": "from"},
            "name": "in",
        },
    ]
    assert decant.run({"steps": steps}).rows["in"] == [[*row, "in.ods"] for row in ROWS]


def test_a_number_that_was_typed_as_text_needs_its_decimal_mark(decant):
    save(decant.folder / "in.xlsx", [["price"], ["1,234"], [2.5]])
    outcome = read(decant, "in.xlsx")
    assert outcome.rows["in"] == [["1,234"], ["2.5"]]
    assert 'give their decimal mark with "decimal"' in outcome.log
    assert read(decant, {"files": "in.xlsx", "decimal": ","}).rows["in"] == [["1.234"], ["2.5"]]


def test_shared_texts_are_found_also_where_they_outgrow_memory(decant):
    texts = [f"{n:05000}" for n in range(4000)]
    runs = "<r><t>a </t></r><r><t>b</t></r><rPh><t>c</t></rPh>"
    with_shared_texts(decant.folder / "in.xlsx", [runs, *(f"<t>{each}</t>" for each in texts)])
    outcome = read(decant, "in.xlsx")
    assert outcome.fields["in"] == "a b String"
    assert outcome.rows["in"] == [[each] for each in texts]


def test_jxl_reads_latin_letters_in_the_steps_encoding(decant):
    save(decant.folder / "in.xls", [["Zoë"], ["Zoë я"]])
    options = {"files": "in.xls", "header": False, "fields": ["name"], "engine": "jxl"}
    cyrillic = read(decant, options | {"encoding": "windows-1251"}, kettle=True)
    assert cyrillic.rows["in"] == [["Zoл"], ["Zoë я"]]
    for change in ({}, {"encoding": "windows-1252"}, {"engine": "poi"}):
        assert read(decant, options | change, kettle=True).rows["in"] == [["Zoë"], ["Zoë я"]]


def test_the_anchor_of_a_form_control_is_no_row(decant):
    control = '<controls xmlns:xdr="urn:drawing"><from><xdr:row>7</xdr:row></from></controls>'
    change_part(
        save(decant.folder / "in.xlsx", TABLE),
        "xl/worksheets/sheet1.xml",
        lambda xml: xml.replace("</sheetData>", "</sheetData>" + control),
    )
    assert read(decant, {"files": "in.xlsx", "skip_empty_rows": False}).rows["in"] == ROWS
