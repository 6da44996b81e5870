"""Replacing, appending and merging in folders and files, and what follows a killed run."""

import fcntl
import shutil
import signal

import pytest
from copied_files import FORMATS, column_types, duckdb, names_in, strays, table_rows


def load(decant, rows, *options, target="out", status=0):
    decant.write("t.csv", rows)
    return decant("copy", "t.csv", target, *options, status=status)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_mode_touches_only_what_it_must(decant, kind):
    table = decant.folder / "out/t"
    load(decant, "id,v\n1,a\n2,b\n", "--format", kind)
    assert "--mode" in load(decant, "id,v\n3,c\n", status=1).log
    load(decant, "id,v\n3,c\n4,d\n", "--mode", "append")
    decant.write("out/t/_SUCCESS", "")
    before = names_in(table)

    load(decant, "id,v\n", "--mode", "append")
    load(decant, "id,v\n", "--mode", "merge", "--key", "id")
    assert names_in(table) == before

    load(decant, "id,v\n3,x\n5,e\n3,y\n", "--mode", "merge", "--key", "id")
    assert table_rows(decant, "out/t", kind) == [(1, "a"), (2, "b"), (3, "y"), (4, "d"), (5, "e")]
    assert [name in names_in(table) for name in before] == [True, True, False]

    other = "csv" if kind == "jsonl" else "jsonl"
    assert (
        "--format" in load(decant, "id\n1\n", "--mode", "append", "--format", other, status=1).log
    )
    load(decant, "other\n9\n", "--mode", "replace")
    assert table_rows(decant, "out/t", kind) == [(9,)]
    assert len(names_in(table)) == 2
    assert not strays(decant.folder)


@pytest.mark.parametrize("kind", FORMATS)
def test_an_empty_table_keeps_its_columns(decant, postgres, kind):
    postgres("CREATE TABLE t (id integer, day date)")
    decant("copy", postgres.url, "out", "--table", "t", "--format", kind)
    decant("copy", "out", "t.parquet", "--table", "t")
    assert column_types(decant, "t.parquet") == ["INTEGER", "DATE"]


@pytest.mark.parametrize("kind", FORMATS)
def test_columns_are_gained_and_widened(decant, kind):
    load(decant, "id,n\n1,1\n", "--format", kind)
    load(decant, "N,more,id\n2.125,x,2\n", "--mode", "append")
    load(decant, "id,n\n3,\n", "--mode", "append")
    assert 'row 1, column "id"' in load(decant, "id\n007\n", "--mode", "append", status=1).log
    assert '"id" is bigint' in load(decant, "id\ntrue\n", "--mode", "append", status=1).log
    decant("copy", "out", "all.parquet", "--table", "t")
    assert duckdb(decant, "SELECT id, n::varchar, more FROM 'all.parquet'") == [
        *((1, "1.000", None), (2, "2.125", "x"), (3, None, None))
    ]
    if kind == "parquet":
        assert duckdb(decant, "SELECT sum(n)::varchar FROM 'out/t/*.parquet'") == [("3.125",)]


def test_a_single_file_is_rewritten(decant):
    mine = decant.write("mine.csv", "id;v\n1;a\n2;b\n")
    load(decant, "id,v\n3,c\n", "--mode", "append", target="mine.csv")
    load(decant, "id,v\n1,x\n", "--mode", "merge", "--key", "id", target="mine.csv")
    assert mine.read_text() == "id;v\n2;b\n3;c\n1;x\n"
    decant("copy", "mine.csv", "mine.csv", "--mode", "replace", "--where", "id = 2")
    assert mine.read_text() == "id,v\n2,b\n"


def test_a_target_that_cannot_be_meant_is_refused(decant):
    mine = decant.write("mine.csv", "id,v\n1,a\n")
    append = ["--mode", "append", "--separator", ";"]
    assert "none of the" in load(decant, "id;v\n2;b\n", *append, target="mine.csv", status=1).log
    log = decant("copy", ".", "mine.csv", "--all", "--mode", "replace", status=1).log
    assert "cannot hold 2 tables" in log
    assert mine.read_text() == "id,v\n1,a\n"
    assert "sqlite:PATH" in load(decant, "id\n1\n", target="shop.db", status=1).log


def test_a_null_key_is_refused(decant):
    log = load(decant, "id,v\n1,a\n,b\n", "--mode", "merge", "--key", "id", status=1).log
    assert 'row 2, column "id": the key is NULL' in log


@pytest.mark.memory
def test_a_merge_into_parquet_takes_twice_the_budget_at_most(decant):
    for name, count in (("few", 1), ("many", 1_500_000)):
        rows = f"SELECT i AS id, md5(i::text) AS a, md5((-i)::text) AS b FROM range({count}) r(i)"
        duckdb(decant, f"COPY ({rows}) TO '{name}.parquet'")
    decant("copy", "many.parquet", "out")
    merge = ["--mode=merge", "--key=id", "--memory=48M"]
    idle = decant.peak_megabytes("copy", "few.parquet", "out", *merge)
    assert decant.peak_megabytes("copy", "many.parquet", "out", *merge) - idle < 2 * 48


