"""Lookups, updates and deletes give what a statement for each row would give."""

import os
import random
from urllib.parse import urlsplit

import pytest
from harness import Database
from pipelines import numbers, on, rows, steps

ROW_BY_ROW = "row by row"
FIELDS = "code string, part integer, note string, flag string"


def mark(database):
    return "?" if database.url.startswith("sqlite") else "%s"


def random_rows(dice, count):
    def maybe(value):
        return None if dice.random() < 0.1 else value

    def code():
        return dice.choice(["k", "K", "é", "e"]) + str(dice.randrange(12)) + dice.choice(["", " "])

    flags = ["new", "changed", "deleted", "identical"]
    return [
        [maybe(code()), maybe(dice.randrange(3)), maybe(dice.choice("abA")), dice.choice(flags)]
        for _ in range(count)
    ]


def twin_tables(database, dice):
    """`t` is for decant, and `model` for the test's own statements."""
    collation = "COLLATE utf8mb4_general_ci" if database.url.startswith("mysql") else ""
    stored = [(n, *row[:3]) for n, row in enumerate(random_rows(dice, 80))]
    values = ", ".join([f"({', '.join([mark(database)] * 4)})"] * len(stored))
    for table in ("t", "model"):
        database(
            f"CREATE TABLE {table} (n integer, code varchar(6) {collation}, part integer,"
            " note varchar(3))"
        )
        database(f"INSERT INTO {table} VALUES {values}", *(v for row in stored for v in row))


def contents(database, table):
    return sorted(database(f"SELECT * FROM {table}"), key=repr)


def where(database, code, part):
    """`code` is tested with =, and `part` so that NULL matches NULL."""
    m = mark(database)
    if part is None:
        return f"code = {m} AND part IS NULL", [code]
    return f"code = {m} AND part = {m}", [code, part]


KEYS = ["code", {"column": "part", "test": "same"}]


@pytest.mark.parametrize("options", [{}, {"cache": True}, {"cache": True, "cache_size": 5}])
def test_lookup_is_the_servers_own(decant, database, options):
    dice = random.Random(1)
    twin_tables(database, dice)
    data = random_rows(dice, 300)
    fields = [{"column": "n", "default": "-1"}]
    lookup = on(
        database, "lookup_table", table="t", keys=KEYS, fields=fields, order_by="n DESC", **options
    )
    outcome = decant.run(steps(rows(FIELDS, data), lookup), env={"DECANT_BATCH_ROWS": "70"})
    expected = []
    for row in data:
        test, values = where(database, *row[:2])
        found = database(f"SELECT MAX(n) FROM model WHERE {test}", *values)[0][0]
        expected.append([*row, -1 if found is None else found])
    assert outcome.rows["lookup_table"] == expected


@pytest.mark.parametrize("skip_lookup", [False, True])
def test_update_is_that_of_single_rows(decant, database, skip_lookup):
    dice = random.Random(2)
    twin_tables(database, dice)
    data = random_rows(dice, 400)
    options = {"ignore_missing": True, "found_field": "found", "skip_lookup": skip_lookup}
    update = on(database, "update", table="t", keys=KEYS, fields="note", **options)
    # Which of several matches is compared would else be the server's choice.
    for table in ("t", "model"):
        database(f"UPDATE {table} SET note = 'a'")
    outcome = decant.run(steps(rows(FIELDS, data), update))
    flags = []
    for row in data:
        test, values = where(database, *row[:2])
        flags.append(skip_lookup or bool(database(f"SELECT 1 FROM model WHERE {test}", *values)))
        database(f"UPDATE model SET note = {mark(database)} WHERE {test}", row[2], *values)
    assert contents(database, "t") == contents(database, "model")
    assert [row[-1] for row in outcome.rows["update"]] == flags
    assert ROW_BY_ROW not in outcome.log


def test_delete_is_that_of_single_rows(decant, database):
    dice = random.Random(3)
    twin_tables(database, dice)
    data = random_rows(dice, 100)
    decant.run(steps(rows(FIELDS, data), on(database, "delete", table="t", keys=KEYS)))
    for row in data:
        test, values = where(database, *row[:2])
        database(f"DELETE FROM model WHERE {test}", *values)
    assert 0 < len(contents(database, "t")) < 80
    assert contents(database, "t") == contents(database, "model")


