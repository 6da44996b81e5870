"""Saved jobs: the metastore, history, and moving a position."""

import json
import shutil
import sqlite3
import stat
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import yaml
from harness import Database


@pytest.fixture
def shop(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as connection:
        shop = Database("sqlite:shop.db", connection)
        shop("CREATE TABLE orders (id integer PRIMARY KEY AUTOINCREMENT, item text)")
        shop("INSERT INTO orders (item) VALUES ('tea'), ('jam')")
        yield shop


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as connection:
        yield Database("sqlite:store.db", connection)


def save(
    decant, *words, source="sqlite:shop.db", target="sqlite:store.db", name="night", **options
):
    return decant(
        "copy",
        source,
        target,
        "--table",
        "orders",
        "--incremental",
        "id",
        "--save",
        name,
        *words,
        **options,
    )


def saved(decant, *words, **options):
    return json.loads(decant("saved", *words, "--json", **options).out)


def bounds(decant):
    runs = saved(decant, "history", "night")
    return [
        (table["last_value_before"], table["last_value"], table["rows"])
        for run in runs
        for table in run["tables"]
    ]


@pytest.fixture
def metastore(decant, database):
    decant.env["DECANT_METASTORE"] = database.url
    return database


def test_a_job_from_saving_to_deleting(decant, shop, store, metastore):
    save(decant)
    shop("INSERT INTO orders (item) VALUES ('ham')")
    assert saved(decant, "run", "night")["run"] == 2
    decant("saved", "run", "night")
    assert bounds(decant) == [(None, "2", 2), ("2", "3", 1), ("3", "3", 0)]
    assert [table["last_value"] for table in saved(decant, "show", "night")["tables"]] == ["3"]
    assert [(job["name"], job["last_run"]["status"]) for job in saved(decant, "list")] == [
        ("night", "finished")
    ]
    for words in (["list"], ["show", "night"], ["history", "night"]):
        assert "finished" in decant("saved", *words).out
    assert 'did you mean "night"' in decant("saved", "run", "Nigt", status=1).log

    assert "stays in the target" in decant("saved", "delete", "night").out
    assert saved(decant, "list") == []
    save(decant)
    assert bounds(decant) == [("3", "3", 0)]
    assert store("SELECT count(*) FROM orders") == [(3,)]


def test_many_processes_make_and_use_one_metastore(decant, shop, metastore):
    def start(number):
        job = f"job{number % 4}"
        return decant.start(
            "copy", shop.url, f"sqlite:{job}.db", "--all", "--mode", "replace", "--save", job
        )

    for process in [start(number) for number in range(8)]:
        _, log = process.communicate()
        assert process.returncode == 0, log
    assert [job["last_run"]["run"] for job in saved(decant, "list")] == [2, 2, 2, 2]


def test_a_metastore_is_not_among_all_tables(decant, store, metastore):
    metastore("CREATE TABLE t (id integer)")
    decant("copy", metastore.url, store.url, "--all", "--save", "night")
    assert store("SELECT name FROM sqlite_master") == [("t",)]


def test_a_newer_metastore_is_refused(decant, metastore):
    decant("saved", "list")
    metastore("UPDATE decant_metastore SET format_version = 99")
    assert "upgrade decant" in decant("saved", "list", status=1).log


def test_a_killed_run_shows_as_such_and_frees_the_job(decant, shop, store, metastore):
    save(decant)
    shop("INSERT INTO orders (item) VALUES ('ham')")
    store("BEGIN EXCLUSIVE")
    with decant.start("saved", "run", "night") as first:
        first.wait_until(lambda: saved(decant, "history", "night")[-1]["status"] == "running")
        with decant.start("saved", "run", "night") as second:
            assert "Waiting for another run" in second.stderr.readline()
            first.kill()
            first.wait()
            store("ROLLBACK")
            assert second.wait() == 0
    assert [run["status"] for run in saved(decant, "history", "night")] == [
        "finished",
        "killed",
        "finished",
    ]
    assert store("SELECT count(*) FROM orders") == [(3,)]


def test_history_is_bounded_and_tells_of_failures(decant, shop, metastore):
    save(decant)
    metastore("INSERT INTO decant_job_runs VALUES ('night', 500, '', 'running', '', 0)")
    assert saved(decant, "history", "night")[-1]["status"] == "killed"
    shop("DROP TABLE orders")
    decant("saved", "run", "night", status=1)
    runs = saved(decant, "history", "night")
    assert [(run["run"], run["status"]) for run in runs] == [(500, "killed"), (501, "failed")]
    assert "orders" in runs[-1]["tables"][0]["error"]
    assert saved(decant, "show", "night")["tables"][0]["last_value"] == "2"


def test_the_local_metastore_is_private_and_may_be_lost(decant, shop, store, tmp_path):
    save(decant)
    home = tmp_path / ".local/state/decant"
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home, *home.iterdir()]} == {0}
    shutil.rmtree(home)
    save(decant, env={"DECANT_HOME": "other"})
    assert (tmp_path / "other/metastore.db").exists()
    assert store("SELECT count(*) FROM orders") == [(2,)]


def test_a_job_runs_from_any_folder(decant, shop, tmp_path):
    decant.write("decant.yaml", "connections:\n  shop: sqlite:shop.db\n")
    save(decant, "--format", "csv", source="shop", target="lake")
    save(decant, "--connection", "dw=sqlite:store.db", target="dw", name="other")
    shop("INSERT INTO orders (item) VALUES ('ham')")
    decant.folder = decant.write("elsewhere/decant.yaml", "variables: {}\n").parent
    for name in ("night", "other"):
        assert saved(decant, "run", name)["tables"][0]["rows"] == 1
    assert [path.name for path in decant.folder.iterdir()] == ["decant.yaml"]

    (tmp_path / "decant.yaml").write_text("variables: {}\n")
    assert 'no connection "shop"' in decant("saved", "run", "night", status=1).log


