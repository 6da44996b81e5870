"""Runs on a real YARN, which has one NodeManager, as `--spark yarn`."""

import json
import os
import shutil
import signal
import urllib.request

import pytest
from hadoop_servers import start_yarn
from harness import wait_until
from spark_servers import spark_home
from stages import group, read, sales_csv

pytestmark = pytest.mark.jvm


@pytest.fixture
def yarn(decant, hdfs):
    """The server, with decant set up as on a machine at the cluster's edge."""
    home = spark_home()
    settings = {
        # Otherwise each run packs and uploads 450 MB.
        "yarn.jars": f"local:{home}/jars/*",
        "yarn.stagingDir": f"{hdfs.url}/staging",
        "executor.instances": 1,
        "executor.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "yarn.am.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "ui.enabled": "false",
        "driver.host": "127.0.0.1",
    }
    lines = [f"spark.{name} {value}\n" for name, value in settings.items()]
    decant.write("conf/spark-defaults.conf", "".join(lines))
    hdfs.configure(decant, {"fs.defaultFS": hdfs.cluster})
    folder = decant.env["HADOOP_CONF_DIR"]
    decant.env |= {"SPARK_HOME": str(home), "SPARK_CONF_DIR": folder, "SPARK_LOCAL_IP": "127.0.0.1"}
    server = start_yarn()
    try:
        shutil.copy(f"{server.folder}/yarn-site.xml", folder)
        yield server
    finally:
        server.stop()


def states(yarn):
    with urllib.request.urlopen(f"{yarn.url}/ws/v1/cluster/apps") as reply:
        found = (json.load(reply)["apps"] or {}).get("app", [])
    return [each["state"] for each in sorted(found, key=lambda each: each["id"])]


def test_a_run_leaves_its_rows_and_an_interrupted_one_leaves_the_queue(decant, hdfs, yarn):
    hdfs.write("sales.csv", sales_csv(20_000))
    steps = [read(f"{hdfs.url}/sales.csv"), group("sum"), {"write_text": "${OUT}"}]
    decant.write("p.yaml", {"steps": steps})
    decant("run", "p.yaml", "-p", "OUT=one.csv")
    run = ("run", "p.yaml", "-p", f"OUT={hdfs.url}/out.csv", "--spark", "yarn", "--partitions", 2)
    assert "Application application_" in decant(*run).log
    header, *rows = (decant.folder / "one.csv").read_bytes().splitlines()
    assert hdfs.names("out.csv") == ["part-00000.csv", "part-00001.csv"]
    assert [line for line in hdfs.lines("out.csv") if line != header] == rows
    wait_until(lambda: states(yarn) == ["FINISHED"])

    # Without its node, YARN starts nothing more.
    os.kill(yarn.other_pids[0], signal.SIGSTOP)
    with decant.start(*run) as waiting:
        waiting.wait_until(lambda: states(yarn) == ["FINISHED", "ACCEPTED"])
        (user,) = hdfs.names("staging")
        assert hdfs.names(f"staging/{user}/.sparkStaging")
        waiting.terminate()
        waiting.communicate(timeout=300)
    assert waiting.returncode == 1
    assert states(yarn) == ["FINISHED", "KILLED"]
    assert not hdfs.names(f"staging/{user}/.sparkStaging")
