"""Starts a real standalone Spark master and two workers on loopback."""

from __future__ import annotations

import json
import os
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

from server_launcher import Launcher, Server, free_port

ROOT = Path(__file__).resolve().parent.parent
WORKERS = 2


def spark_prefix() -> Path:
    """Install Spark and its Java if need be."""
    script = "source tools/toolchain.sh && environment spark/environment.yml"
    return Path(subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).strip())


def spark_home() -> Path:
    return spark_prefix() / "lib/python3.11/site-packages/pyspark"


def master_state(url: str) -> dict[str, Any]:
    try:
        with urllib.request.urlopen(f"{url}/json/", timeout=5) as reply:
            state: dict[str, Any] = json.load(reply)
    except (OSError, ValueError):
        return {}
    return state


def start_spark(_durable: bool = False) -> Server:
    prefix, home = spark_prefix(), spark_home()
    launcher = Launcher("spark", refuses_root=False)
    folder, port, web_port = launcher.folder, free_port(), free_port()
    url, web = f"spark://127.0.0.1:{port}", f"http://127.0.0.1:{web_port}"
    settings = launcher.write(
        "spark-defaults.conf",
        "spark.master.rest.enabled false\n"
        "spark.worker.cleanup.enabled true\n"
        "spark.worker.cleanup.interval 60\n"
        "spark.worker.cleanup.appDataTtl 60\n"
        "spark.ui.enabled false\n"
        "spark.driver.host 127.0.0.1\n",
    )
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_CONF_DIR": str(folder),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "JAVA_HOME": str(prefix / "lib/jvm"),
    }
    launcher.options["env"] = (
        os.environ
        | variables
        | {
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_DAEMON_MEMORY": "512m",
            "SPARK_DAEMON_JAVA_OPTS": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
            "SPARK_LOCAL_DIRS": str(folder / "scratch"),
        }
    )

    def daemon(name: str, host: str, *words: str) -> list[str]:
        program = [str(home / "bin/spark-class"), f"org.apache.spark.deploy.{name}"]
        return [*program, "--host", host, "--properties-file", str(settings), *words]

    for number in range(WORKERS):
        launcher.spawn(
            daemon(
                "worker.Worker",
                # Spark speculates only on another host.
                f"127.0.0.{number + 1}",
                *("--webui-port", str(free_port()), "--cores", "1", "--memory", "2g"),
                *("--work-dir", str(folder / f"worker-{number}"), url),
            )
        )
    server = launcher.serve(
        daemon("master.Master", "127.0.0.1", "--port", str(port), "--webui-port", str(web_port)),
        lambda: master_state(web).get("aliveworkers") == WORKERS,
        url,
    )
    server.other_urls = {"spark_web": web}
    server.variables = variables
    return server
