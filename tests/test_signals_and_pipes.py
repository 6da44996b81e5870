"""A signal or a closed pipe ends a command with its targets as they were, and leaves nothing."""

import fcntl
import os
import signal
import subprocess
import time

import pytest
from harness import BINARY, wait_until
from sqoop_calls import log_in

SIGNALS = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
ENDLESS = {
    "generate": {"forever": True, "interval_ms": 0, "fields": {"name": "t", "value": "x" * 99}}
}
ONE_ROW = {"rows": {"fields": "t", "data": ["new"]}}
SLOW_SQL = "SELECT sum(a.range * b.range % 7) n FROM range(1000000) a, range(1000000) b"
PHASES = {
    "waiting for a pipe's writer": [{"read_csv": "fifo"}],
    "waiting for a pipe's reader": [ONE_ROW, {"write_text": "fifo", "name": "pipe"}],
    "spilling": [ENDLESS, {"sort": ["t"]}],
    "in a script": [ONE_ROW, {"script": {"code": "for (;;);"}}],
    "in a query": [ONE_ROW, {"query": {"sql": SLOW_SQL}}],
    "in a called file": [ONE_ROW, {"run_transformation": "child.yaml"}],
}


def names(decant):
    return sorted(str(path.relative_to(decant.folder)) for path in decant.folder.rglob("*"))


def stop(run, how, is_under_way):
    run.wait_until(is_under_way)
    # Only so that it is likely to be in the phase; it must end well wherever it is.
    time.sleep(0.3)
    run.send_signal(how)
    run.wait(timeout=60)
    return run.stderr.read()


@pytest.mark.parametrize("phase", PHASES)
def test_a_signal_in_each_phase_of_a_run(decant, phase):
    os.mkfifo(decant.folder / "fifo")
    slow = [ONE_ROW, {"delay": {"time": 1, "unit": "hours"}}, {"write_text": "child.csv"}]
    decant.write("child.yaml", {"steps": slow})
    decant.write("out.csv", "old\n")
    beside = [{**ONE_ROW, "name": "beside"}, {"write_text": "out.csv"}]
    decant.write("p.yaml", {"steps": beside + PHASES[phase]})
    before = names(decant)
    with decant.start("run", "p.yaml", "--memory", "4M", env={"TMPDIR": str(decant.folder)}) as run:
        log = stop(run, SIGNALS[list(PHASES).index(phase) % 3], lambda: names(decant) != before)
    assert run.returncode == 1 and "Stopped after" in log
    assert names(decant) == before
    assert (decant.folder / "out.csv").read_text() == "old\n"


@pytest.mark.parametrize("append", [False, True])
def test_a_pipe_that_waits_for_its_reader_holds_up_no_other(decant, append):
    pipes = [f"pipe{number}" for number in range(8)]
    steps = []
    for name in pipes:
        os.mkfifo(decant.folder / name)
        write = {"write_text": {"file": name, "append": append}, "name": name}
        steps += [{**ONE_ROW, "name": f"row for {name}"}, write]
    with decant.start("run", decant.write("p.yaml", {"steps": steps})) as run:
        read = subprocess.check_output(["cat", *reversed(pipes)], cwd=decant.folder, timeout=60)
    assert run.returncode == 0
    assert read == b"t\nnew\n" * len(pipes)


def test_a_signal_ends_a_run_whose_output_nobody_reads(decant):
    beside = [{**ONE_ROW, "name": "beside"}, {"write_text": "out.csv", "name": "file"}]
    decant.write("p.yaml", {"steps": [*beside, ENDLESS, {"write_text": "/dev/stdout"}]})
    with decant.start("run", "p.yaml") as run:
        stop(run, signal.SIGTERM, lambda: len(names(decant)) > 1)
    assert run.returncode == 1
    assert names(decant) == ["p.yaml"]


@pytest.mark.parametrize(
    "waiting",
    [
        PHASES["waiting for a pipe's writer"],
        PHASES["waiting for a pipe's reader"],
        [ENDLESS, {"write_text": "/dev/stdout"}],
    ],
)
def test_a_failure_ends_a_step_that_waits_on_a_pipe(decant, waiting):
    os.mkfifo(decant.folder / "fifo")
    failing = [
        {**ONE_ROW, "name": "beside"},
        {"delay": {"time": 300, "unit": "milliseconds"}},
        "abort",
    ]
    with decant.start("run", decant.write("p.yaml", {"steps": failing + waiting})) as run:
        assert run.wait(timeout=60) == 1


