"""Makes and reads workbooks with libraries that are not decant's."""

import datetime
import zipfile

import openpyxl
import xlrd
import xlwt
from odf import opendocument, table, text

FORMATS = ["xlsx", "xls", "ods"]


def save(path, sheets, from_1904=False):
    """Save rows, or a dict of them by sheet, in the format that the name says."""
    sheets = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
    {".xlsx": save_xlsx, ".xls": save_xls, ".ods": save_ods}[path.suffix](path, sheets, from_1904)
    return path


def save_xlsx(path, sheets, from_1904):
    book = openpyxl.Workbook()
    book.remove(book.active)
    if from_1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def save_xls(path, sheets, from_1904):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    patterns = {datetime.date: "D-MMM-YY", datetime.datetime: "d/m/y h:mm", datetime.time: "h:mm"}
    styles = {kind: xlwt.easyxf(num_format_str=pattern) for kind, pattern in patterns.items()}
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                if value is not None:
                    sheet.write(
                        number, column, value, styles.get(type(value), xlwt.Style.default_style)
                    )
    book.save(path)


def ods_cell(value):
    if value is None:
        return table.TableCell()
    if isinstance(value, bool):
        return table.TableCell(valuetype="boolean", booleanvalue=str(value).lower())
    if isinstance(value, int | float):
        return table.TableCell(valuetype="float", value=value)
    if isinstance(value, datetime.date):
        return table.TableCell(valuetype="date", datevalue=value.isoformat())
    if isinstance(value, datetime.time):
        return table.TableCell(valuetype="time", timevalue=value.strftime("PT%HH%MM%SS"))
    cell = table.TableCell(valuetype="string")
    for line in value.split("\n"):
        cell.addElement(text.P(text=line))
    return cell


def save_ods(path, sheets, _from_1904):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for values in rows:
            row = table.TableRow()
            for value in values:
                row.addElement(ods_cell(value))
            sheet.addElement(row)
        sheet.addElement(table.TableRow(numberrowsrepeated=1_000_000))
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


def load(path):
    """The rows of each sheet, with None for an empty cell."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        return {sheet.title: [list(row) for row in sheet.values] for sheet in book}
    book = xlrd.open_workbook(path)

    def value(cell):
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return None if cell.ctype == xlrd.XL_CELL_EMPTY else cell.value

    return {sheet.name: [list(map(value, row)) for row in sheet] for sheet in book.sheets()}


def change_part(path, name, change):
    """Rewrite one part of a zipped workbook."""
    with zipfile.ZipFile(path) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    parts[name] = change(parts[name].decode()).encode()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, content in parts.items():
            archive.writestr(each, content)


def with_cells(path, xml):
    """Save an xlsx file whose sheet has these rows, spelled as XML."""
    save(path, [["x"]])
    change_part(
        path,
        "xl/worksheets/sheet1.xml",
        lambda old: old[: old.index("<row")] + xml + old[old.index("</sheetData>") :],
    )


def with_shared_texts(path, texts):
    """Save a column of texts as Excel does: in one table, to which the cells refer by number."""
    with_cells(path, "".join(f'<row><c t="s"><v>{n}</v></c></row>' for n in range(len(texts))))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    relation = f'<Relationship Id="texts" Type="{kind}" Target="texts.xml"/><Relationship '
    change_part(
        path, "xl/_rels/workbook.xml.rels", lambda xml: xml.replace("<Relationship ", relation, 1)
    )
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(
            "xl/texts.xml", "<sst>" + "".join(f"<si>{each}</si>" for each in texts) + "</sst>"
        )
