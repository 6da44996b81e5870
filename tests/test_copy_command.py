"""The command line and the YAML file of `decant copy`."""

import json
import os
import pty
import secrets
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from harness import BINARY, Database, Process


@pytest.fixture
def shop(sqlite):
    sqlite("CREATE TABLE orders (id integer PRIMARY KEY, item text, price integer)")
    sqlite("INSERT INTO orders VALUES (1, 'tea', 3), (2, 'jam', 5), (3, 'ham', 8)")
    for name in ("order_notes", "staff"):
        sqlite(f"CREATE TABLE {name} (id integer PRIMARY KEY)")
        sqlite(f"INSERT INTO {name} VALUES (1)")
    return sqlite


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as connection:
        yield Database("sqlite:store.db", connection)


def tables_of(database):
    return [
        name
        for (name,) in database("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1")
    ]


@pytest.mark.parametrize(
    ("words", "copied"),
    [
        ("--table orders staff", ["orders", "staff"]),
        ("--table orders,staff", ["orders", "staff"]),
        ("--table orders --table staff --table orders", ["orders", "staff"]),
        ("--table order*", ["order_notes", "orders"]),
        ("--all --exclude *notes,staff", ["orders"]),
        ("--table orders --into sales", ["sales"]),
    ],
)
def test_chooses_tables(decant, shop, store, words, copied):
    assert decant("copy", shop.url, store.url, *words.split()).out == ""
    assert tables_of(store) == copied


def test_filters_rows_and_adds_columns(decant, shop, store):
    choice = ["--table", "orders", "--where", "price > 4", "--columns", "id, item"]
    decant("copy", shop.url, store.url, *choice, "--add-column", "shop=a=b", "--load-time", "at")
    assert store("SELECT id, item, shop, at > '2020' FROM orders") == [
        (2, "jam", "a=b", 1),
        (3, "ham", "a=b", 1),
    ]


def test_copies_a_query_to_a_table_or_a_file(decant, shop, store, tmp_path):
    query = "SELECT item FROM orders WHERE id < 3 ORDER BY id"
    decant("copy", shop.url, store.url, "--query", query, "--into", "items")
    assert store("SELECT * FROM items") == [("tea",), ("jam",)]
    decant("copy", shop.url, "items.csv", "--query", query)
    assert (tmp_path / "items.csv").read_text().split() == ["item", "tea", "jam"]


def test_reads_a_file_by_the_csv_flags(decant, store):
    decant.write("sales.csv", "report\ncode\tprice\tday\n12\t1,5\t31.01.2020\n13\t-\t-\n")
    settings = "--separator tab --skip-lines 1 --decimal , --null-text - --date-format dd.MM.yyyy"
    decant("copy", "sales.csv", store.url, *settings.split(), "--type", "code=text")
    assert store("SELECT code, CAST(price AS real), date(day) FROM sales") == [
        ("12", 1.5, "2020-01-31"),
        ("13", None, None),
    ]


def test_a_control_table_lists_the_tables(decant, shop, store):
    store(
        "CREATE TABLE loads (table_name text, target_name text, row_filter text, enabled integer)"
    )
    store("INSERT INTO loads VALUES ('orders', 'dear', 'price > 5', 1), ('staff', NULL, NULL, 0)")
    decant("copy", shop.url, store.url, "--control-table", "loads")
    assert tables_of(store) == ["dear", "loads"]
    assert store("SELECT id FROM dear") == [(3,)]


def test_one_failed_table_shows_in_the_summary_the_report_and_the_status(
    decant, shop, store, tmp_path
):
    decant("copy", shop.url, store.url, "--table", "staff")
    log = decant(
        "copy", shop.url, store.url, "--table", "staff", "orders", "--report", "r.json", status=1
    ).log
    lines = {line.split()[0]: line.split()[-1] for line in log.splitlines() if line}
    assert (lines["staff"], lines["orders"]) == ("failed", "finished")
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["status"] == "failed"
    assert [(each["table"], each["rows"]) for each in report["tables"]] == [
        ("staff", 0),
        ("orders", 3),
    ]
    assert [error["code"] for error in report["errors"]] == ["target_not_empty"]


def test_a_failure_before_any_table_is_reported(decant, store, tmp_path):
    decant("copy", "sqlite:none.db", store.url, "--all", "--report", "r.json", status=1)
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["status"], len(report["errors"])) == ("failed", 1)


def test_a_dry_run_prints_the_ddl_and_leaves_nothing(decant, shop, tmp_path):
    out = decant(
        "copy",
        shop.url,
        "sqlite:new.db",
        "--table",
        "orders",
        "--incremental",
        "id",
        "--dry-run",
        "--save",
        "job",
    ).out
    assert "orders into orders: append, by id from the start" in out
    assert "CREATE TABLE" in out
    assert [path.name for path in tmp_path.iterdir()] == ["test.db"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "no table is named"),
        (["--all", "--mode", "upsert"], "replace, append, merge"),
        (["--all", "--format", "xml"], "parquet, csv, jsonl"),
        (["--all", "--parallel", "0"], "from 1 to 256"),
        (["--all", "--incremental", "id", "--lookback", "soon"], "such as 30s"),
        (["--all", "--last-value", "3"], "needs --incremental"),
        (["--all", "--where", ""], "--where: the value is empty"),
        (["--all", "--where", "id > 1", "--where", "id < 3"], "given twice"),
        (["--all", "--force"], "needs --save"),
        (["--table", "orders", "staff", "--into", "x"], "one table"),
        (["--query", "SELECT 1"], "--into"),
    ],
)
def test_wrong_usage(decant, shop, store, words, complaint):
    assert complaint in decant("copy", shop.url, store.url, *words, status=2).log
    assert tables_of(store) == []