@pytest.mark.parametrize("command", ["run p.yaml", "pan -file=p.yaml"])
def test_a_signal_ends_a_run_whose_log_nobody_reads(decant, command):
    beside = [{**ONE_ROW, "name": "beside"}, {"write_text": "out.csv"}]
    decant.write("p.yaml", {"steps": [*beside, ENDLESS, {"log": None}]})
    with decant.start(*command.split()) as run:
        stop(run, signal.SIGTERM, lambda: len(names(decant)) > 1)
    assert run.returncode == 1
    assert names(decant) == ["p.yaml"]


def test_a_signal_ends_the_wait_to_append_to_a_locked_file(decant):
    out = decant.write("out.csv", "t\nold\n")
    decant.write(
        "p.yaml", {"steps": [ONE_ROW, {"write_text": {"file": "out.csv", "append": True}}]}
    )
    with out.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with decant.start("run", "p.yaml") as run:
            stop(run, signal.SIGTERM, lambda: len(names(decant)) > 2)
    assert run.returncode == 1
    assert names(decant) == ["out.csv", "p.yaml"]
    assert out.read_text() == "t\nold\n"


@pytest.mark.parametrize("tool", ["copy", "sqoop", "pan"])
def test_each_tool_cancels_its_query(decant, postgres, tool):
    postgres("CREATE VIEW slow AS SELECT 1 id FROM pg_sleep(600)")
    read = {"read_table": {"connection": postgres.url, "table": "slow"}}
    decant.write("p.yaml", {"steps": [read, {"write_text": "out/a.csv"}]})
    words = {
        "copy": [postgres.url, "out", "--table", "slow"],
        "sqoop": ["import", *log_in(postgres), "--table", "slow", "-m", 1, "--target-dir", "out"],
        "pan": ["-file=p.yaml"],
    }[tool]
    sleeping = (
        "SELECT 1 FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event = 'PgSleep'"
    )
    with decant.start(tool, *words) as run:
        stop(run, signal.SIGHUP, lambda: postgres(sleeping))
    assert run.returncode > 0
    assert [
        path
        for path in (decant.folder / "out").rglob("*")
        if path.is_file() and path.stat().st_size
    ] == []
    wait_until(lambda: not postgres(sleeping))


def with_closed(stream, decant, *arguments):
    """Run a command with "stdout" or "stderr" as a pipe whose reader has gone."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: closed}
        return subprocess.run(
            [BINARY, *arguments],
            cwd=decant.folder,
            env=decant.env,
            timeout=60,
            text=True,
            **streams,
        )


def test_rows_that_cannot_be_printed_fail_the_run(decant):
    beside = [{**ONE_ROW, "name": "beside"}, {"write_text": "out.csv", "name": "file"}]
    decant.write("p.yaml", {"steps": [*beside, ENDLESS, {"write_text": "/dev/stdout"}]})
    done = with_closed("stdout", decant, "run", "p.yaml")
    assert done.returncode == 1 and "Broken pipe" in done.stderr
    assert names(decant) == ["p.yaml"]


@pytest.mark.parametrize(
    "command",
    ["steps", "preview p.yaml --step rows", "check p.yaml --json", "tables sqlite:test.db"],
)
def test_an_answer_that_cannot_be_printed_is_no_success(decant, sqlite, command):
    sqlite("CREATE TABLE t (a text)")
    decant.write("p.yaml", {"steps": [ONE_ROW]})
    assert with_closed("stdout", decant, *command.split()).returncode == 1


def test_a_sqoop_query_stops_when_its_reader_has_gone(decant, postgres):
    query = "SELECT generate_series(1, 1000000000000)"
    assert (
        with_closed("stdout", decant, "sqoop", "eval", *log_in(postgres), "-e", query).returncode
        == 1
    )


@pytest.mark.parametrize(
    ("stream", "command"), [("stderr", "run p.yaml"), ("stdout", "pan -file=p.yaml")]
)
def test_a_log_that_cannot_be_written_does_not_stop_a_load(decant, stream, command):
    decant.write("p.yaml", {"steps": [ONE_ROW, {"write_text": "out.csv"}]})
    assert with_closed(stream, decant, *command.split()).returncode == 0
    assert (decant.folder / "out.csv").read_text() == "t\nnew\n"


def test_no_file_takes_the_place_of_a_stream_that_was_never_open(decant):
    def close_streams():
        os.closerange(0, 3)

    steps = [{"read_csv": "in.csv"}, {"write_text": "out.csv"}, {"log": None}]
    decant.write("in.csv", "t\n" + "new\n" * 20_000)
    decant("run", decant.write("p.yaml", {"steps": steps}), preexec_fn=close_streams)
    assert (decant.folder / "out.csv").read_bytes() == (decant.folder / "in.csv").read_bytes()
