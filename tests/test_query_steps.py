"""Steps that run a query, a statement or a procedure for each row, and those that list or load."""

import pytest
from pipelines import numbers, on, rows, steps

BAD = {"pass": None, "name": "bad"}
TO_BAD = {"on_error": {"to": "bad", "codes_field": "code"}}


@pytest.fixture
def items(database):
    database("CREATE TABLE t (owner integer, item varchar(5))")
    database("INSERT INTO t VALUES (2, 'a'), (2, 'b'), (2, 'c'), (1500, 'd')")
    return database


@pytest.mark.parametrize("batch_rows", ["1", "8192"])
def test_join_keeps_the_order_of_rows(decant, items, batch_rows):
    sql = "SELECT item FROM t WHERE owner = ? ORDER BY item"
    join = on(items, "join_query", sql=sql, parameters="id", keep_missing=True, limit=2)
    outcome = decant.run(steps(numbers(1600), join), env={"DECANT_BATCH_ROWS": batch_rows})
    found = {2: ["a", "b"], 1500: ["d"]}
    expected = [[n, item] for n in range(1, 1601) for item in found.get(n, [None])]
    assert outcome.rows["join_query"] == expected


def test_join_without_matches_still_has_its_fields(decant, items):
    join = on(items, "join_query", sql="SELECT item FROM t WHERE owner = ?", parameters="id")
    outcome = decant.run(steps(numbers(1), join, {"write_text": {"file": "out.csv"}}))
    assert "join_query" not in outcome.rows
    assert (decant.folder / "out.csv").read_text() == "id,item\n"


def test_join_rejects_only_the_rows_whose_query_fails(decant, database):
    database("CREATE TABLE t (owner integer)")
    database("INSERT INTO t VALUES (1), (2), (2), (3)")
    sql = "SELECT owner FROM t WHERE owner = (SELECT owner FROM t WHERE owner = ?)"
    if database.url.startswith("sqlite"):
        sql = "SELECT owner FROM t WHERE owner = ? AND abs(-9223372036854775807 - (owner = 2))"
    join = on(database, "join_query", sql=sql, parameters="id", beside=TO_BAD)
    outcome = decant.run(steps(numbers(3), join, BAD))
    assert outcome.rows["join_query"] == [[1, 1], [3, 3]]
    assert outcome.rows["bad"] == [[2, "DBJOIN001"]]


def test_a_field_may_hold_the_query(decant, items):
    queries = [f"SELECT item FROM t WHERE owner = {n} ORDER BY 1" for n in (2, 2, 7)]
    source = rows("sql string", [[sql] for sql in [*queries, "SELECT owner FROM t"]])
    options = {"keep_missing": True, "only_on_change": True, "limit": 2, "beside": TO_BAD}
    join = on(items, "join_query_field", field="sql", template="SELECT item FROM t", **options)
    outcome = decant.run(steps(source, join, BAD))
    assert [row[1] for row in outcome.rows["join_query_field"]] == ["a", "b", "a", "b", None]
    assert outcome.rows["bad"] == [["SELECT owner FROM t", "DynamicSQLRow001"]]


@pytest.mark.parametrize("commit_size", [1, 100])
def test_a_field_may_hold_statements(decant, database, commit_size):
    scripts = [
        "CREATE TABLE t (id integer)",
        "INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE id = 1",
    ]
    source = rows("sql string", [[sql] for sql in [*scripts, "DELETE FROM nothing_here", None]])
    options = {"inserted_field": "added", "deleted_field": "gone", "commit_size": commit_size}
    outcome = decant.run(
        steps(source, on(database, "sql_field", field="sql", beside=TO_BAD, **options), BAD)
    )
    assert [row[1:] for row in outcome.rows["sql_field"]] == [[0, 0], [2, 1]]
    assert [row[1] for row in outcome.rows["bad"]] == ["ExecSQLRow001"] * 2
    assert database("SELECT * FROM t") == [(2,)]


def test_a_field_may_name_a_script(decant, sqlite):
    decant.write("make.sql", "CREATE TABLE t AS SELECT 5 AS n")
    decant.run(
        steps(rows("f string", [["make.sql"]]), on(sqlite, "sql_field", field="f", names_file=True))
    )
    assert sqlite("SELECT n FROM t") == [(5,)]


PROCEDURES = {
    "postgres": [
        "CREATE FUNCTION twice(n bigint) RETURNS bigint RETURN 2 * n",
        "CREATE PROCEDURE label(n bigint, INOUT word text, OUT size integer) LANGUAGE plpgsql AS"
        " $$ BEGIN INSERT INTO t VALUES (n); word = word || n; size = length(word); END $$",
    ],
    "mysql": [
        "CREATE FUNCTION twice(n bigint) RETURNS bigint DETERMINISTIC RETURN 2 * n",
        "CREATE PROCEDURE label(n bigint, INOUT word text, OUT size integer) BEGIN"
        " INSERT INTO t VALUES (n); SET word = CONCAT(word, n); SET size = LENGTH(word); END",
    ],
}
ARGUMENTS = [
    "id",
    {"field": "word", "direction": "inout"},
    {"field": "size", "direction": "out", "type": "integer"},
]


@pytest.fixture(params=list(PROCEDURES))
def server(request):
    database = request.getfixturevalue(request.param)
    for sql in ["CREATE TABLE t (id integer CHECK (id < 50))", *PROCEDURES[request.param]]:
        database(sql)
    return database


