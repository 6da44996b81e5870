"""Reading and writing tables, and running SQL, on each kind of database."""

import os
import resource
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import Database
from pipelines import numbers, on, rows, steps

PEOPLE = "id integer, name string"


@pytest.fixture
def people(database):
    database("CREATE TABLE people (id integer PRIMARY KEY, name varchar(20))")
    database("INSERT INTO people VALUES (1, 'Ada'), (2, 'Bo'), (3, NULL)")
    return database


def everyone(database):
    return database("SELECT id, name FROM people ORDER BY id")


def test_reads_a_table_or_a_query_with_variables_and_a_limit(decant, people):
    query = "SELECT id FROM people WHERE id > ${LOW} ORDER BY id"
    pipeline = steps(
        on(people, "read_table", "all", table="people"),
        on(people, "read_table", "some", sql=query, limit=1),
        on(people, "read_table", "raw", sql="SELECT '${LOW}' AS text", variables=False),
    )
    assert decant.run(pipeline, "-p", "LOW=1").rows == {
        "all": [[1, "Ada"], [2, "Bo"], [3, None]],
        "some": [[2]],
        "raw": [["${LOW}"]],
    }


@pytest.mark.parametrize(
    ("each_row", "sql", "expected"),
    [
        (False, "SELECT id FROM people WHERE id = ? OR id = ? ORDER BY id", [[1], [3]]),
        (True, "SELECT id FROM people WHERE id >= ? ORDER BY id", [[3], [1], [2], [3]]),
    ],
)
def test_parameters_come_from_a_step(decant, people, each_row, sql, expected):
    read = on(people, "read_table", "read", sql=sql, parameters_from="ids", each_row=each_row)
    pipeline = steps(rows("id integer", [[3], [1]], name="ids"), read)
    assert decant.run(pipeline).rows["read"] == expected


@pytest.mark.parametrize(("count", "text"), [(0, "gave no parameters"), (2, "takes 1 parameter")])
def test_the_wrong_number_of_parameters_is_an_error(decant, sqlite, count, text):
    read = on(sqlite, "read_table", sql="SELECT ?", parameters_from="ids")
    assert text in decant.run(steps(numbers(count, name="ids"), read), status=1).log


@pytest.mark.parametrize("by_row", [False, True])
def test_a_query_without_rows_still_gives_its_fields(decant, people, by_row):
    if by_row:
        options = {"sql": "SELECT * FROM people WHERE id = ?", "parameters_from": "ids"}
    else:
        options = {"sql": "SELECT * FROM people WHERE id = 0"}
    pipeline = steps(
        numbers(0, name="ids"),
        on(people, "read_table", each_row=by_row, **options),
        {"write_text": {"file": "out.csv"}},
    )
    decant.run(pipeline)
    assert (decant.folder / "out.csv").read_text() == "id,name\n"


def test_writes_mapped_fields_and_passes_rows_on(decant, people):
    fields = [{"column": "ID", "field": "number"}, "name"]
    source = rows("name string, number integer, extra string", [["Cy", 4, "x"]])
    outcome = decant.run(steps(source, on(people, "write_table", table="people", fields=fields)))
    assert everyone(people)[3:] == [(4, "Cy")]
    assert outcome.rows["write_table"] == [["Cy", 4, "x"]]


@pytest.mark.parametrize(("kettle", "stored"), [(True, None), (False, "")])
def test_an_empty_string_is_null_only_for_kettle(decant, people, kettle, stored):
    source = on(people, "read_table", sql="SELECT 4 AS id, '' AS name")
    decant.run(steps(source, on(people, "write_table", table="people"), kettle=kettle))
    assert everyone(people)[3:] == [(4, stored)]


@pytest.mark.parametrize("mode", [[], ["--commit", "kettle"]])
@pytest.mark.parametrize("count", [0, 50])
def test_truncates_once_across_copies_even_without_rows(decant, people, count, mode):
    write = on(people, "write_table", table="people", truncate=True, commit_size=2)
    decant.run(steps(numbers(count, 10, distribute=True), write | {"copies": 3}), *mode)
    assert everyone(people) == [(n, None) for n in range(10, 10 + count)]


def test_two_steps_that_truncate_one_table_keep_each_others_rows(decant, people):
    write = {"table": "people", "truncate": True}
    pipeline = steps(
        numbers(1, 7),
        on(people, "write_table", **write),
        numbers(1, 8),
        on(people, "write_table", **write),
    )
    decant.run(pipeline)
    assert everyone(people) == [(7, None), (8, None)]


def test_an_error_hop_gets_exactly_the_refused_rows(decant, people):
    data = [[4, "a"], [1, "b"], [5, "c"], [5, "d"], [6, "e"]]
    write = on(people, "write_table", "write", {"on_error": "bad"}, table="people")
    outcome = decant.run(steps(rows(PEOPLE, data), write, {"pass": None, "name": "bad"}))
    assert [row[:2] for row in outcome.rows["bad"]] == [[1, "b"], [5, "d"]]
    assert everyone(people)[3:] == [(4, "a"), (5, "c"), (6, "e")]


