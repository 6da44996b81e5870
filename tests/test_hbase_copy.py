"""`decant copy`, `verify` and `tables` with a real HBase."""

import subprocess
import time

import psycopg
import pytest
from harness import wait_until
from server_launcher import free_port, listens

pytestmark = pytest.mark.jvm

COLUMNS = """SELECT attname, format_type(atttypid, atttypmod), attnotnull FROM pg_attribute
             WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum"""


@pytest.fixture
def name(hbase):
    return hbase.new_name()


@pytest.fixture
def copy(decant, postgres, hbase, name):
    """Copies the table `t` into HBase."""

    def run(*flags, command="copy", **options):
        words = [postgres.url, hbase.url, "--table", "t", "--into", name]
        return decant(command, *words, *flags, **options)

    return run


def test_a_table_comes_back_equal_with_its_types(decant, postgres, hbase, name, copy):
    postgres(r"""
        CREATE TABLE t (id bigint PRIMARY KEY, s varchar(20), n numeric(24,6), f float8, r real,
                        b boolean, d date, at timestamp, tz timestamptz, raw bytea, u uuid,
                        j jsonb);
        INSERT INTO t VALUES
          (1, E'a\n,é', 123456789012345678.000001, 0.1, 1.1, true, '2015-10-22',
           '2015-10-22 01:02:03.123456', '2015-10-22 01:02:03+02', '\x00ff', gen_random_uuid(),
           '[1]'),
          (-2, '', 'NaN', '-Infinity', 'NaN', false, '0044-03-15 BC', 'infinity', '12000-01-01', '',
           NULL, NULL);
        INSERT INTO t (id) VALUES (3)""")
    copy()
    rows = hbase.rows(name)
    assert rows[b"3"] == {"d:id": b"3"}
    assert rows[b"-2"]["d:s"] == b""
    assert [rows[b"1"][f"d:{each}"] for each in ("s", "n", "b", "d", "tz", "raw")] == [
        "a\n,é".encode(),
        b"123456789012345678.000001",
        b"true",
        b"2015-10-22",
        b"2015-10-21 23:02:03",
        b"\0\xff",
    ]
    copy(command="verify")
    decant("copy", hbase.url, postgres.url, "--table", name, "--into", "back")
    assert postgres(COLUMNS, "back") == postgres(COLUMNS, "t")
    texts = "SELECT x::text FROM {} x ORDER BY id"
    assert postgres(texts.format("back")) == postgres(texts.format("t"))
    listed = decant("tables", hbase.url).out
    assert name in listed and "decant_tables" not in listed
    assert "numeric(24,6)" in decant("tables", hbase.url, name).out


def test_rows_never_share_a_row_key(postgres, hbase, name, copy):
    postgres("CREATE TABLE t (a text, b text, c int)")
    postgres(
        r"INSERT INTO t VALUES ('x_y', 'z', 1), ('x', 'y_z', 1), ('x\', '_z', NULL), ('', '', 2)"
    )
    assert "needs a row key" in copy(status=1).log
    assert "cannot be made of NULL" in copy("--key", "c", status=1).log
    postgres("UPDATE t SET c = 3 WHERE c IS NULL")
    assert 'two rows have the row key "1"' in copy("--key", "c", status=1).log
    assert hbase.rows(name) is None
    copy("--key", "a,b")
    before = hbase.texts(name)
    assert sorted(before) == ["_", r"x\\_\_z", r"x\_y_z", r"x_y\_z"]
    assert "already" in copy("--key", "a,b", "--mode", "append", status=1).log
    assert "made of a, b" in copy("--key", "a", "--mode", "merge", status=1).log
    assert hbase.texts(name) == before
    copy("--key", "a", "--mode", "replace")
    assert sorted(hbase.texts(name)) == ["\0", "x", "x\\", "x_y"]