def test_another_definition_needs_force(decant, shop):
    save(decant)
    save(decant)
    assert "--force" in save(decant, "--into", "sales", status=1).log
    save(decant, "--into", "sales", "--force")
    assert [table["target"] for table in saved(decant, "show", "night")["tables"]] == ["sales"]


def test_starting_over_is_not_saved(decant, shop):
    save(decant)
    save(decant, "--mode", "replace")
    decant("saved", "run", "night")
    decant("saved", "run", "night", "--mode", "replace")
    assert [rows for _, _, rows in bounds(decant)] == [2, 2, 0, 2]


def test_every_setting_of_a_yaml_file_is_saved(decant, shop, tmp_path):
    orders = {
        "name": "orders",
        "into": "null",
        "where": "item <> '~: #'\n AND id > 0",
        "columns": ["id", "item"],
        "incremental": "id",
        "key": ["id"],
        "last_value": "0",
        "mode": "merge",
    }
    spec = {
        "source": f"sqlite:{tmp_path}/shop.db",
        "target": f"{tmp_path}/lake",
        "tables": [orders, {"query": "SELECT 1 AS n\n", "into": "one"}],
        "exclude": ["x*"],
        "mode": "append",
        "add_columns": {"empty": "", "word": "null"},
        "load_time": ["at"],
        "format": "csv",
        "csv": {"separator": "\t", "null_text": "NULL", "charset": "UTF-8"},
        "lookback": "90 minutes",
        "if_emptied": "reload",
        "parallel": "2",
    }
    decant("copy", decant.write("night.yaml", {"copy": spec}), "--save", "night")
    definition = saved(decant, "show", "night")["definition"]
    assert yaml.load(definition, yaml.BaseLoader)["copy"] == spec
    assert [table["rows"] for table in saved(decant, "run", "night")["tables"]] == [0, 1]


@pytest.mark.parametrize(
    ("words", "rows"),
    [(["--to", "1"], 3), (["--run", "2"], 2), (["--run", "1"], 4), (["--start"], 4)],
)
def test_reset(decant, shop, store, words, rows):
    save(decant, "--key", "id")
    shop("INSERT INTO orders (item) VALUES ('ham'), ('egg')")
    decant("saved", "run", "night")
    said = decant("saved", "reset", "night", *words, "--dry-run").out
    assert "merged again" in said
    assert saved(decant, "run", "night")["tables"][0]["rows"] == 0
    assert decant("saved", "reset", "night", "--table", "orders", *words).out == said
    assert saved(decant, "show", "night")["tables"][0]["last_value"] != "4"
    assert saved(decant, "run", "night")["tables"][0]["rows"] == rows
    assert store("SELECT count(*) FROM orders") == [(4,)]


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("reset night", 2, "one of --to"),
        ("reset night --start --to 1", 2, "one of --to"),
        ("reset night --run 7", 1, "no run 7"),
        ("reset night --to soon", 1, "soon"),
        ("reset night --start --table order", 1, 'did you mean "orders"'),
        ("delete night --dry-run", 2, "no option --dry-run"),
        ("run", 2, "NAME"),
        ("shwo night", 2, 'did you mean "show"'),
    ],
)
def test_mistakes_change_nothing(decant, shop, words, status, complaint):
    save(decant)
    assert complaint in decant("saved", *words.split(), status=status).log
    assert saved(decant, "run", "night")["tables"][0]["rows"] == 0


def stored_bytes(decant):
    return (decant.folder / ".local/state/decant/metastore.db").read_bytes()


def log_in(database):
    """The URL without its password, and the password."""
    password = urlsplit(database.url).password
    return database.url.replace(f":{password}@", "@"), password


@pytest.mark.parametrize("form", ["login", "query", "connection", "parameter"])
def test_a_password_is_not_saved_unasked(decant, shop, postgres, form):
    bare, password = log_in(postgres)
    target, *words = {
        "login": [postgres.url],
        "query": [f"{bare}?password={password}&sslmode=prefer"],
        "connection": ["dw", "--connection", f"dw={postgres.url}"],
        "parameter": [bare.replace("@", ":${KEY}@"), "-p", f"KEY={password}"],
    }[form]
    assert "is not saved" in save(decant, *words, target=target).log
    assert password.encode() not in stored_bytes(decant)
    decant("saved", "run", "night", status=1)
    decant("saved", "run", "night", env={"DECANT_TARGET_PASSWORD": password, "KEY": password})


def test_a_password_file_is_saved_by_its_path(decant, shop, mysql):
    bare, password = log_in(mysql)
    decant.write("secret", password)
    save(decant, "--target-password-file", "secret", target=bare)
    assert password.encode() not in stored_bytes(decant)
    decant.folder = decant.write("elsewhere/empty", "").parent
    decant("saved", "run", "night")


def test_a_saved_password_is_used_and_never_shown(decant, shop, postgres):
    _, password = log_in(postgres)
    save(decant, "--save-password", target=postgres.url)
    for words in (["run", "night"], ["list"], ["show", "night"], ["history", "night"]):
        for style in ([], ["--json"]):
            outcome = decant("saved", *words, *style)
            assert password not in outcome.out + outcome.log
