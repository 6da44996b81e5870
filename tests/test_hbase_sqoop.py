"""`decant sqoop import --hbase-table` with a real HBase."""

from urllib.parse import urlsplit

import psycopg
import pytest
from sqoop_calls import log_in

pytestmark = pytest.mark.jvm


@pytest.fixture
def name(hbase, decant):
    decant.env["DECANT_HBASE"] = hbase.url
    return hbase.new_name()


def flags(database, name, *more):
    return ["import", *log_in(database), "--hbase-table", name, "--column-family", "cf", *more]


def test_cells_hold_what_java_prints(decant, postgres, hbase, name):
    postgres(r"""
        CREATE TABLE t (id int PRIMARY KEY, s text, n numeric(9,2), f float8, b bool, at timestamp,
                        raw bytea);
        INSERT INTO t VALUES (1, 'null', 1.5, 1e10, true, '2015-10-22 01:02:03', '\xdead');
        INSERT INTO t (id) VALUES (2)""")
    words = flags(postgres, name, "--table", "t")
    assert "--hbase-create-table" in decant("sqoop", *words, status=1).log
    assert "Retrieved 2 records" in decant("sqoop", *words, "--hbase-create-table").log
    cells = {"cf:n": "1.50", "cf:f": "1.0E10", "cf:b": "true", "cf:at": "2015-10-22 01:02:03.0"}
    cells["cf:raw"] = "de ad"
    assert hbase.texts(name) == {"1": {"cf:s": "null", **cells}, "2": {"cf:id": "2"}}

    postgres("UPDATE t SET s = NULL")
    decant("sqoop", *words, "--hbase-null-incremental-mode", "ignore")
    assert hbase.texts(name)["1"]["cf:s"] == "null"
    decant("sqoop", *words, "--hbase-bulkload")
    assert hbase.texts(name)["1"] == cells


def test_row_keys(decant, mysql, hbase, name):
    hbase.table("other", name=name)
    mysql("CREATE TABLE t (a int, b varchar(9), v int, PRIMARY KEY (a, b))")
    mysql("INSERT INTO t VALUES (1, 'x', 5), (1, 'y', NULL)")
    words = flags(mysql, name, "--hbase-create-table", "-m", "1")
    assert "--hbase-row-key A,B" in decant("sqoop", *words, "--table", "t", status=1).log
    by_null = ["--table", "t", "--hbase-row-key", "v"]
    assert "null value for row-key column: v" in decant("sqoop", *words, *by_null, status=1).log
    assert hbase.rows(name) == {}
    query = ["--query", "SELECT * FROM t WHERE $CONDITIONS", "--hbase-row-key", "a,b"]
    decant("sqoop", "import", "-Dsqoop.hbase.add.row.key=true", *words[1:], *query)
    assert hbase.texts(name) == {
        "1_x": {"cf:a": "1", "cf:b": "x", "cf:v": "5"},
        "1_y": {"cf:a": "1", "cf:b": "y"},
    }
    assert "would overwrite" in decant("sqoop", *words, "--table", "t", "--hbase-row-key", "a").log


def test_rows_with_one_key_neither_blend_nor_collapse(decant, postgres, hbase, name):
    postgres("CREATE TABLE t (a text, b text, v int); INSERT INTO t VALUES ('x_y', 'z', 1)")
    postgres("INSERT INTO t VALUES ('x', 'y_z', 2)")
    words = flags(postgres, name, "--hbase-create-table", "-m", "1", "--table", "t")
    assert "also joins them" in decant("sqoop", *words, "--hbase-row-key", "a,b", status=1).log
    postgres("DELETE FROM t; INSERT INTO t VALUES ('k', 'old', 1), ('k', NULL, 2)")
    decant("sqoop", *words, "--hbase-row-key", "a")
    assert hbase.texts(name) == {"k": {"cf:v": "2"}}


def test_a_saved_job_delivers_a_row_that_commits_late(decant, postgres, hbase, name):
    postgres("CREATE TABLE t (id serial PRIMARY KEY, v text); INSERT INTO t (v) VALUES ('a')")
    more = [
        "--table",
        "t",
        "--hbase-create-table",
        "--incremental",
        "append",
        "--check-column",
        "id",
    ]
    decant("sqoop", "job", "--create", "j", "--", *flags(postgres, name, *more))

    def run():
        return decant("sqoop", "job", "--exec", "j", "--", *log_in(postgres)).log

    run()
    with psycopg.connect(postgres.url) as slow:
        slow.execute("INSERT INTO t (v) VALUES ('late')")
        postgres("INSERT INTO t (v) VALUES ('c')")
        run()
    assert "Retrieved 1 records" in run()
    assert "No new rows" in run()
    assert hbase.texts(name) == {"1": {"cf:v": "a"}, "2": {"cf:v": "late"}, "3": {"cf:v": "c"}}
    assert "incremental.last.value = 3" in decant("sqoop", "job", "--show", "j").out


def test_lastmodified_finds_the_gateway_by_hbase_site(decant, postgres, hbase, name):
    postgres("CREATE TABLE t (id int PRIMARY KEY, v text, at timestamptz DEFAULT now())")
    postgres("INSERT INTO t VALUES (1, 'a'), (2, 'b')")
    more = ["--incremental", "lastmodified", "--check-column", "at", "--columns", "id,v"]
    words = flags(postgres, name, "--table", "t", "--hbase-create-table", *more)
    del decant.env["DECANT_HBASE"]
    assert "DECANT_HBASE" in decant("sqoop", *words, status=1).log

    site = {
        "hbase.zookeeper.quorum": "127.0.0.1:1,127.0.0.1:2",
        "hbase.regionserver.thrift.port": urlsplit(hbase.url).port,
    }
    each = (f"<property><name>{key}</name><value>{site[key]}</value></property>" for key in site)
    decant.write("conf/hbase-site.xml", f"<configuration>{''.join(each)}</configuration>")
    decant.env["HBASE_CONF_DIR"] = str(decant.folder / "conf")
    last = decant("sqoop", *words).log.split("--last-value ")[1].splitlines()[0]
    postgres("UPDATE t SET v = 'new', at = now() WHERE id = 2")
    assert "Retrieved 1 records" in decant("sqoop", *words, "--last-value", last).log
    assert hbase.texts(name) == {"1": {"cf:v": "a"}, "2": {"cf:v": "new"}}