def test_ignored_rows_are_logged_and_passed_on(decant, people):
    write = on(people, "write_table", table="people", ignore_errors=True)
    outcome = decant.run(steps(numbers(3, 3), write))
    assert outcome.rows["write_table"] == [[3], [4], [5]]
    assert outcome.log.count("A row is ignored") == 1
    assert everyone(people)[3:] == [(4, None), (5, None)]


def serial(database):
    kinds = {"p": "serial PRIMARY KEY", "m": "integer AUTO_INCREMENT PRIMARY KEY"}
    return kinds.get(database.url[0], "integer PRIMARY KEY")


def test_rows_name_their_table_and_get_their_keys(decant, database):
    for table in ("north", "south"):
        database(f"CREATE TABLE {table} (id {serial(database)}, name varchar(9))")
    data = [["south", "a"], ["north", "b"], ["south", "c"]]
    options = {"table_field": "region", "write_table_field": False, "key_field": "key"}
    source = rows("region string, name string", data)
    outcome = decant.run(steps(source, on(database, "write_table", **options)))
    assert [row[2] for row in outcome.rows["write_table"]] == [1, 1, 2]
    assert database("SELECT * FROM south ORDER BY id") == [(1, "a"), (2, "c")]
    assert database("SELECT * FROM north") == [(1, "b")]


@pytest.mark.parametrize("name", ['people" --', "people` --", "people; --"])
def test_a_table_name_from_a_row_stays_a_name(decant, people, name):
    source = rows("id integer, target string", [[9, name]])
    write = on(people, "write_table", table_field="target", write_table_field=False)
    assert "there is no table" in decant.run(steps(source, write), status=1).log
    assert len(everyone(people)) == 3


@pytest.mark.parametrize(
    ("period", "tables"), [("month", ["202401", "202402"]), ("day", ["20240131", "20240201"])]
)
def test_partitions_by_date(decant, database, period, tables):
    for suffix in tables:
        database(f"CREATE TABLE sales_{suffix} (id integer, day date)")
    source = rows("id integer, day date", [[1, "2024-01-31"], [2, "2024-02-01"]])
    options = {"table": "sales", "partition_field": "day", "partition_by": period}
    decant.run(steps(source, on(database, "write_table", **options)), env={"TZ": "Asia/Tokyo"})
    assert [database(f"SELECT id FROM sales_{suffix}") for suffix in tables] == [[(1,)], [(2,)]]


def test_finds_a_schema_and_columns_in_mixed_case(decant, postgres):
    postgres('CREATE SCHEMA sales; CREATE TABLE sales.t ("Id" integer, "order" text)')
    source = rows("id integer, order string", [[1, "a"]])
    decant.run(steps(source, on(postgres, "write_table", table="sales.t")))
    assert postgres("SELECT * FROM sales.t") == [(1, "a")]


def test_options_survive_conversion_to_kettle_and_back(decant, sqlite):
    sqlite("CREATE TABLE t_20240131 (id integer PRIMARY KEY, day date)")
    options = {"table": "t", "partition_field": "d", "partition_by": "day", "key_field": "key"}
    write = {"connection": "db", "fields": [{"column": "day", "field": "d"}], **options}
    source = rows("d date", [["2024/01/31 00:00:00.000"]])
    pipeline = steps(source, {"write_table": write}, kettle=True, connections={"db": sqlite.url})
    decant("convert", decant.write("a.yaml", pipeline), "b.ktr")
    decant("convert", "b.ktr", "c.yaml")
    assert [decant.run(name).rows["write_table"][0][1] for name in ("b.ktr", "c.yaml")] == [1, 2]


COUNTS = {f"{kind}_field": kind for kind in ("updated", "inserted", "deleted", "read")}


def test_sql_runs_once_before_any_row_and_counts(decant, people):
    script = """
        -- a comment; with a semicolon
        UPDATE people SET name = 'x;y' WHERE id < 3;
        INSERT INTO people VALUES (4, 'Di');
        DELETE FROM people WHERE id = 3;
        SELECT * FROM people"""
    pipeline = steps(
        on(people, "read_table", sql="SELECT id FROM people ORDER BY id"),
        on(people, "sql", None, {"from": []}, sql=script, **COUNTS),
    )
    assert decant.run(pipeline).rows == {"read_table": [[1], [2], [4]], "sql": [[2, 1, 1, 3]]}


@pytest.mark.parametrize("how", [{"bind": True}, {"bind": False, "quote": True}])
def test_sql_for_each_row_keeps_its_arguments_as_data(decant, people, how):
    name = "O'B?\\'; --\n"
    sql = "UPDATE people SET name = ? WHERE id <= ?"
    options = {"each_row": True, "arguments": ["name", "id"], "updated_field": "n", **how}
    source = rows(PEOPLE, [[2, name], [0, "z"]])
    outcome = decant.run(steps(source, on(people, "sql", sql=sql, **options)))
    assert [row[2] for row in outcome.rows["sql"]] == [2, 0]
    assert everyone(people) == [(1, name), (2, name), (3, None)]


