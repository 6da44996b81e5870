"""Orders of commands and slips of the hand that must not cost or double a row."""

import pytest


@pytest.fixture
def source(sqlite):
    sqlite("CREATE TABLE t (id integer NOT NULL, day date)")
    sqlite("INSERT INTO t VALUES (1, '2020-01-01'), (2, NULL)")
    return sqlite


@pytest.mark.parametrize("target", ["lake", "sqlite:copy.db"])
def test_a_full_replace_leaves_no_position_to_append_from(decant, source, target):
    copy = ("copy", source.url, target, "--table", "t")
    decant(*copy, "--incremental", "id")
    source("INSERT INTO t VALUES (3, NULL)")
    decant(*copy, "--mode", "replace")
    assert "no position" in decant(*copy, "--incremental", "id", status=1).log
    source("INSERT INTO t VALUES (4, NULL)")
    assert "Copied 1 row" in decant(*copy, "--incremental", "id", "--last-value", 3).log


def test_a_misspelt_connection_is_refused(decant, source):
    decant.write("decant.yaml", {"connections": {"warehouse": "sqlite:real.db"}})
    copy = ("copy", source.url, "warehouse", "--table", "t", "--connection")
    assert '"warehouse"' in decant(*copy, "warehuose=sqlite:trial.db", status=2).log
    decant(*copy, "warehouse=sqlite:trial.db")
    assert not (decant.folder / "real.db").exists()


def test_a_report_does_not_replace_a_yaml_file(decant):
    file = decant.write("job.yaml", "mine")
    decant("copy", "--report", "job.yaml", status=2)
    assert file.read_text() == "mine"


def test_types_are_not_taken_for_a_database(decant, source):
    flags = ("--table", "t", "--type", "id=text")
    assert "--type is for files" in decant("copy", source.url, "t.jsonl", *flags, status=2).log


def test_a_date_with_microseconds_is_not_cut(decant, source):
    source("INSERT INTO t VALUES (3, '2020-01-01 10:00:00.123456')")
    assert "finer than" in decant("copy", source.url, "sqlite:c.db", "--table", "t", status=1).log


def test_a_packed_file_names_the_rows_of_a_query(decant, source):
    decant("copy", source.url, "q.csv.gz", "--query", "SELECT id FROM t")
    assert (decant.folder / "q.csv.gz").exists()


def test_a_saved_import_into_hcatalog_shows_no_password_and_gains_no_folder(decant):
    job = ["import", "--connect", "jdbc:sqlite:x.db", "--table", "t", "--hcatalog-table", "t"]
    hive = ["--hs2-url", "jdbc:hive2://127.0.0.1:1/default;password=Sekret123"]
    keep = "-Dsqoop.metastore.client.record.password=true"
    decant("sqoop", "job", keep, "--create", "j", "--", *job, *hive)
    shown = decant("sqoop", "job", "--show", "j").out
    assert "hs2.url" in shown
    assert "Sekret123" not in shown
    assert "hdfs.warehouse.dir" not in shown
