"""Sqoop's imports into Hive, and exports from it."""

import pytest
from hadoop_servers import site_file
from hive_client import HARD_TEXTS
from sqoop_calls import log_in, password_of

pytestmark = pytest.mark.jvm


@pytest.fixture
def sqoop(decant, postgres, hive):
    postgres(
        "CREATE TABLE t (id int PRIMARY KEY, body varchar(20), price numeric(30,2), at timestamp)"
    )
    postgres(
        "INSERT INTO t VALUES (1, E'a\\nb', 1234567890123456789012345678.91, '2020-01-02 03:04:05')"
    )
    postgres("INSERT INTO t (id) VALUES (2)")

    def run(*flags, tool="import", table="t", **options):
        words = [tool, *log_in(postgres), "--table", table, "--hs2-url", hive.jdbc, *flags]
        return decant("sqoop", *words, **options).log

    return run


FIRST = ("1", "a\nb", "1234567890123456789012345678.91", "2020-01-02 03:04:05.0")
SECOND = ("2", None, None, None)


def test_a_new_table_keeps_decimals_nulls_and_delimiters(sqoop, postgres, hive):
    for n, text in enumerate(HARD_TEXTS, 10):
        postgres("INSERT INTO t VALUES (%s, %s)", n, text)
    log = sqoop("--hive-import", "--fields-terminated-by", ",", "--validate")
    assert "Retrieved 10 records." in log
    assert "Hive import complete." in log
    assert hive.types("t") == "id int, body string, price decimal(30,2), at string"
    texts = [(str(n), text, None, None) for n, text in enumerate(HARD_TEXTS, 10)]
    assert hive.rows("t") == [FIRST, *texts, SECOND]
    assert "already exists" in sqoop("--hive-import", "--create-hive-table", status=1)
    assert len(hive.rows("t")) == 10


def test_partitions_are_added_to_and_overwritten(sqoop, hive):
    flags = ["--hive-import", "--hive-database", hive.name, "--hive-table", "u", "--columns", "id"]
    flags += ["--hive-partition-key", "day", "--hive-partition-value"]
    sqoop(*flags, "it's")
    sqoop(*flags, "it's", "--where", "id = 1")
    sqoop(*flags, "two")
    sqoop(*flags, "two", "--where", "id = 2", "--hive-overwrite")
    assert hive.rows("u") == [("1", "it's"), ("1", "it's"), ("2", "it's"), ("2", "two")]


def test_a_table_that_sqoop_made_takes_only_what_it_can_keep(sqoop, hive):
    hive("CREATE TABLE t (n int, words string, cost double, time_of string)")
    cheap = ["--hive-import", "--columns", "id,body"]
    assert "--hive-drop-import-delims" in sqoop(*cheap, status=1)
    assert "would be rounded" in sqoop("--hive-import", "--hive-drop-import-delims", status=1)
    assert hive.rows("t") == []
    sqoop(*cheap, "--hive-delims-replacement", "_", "--null-string", "none")
    assert hive.rows("t") == [("1", "a_b", None, None), ("2", "none", None, None)]


def test_an_external_table_with_mapped_types(decant, sqoop, hive):
    folder = decant.folder / "external"
    flags = ["--hive-import", "--external-table-dir", folder, "--target-dir", folder]
    narrow = ["--map-column-hive", "price=DECIMAL(5%2C2)", "--create-hive-table"]
    assert "row 1 (id = 1), column price" in sqoop(*flags, *narrow, status=1)
    assert hive("SHOW TABLES") == []
    flags += ["--map-column-hive", "price=decimal(32,4),at=timestamp"]
    sqoop(*flags)
    assert "already exists" in sqoop(*flags, status=1)
    sqoop(*flags, "--delete-target-dir", "--where", "id = 2")
    assert hive.types("t") == "id int, body string, price decimal(32,4), at timestamp"
    assert hive.rows("t") == [SECOND]
    assert [file.read_text() for file in folder.glob("decant*")] == ["2\1\\N\1\\N\1\\N\n"]


def test_parquet_has_sqoops_milliseconds(sqoop, hive):
    sqoop("--hive-import", "--as-parquetfile")
    assert hive.rows("t") == [(*FIRST[:3], "1577934245000"), SECOND]


def test_hcatalog_there_and_back(sqoop, postgres, hive):
    table = ["--hcatalog-table", "h", "--hcatalog-partition-keys", "y,m"]
    assert "--create-hcatalog-table" in sqoop(*table[:2], status=1)
    sqoop(*table, "--hcatalog-partition-values", "2020,1", "--create-hcatalog-table")
    sqoop(*table, "--hcatalog-partition-values", "2020,2", "--columns", "at,id")
    assert hive.types("h").startswith("id int, body varchar(20), price decimal(30,2), at string")
    assert hive.rows("h WHERE m = '1'") == [(*FIRST, "2020", "1"), (*SECOND, "2020", "1")]
    assert hive("SELECT id, at FROM h WHERE m = '2'") == [("1", FIRST[3]), ("2", None)]

    postgres("CREATE TABLE back (LIKE t)")
    log = sqoop(*table, "--hcatalog-partition-values", "2020,1", tool="export", table="back")
    assert "Exported 2 records." in log
    assert postgres("TABLE back ORDER BY id") == postgres("TABLE t ORDER BY id")


def test_the_server_is_found_without_a_flag(decant, sqoop, postgres, hive):
    host, port = hive.server.split(":")
    site = {"hive.server2.thrift.bind.host": host, "hive.server2.thrift.port": port}
    decant.write("hive/conf/hive-site.xml", site_file(site))
    make = ["sqoop", "create-hive-table", *log_in(postgres), "--table", "t", "--hive-table"]
    assert "nothing says where HiveServer2 is" in decant(*make, "nowhere", status=1).log
    decant(*make, f"{hive.name}.by_site", env={"HIVE_HOME": "hive"})
    decant(*make, "by_variable", env={"DECANT_HIVE_URL": hive.url})
    decant.write("decant.yaml", {"connections": {"hive": hive.url}})
    decant(*make, "by_project")
    assert hive("SHOW TABLES") == [("by_project",), ("by_site",), ("by_variable",)]


def test_a_saved_job_keeps_no_password(decant, sqoop, postgres, hive):
    server = ["--hs2-url", f"{hive.jdbc};password=first-secret", "--hs2-password", "second-secret"]
    job = ["import", *log_in(postgres), "--table", "t", "--hive-import", *server]
    decant("sqoop", "job", "--create", "nightly", "--", *job)
    decant("sqoop", "job", "--exec", "nightly", env={"PGPASSWORD": password_of(postgres)})
    assert hive.rows("t") == [FIRST, SECOND]
    assert not any(
        b"-secret" in file.read_bytes() for file in decant.folder.rglob("*.*") if file.is_file()
    )