SPEC = {
    "source": "sqlite:../test.db",
    "target": "sqlite:../store.db",
    "mode": "replace",
    "add_columns": {"shop": "north"},
    "tables": [
        "staff",
        {"name": "orders", "into": "dear", "where": "price > 4", "columns": ["id"]},
    ],
}


def test_runs_a_yaml_file_whose_paths_start_from_its_folder(decant, shop, store):
    decant.write("jobs/night.yaml", {"copy": SPEC})
    decant("copy", "jobs/night.yaml")
    assert store("SELECT * FROM dear") == [(2, "north"), (3, "north")]
    decant("copy", shop.url, store.url, "--spec", "jobs/night.yaml", "--table", "order_notes")
    assert tables_of(store) == ["dear", "order_notes", "staff"]
    assert store("SELECT * FROM staff") == [(1, "north")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("decant: 1\ncopy:\n  tables: [{name: a, were: x}]\n", 'did you mean "where"'),
        ("decant: 1\ncopy:\n  mode: upsert\n", "night.yaml:3"),
        ("decant: 2\ncopy: {all: true}\n", "upgrade decant"),
        ("copy: {all: true}\n", "decant: 1"),
        ("decant: 1\nsteps: []\n", "decant run"),
    ],
)
def test_a_faulty_yaml_file_is_refused(decant, text, complaint):
    decant.write("night.yaml", text)
    assert complaint in decant("copy", "night.yaml", status=1).log


def test_a_copy_is_not_taken_for_a_pipeline(decant):
    decant("init", "project")
    decant.write("project/night.yaml", {"copy": SPEC})
    assert "night.yaml" not in decant("check", "project", "--json").out
    assert "decant copy project/night.yaml" in decant("run", "project/night.yaml", status=1).log


PASSWORD = "sesame#7 x"


@pytest.fixture
def guarded(request):
    """The URL, without its password, of a table `t` that a user with a password may read."""
    server = request.getfixturevalue(request.param)
    url = urlsplit(server.url)
    user = f"user_{secrets.token_hex(4)}"
    server("CREATE TABLE t (id integer)")
    identified = "PASSWORD" if request.param == "postgres" else "IDENTIFIED BY"
    server(f"CREATE USER {user} {identified} '{PASSWORD}'")
    server(f"GRANT SELECT ON t TO {user}")
    yield f"{url.scheme}://{user}@{url.hostname}:{url.port}{url.path}"
    server("DROP TABLE t")
    server(f"DROP USER {user}")


on_both_servers = pytest.mark.parametrize("guarded", ["postgres", "mysql"], indirect=True)


@on_both_servers
def test_finds_a_password(decant, guarded):
    def copy(*words, url=guarded, **options):
        return decant("copy", url, "sqlite:store.db", "--table", "t", *words, **options).log

    assert "cannot connect" in copy(status=1)
    assert "cannot connect" in copy(env={"DECANT_TARGET_PASSWORD": PASSWORD}, status=1)
    copy(env={"DECANT_SOURCE_PASSWORD": PASSWORD})
    copy(env={"PGPASSWORD": PASSWORD, "MYSQL_PWD": PASSWORD})
    copy(url=guarded.replace("@", ":${KEY}@"), env={"KEY": PASSWORD})
    assert '"KEY"' in copy(url=guarded.replace("@", ":${KEY}@"), status=1)
    copy("--source-password-file", decant.write("secret", PASSWORD + "\r\n"))
    decant.write(".pgpass", f"*:*:*:*:{PASSWORD}\n").chmod(0o600)
    decant.write(".my.cnf", f'[client]\npassword = "{PASSWORD}" # ours\n[mysqldump]\npassword=no\n')
    copy()


@on_both_servers
def test_asks_for_a_password_on_a_terminal(decant, guarded):
    keyboard, terminal = pty.openpty()
    command = [BINARY, "copy", guarded, "sqlite:store.db", "--table", "t"]
    with Process(
        command, cwd=decant.folder, env=decant.env, stdin=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        screen = b""
        while b"Password for" not in screen:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, PASSWORD.encode() + b"\n")
        while b"Finished" not in screen:
            screen += os.read(keyboard, 4096)
    os.close(keyboard)
    assert process.returncode == 0
    assert PASSWORD.encode() not in screen


@on_both_servers
def test_a_wrong_password_is_not_shown(decant, guarded, tmp_path):
    url = guarded.replace("@", ":not-this-one@")
    log = decant("copy", url, "out", "--table", "t", "--report", "r.json", status=1).log
    assert "cannot connect" in log
    assert "not-this-one" not in log + (tmp_path / "r.json").read_text()