def test_a_merge_larger_than_memory(decant):
    duckdb(decant, "COPY (SELECT i AS id, 0 AS v FROM range(150000) r(i)) TO 'old.parquet'")
    new = "SELECT i * 7919 % 100000 * 2 AS id, i AS v FROM range(130000) r(i)"
    duckdb(decant, f"COPY ({new}) TO 'new.parquet'")
    decant("copy", "old.parquet", "out", "--into", "t")
    merge = ["--mode", "merge", "--key", "id", "--memory", "1M"]
    decant("copy", "new.parquet", "out", "--into", "t", *merge)
    expected = (
        "SELECT id, max(v) FROM (FROM 'old.parquet' UNION ALL FROM 'new.parquet') GROUP BY id"
    )
    digest = "SELECT count(*), sum(hash(a, b::bigint))::varchar FROM ({}) x(a, b)"
    assert duckdb(decant, digest.format("FROM 'out/t/*.parquet'")) == duckdb(
        decant, digest.format(expected)
    )


class HalfDone:
    """A merge of new rows with their position, stopped after some of the steps that publish it."""

    def __init__(self, decant, sqlite):
        self.copy = ("copy", sqlite.url, "out", "--table", "t", "--incremental", "n", "--key", "id")
        self.out = decant.folder / "out"
        sqlite("CREATE TABLE t (id integer PRIMARY KEY, n integer)")
        sqlite("INSERT INTO t VALUES (1, 1), (2, 2)")
        decant(*self.copy, "--format", "csv")
        before = shutil.copytree(self.out, decant.folder / "before")
        sqlite("REPLACE INTO t VALUES (2, 3), (3, 4)")
        decant(*self.copy)
        after = self.out.rename(decant.folder / "after")
        before.rename(self.out)

        self.old = next(self.out.glob("t/*"))
        self.renames = []
        for number, path in enumerate([*after.glob("t/*"), *after.glob("_decant/*.position")]):
            target = self.out / path.relative_to(after)
            self.renames.append(
                (shutil.copy(path, target.parent / f".decant-{number}.tmp"), target)
            )

    def stop_after(self, steps):
        """No step at all is before the commit; the first is the commit."""

        def name(path):
            return f"../{path.relative_to(self.out)}"

        lines = ["decant journal 1"]
        lines += [f"aside\t{name(aside)}\t\t0\t0" for aside, _ in self.renames]
        lines += [f"rename\t{name(path)}\t{name(aside)}\t0\t0" for aside, path in self.renames]
        lines += [f"remove\t{name(self.old)}\t\t0\t0", "commit\n" if steps else "com"]
        (self.out / "_decant/t.journal").write_text("\n".join(lines))
        for aside, path in self.renames[: max(steps - 1, 0)]:
            aside.rename(path)
        if steps > len(self.renames) + 1:
            self.old.unlink()


@pytest.mark.parametrize("steps", range(5))
@pytest.mark.parametrize("first", ["reads", "writes"])
def test_the_next_run_settles_a_half_published_one(decant, sqlite, steps, first):
    run = HalfDone(decant, sqlite)
    run.stop_after(steps)
    merged = [(1, 1), (2, 3), (3, 4)]
    if first == "reads":
        moved = run.out.rename(decant.folder / "moved")
        decant("copy", "moved", "seen", "--all")
        assert table_rows(decant, "seen/t") == (merged if steps else [(1, 1), (2, 2)])
        assert not strays(moved)
        moved.rename(run.out)
    decant(*run.copy)
    assert table_rows(decant, "out/t", "csv") == merged
    assert not strays(run.out)


@pytest.mark.parametrize(
    "journal", ["decant journal 2\n", "decant journal 1\nremove\t../../t.csv\t\t0\t0\ncommit\n"]
)
def test_a_journal_that_is_not_understood_changes_nothing(decant, journal):
    load(decant, "id\n1\n")
    decant.write("out/_decant/t.journal", journal)
    assert "t.journal" in decant("copy", "out", "seen", "--all", status=1).log
    assert (decant.folder / "t.csv").exists()


@pytest.mark.parametrize(
    ("ending", "found", "left"),
    [("", "12", "1"), ("", "123", "1"), ("commit\n", "123", "123"), ("", "1234", None)],
)
def test_an_uncommitted_append_is_cut_off_unless_another_followed(decant, ending, found, left):
    load(decant, "id\n1\n")
    appended = decant.write("out/log.txt", found)
    decant.write("out/_decant/t.journal", f"decant journal 1\nappend\t../log.txt\t\t1\t3\n{ending}")
    decant("copy", "out", "seen", "--all", status=0 if left else 1)
    assert appended.read_text() == (left or found)


def test_a_killed_replace_leaves_the_old_rows_and_then_no_file(decant, postgres):
    load(decant, "id\n1\n")
    endless = "SELECT generate_series(1, 1000000000) AS id"
    command = ["copy", postgres.url, "out", "--query", endless, "--into", "t", "--mode", "replace"]
    with decant.start(*command) as process:
        process.wait_until(lambda: any(decant.folder.glob("out/t/.decant-*")))
        decant("copy", "out", "during", "--all")
        process.kill()
    assert table_rows(decant, "during/t") == [(1,)]
    load(decant, "id\n2\n", "--mode", "append")
    assert table_rows(decant, "out/t") == [(1,), (2,)]
    assert not strays(decant.folder)


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_second_writer_waits_and_can_be_stopped(decant, interrupted):
    load(decant, "id\n1\n")
    with (decant.folder / "out/_decant/t.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with decant.start("copy", "t.csv", "out", "--mode", "append") as process:
            assert any("waiting for another run" in line for line in process.stderr)
            if interrupted:
                process.send_signal(signal.SIGTERM)
            else:
                fcntl.flock(lock, fcntl.LOCK_UN)
            process.communicate(timeout=60)
    assert (process.returncode != 0) == interrupted
    assert len(table_rows(decant, "out/t")) == (1 if interrupted else 2)
