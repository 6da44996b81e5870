"""The seeds of each fuzz target, made from the tests, the examples and decant's own help."""

import datetime
import functools
import random
import re
import struct
import tempfile
import zipfile
from pathlib import Path

import test_cases
import test_dbf_tables
import test_expressions
import test_sqoop_jobs
import workbooks
import xlrd
from harness import ROOT, Decant

NEXT_FILE = b"\n--next--\n"


def choices(count, key):
    """The bytes from which a target takes its settings."""
    return random.Random(key).randbytes(count)


@functools.cache
def cases():
    """Each case with its pipeline's text and the name of its file."""
    return [(*each.values, each.id.split(":")[0]) for each in test_cases.all_cases()]


def delimited_text(_decant):
    for case, _, kind in cases():
        for content in case.get("files", {}).values() if re.search("csv|text|fixed", kind) else []:
            text = content if isinstance(content, bytes) else content.encode()
            for rules in range(4):
                yield bytes([rules, 0, 0, rules % 2, 0]) + choices(2, text) + text
            yield choices(7, text) + text


def patterns(_decant):
    types = ["Integer", "Number", "BigNumber", "Date", "Timestamp"]
    for line in (ROOT / "tests/unit/values/java_answers.inc").read_text().splitlines()[1:-1]:
        action, mask, _, given, answer, _ = line.split("|")
        text = given if action.startswith("parse") else answer
        kind = types.index(action.split()[1])
        for each in [3, 4] if kind == 3 else [kind]:
            yield bytes([each]) + choices(4, line) + f"{mask}|{text}".encode()
    for kind, text in enumerate(["-12", "1.5e3", "0.10", *["2020-02-29T13:45:30.123+01:00"] * 2]):
        for number in range(8):
            yield bytes([kind, 1]) + choices(3, number) + f"|{text}".encode()


def expressions(_decant):
    for language, step in enumerate(["formula", "java_expression"]):
        for text, _ in test_expressions.ANSWERS[step]:
            yield bytes([language]) + choices(1, text) + text.encode()
    for case, _, _ in cases():
        for step in case.get("steps", []):
            if isinstance(step, dict) and isinstance(step.get("filter"), str):
                yield b"\2\0" + step["filter"].encode()


def kettle_xml(decant):
    yield from (path.read_bytes() for path in sorted(ROOT.glob("examples/*/*.k[tj][rb]")))
    covered = set()
    for case, pipeline, _ in sorted(cases(), key=lambda each: -len(each[1])):
        elements = case.get("steps", []) + case.get("entries", [])
        types = {each if isinstance(each, str) else next(iter(each)) for each in elements}
        if "error" not in case and not types <= covered:
            covered |= types
            yield from converted(decant, decant.write("case.yaml", pipeline))
    for path in sorted(ROOT.glob("examples/*/*.yaml")):
        yield from converted(decant, path)


def converted(decant, path):
    target = decant.folder / "converted.ktr"
    target.unlink(missing_ok=True)
    if decant("convert", path, target, status=None).status == 0:
        yield target.read_bytes()


def sqoop_options(decant):
    table = ["--connect", "jdbc:mysql://etl:secret@db/shop", "--table", "'orders'"]
    for tool, *more in [
        ["import"],
        ["import", "--incremental", "append", "--check-column", "id", "-Da.b=c"],
        ["import", "--hive-import", "--compress", "# a comment", "--where", "id > \\", "7"],
        ["export", "--export-dir", "out"],
    ]:
        usage = decant("sqoop", "help", tool).out
        for flag, takes_value in re.findall(r"(--[a-z0-9-]+)( [A-Z<])?", usage):
            value = random.Random(f"{flag}{more}").choice(["2", "a,b", "'\\0x01'", "a=String"])
            yield "\n".join([tool, *table, *more, flag, *[value] * bool(takes_value)]).encode()


def sqoop_metastore(decant):
    source = (ROOT / "src/sqoop/job_properties.cpp").read_text()
    common = {"db.connect.string": "jdbc:mysql://db/shop", "db.table": "L'été 🙂"}
    for key in sorted(set(re.findall(r'"([a-z]+(?:\.[a-z0-9]+)+\.?)"', source))):
        value = random.Random(key).choice(["9", "true", "AppendRows", "a,b"])
        options = common | {"export.source.dir": "out", key + "0" * key.endswith("."): value}
        for tool in ["import", "export"]:
            yield test_sqoop_jobs.write_script(decant, job=(tool, options)).read_bytes()


def workbook_forms(path):
    yield b"\0" + path.read_bytes()
    if path.suffix == ".xls":
        yield b"\1" + xlrd.compdoc.CompDoc(path.read_bytes()).get_named_stream("Workbook")
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search("theme|docProps|meta", name)]
        parts = [name.encode() + b"\n" + archive.read(name) for name in names]
    yield b"\2" + NEXT_FILE.join(parts)


def workbooks_of_each_format(decant):
    moment = datetime.datetime(2020, 2, 29, 13, 45)
    rows = [list("abcdefg")]
    rows += [["é🙂\nx", n, n / 3, moment, moment.time(), n > 1, None] for n in range(9)]
    for ending in workbooks.FORMATS:
        path = decant.folder / f"book.{ending}"
        yield from workbook_forms(workbooks.save(path, {"Sheet1": rows, "Other": [["=1+1"]]}))
        yield from workbook_forms(workbooks.save(path, [["long" * 2500, moment]], from_1904=True))
    path = decant.folder / "book.xlsx"
    workbooks.with_shared_texts(path, ["<t>a_x000D_</t>", "<r><t>b</t></r><r><t>c</t></r>"])
    yield from workbook_forms(path)
    decant.write("in.csv", "a,b,c\nx,1.5,2020-02-29\n,2,\n")
    for name in ["own.xls", "own.xlsx"]:
        decant.run({"steps": [{"read_csv": "in.csv"}, {"write_excel": name}]})
        yield from workbook_forms(decant.folder / name)


def dbf(_decant):
    table = test_dbf_tables.table
    yield table(test_dbf_tables.COLUMNS, test_dbf_tables.RECORDS)
    columns = [(code, code, 4 if code in "IM" else 8, 0) for code in "IYTBM"] + [("N", "0", 1, 0)]
    binary = table(columns, [b" " + struct.pack("<iqiidiB", 7, 15, 2_458_909, 500, 1.5, 1, 0)])
    yield binary + NEXT_FILE + struct.pack(">6xHII", 8, 1, 4) + b"memo" + bytes(8)
    noted = table([("NOTE", "M", 10, 0)], [b"          1", b" " * 11]) + NEXT_FILE
    yield noted + bytes(512) + b"long text\x1a\x1a"
    yield noted + struct.pack("<20xH2x4sI", 24, b"\xff\xff\x08", 12) + b"memo"


MAKERS = {
    "dbf": dbf,
    "delimited_text": delimited_text,
    "expressions": expressions,
    "kettle_xml": kettle_xml,
    "patterns": patterns,
    "sqoop_metastore": sqoop_metastore,
    "sqoop_options": sqoop_options,
    "workbooks": workbooks_of_each_format,
}


def write_seeds(target, folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(MAKERS[target](Decant(Path(scratch)))):
            (folder / str(number)).write_bytes(seed)
