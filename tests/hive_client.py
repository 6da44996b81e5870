"""Hive as its own JDBC driver sees it."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from hadoop_servers import java

SOURCE = Path(__file__).parent / "servers/HiveClient.java"

# Texts that a delimited file loses unless all goes right. Hadoop drops a file's first U+FEFF.
HARD_TEXTS = ["\ufeffmark", "", "null", "\\N", "a\nb\r\nc", "\x01\x02\t,|", "\\n\\", "é🙂 '${x}' "]


class Hive:
    """Runs statements in one database, and gives their rows as tuples of texts."""

    def __init__(self, server, process):
        self.server = urlsplit(server).netloc
        self.process = process
        self.name = "default"

    def __call__(self, sql):
        print(sql, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert isinstance(answer, list), answer
        return [tuple(row) for row in answer]

    def rows(self, table):
        """Sort them here, since ORDER BY would start a job."""
        return sorted(self(f"SELECT * FROM {table}"), key=repr)

    def types(self, table):
        return ", ".join(f"{name} {kind}" for name, kind, _ in self(f"DESCRIBE {table}"))

    @property
    def url(self):
        return f"hive://{self.server}/{self.name}"

    @property
    def jdbc(self):
        return f"jdbc:hive2://{self.server}/{self.name}"

    @contextmanager
    def new_database(self):
        self.name = f"test_{secrets.token_hex(6)}"
        self(f"CREATE DATABASE {self.name}")
        self(f"USE {self.name}")
        yield self
        self(f"DROP DATABASE {self.name} CASCADE")


@contextmanager
def hive_client(server=None, settings=""):
    assert server or "DECANT_TEST_HIVE" in os.environ, "run the tests with ./dev test --all"
    server = server or os.environ["DECANT_TEST_HIVE"]
    command = java(
        "hive", SOURCE.parent, str(SOURCE), server.replace("hive:", "jdbc:hive2:") + settings
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes, text=True) as process:
        yield Hive(server, process)