def test_sql_pastes_arguments_anywhere_and_rejects_rows(decant, people):
    options = {"each_row": True, "bind": False, "arguments": ["table", "id", "id"]}
    insert = on(people, "sql", sql="INSERT INTO ? VALUES (?, 'no. ?')", **options)
    data = [["people", 4], ["nobody", 5], ["people", 1], ["people", 6]]
    source = rows("table string, id integer", data)
    pipeline = steps(source, insert | {"on_error": "bad"}, {"pass": None, "name": "bad"})
    assert [row[1] for row in decant.run(pipeline).rows["bad"]] == [5, 1]
    assert everyone(people)[3:] == [(4, "no. 4"), (6, "no. 6")]


def test_a_single_statement_is_not_cut(decant, mysql):
    body = "CREATE PROCEDURE two() BEGIN SELECT 1; SELECT 2; END"
    decant.run(steps(on(mysql, "sql", sql=body, single_statement=True)))
    assert body.split("() ")[1] in mysql("SHOW CREATE PROCEDURE two")[0][2]


def test_odbc_reads_writes_upserts_and_rolls_back(decant, postgres):
    url = urlsplit(postgres.url)
    odbc = Database(
        f"odbc:Driver={os.environ['DECANT_TEST_ODBC_DRIVER']};Server={url.hostname};"
        f"Port={url.port};Database={url.path[1:]};Uid={url.username};Pwd={url.password}",
        None,
    )
    postgres(
        "CREATE TABLE source AS SELECT n AS id, 'a' || n AS name FROM generate_series(1, 99) n"
    )
    postgres("CREATE TABLE copied (id integer, name text); CREATE TABLE people (LIKE copied)")
    postgres("INSERT INTO people VALUES (1, 'old'); INSERT INTO copied VALUES (0, 'old')")
    load = [
        on(odbc, "read_table", table="source"),
        on(odbc, "write_table", table="copied", truncate=True),
        on(odbc, "upsert", table="people", keys="id"),
    ]
    failing = [{"filter": "id = 99"}, {"abort": "on purpose"}]
    assert "on purpose" in decant.run(steps(*load, *failing), status=1).log
    assert (everyone(postgres), postgres("TABLE copied")) == ([(1, "old")], [(0, "old")])
    decant.run(steps(*load))
    expected = postgres("TABLE source ORDER BY id")
    assert everyone(postgres) == postgres("TABLE copied ORDER BY id") == expected


@pytest.mark.parametrize("kind", ["steps", "entries"])
def test_sql_that_leaves_a_transaction_open_fails(decant, database, kind):
    database("CREATE TABLE t (id INTEGER)")
    script = "BEGIN; INSERT INTO t VALUES (1)"
    log = decant.run({kind: [on(database, "sql", sql=script)]}, status=1).log
    assert "end the SQL with COMMIT" in log
    decant.run({kind: [on(database, "sql", sql=script + "; COMMIT")]})
    assert database("SELECT id FROM t") == [(1,)]


@pytest.mark.parametrize("kind", ["steps", "entries"])
def test_sql_with_an_unset_variable_does_not_run(decant, sqlite, kind):
    sqlite("CREATE TABLE t AS SELECT 'kept' AS name")
    delete = on(sqlite, "sql", sql="DELETE FROM t WHERE name <> '${KEEP}'")
    assert 'variable "KEEP" is not set' in decant.run({kind: [delete]}, status=1).log
    assert sqlite("SELECT name FROM t") == [("kept",)]


def test_an_array_in_dollar_quotes_is_no_variable(decant, postgres):
    query = on(postgres, "read_table", sql="SELECT cardinality($${1,2}$$::int[]) AS n")
    assert decant.run(steps(query)).rows["read_table"] == [[2]]


def test_a_full_disk_leaves_an_sqlite_file_whole_without_its_journal(decant, sqlite):
    sqlite("CREATE TABLE t AS SELECT 'old' AS name")
    file = Path(sqlite.url.removeprefix("sqlite:"))
    before = file.read_bytes()
    source = {"generate": {"count": 200_000, "fields": [{"name": "name", "value": "x" * 50}]}}
    decant.write("load.yaml", steps(source, on(sqlite, "write_table", table="t", truncate=True)))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    decant("run", "load.yaml", status=1, preexec_fn=limit)
    assert list(file.parent.glob("*-journal")) == []
    assert file.stat().st_size == len(before)
    assert sqlite("SELECT name FROM t") == [("old",)]


def test_text_without_a_limit_is_not_padded_in_a_file(decant, postgres):
    query = on(postgres, "read_table", sql="SELECT 'a'::text AS long, 'b'::varchar(3) AS short")
    decant.run(steps(query, {"write_text": {"file": "out.txt", "header": False}}, kettle=True))
    assert (decant.folder / "out.txt").read_text() == "a,b  \n"