@pytest.mark.parametrize(("kettle", "of_null"), [(False, None), (True, 0)])
def test_a_function_gives_its_value(decant, server, kettle, of_null):
    call = on(
        server,
        "call_procedure",
        procedure="twice",
        arguments="id",
        result="r",
        result_type="integer",
    )
    outcome = decant.run(steps(rows("id integer", [[4], [None]]), call, kettle=kettle))
    assert outcome.rows["call_procedure"] == [[4, 8], [None, of_null]]


def test_a_procedure_gives_its_arguments_back(decant, server):
    source = rows("id integer, word string", [[77, "x"], [12, "é"]])
    call = on(server, "call_procedure", procedure="label", arguments=ARGUMENTS, beside=TO_BAD)
    outcome = decant.run(steps(source, call, BAD))
    assert [row[:2] for row in outcome.rows["call_procedure"]] == [[12, "é12"]]
    assert outcome.rows["call_procedure"][0][2] == (3 if server.url[0] == "p" else 4)
    assert outcome.rows["bad"] == [[77, "x", "DBP001"]]


@pytest.mark.parametrize(("auto_commit", "left"), [(False, []), (True, [(1,)])])
def test_calls_are_undone_unless_they_commit_by_themselves(decant, server, auto_commit, left):
    source = rows("id integer, word string", [[1, "x"], [77, "x"]])
    call = on(
        server, "call_procedure", procedure="label", arguments=ARGUMENTS, auto_commit=auto_commit
    )
    decant.run(steps(source, call), status=1)
    assert server("SELECT * FROM t") == left


def test_a_procedure_without_an_input_is_called_once(decant, postgres):
    call = on(postgres, "call_procedure", procedure="current_database", result="name")
    assert decant.run(steps(call)).rows["call_procedure"] == [[postgres.url.rsplit("/")[-1]]]


def test_tables_are_found_and_listed(decant, items):
    items("CREATE VIEW v AS SELECT * FROM t")
    source = rows("name string", [["t"], ["t; DROP TABLE t"], [None], ["v"]])
    outcome = decant.run(steps(source, on(items, "table_exists", field="name")))
    assert [row[1] for row in outcome.rows["table_exists"]] == [True, False, False, True]
    listing = on(items, "list_tables", views=True, kind_field="kind", sql_field="sql")
    table, view = decant.run(steps(listing)).rows["list_tables"]
    assert (table[:2], view) == (["t", "TABLE"], ["v", "VIEW", None])
    items("DROP VIEW v")
    items("DROP TABLE t")
    items(table[2])
    assert items("SELECT owner, item FROM t") == []


def test_procedures_and_schemas_are_listed(decant, server):
    listing = on(server, "list_tables", tables=False, procedures=True, catalogs=True, schemas=True)
    names = [row[0].split(".")[-1] for row in decant.run(steps(listing)).rows["list_tables"]]
    assert server.url.rsplit("/")[-1] in names
    assert names[-2:] == ["label", "twice"]


@pytest.mark.parametrize("kettle", [False, True])
def test_a_script_of_inserts_holds_any_text(decant, database, kettle):
    data = [[1, "it's \\' a\nline"], [2, None], [3, "é"]]
    script = on(database, "write_sql_file", file="out", extension="sql", table="t", create=True)
    decant.run(steps(rows("id integer, word string", data), script, kettle=kettle))
    decant.run({"entries": [{"sql": {"connection": database.url, "file": "out.sql"}}]})
    assert database("SELECT * FROM t ORDER BY id") == [tuple(row) for row in data]


def test_a_script_is_split_as_kettle_splits_it(decant, sqlite):
    script = on(sqlite, "write_sql_file", file="out", table="t", split_every=3, truncate=True)
    decant.run(steps(numbers(3), script, kettle=True))
    insert = "INSERT INTO t(id) VALUES ({});\n".format
    assert (decant.folder / "out_0").read_text() == "DELETE FROM t;\n\n" + insert(1) + insert(2)
    assert (decant.folder / "out_1").read_text() == insert(3)


def test_postgres_bulk_load_keeps_empty_text_and_cuts_dates(decant, postgres):
    postgres("CREATE TABLE t (word text NOT NULL, day timestamp, flag integer)")
    postgres("INSERT INTO t VALUES ('old')")
    sql = "SELECT ''::text AS word, '2020-01-02 03:04:05'::timestamp AS day, true AS flag"
    fields = ["word", {"column": "day", "date": "day"}, "flag"]
    load = on(postgres, "load_postgres", table="t", truncate=True, fields=fields)
    decant.run(steps(on(postgres, "read_table", sql=sql), load, kettle=True))
    decant.run(steps(on(postgres, "read_table", sql=sql + " WHERE false"), load, kettle=True))
    assert postgres("SELECT word, day::text, flag FROM t") == [("", "2020-01-02 00:00:00", 1)]


@pytest.mark.parametrize(
    ("options", "word", "status", "expected"),
    [
        ({}, "c", 1, [(1, "old")]),
        ({"replace": True}, "c", 0, [(1, "a"), (2, "c")]),
        ({"replace": True}, "too long", 1, [(1, "old")]),
        ({"ignore": True}, "too long", 0, [(1, "old"), (2, "b")]),
    ],
)
def test_mysql_bulk_load_and_repeated_keys(decant, mysql, options, word, status, expected):
    mysql("CREATE TABLE t (id integer PRIMARY KEY, word varchar(3))")
    mysql("INSERT INTO t VALUES (1, 'old')")
    source = rows("id integer, word string", [[1, "a"], [2, "b"], [2, word]])
    decant.run(steps(source, on(mysql, "load_mysql", table="t", **options)), status=status)
    assert mysql("SELECT * FROM t ORDER BY id") == expected
