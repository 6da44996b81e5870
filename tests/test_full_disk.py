"""A disk that fills up is an error that names the file, changes no target and leaves nothing.

A limit on the size of files stands in for the disk, since any user can set one.
"""

import random
import resource
import signal
import sqlite3
from contextlib import closing

import pytest
from sqoop_calls import log_in

ROOM = 60_000
NOISE = random.Random(1)
ROWS = "id,t\n" + "".join(f"{n},{NOISE.randbytes(100).hex()}\n" for n in range(5000))
READ = {"read_csv": "in/t/a.csv"}
WIDE = [
    {"generate": {"count": 300_000, "fields": {"name": "t", "value": "x" * 100}}},
    {"sequence": "id"},
]
SINKS = {
    "out.csv.gz": {"write_text": "out.csv.gz"},
    "out.zip": {"write_text": "out.zip"},
    "out.json": {"write_json": "out.json"},
    "out.xml": {"write_xml": {"file": "out.xml"}},
    "out.parquet": {"write_parquet": "out.parquet"},
    "out.xlsx": {"write_excel": {"file": "out.xlsx"}},
    "out.xls": {"write_xls": {"file": "out.xls"}},
    "out.properties": {"write_properties": {"file": "out.properties", "key": "id", "value": "t"}},
    "out.copy": {"script": {"code": "copyFile('in/t/a.csv', 'out.copy', true)"}},
    "out.sql": {"write_sql_file": {"file": "out.sql", "connection": "sqlite:in.db", "table": "t"}},
}
ENTRIES = {
    "copy": {
        "copy_files": {
            "files": [{"from": "in/t/a.csv", "to": "out"}],
            "to_file": True,
            "overwrite": True,
        }
    },
    "zip": {"zip": {"from": "in/t", "to": "out", "if_exists": "overwrite"}},
    "unzip": {"unzip": {"from": "in.zip", "to": ".", "if_exists": "overwrite"}},
    "write": {"write_file": {"path": "out", "text": "x" * 2 * ROOM}},
}


@pytest.fixture
def decant(decant):
    decant.write("in/t/a.csv", ROWS)
    (decant.folder / "tmp").mkdir()
    decant.env |= {"TMPDIR": str(decant.folder / "tmp"), "DECANT_HOME": str(decant.folder / "home")}
    return decant


def files_of(decant):
    """Those of decant's own state aside, and the empty ones that a folder's locks are held on."""
    paths = (path for path in decant.folder.rglob("*") if path.is_file() and path.stat().st_size)
    return {path: path.read_bytes() for path in paths if decant.folder / "home" not in path.parents}


def fails_cleanly(decant, *arguments, room=ROOM):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        # TSan writes a file before decant can ignore this signal.
        if room == 0:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    before = files_of(decant)
    log = decant(*arguments, status=1, preexec_fn=limit).log
    assert "File too large" in log, log
    assert "internal error" not in log
    after = files_of(decant)
    assert list(after) == list(before)
    assert after == before
    return log


@pytest.mark.parametrize("name", SINKS)
def test_a_step_that_writes_a_file(decant, name):
    decant.write(name, "old")
    pipeline = decant.write("p.yaml", {"steps": [READ, SINKS[name]]})
    log = fails_cleanly(decant, "run", pipeline)
    assert name in log or "TMPDIR" in log


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_that_writes_a_file(decant, name):
    decant.write("big/out", ROWS)
    decant.run({"entries": [{"zip": {"from": "big/out", "to": "in.zip"}}]})
    decant.write("out", "old")
    assert "out" in fails_cleanly(
        decant, "run", decant.write("p.yaml", {"entries": [ENTRIES[name]]})
    )


@pytest.mark.parametrize(
    "step",
    [
        {"sort": ["t", "id"]},
        {"group": {"by": "id", "aggregates": [{"name": "m", "function": "max", "field": "t"}]}},
        {"unique": ["id", "t"]},
        {"hold": None},
    ],
    ids=lambda step: next(iter(step)),
)
def test_a_step_that_spills(decant, step):
    pipeline = decant.write("p.yaml", {"steps": [*WIDE, step]})
    assert "TMPDIR" in fails_cleanly(decant, "run", pipeline, "--memory", "4M")


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_copy_to_a_folder_keeps_its_rows_and_its_position(decant, sqlite, kind):
    copy = ["copy", sqlite.url, "out", "--table", "t", "--format", kind, "--incremental", "id"]
    sqlite("CREATE TABLE t (id integer PRIMARY KEY, t text)")
    sqlite("INSERT INTO t VALUES (-1, 'a')")
    decant(*copy)
    decant("copy", "in", sqlite.url, "--table", "t", "--mode", "append")
    fails_cleanly(decant, *copy)
    decant(*copy)
    decant("verify", sqlite.url, "out", "--table", "t")


@pytest.mark.parametrize("kind", ["--as-textfile", "--as-avrodatafile", "--as-parquetfile"])
def test_a_sqoop_import(decant, postgres, kind):
    postgres("CREATE TABLE t AS SELECT md5(n::text) t FROM generate_series(1, 10000) n")
    words = ["--table", "t", "-m", 1, kind, "--target-dir", "out"]
    fails_cleanly(decant, "sqoop", "import", *log_in(postgres), *words)
    assert not (decant.folder / "out").exists()


def test_a_converted_file(decant):
    decant.write("p.ktr", "old")
    fails_cleanly(
        decant, "convert", decant.write("p.yaml", {"steps": [READ]}), "p.ktr", "--force", room=100
    )


@pytest.mark.parametrize("flag", ["--report", "--capture"])
def test_a_record_of_the_run(decant, flag):
    fails_cleanly(decant, "run", decant.write("p.yaml", {"steps": [READ]}), flag, "r.json", room=0)


def test_the_metastore_stays_whole(decant):
    copy = ["copy", "in", "out", "--table", "t", "--mode", "replace", "--save"]
    decant(*copy, "first")
    assert "metastore" in fails_cleanly(decant, *copy, "second", room=100)
    fails_cleanly(decant, "saved", "run", "first", room=100)
    (file,) = (decant.folder / "home").glob("*.db")
    with closing(sqlite3.connect(file)) as metastore:
        assert metastore.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "second" not in decant("saved", "list").out
    decant("saved", "run", "first")
