"""Hive as a database: copies, steps and entries, confirmed by Hive's own JDBC driver."""

import signal

import pytest
from hive_client import HARD_TEXTS
from pipelines import numbers, on, rows, steps

pytestmark = pytest.mark.jvm

KETTLE_FILE = """<transformation>
  <info><name>load</name></info>
  <connection><name>lake</name><type>HIVE2</type><access>Native</access>
    <server>{host}</server><port>{port}</port><database>{database};fetchSize=50</database>
    <username>ann</username><password>Encrypted </password></connection>
  <order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
  <step><name>in</name><type>TableInput</type><connection>lake</connection>
    <sql>SELECT * FROM t WHERE id > 1;</sql></step>
  <step><name>out</name><type>TableOutput</type><connection>lake</connection>
    <table>{database}.t</table><commit>1</commit><truncate>Y</truncate></step>
</transformation>"""


def test_a_table_goes_to_hive_and_comes_back_equal(decant, postgres, hive):
    postgres(
        "CREATE TABLE t (body text, id int PRIMARY KEY, big bigint, price numeric(38,10),"
        ' ratio float8, small real, "Flag" bool, day date, "date" timestamp)'
    )
    for n, text in enumerate(HARD_TEXTS):
        postgres("INSERT INTO t (body, id) VALUES (%s, %s)", text, n)
    price = "-9999999999999999999999999999.0000000001"
    postgres(
        f"INSERT INTO t VALUES (NULL, 99, -9223372036854775808, {price}, 'NaN', 1.1, true,"
        " '0001-01-01', '9999-12-31 23:59:59.999999')"
    )
    decant("copy", postgres.url, hive.url, "--table", "t")

    assert hive.types("t") == (
        "body string, id int, big bigint, price decimal(38,10), ratio double, small float,"
        " flag boolean, day date, date timestamp"
    )
    last = (None, "99", "-9223372036854775808", price, "NaN", "1.1", "true", "0001-01-01")
    expected = [(text, str(n), *[None] * 7) for n, text in enumerate(HARD_TEXTS)]
    expected.append((*last, "9999-12-31 23:59:59.999999"))
    assert hive("SELECT * FROM t") == expected
    # A job reads the files with other code than a plain SELECT does.
    assert hive("SELECT body FROM t ORDER BY id") == [row[:1] for row in expected]
    assert decant("tables", hive.url).out.split()[-2:] == ["t", "table"]
    decant("verify", postgres.url, hive.url, "--table", "t")

    postgres("CREATE SCHEMA back; CREATE TABLE back.t (LIKE t)")
    decant("copy", hive.url, postgres.url + "?options=-csearch_path%3Dback", "--all")
    every_row = "SELECT t::text FROM {} t ORDER BY id"
    assert postgres(every_row.format("back.t")) == postgres(every_row.format("public.t"))
    decant("copy", hive.url, "folder", "--table", "t", "--format", "jsonl")
    decant("verify", postgres.url, "folder", "--table", "t")
    postgres("UPDATE t SET body = NULL WHERE body = ''")
    decant("verify", postgres.url, hive.url, "--table", "t", status=1)


def test_bytes_go_through_a_staging_table(decant, postgres, hive):
    postgres("CREATE TABLE t (id int, data bytea, body text)")
    postgres(r"INSERT INTO t VALUES (1, '\x00ff0a01', E'a\nb'), (2, '', '\N'), (3, NULL, NULL)")
    decant("copy", postgres.url, hive.url, "--table", "t")
    assert hive.rows("t") == [("1", "00ff0a01", "a\nb"), ("2", "", "\\N"), ("3", None, None)]
    decant("verify", postgres.url, hive.url, "--table", "t", "--key", "id")
    assert hive("SHOW TABLES") == [("t",)]
    hive("CREATE TABLE text_t (id int, data binary, body string)")
    into_text = ["--table", "t", "--into", "text_t"]
    assert "would garble" in decant("copy", postgres.url, hive.url, *into_text, status=1).log


def test_modes_of_a_copy(decant, sqlite, hive):
    sqlite("CREATE TABLE t (id integer PRIMARY KEY)")
    sqlite("INSERT INTO t VALUES (1)")
    copy = ["copy", sqlite.url, hive.url, "--table", "t"]
    decant(*copy)
    assert "holds rows already" in decant(*copy, status=1).log
    sqlite("ALTER TABLE t ADD name text DEFAULT 'new'")
    decant(*copy, "--mode", "append")
    assert hive.rows("t") == [("1", "new"), ("1", None)]
    assert "merge into Hive" in decant(*copy, "--mode", "merge", status=1).log
    assert "incremental load into Hive" in decant(*copy, "--incremental", "id", status=1).log
    decant(*copy, "--mode", "replace")
    assert hive.rows("t") == [("1", "new")]
    sqlite("DELETE FROM t")
    decant(*copy, "--mode", "replace")
    assert hive.rows("t") == []