@pytest.mark.parametrize("look_up", [False, True])
def test_synchronize_is_that_of_single_rows(decant, database, look_up):
    dice = random.Random(4)
    twin_tables(database, dice)
    data = random_rows(dice, 400)
    fields = [{"column": name, "update": False} for name in ("code", "part")] + ["note"]
    for table in ("t", "model"):
        database(f"UPDATE {table} SET note = 'x'")
    for place, row in enumerate(data):
        row[2] = str(place)
    options = {"keys": KEYS, "fields": fields, "look_up": look_up, "beside": {"on_error": "bad"}}
    sync = on(database, "synchronize", table="t", **options)
    outcome = decant.run(steps(rows(FIELDS, data), sync, {"pass": None, "name": "bad"}))
    m = mark(database)
    missing = []
    for row in data:
        test, values = where(database, *row[:2])
        if row[3] == "new":
            database(f"INSERT INTO model VALUES (NULL, {m}, {m}, {m})", *row[:3])
        elif look_up and not database(f"SELECT 1 FROM model WHERE {test}", *values):
            missing.append(row)
        elif row[3] == "changed":
            database(f"UPDATE model SET note = {m} WHERE {test}", row[2], *values)
        elif row[3] == "deleted":
            database(f"DELETE FROM model WHERE {test}", *values)
    assert contents(database, "t") == contents(database, "model")
    assert [row[:4] for row in outcome.rows.get("bad", [])] == missing
    assert ROW_BY_ROW not in outcome.log


def test_synchronize_takes_the_table_from_a_field(decant, sqlite):
    for table in "ab":
        sqlite(f"CREATE TABLE {table} (id integer)")
    data = [[1, "a", "new"], [2, "b", "new"], [3, "a", "new"], [1, "a", "deleted"]]
    sync = on(sqlite, "synchronize", keys="id", table_from_field=True, table_field="place")
    decant.run(steps(rows("id integer, place string, flag string", data), sync))
    assert (sqlite("SELECT * FROM a"), sqlite("SELECT * FROM b")) == ([(3,)], [(2,)])


def test_a_missing_key_undoes_the_update(decant, database):
    database("CREATE TABLE t (id integer, n integer)")
    database("INSERT INTO t VALUES (1, 0)")
    source = rows("id integer, n integer", [[1, 5], [7, 5]])
    outcome = decant.run(steps(source, on(database, "update", table="t", keys="id")), status=1)
    assert 'has no row with id = "7"' in outcome.log
    assert database("SELECT n FROM t") == [(0,)]


@pytest.mark.parametrize("skip_lookup", [False, True])
def test_only_the_refused_rows_of_a_batch_are_rejected(decant, database, skip_lookup):
    database("CREATE TABLE t (id integer, n integer CHECK (n <> 13))")
    database("INSERT INTO t VALUES " + ", ".join(f"({n}, -1)" for n in range(200)))
    source = rows("id integer, n integer", [[n, n % 100] for n in range(200)])
    beside = {"on_error": {"to": "bad", "codes_field": "code"}}
    update = on(database, "update", table="t", keys="id", skip_lookup=skip_lookup, beside=beside)
    outcome = decant.run(steps(source, update, {"pass": None, "name": "bad"}))
    assert outcome.rows["bad"] == [[13, 13, "UPD001"], [113, 13, "UPD001"]]
    assert database("SELECT id FROM t WHERE n = -1 ORDER BY id") == [(13,), (113,)]


def test_an_update_of_the_key_goes_row_by_row(decant, database):
    database("CREATE TABLE t (id integer)")
    database("INSERT INTO t VALUES (0)")
    source = rows("id integer, next integer", [[n, n + 1] for n in range(40)])
    fields = [{"column": "id", "field": "next"}]
    outcome = decant.run(steps(source, on(database, "update", table="t", keys="id", fields=fields)))
    assert database("SELECT id FROM t") == [(40,)]
    assert ROW_BY_ROW in outcome.log


@pytest.fixture
def cities(database):
    database("CREATE TABLE t (id integer, code varchar(5), city varchar(9))")
    database(
        "INSERT INTO t VALUES (1, 'a', 'Oslo'), (2, 'a', 'Rome'), (3, NULL, 'Bern'), (4, 'b', NULL)"
    )
    return database


def looked_up(decant, database, source, kettle=True, status=0, more=(), **options):
    options.setdefault("fields", [{"column": "city", "default": "none"}])
    lookup = on(database, "lookup_table", table="t", **options)
    return decant.run(steps(source, lookup, *more, kettle=kettle), status=status)


