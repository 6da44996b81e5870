"""Runs the binary, and reads what it left."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("DECANT_BIN", ROOT / "build/bin/decant"))
# A child's peak memory starts from its parent's, so a small process must stand in between.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def wait_until(condition):
    """Return its first true answer."""
    deadline = time.monotonic() + 90
    while not (answer := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return answer


class Process(subprocess.Popen):
    def __exit__(self, kind, *rest):
        """A test that has failed does not wait for a process that may never end."""
        if kind is not None:
            self.kill()
        return super().__exit__(kind, *rest)

    def wait_until(self, condition):
        """It must still be running then."""
        wait_until(lambda: condition() or self.poll() is not None)
        assert self.poll() is None, self.stderr.read()


@dataclass
class Outcome:
    status: int
    out: str
    log: str
    rows: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)


class Decant:
    """The binary, run in a folder of its own that is also its home."""

    def __init__(self, folder):
        self.folder = folder
        inherited = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
        self.env = {name: os.environ[name] for name in inherited if name in os.environ}
        self.env |= {"HOME": str(folder), "TZ": "UTC", "LC_ALL": "en_US.UTF-8"}

    def write(self, name, content):
        """Write text, bytes, or a dict as a YAML pipeline."""
        if isinstance(content, dict):
            content = yaml.safe_dump({"decant": 1, **content}, sort_keys=False, allow_unicode=True)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *args, env=None, **options):
        return Process(
            [BINARY, *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            **options,
        )

    def __call__(self, *args, status=0, **options):
        """Run a command, and check its exit status unless that is None."""
        with self.start(*args, **options) as process:
            out, log = process.communicate(timeout=300)
        assert status is None or process.returncode == status, f"exit {process.returncode}\n{log}"
        return Outcome(process.returncode, out, log)

    def peak_megabytes(self, *args):
        """Run a command that must succeed, and give the most memory that it held."""
        command = [sys.executable, "-S", "-c", MEASURE, BINARY, *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return int(done.stdout) / 1024

    def run(self, pipeline, *args, **options):
        """Run a file, or a pipeline given as a dict, and capture the rows of its steps."""
        if isinstance(pipeline, dict):
            pipeline = self.write("pipeline.yaml", pipeline).name
        capture = self.folder / ".capture.jsonl"
        outcome = self("run", pipeline, *args, "--capture", capture, **options)
        for line in capture.read_bytes().splitlines() if capture.exists() else []:
            record = json.loads(line)
            if "fields" in record:
                names = (f"{each['name']} {each['type']}" for each in record["fields"])
                outcome.fields[record["step"]] = ", ".join(names)
            else:
                outcome.rows.setdefault(record["step"], []).append(record["row"])
        capture.unlink(missing_ok=True)
        return outcome


class Database:
    """A database of one test's own, seen through a client that is not decant's."""

    def __init__(self, url, connection):
        self.url = url
        self.connection = connection

    def __call__(self, sql, *parameters):
        """Run a statement, which commits at once, and return its rows as tuples."""
        cursor = self.connection.cursor()
        cursor.execute(sql, *([parameters] if parameters else []))
        return [tuple(row) for row in cursor.fetchall()] if cursor.description else []