def test_a_failed_or_stopped_run_loads_nothing(decant, hive):
    hive("CREATE TABLE t (id tinyint)")
    stage = decant.folder / "stage"
    write = {"write_table": {"connection": f"{hive.url}?staging={stage}", "table": "t"}}
    decant.run(steps(numbers(2), write))
    write["write_table"] |= {"truncate": True, "commit_size": 10}
    decant.env["DECANT_BATCH_ROWS"] = "1"
    log = decant.run(steps(numbers(200), write), status=1).log
    assert 'row 128: "128" for the tinyint column id is out of the range' in log
    assert list(stage.iterdir()) == []

    slow = steps(numbers(100), {"delay": {"time": 200, "unit": "milliseconds"}}, write)
    with decant.start("run", decant.write("slow.yaml", slow)) as run:
        run.wait_until(lambda: any(stage.iterdir()))
        run.send_signal(signal.SIGINT)
        assert run.wait() != 0
    assert list(stage.iterdir()) == []
    assert hive.rows("t") == [("1",), ("2",)]


def test_what_hive_would_change_is_rejected(decant, hive):
    hive(
        "CREATE TABLE t (n int, d decimal(3,1), v varchar(3), day date)"
        " ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' NULL DEFINED AS '-'"
    )
    good = ["7", "1.25", "é🙂c", "2024-02-29"]
    faults = [(0, "x"), (0, "1.5"), (1, "99.95"), (2, "abcd"), (2, "a|b"), (2, "a\n"), (2, "-")]
    faults.append((3, "2023-02-29"))
    data = [[*good[:at], value, *good[at + 1 :]] for at, value in faults]
    source = rows("n string, d string, v string, day string", [*data, good, [None] * 4])
    write = on(hive, "write_table", table="t", beside={"on_error": "bad"})
    outcome = decant.run(steps(source, write, {"pass": None, "name": "bad"}))
    assert [row[:4] for row in outcome.rows["bad"]] == data
    assert hive.rows("t") == [("7", "1.3", "é🙂c", "2024-02-29"), (None,) * 4]


def test_rows_name_their_partitions(decant, hive):
    hive("CREATE TABLE t (id int, body string) PARTITIONED BY (day string) STORED AS ORC")
    fields = "day string, id integer, body string"
    write = on(hive, "write_table", table="t", truncate=True)
    decant.run(steps(rows(fields, [["a/b", 1, "x\ny"], ["c", 2, None]]), write))
    assert hive.rows("t") == [("1", "x\ny", "a/b"), ("2", None, "c")]
    assert (
        "names no partition" in decant.run(steps(rows(fields, [["", 3, "z"]]), write), status=1).log
    )
    decant.run(steps(rows(fields, [["c", 3, "z"]]), write))
    assert hive.rows("t") == [("3", "z", "c")]


def test_a_kettle_file_reads_and_replaces_one_table(decant, hive):
    hive("CREATE TABLE t (id int, `user` string, paid boolean, price decimal(5,2), at timestamp)")
    data = [[n, "ann", True, "1.50", "2020-01-02 03:04:05.678"] for n in (1, 2, 3)]
    source = rows("id integer, user string, paid boolean, price string, at string", data)
    decant.run(steps(source, on(hive, "write_table", table="t")))
    host, port = hive.server.split(":")
    file = decant.write("load.ktr", KETTLE_FILE.format(host=host, port=port, database=hive.name))
    decant("check", file)
    fields = decant.run(file).fields["in"]
    assert fields == "id Integer, user String, paid Boolean, price Number, at Date"
    assert hive.rows("t") == [(n, "ann", "true", "1.50", "2020-01-02 03:04:05.678") for n in "23"]


def test_sql_entries_and_parameters(decant, hive):
    script = "CREATE TABLE a (s string COMMENT 'it\\'s; one'); -- two;\nCREATE TABLE `b` (n int);"
    count = on(hive, "check_row_count", table="a", test="=", count=0)
    decant.run(
        {"entries": [on(hive, "sql", sql=script), on(hive, "truncate", tables=["a"]), count]}
    )
    assert hive("DESCRIBE a") == [("s", "string", "it's; one")]
    assert hive("SHOW TABLES") == [("a",), ("b",)]

    texts = [*HARD_TEXTS, "${hiveconf:fs.defaultFS}", "' -- \\' ;"]
    source = rows("s string", [[text] for text in texts], name="texts")
    read = on(
        hive, "read_table", "read", sql="SELECT ? AS s", parameters_from="texts", each_row=True
    )
    assert decant.run(steps(source, read)).rows["read"] == [[text] for text in texts]
    assert (
        "nope" in decant.run(steps(on(hive, "read_table", sql="SELECT nope FROM a")), status=1).log
    )


def test_steps_that_need_a_transaction_are_refused(decant, hive):
    hive("CREATE TABLE t (id int)")
    delete = on(hive, "delete", table="t", keys=["id"])
    assert "could not undo" in decant.run(steps(numbers(1), delete), status=1).log
    write = on(hive, "write_table", table="t")
    read = on(hive, "read_table", sql="SELECT * FROM t WHERE id = ?", parameters_from="write_table")
    assert "only when the run commits" in decant.run(steps(numbers(1), write, read), status=1).log
    assert hive.rows("t") == []