def test_a_loaded_table_compares_as_kettle_does(decant, cities):
    source = rows("code string", [["a"], ["A"], [None], ["b"]])
    outcome = looked_up(
        decant, cities, source, keys="code", order_by="id", cache=True, load_all=True
    )
    assert [row[1] for row in outcome.rows["lookup_table"]] == ["Rome", "none", "Bern", None]


@pytest.mark.parametrize("load_all", [False, True])
@pytest.mark.parametrize(
    ("test", "city"),
    [("<", "Oslo"), (">", "Bern"), (">=", "Rome"), ("<>", "Oslo"), ("between", "Rome")],
)
def test_other_tests_take_the_first_row(decant, cities, load_all, test, city):
    keys = [{"column": "id", "field": "low", "test": test, "upper_field": "high"}]
    source = rows("low integer, high integer", [[2, 3]])
    outcome = looked_up(
        decant, cities, source, keys=keys, order_by="id", cache=True, load_all=load_all
    )
    assert outcome.rows["lookup_table"] == [[2, 3, city]]


def test_keys_and_fields_take_the_columns_types(decant, cities):
    source = rows("id string", [["2"], ["x"], ["9"]])
    fields = [{"column": "id", "name": "again", "type": "string"}]
    beside = {"on_error": {"to": "bad", "codes_field": "code"}}
    more = [{"pass": None, "name": "bad"}]
    outcome = looked_up(decant, cities, source, keys="id", fields=fields, beside=beside, more=more)
    assert outcome.rows["lookup_table"] == [["2", 2]]
    assert outcome.rows["bad"] == [["x", "DBLOOKUPD001"], ["9", "DBL001"]]


def test_missing_rows_may_be_dropped_and_several_refused(decant, cities):
    outcome = looked_up(decant, cities, numbers(3, first=3), keys="id", drop_missing=True)
    assert outcome.rows["lookup_table"] == [[3, "Bern"], [4, None]]
    source = rows("code string", [["b"], ["a"]])
    outcome = looked_up(decant, cities, source, status=1, keys="code", fail_on_several=True)
    assert 'several rows with code = "a"' in outcome.log


def test_a_lookup_sees_what_the_run_wrote(decant, database):
    database("CREATE TABLE t (id integer)")
    write = on(database, "write_table", table="t")
    fields = [{"column": "id", "name": "stored"}]
    lookup = on(database, "lookup_table", table="t", keys="id", fields=fields)
    outcome = decant.run(steps(numbers(50), write, lookup))
    assert outcome.rows["lookup_table"] == [[n, n] for n in range(1, 51)]


def test_a_key_that_the_server_refuses_spares_the_others(decant, postgres):
    postgres("CREATE TABLE t (id uuid, city text)")
    good = "00000000-0000-0000-0000-000000000001"
    postgres("INSERT INTO t VALUES (%s, 'Oslo')", good)
    source = rows("id string", [["bad"], [good]])
    more = [{"pass": None, "name": "bad"}]
    outcome = looked_up(decant, postgres, source, keys="id", beside={"on_error": "bad"}, more=more)
    assert outcome.rows["lookup_table"] == [[good, "Oslo"]]
    assert "invalid input syntax" in outcome.rows["bad"][0][1]


def test_keyed_steps_work_through_odbc(decant, postgres):
    url = urlsplit(postgres.url)
    odbc = Database(
        f"odbc:Driver={os.environ['DECANT_TEST_ODBC_DRIVER']};Server={url.hostname};"
        f"Port={url.port};Database={url.path[1:]};Uid={url.username};Pwd={url.password}",
        None,
    )
    postgres("CREATE TABLE t AS SELECT n AS id, 0 AS twice FROM generate_series(1, 41) n")
    postgres("CREATE TABLE d (tk int, version int, date_from timestamp, date_to timestamp, id int)")
    outcome = decant.run(
        steps(
            rows("id integer, twice integer", [[n, 2 * n] for n in range(1, 41)]),
            on(odbc, "update", table="t", keys="id"),
            on(odbc, "lookup_table", table="t", keys="id", fields="twice"),
            on(odbc, "join_query", sql="SELECT twice FROM t WHERE id = ?", parameters="id"),
            on(odbc, "dimension", table="d", keys="id", technical_key="tk"),
            on(odbc, "delete", table="t", keys="id"),
        )
    )
    assert outcome.rows["delete"] == [[n, 2 * n, 2 * n, 2 * n, n] for n in range(1, 41)]
    assert postgres("TABLE t") == [(41, 0)]
