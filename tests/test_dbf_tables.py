"""read_dbf reads dBASE tables, which these tests spell out byte by byte."""

import struct

COLUMNS = [
    ("NAME", "C", 6, 0),
    ("N", "N", 4, 0),
    ("PRICE", "N", 6, 2),
    ("DAY", "D", 8, 0),
    ("OK", "L", 1, 0),
]
RECORDS = [
    b" Zo\xeb     12  1.5020240229T",
    b"*Gone     1  0.0020000101F",
    b"       ****              ?",
]


def table(columns, records):
    width = 1 + sum(column[2] for column in columns)
    header = struct.pack("<4BIHH20x", 3, 124, 1, 1, len(records), 33 + 32 * len(columns), width)
    for name, code, length, decimals in columns:
        header += struct.pack("<11sc4xBB14x", name.encode(), code.encode(), length, decimals)
    return header + b"\r" + b"".join(records) + b"\x1a"


def read(decant, options, pipeline=None, **more):
    return decant.run({**(pipeline or {}), "steps": [{"read_dbf": options, "name": "in"}]}, **more)


def test_types_are_exact_and_deleted_records_are_left_out(decant):
    decant.write("a.dbf", table(COLUMNS, RECORDS))
    assert 'set "encoding"' in read(decant, "a.dbf", status=1).log
    outcome = read(decant, {"file": "a.dbf", "encoding": "windows-1252"})
    assert outcome.fields["in"] == "NAME String, N Integer, PRICE BigNumber, DAY Date, OK Boolean"
    assert outcome.rows["in"] == [
        ["Zoë", 12, "1.50", "2024-02-29T00:00:00Z", True],
        ["", None, None, None, None],
    ]


def test_kettle_reads_every_number_as_a_number(decant):
    decant.write("a.dbf", table(COLUMNS, RECORDS))
    outcome = read(decant, {"file": "a.dbf", "row_number_field": "row"}, {"behaviour": "kettle"})
    assert (
        outcome.fields["in"]
        == "NAME String, N Number, PRICE Number, DAY Date, OK Boolean, row Integer"
    )
    assert outcome.rows["in"] == [
        ["Zoë", 12, 1.5, "2024-02-29T00:00:00Z", True, 1],
        ["", None, None, None, False, 2],
    ]


def test_a_memo_comes_from_the_file_beside_the_table(decant):
    decant.write("a.dbf", table([("NOTE", "M", 10, 0)], [b"          1", b" " * 11]))
    assert "a.dbt" in read(decant, "a.dbf", status=1).log
    decant.write("a.dbt", bytes(512) + b"long text\x1a\x1a")
    assert read(decant, "a.dbf").rows["in"] == [["long text"], [None]]


def test_a_cut_table_and_another_file_are_refused(decant):
    decant.write("a.dbf", table(COLUMNS, RECORDS[1:])[:-5])
    assert "cut short after 1 of its 2 records" in read(decant, "a.dbf", status=1).log
    decant.write("a.dbf", "id,name\n" * 10)
    assert "not a dBASE table" in read(decant, "a.dbf", status=1).log
