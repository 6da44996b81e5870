"""`decant run --trial`, against targets as an earlier run left them."""

import pytest

FIELDS = [{"name": "id", "type": "integer"}, "name", {"name": "price", "type": "decimal"}]
ROWS = [[1, "ann", "1.5"], [2, "bob", None]]


def pipeline(rows, *steps):
    return {"steps": [{"rows": {"fields": FIELDS, "data": rows}}, *steps]}


def make_table(database):
    database(
        "CREATE TABLE t (id integer PRIMARY KEY, name varchar(9), price decimal(6,2),"
        " loaded varchar(9) DEFAULT 'earlier')"
    )


@pytest.mark.parametrize(
    ("kind", "options", "only_there"),
    [
        ("write_table", {"truncate": True}, True),
        ("write_table", {}, False),
        ("upsert", {"keys": "id"}, True),
    ],
)
def test_a_table_is_compared_and_never_changed(decant, database, kind, options, only_there):
    make_table(database)
    write = {kind: {"connection": database.url, "table": "t", **options}}
    decant.run(pipeline(ROWS, write))
    before = database("SELECT * FROM t ORDER BY id")
    assert "the same, 2 rows" in decant.run(pipeline(ROWS, write), "--trial").out

    out = decant.run(pipeline([ROWS[0], [2, "Bob", None]], write), "--trial", status=1).out
    assert '1 row only from decant:\n    2, "Bob", NULL\n' in out
    assert ('1 row only there:\n    2, "bob", NULL\n' in out) == only_there
    assert database("SELECT * FROM t ORDER BY id") == before


def test_a_delete_shows_the_rows_that_are_still_there(decant, database):
    make_table(database)
    database("INSERT INTO t (id) VALUES (2), (3)")
    delete = {"delete": {"connection": database.url, "table": "t", "keys": "id"}}
    assert (
        "1 row only there:\n    2\n" in decant.run(pipeline(ROWS, delete), "--trial", status=1).out
    )
    assert database("SELECT count(*) FROM t") == [(2,)]


@pytest.mark.parametrize(
    ("there", "append", "status", "said"),
    [
        ("id,name,price\n1,ann,1.5\n2,bob,\n", False, 0, "the same, 3 lines"),
        ("id,name,price\n2,bob,\n1,ann,1.5\n", False, 1, "the same lines in another order"),
        ("id,name,price\n1,ann,1.5\n2,bob,\r\n", False, 1, 'only there:\n    "2,bob,\\r"'),
        ("id,name,price\n0,old,\n1,ann,1.5\n2,bob,\n", True, 0, "the same, 2 lines"),
        ("id,name,price\n1,ann,1.5\n", True, 1, 'only from decant:\n    "2,bob,"'),
        (None, False, 1, "there is no such file"),
    ],
)
def test_a_file_is_compared_and_never_changed(decant, there, append, status, said):
    folder = decant.folder / "out"
    if there:
        decant.write("out/a.csv", there)
    write = {"write_text": {"file": "out/a.csv", "append": append, "create_folder": True}}
    assert said in decant.run(pipeline(ROWS, write), "--trial", status=status).out
    assert [file.read_bytes().decode() for file in folder.glob("*")] == ([there] if there else [])


def test_what_cannot_be_withheld_is_refused_by_name_before_anything_runs(decant, sqlite):
    drop = {"sql": {"connection": sqlite.url, "sql": "DROP TABLE t"}, "name": "tidy up"}
    make_table(sqlite)
    log = decant.run(pipeline(ROWS, drop), "--trial", status=1).log
    assert "a trial cannot withhold" in log
    assert 'step "tidy up"' in log
    assert sqlite("SELECT count(*) FROM t") == [(0,)]


def test_no_sequence_moves(decant, postgres):
    postgres("CREATE TABLE t (n serial, id integer, name text, price numeric)")
    write = {"connection": postgres.url, "table": "t"}
    decant.run(pipeline(ROWS, {"write_table": write}), "--trial", status=1)
    for step in (
        {"write_table": write | {"key_field": "n"}},
        {"sequence": {"field": "n", "sequence": "t_n_seq", "connection": postgres.url}},
    ):
        assert "a trial cannot" in decant.run(pipeline(ROWS, step), "--trial", status=1).log
    assert postgres("SELECT is_called FROM t_n_seq") == [(False,)]
