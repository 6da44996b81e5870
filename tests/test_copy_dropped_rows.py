"""A copy counts only the rows that a table's triggers, rules and conflict clauses let in."""

import json

import pytest

TABLE = "CREATE TABLE t (id integer PRIMARY KEY, n integer)"
VIEW = "CREATE TABLE base (id integer, n integer); CREATE VIEW t AS SELECT * FROM base"
HEIR = "CREATE TABLE heir () INHERITS (t)"


def trigger(when, body):
    return (
        f"CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} END $$;"
        f"CREATE TRIGGER g {when} ON t FOR EACH ROW EXECUTE FUNCTION f()"
    )


def passing_on(table, when):
    body = f"IF NEW.n > 0 THEN INSERT INTO {table} VALUES (NEW.*); END IF; RETURN NULL;"
    return trigger(when, body)


def copy(decant, database, mode, rows="1,1\n2,-2\n3,3\n", status=0):
    """Returns the report's counts of stored and of dropped rows, or the log of a failure."""
    decant.write("t.csv", "id,n\n" + rows)
    flags = [f"--mode={mode}", "--key=id"][: 2 if mode == "merge" else 1]
    log = decant("copy", "t.csv", database.url, *flags, "--report=r.json", status=status).log
    if status != 0:
        return log
    table = json.loads((decant.folder / "r.json").read_text())["tables"][0]
    assert f"Copied {table['rows']} row" in log
    assert ("did not store" in log) == (table["rows_dropped"] > 0)
    return table["rows"], table["rows_dropped"]


def run_script(database, script):
    if database.url.startswith("sqlite"):
        database.connection.executescript(script)
    else:
        database(script)


FILTER = "IF NEW.n < 0 THEN RETURN NULL; END IF; RETURN NEW;"
IGNORE = "WHEN NEW.n < 0 BEGIN SELECT RAISE(IGNORE); END"
DROPPING = {
    "postgres-trigger": f"{TABLE}; {trigger('BEFORE INSERT OR UPDATE', FILTER)}",
    "postgres-rule": f"{TABLE}; CREATE RULE r AS ON INSERT TO t WHERE NEW.n < 0 DO INSTEAD NOTHING",
    "postgres-heir": f"{TABLE}; {HEIR}; {passing_on('heir', 'BEFORE INSERT')}",
    "postgres-view": f"{VIEW}; {passing_on('base', 'INSTEAD OF INSERT')}",
    "sqlite-trigger": f"{TABLE}; CREATE TRIGGER g BEFORE INSERT ON t {IGNORE};"
    f"CREATE TRIGGER h BEFORE UPDATE ON t {IGNORE}",
    "sqlite-view": f"{VIEW}; CREATE TRIGGER g INSTEAD OF INSERT ON t WHEN NEW.n > 0 "
    "BEGIN INSERT INTO base VALUES (NEW.id, NEW.n); END;"
    "CREATE TRIGGER h INSTEAD OF UPDATE ON t "
    "BEGIN UPDATE base SET n = NEW.n WHERE id = OLD.id; END",
}


def table_of(request, name):
    database = request.getfixturevalue(name.split("-")[0])
    run_script(database, DROPPING[name])
    return database


@pytest.mark.parametrize("mode", ["append", "merge"])
@pytest.mark.parametrize("name", DROPPING)
def test_a_dropped_row_is_not_counted_as_copied(decant, request, name, mode):
    database = table_of(request, name)
    assert copy(decant, database, mode) == (2, 1)
    assert copy(decant, database, "append", "4,4\n") == (1, 0)
    assert database("SELECT id FROM t ORDER BY id") == [(1,), (3,), (4,)]


@pytest.mark.parametrize("name", ["postgres-trigger", "sqlite-trigger"])
def test_a_dropped_update_is_counted_and_an_unchanged_row_is_not(decant, request, name):
    database = table_of(request, name)
    database("INSERT INTO t VALUES (1, 1), (2, 2), (3, 30)")
    assert copy(decant, database, "merge") == (2, 1)
    assert database("SELECT n FROM t ORDER BY id") == [(1,), (2,), (3,)]


def test_a_conflict_that_sqlite_ignores_is_counted(decant, sqlite):
    sqlite("CREATE TABLE t (id integer PRIMARY KEY ON CONFLICT IGNORE, n integer)")
    assert copy(decant, sqlite, "append", "1,1\n1,2\n2,3\n") == (2, 1)
    assert sqlite("SELECT n FROM t ORDER BY id") == [(1,), (3,)]


def test_a_replace_does_not_double_the_rows_that_a_trigger_passes_on(decant, request):
    database = table_of(request, "postgres-heir")
    assert copy(decant, database, "replace") == (2, 1)
    assert "tables that inherit from it" in copy(decant, database, "replace", status=1)
    assert database("SELECT count(*) FROM t") == [(2,)]


@pytest.mark.parametrize(
    ("kind", "keeping"),
    [
        ("postgres", "CREATE RULE r AS ON DELETE TO t DO INSTEAD NOTHING"),
        ("sqlite", "CREATE TRIGGER g INSTEAD OF DELETE ON t BEGIN SELECT 1; END"),
    ],
)
def test_a_replace_fails_where_the_old_rows_are_kept(decant, request, kind, keeping):
    database = request.getfixturevalue(kind)
    run_script(database, f"{VIEW}; INSERT INTO base VALUES (1, 1); {keeping}")
    assert "rows are left" in copy(decant, database, "replace", status=1)
    assert database("SELECT * FROM t") == [(1, 1)]