def test_replace_merge_and_repair_leave_no_old_cell(decant, postgres, hbase, name, copy):
    postgres("CREATE TABLE t AS SELECT n AS id, 'v' || n AS v FROM generate_series(1, 12000) n")
    postgres("ALTER TABLE t ADD PRIMARY KEY (id)")
    copy("--memory", "1MB")
    assert "holds rows already" in copy(status=1).log
    postgres("DELETE FROM t WHERE id % 3 = 0; UPDATE t SET v = NULL WHERE id = 1")
    copy("--mode", "replace")
    expected = {str(n): {"d:id": str(n), "d:v": f"v{n}"} for n in range(2, 12001) if n % 3}
    assert hbase.texts(name) == {"1": {"d:id": "1"}, **expected}

    postgres("ALTER TABLE t ADD w int; UPDATE t SET v = NULL, w = 7 WHERE id = 2")
    copy("--mode", "merge", "--where", "id < 5")
    assert hbase.texts(name)["2"] == {"d:id": "2", "d:w": "7"}
    postgres("DELETE FROM t WHERE id = 4; UPDATE t SET v = 'new' WHERE id = 5")
    copy(command="verify", status=1)
    copy("--repair", command="verify")
    rows = hbase.texts(name)
    assert "4" not in rows and rows["5"]["d:v"] == "new"

    hbase.put(name, {"5": {"d:note": "by hand"}})
    back = ["copy", hbase.url, "out.csv", "--table", name, "--where", "id = 5"]
    assert "d:note" in decant(*back, status=1).log
    decant(*back, "--columns", "v,d:note")
    assert (decant.folder / "out.csv").read_text().splitlines() == ["v,d:note", "new,by hand"]


def test_incremental_loads_deliver_a_row_that_commits_late(postgres, hbase, name, copy):
    postgres("CREATE TABLE t (id serial PRIMARY KEY, v text); INSERT INTO t (v) VALUES ('a')")
    copy("--incremental", "id")
    with psycopg.connect(postgres.url) as slow:
        slow.execute("INSERT INTO t (v) VALUES ('late')")
        postgres("INSERT INTO t (v) VALUES ('c')")
        copy("--incremental", "id")
    assert "Copied 1 row " in copy("--incremental", "id").log
    assert "Copied 0 rows" in copy("--incremental", "id").log
    assert [row["d:v"] for row in hbase.texts(name).values()] == ["a", "late", "c"]


def test_a_load_that_fails_halfway_is_completed_by_the_next(decant, postgres, hbase, name, copy):
    postgres("CREATE TABLE t (id int PRIMARY KEY, v text)")
    postgres("INSERT INTO t SELECT n, 'v' FROM generate_series(1000, 3999) n")
    postgres("UPDATE t SET v = repeat('x', 11000000) WHERE id = 3999")
    assert "Not undone" in copy("--incremental", "id", status=1).log
    assert 0 < len(hbase.rows(name)) < 3000
    read = decant("copy", hbase.url, "out", "--table", name, status=1)
    assert "has begun and not ended" in read.log
    assert not (decant.folder / "out" / name).exists()
    postgres("UPDATE t SET v = 'short' WHERE id = 3999")
    copy("--incremental", "id")
    copy(command="verify")
    decant("copy", hbase.url, "out", "--table", name)


def test_a_run_waits_for_another_and_takes_over_from_a_dead_one(decant, postgres, hbase, name):
    postgres("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)")
    hbase.table("d", name="decant_tables")
    nearly_over = int(time.time() * 1000) - 57_000
    hbase.put("decant_tables", {name: {"d:lease": "another"}}, timestamp=nearly_over)
    decant("copy", postgres.url, hbase.url, "--table", "t", "--into", name)
    assert time.time() * 1000 > nearly_over + 60_000
    assert hbase.texts(name) == {"1": {"d:id": "1"}}


def test_a_table_of_another_program_is_read_as_text_and_bytes(decant, postgres, hbase):
    rows = {"a": {"f:x": "1", "g:x": b"\xff"}, "b": {"f:late": "é"}}
    table = hbase.table("f", "g", rows=rows)
    decant("copy", hbase.url, postgres.url, "--table", table, "--into", "t")
    assert postgres('SELECT row_key, "f:late", "f:x", "g:x" FROM t ORDER BY 1') == [
        ("a", None, "1", b"\xff"),
        ("b", "é", None, None),
    ]
    words = ["copy", postgres.url, hbase.url, "--table", "t", "--into", table, "--mode", "merge"]
    assert "did not write" in decant(*words, status=1).log
    assert "has no table" in decant("tables", hbase.url, "missing", status=1).log


def test_a_framed_gateway(decant, hbase, name):
    port = free_port()
    flags = ["-p", port, "-framed", "start"]
    command = hbase.java("org.apache.hadoop.hbase.thrift2.ThriftServer", *flags)
    url = f"hbase://127.0.0.1:{port}"
    decant.write("in.csv", "id,v\n" + "".join(f"{n},{'x' * 1000}\n" for n in range(3000)))
    with subprocess.Popen(command) as gateway:
        try:
            wait_until(lambda: listens(port))
            for verb in ("copy", "verify"):
                decant(verb, "in.csv", f"{url}?transport=framed", "--into", name, "--key", "id")
            assert "Thrift2 gateway" in decant("tables", url, status=1).log
        finally:
            gateway.kill()
    assert len(hbase.rows(name)) == 3000
