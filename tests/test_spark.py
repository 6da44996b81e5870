"""Runs on a real standalone Spark cluster, with a master and two workers."""

import fcntl
import json
import os
import signal
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import wait_until
from stages import PIPELINES, counts, joined_parts, read, sales_csv, shops_csv

pytestmark = pytest.mark.jvm


@pytest.fixture
def spark(decant):
    """The flags that lead to the cluster."""
    assert "DECANT_TEST_SPARK" in os.environ, "there is no Spark: run ./dev test --all"
    for name in ("SPARK_HOME", "SPARK_CONF_DIR", "SPARK_LOCAL_IP", "JAVA_HOME"):
        decant.env[name] = os.environ[name]
    # Some tests need both of its two cores.
    with Path(os.environ["SPARK_CONF_DIR"], "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield ("--spark", os.environ["DECANT_TEST_SPARK"], "--partitions", 4)


def report_of(decant, name="report.json"):
    return json.loads((decant.folder / name).read_text())


def applications():
    with urllib.request.urlopen(os.environ["DECANT_TEST_SPARK_WEB"] + "/json/") as reply:
        state = json.load(reply)
    return {each["id"]: each["state"] for each in state["activeapps"] + state["completedapps"]}


def event_log(decant):
    """The flags that have Spark write one."""
    folder = decant.folder / "events"
    folder.mkdir()
    settings = {"enabled": "true", "dir": folder, "compress": "false", "rolling.enabled": "false"}
    return [f"--spark-conf=spark.eventLog.{name}={value}" for name, value in settings.items()]


def events(decant):
    return "".join(path.read_text() for path in (decant.folder / "events").glob("app-*"))


def ended_tasks(decant):
    ends = [json.loads(line) for line in events(decant).splitlines() if "ListenerTaskEnd" in line]
    return [(end["Task End Reason"]["Reason"], end["Task Info"]["Speculative"]) for end in ends]


def all_pipelines():
    """As branches of one transformation, which takes one Spark application."""
    steps = []
    for name, own in PIPELINES.items():
        text = json.dumps([*own, {"write_text": f"${{OUT}}/{name}.csv"}])
        for label in ("sales", "shops", "left", "right"):
            text = text.replace(f': "{label}"', f': "{label} for {name}"')
        steps += [{"name": f"{name} {n}", **step} for n, step in enumerate(json.loads(text))]
    return {"steps": steps}


def test_a_filter_groups_a_sort_a_join_and_a_lookup_give_the_rows_of_one_machine(decant, spark):
    decant.write("sales.csv", sales_csv(20_000, notes=["plain", "two\nlines"]))
    decant.write("shops.csv", shops_csv())
    decant.write("p.yaml", all_pipelines())
    decant("run", "p.yaml", "-p", "OUT=one", "--report", "one.json")
    log = decant("run", "p.yaml", "-p", "OUT=many", "--report", "report.json", *spark).log
    for name in PIPELINES:
        expected = (decant.folder / f"one/{name}.csv").read_bytes()
        assert joined_parts(decant.folder / f"many/{name}.csv") == expected, name
    report = report_of(decant)
    assert counts(report) == counts(report_of(decant, "one.json"))
    assert report["spark_application"] in log
    wait_until(lambda: applications()[report["spark_application"]] == "FINISHED")


def test_hdfs_to_hdfs(decant, spark, hdfs):
    text = sales_csv(20_000)
    hdfs.write("sales.csv", text)
    steps = [read(f"{hdfs.url}/sales.csv"), {"filter": "units < 90"}, {"write_text": "${OUT}"}]
    decant.write("p.yaml", {"steps": steps})
    decant("run", "p.yaml", "-p", "OUT=one.csv")
    decant("run", "p.yaml", "-p", f"OUT={hdfs.url}/out.csv", *spark, "--local-files", "driver")
    assert hdfs.names("out.csv") == [f"part-0000{n}.csv" for n in range(4)]
    header, *rows = (decant.folder / "one.csv").read_bytes().splitlines()
    assert [line for line in hdfs.lines("out.csv") if line != header] == rows


def assert_no_password_reached_spark(decant, database):
    logs = Path(os.environ["SPARK_CONF_DIR"]).glob("worker-*/*/*/stderr")
    seen = events(decant) + "".join(path.read_text() for path in logs)
    assert "SparkListenerJobEnd" in seen
    assert urlsplit(database.url).password not in seen


@pytest.fixture
def table(postgres):
    postgres(
        "CREATE TABLE t AS SELECT n, n / 8.0 AS x, now() AS at FROM generate_series(1, 9000) n"
    )
    postgres("VACUUM t")
    return postgres


def test_postgres_to_parquet(decant, spark, table):
    flags = ("--table", "t", "--report", "report.json", *spark, *event_log(decant))
    decant("copy", table.url, "lake", *flags)
    assert len(list((decant.folder / "lake/t").glob("*.parquet"))) == 4
    decant("verify", table.url, "lake", "--table", "t")
    assert report_of(decant)["spark_application"] in applications()
    assert_no_password_reached_spark(decant, table)


def test_executors_log_in_to_mysql(decant, spark, mysql):
    mysql("CREATE TABLE m (id int PRIMARY KEY, name varchar(9))")
    mysql("INSERT INTO m VALUES (1, 'a'), (2, NULL)")
    decant("copy", mysql.url, "lake", "--table", "m", *spark, *event_log(decant))
    decant("verify", mysql.url, "lake", "--table", "m")
    assert_no_password_reached_spark(decant, mysql)


def test_a_job_runs_its_transformations_in_one_application(decant, spark, table):
    table("CREATE TABLE big (LIKE t)")
    # Only the driver's environment says where the table is.
    table("CREATE SCHEMA other; ALTER TABLE t SET SCHEMA other; CREATE TABLE t (LIKE other.t)")
    table("SET search_path = other, public")
    decant.env["PGOPTIONS"] = "-c search_path=other,public"
    load = [
        {"read_table": {"connection": table.url, "table": "t"}},
        {"filter": "n > 4000"},
        {"write_table": {"connection": table.url, "table": "big"}},
    ]
    decant.write("load.yaml", {"steps": load})
    entries = [{"transformation": "load.yaml", "name": name} for name in ("one", "two")]
    decant.write("job.yaml", {"entries": entries})
    log = decant("run", "job.yaml", *spark, *event_log(decant)).log
    assert sorted(table("SELECT * FROM big")) == sorted(table("SELECT * FROM t WHERE n > 4000") * 2)
    assert log.count("Application app-") == 1
    assert_no_password_reached_spark(decant, table)


def test_an_incremental_sqoop_import(decant, spark, postgres):
    postgres(
        "CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 5000)"
    )
    url = urlsplit(postgres.url)
    login = ["--username", url.username, "--password", url.password]
    connect = ["--connect", f"jdbc:postgresql://{url.hostname}:{url.port}{url.path}", *login]
    how = ["--incremental", "append", "--check-column", "id", "--last-value", 100]
    log = decant("sqoop", "import", *connect, "--table", "t", "--target-dir", "t", *how, *spark).log
    found = [
        int(line) for path in decant.folder.glob("t/part*") for line in path.read_text().split()
    ]
    assert sorted(found) == list(range(101, 5001))
    assert "Application app-" in log


def tasks_within(folder):
    """Each running `decant task` whose working folder that is, and its executor."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_task = (process / "cmdline").read_bytes().endswith(b"/decant\0task\0")
            if is_task and (process / "cwd").resolve() == folder:
                parent = (process / "stat").read_text().rpartition(")")[2].split()[1]
                found.append((int(process.name), int(parent)))
    return found


def freeze_a_writer(decant, run):
    """Stop a task that has begun its file, and return it with its executor."""
    while run.poll() is None:
        for task, executor in tasks_within(decant.folder):
            with suppress(OSError):
                os.kill(task, signal.SIGSTOP)
                if any("/out.csv/" in os.readlink(f) for f in Path(f"/proc/{task}/fd").iterdir()):
                    return task, executor
            with suppress(OSError):
                os.kill(task, signal.SIGCONT)
        time.sleep(0.005)
    pytest.fail("no task was caught writing:\n" + run.stderr.read())


@pytest.fixture
def sorting(decant):
    """A pipeline in p.yaml, and the bytes that it must write."""
    header, _, rows = sales_csv(20_000).partition("\n")
    decant.write("sales.csv", header + "\n" + rows * 20)
    decant.write("p.yaml", {"steps": [read(), {"sort": "price"}, {"write_text": "${OUT}"}]})
    decant("run", "p.yaml", "-p", "OUT=one.csv")
    return (decant.folder / "one.csv").read_bytes()


def test_killing_an_executor_leaves_each_row_once(decant, spark, sorting):
    with decant.start("run", "p.yaml", "-p", "OUT=out.csv", *spark, *event_log(decant)) as run:
        _, executor = freeze_a_writer(decant, run)
        os.kill(executor, signal.SIGKILL)
        log = run.communicate(timeout=300)[1]
    assert run.returncode == 0, log
    assert joined_parts(decant.folder / "out.csv") == sorting
    assert ("ExecutorLostFailure", False) in ended_tasks(decant)


def test_speculation_leaves_each_row_once(decant, spark, sorting):
    eager = {"": "true", ".quantile": "0.25", ".multiplier": "1.1", ".efficiency.enabled": "false"}
    flags = [f"--spark-conf=spark.speculation{name}={value}" for name, value in eager.items()]
    with decant.start(
        "run", "p.yaml", "-p", "OUT=out.csv", *spark, *flags, *event_log(decant)
    ) as run:
        freeze_a_writer(decant, run)
        log = run.communicate(timeout=300)[1]
    assert run.returncode == 0, log
    assert joined_parts(decant.folder / "out.csv") == sorting
    assert ("Success", True) in ended_tasks(decant)


def test_an_interrupt_publishes_nothing_and_ends_the_tasks(decant, spark, sorting):
    with decant.start("run", "p.yaml", "-p", "OUT=out.csv", *spark) as run:
        freeze_a_writer(decant, run)
        run.terminate()
        run.communicate(timeout=300)
    assert run.returncode == 1
    assert not (decant.folder / "out.csv").exists()
    wait_until(lambda: not tasks_within(decant.folder))


def test_a_bad_value_reads_as_on_one_machine(decant, spark):
    decant.write("sales.csv", sales_csv(900) + "900,x,many,1,1,x\n")
    decant.write("p.yaml", {"steps": [read(), {"write_text": "out.csv"}]})
    decant("run", "p.yaml", "--report", "one.json", status=1)
    decant("run", "p.yaml", "--report", "report.json", "--spark", "local[2]", *spark[2:], status=1)
    assert report_of(decant)["errors"] == report_of(decant, "one.json")["errors"]
    assert report_of(decant)["spark_application"].startswith("local-")
    assert not (decant.folder / "out.csv").exists()


def test_a_missing_spark_is_named(decant, spark):
    decant.write("sales.csv", sales_csv(9))
    log = decant.run({"steps": [read()]}, *spark, env={"SPARK_HOME": "nowhere"}, status=1).log
    assert "cannot start nowhere/bin/spark-submit" in log
