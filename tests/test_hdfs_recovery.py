"""Loads into a real HDFS that are denied, killed, stalled or run at once."""

import itertools
import signal
import time

import pytest
from harness import wait_until
from hdfs_folder import gateway
from hdfs_loads import RUN, Load

pytestmark = pytest.mark.jvm


def test_a_denied_load_says_so_and_is_made_up_for(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs, hdfs.url.replace(f"//{hdfs.web.username}@", "//guest@"))
    load.add(3)
    hdfs.ask("PUT", "_sqoop", "MKDIRS", permission="777")
    hdfs.ask("PUT", "out", "MKDIRS")
    log = decant(*RUN, status=1).log
    assert "Permission denied: user=guest" in log and f"{hdfs.path}/out" in log
    assert hdfs.names("out") == []
    hdfs.ask("PUT", "out", "SETPERMISSION", permission="777")
    load.complete()


def test_a_load_that_is_killed_while_it_writes_shows_nothing(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs)
    with load.halfway() as run:
        run.kill()
        run.communicate()
    assert hdfs.lines("out") == []
    load.complete()


def incremental_copy(decant, database, url):
    return [
        "copy",
        database.url,
        url,
        "--table=t",
        "--into=out",
        "--incremental=id",
        "--format=csv",
    ]


def incremental_step(decant, database, url):
    read = {"connection": database.url, "sql": "SELECT id FROM t", "cursor": "id"}
    write = {"file": f"{url}/out/all.csv", "append": True, "header": False}
    steps = [{"incremental_input": read | {"position_file": f"{url}/at"}}, {"write_text": write}]
    return ["run", decant.write("load.yaml", {"steps": steps})]


def step_with_a_local_position(decant, database, url):
    words = incremental_step(decant, database, url)
    decant.write("load.yaml", words[1].read_text().replace(f"{url}/at", "at"))
    return words


@pytest.mark.parametrize("kind", [incremental_copy, incremental_step, step_with_a_local_position])
def test_each_row_arrives_once_wherever_a_commit_is_killed(decant, hdfs, sqlite, kind):
    sqlite("CREATE TABLE t (id INTEGER PRIMARY KEY)")
    run, left = None, 0

    def kill_in_time(operation, *_):
        nonlocal left
        left -= operation in ("RENAME", "CONCAT")
        if left == 0:
            run.kill()

    with gateway(hdfs, kill_in_time) as url:
        words = kind(decant, sqlite, url)
        for changes in itertools.count(1):
            sqlite("INSERT INTO t VALUES (NULL)")
            left = changes
            run = decant.start(*words)
            log = run.communicate()[1]
            assert run.returncode in (0, -signal.SIGKILL), log
            left = -1
            decant(*words)
            ids = sorted(int(line) for line in hdfs.lines("out") if line != b"id")
            assert ids == list(range(1, changes + 1))
            if run.returncode == 0:
                break
    assert changes > 1
    assert not [name for name in hdfs.names() + hdfs.names("out") if name.startswith(".")]


def test_a_change_whose_answer_is_lost_is_not_made_twice(decant, hdfs, sqlite):
    sqlite("CREATE TABLE t (id INTEGER PRIMARY KEY)")

    def lose_successes(operation, status, _):
        return 0 if operation in ("RENAME", "CONCAT") and status == 200 else None

    with gateway(hdfs, lose_successes) as url:
        for _ in range(2):
            sqlite("INSERT INTO t VALUES (NULL)")
            decant(*incremental_step(decant, sqlite, url))
    assert hdfs.lines("out") == [b"1", b"2"]


def test_loads_at_once_deliver_each_row_once(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs)
    load.add(100)
    runs = [decant.start(*RUN) for _ in range(3)]
    logs = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0], logs
    load.complete()


def test_another_machines_lock_is_respected_until_it_is_a_minute_old(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs)
    load.add(3)
    ticket = "_sqoop/out/lock/elsewhere,1,1"
    hdfs.ask("PUT", ticket, "MKDIRS")
    with decant.start(*RUN) as run:
        assert any("Waiting for another run" in line for line in run.stderr)
        assert hdfs.names("out") == []
        hdfs.ask("PUT", ticket, "SETTIMES", modificationtime=int(time.time() - 61) * 1000)
        run.communicate()
    assert run.returncode == 0
    assert hdfs.names("_sqoop/out/lock") == []
    load.check()


def test_a_stalled_load_that_lost_its_lock_publishes_nothing(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs)
    with load.halfway() as stalled:
        stalled.send_signal(signal.SIGSTOP)
        for ticket in hdfs.names("_sqoop/out/lock"):
            hdfs.ask("PUT", f"_sqoop/out/lock/{ticket}", "SETTIMES", modificationtime=1000)
    try:
        decant("sqoop", "import", *load.flags)
    finally:
        stalled.send_signal(signal.SIGCONT)
    log = stalled.communicate()[1]
    assert stalled.returncode == 1, log
    load.check()


def test_a_load_makes_sure_of_its_lock_before_it_commits(decant, hdfs, postgres):
    load = Load(decant, postgres, hdfs)
    with load.halfway() as run:
        hdfs.ask("DELETE", "_sqoop/out/lock", "DELETE", recursive="true")
    assert "lost its lock" in run.communicate()[1]
    assert (run.returncode, hdfs.lines("out")) == (1, [])
    load.complete()


def test_an_interrupted_load_clears_up_after_itself(decant, hdfs, postgres):
    with Load(decant, postgres, hdfs).halfway() as run:
        run.terminate()
        run.communicate()
    assert run.returncode != 0
    wait_until(lambda: hdfs.names("out") == [])
    assert hdfs.names("_sqoop/out") == ["lock"]
    assert hdfs.names("_sqoop/out/lock") == []
