"""HBase, seen through its own Java client."""

import os
import secrets
import subprocess

from harness import ROOT


def as_bytes(value):
    return value if isinstance(value, bytes) else value.encode()


class HBase:
    """Rows are {key: {"family:qualifier": value}}. Text that is put is taken for UTF-8."""

    def __init__(self):
        assert "DECANT_TEST_HBASE" in os.environ, "run these tests with ./dev test --all"
        self.url = os.environ["DECANT_TEST_HBASE"]
        self.process = subprocess.Popen(
            self.java(ROOT / "tests/servers/HBaseClient.java"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    @staticmethod
    def java(*words):
        return [
            "java",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.net.preferIPv4Stack=true",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "-cp",
            os.environ["DECANT_TEST_HBASE_CLASSPATH"],
            *map(str, words),
        ]

    def close(self):
        self.process.communicate(timeout=60)

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, "HBase's client has ended"
        return answer.split()

    @staticmethod
    def new_name():
        return f"t_{secrets.token_hex(6)}"

    def table(self, *families, rows=None, name=None):
        name = name or self.new_name()
        self.ask("create", name, *families)
        self.put(name, rows or {})
        return name

    def put(self, table, rows, timestamp=None):
        stamp = [] if timestamp is None else [str(timestamp)]
        cells = (
            [as_bytes(part).hex() for part in (key, *as_bytes(column).split(b":", 1), value)]
            for key, row in rows.items()
            for column, value in row.items()
        )
        self.ask("put", table, *(",".join(cell + stamp) for cell in cells))

    def rows(self, table):
        """Keys and values are bytes. None if there is no such table."""
        cells = self.ask("scan", table)
        if cells == ["absent"]:
            return None
        rows = {}
        for cell in cells:
            key, family, qualifier, value = map(bytes.fromhex, cell.split(","))
            rows.setdefault(key, {})[(family + b":" + qualifier).decode()] = value
        return rows

    def texts(self, table):
        return {
            key.decode(): {column: value.decode() for column, value in row.items()}
            for key, row in self.rows(table).items()
        }
