"""Fetches the jars of the JVM servers that tests run."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

POMS = Path(__file__).resolve().parent.parent / "tests" / "servers"


def class_path(name: str) -> str:
    """Give the jars of tests/servers/NAME.xml, which are kept beside the toolchain."""
    pom = POMS / f"{name}.xml"
    cache = Path(os.environ["DECANT_TOOLCHAIN"]).parent
    folder = cache / f"jars-{name}-{hashlib.sha256(pom.read_bytes()).hexdigest()[:12]}"
    with (cache / "jars.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            if not shutil.which("mvn"):
                raise RuntimeError(f"{name} needs Java 17 and Maven: install them")
            print(f"Fetching the jars of {name} into {folder}", file=sys.stderr)
            goal = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
            # The JDK that comes with Spark does not know this machine's certificates.
            env = dict(os.environ)
            if Path(env.get("JAVA_HOME", "/")).is_relative_to(cache):
                del env["JAVA_HOME"]
            command = ["mvn", "-q", "-B", "-f", str(pom), *goal]
            subprocess.run(command, env=env, stdout=sys.stderr, check=True)
            (folder / ".complete").touch()
    return f"{folder}/*"
