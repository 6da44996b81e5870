"""Runs the processes of a throwaway server."""

from __future__ import annotations

import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WAIT_SECONDS = 180
# Below those that the kernel hands out, so that no connection takes one before its server does.
PORTS = iter(random.sample(range(20_000, 32_768), 10_000))


@dataclass
class Server:
    """A running server, whose data is deleted when it stops."""

    url: str
    pid: int
    folder: str
    # Its further processes, and its further addresses by name.
    other_pids: list[int] = field(default_factory=list)
    other_urls: dict[str, str] = field(default_factory=dict)
    # What else its clients need in their environment.
    variables: dict[str, str] = field(default_factory=dict)

    def running_pids(self) -> list[int]:
        """List the processes that are alive and are still this server's."""
        alive = []
        for pid in (self.pid, *self.other_pids):
            with suppress(OSError):
                if self.folder.encode() in Path(f"/proc/{pid}/cmdline").read_bytes():
                    alive.append(pid)
        return alive

    def is_running(self) -> bool:
        return self.pid in self.running_pids()

    def stop(self) -> None:
        """End the server at once and delete its data."""
        quickest = signal.SIGQUIT if self.url.startswith("postgresql") else signal.SIGKILL
        for pid in self.running_pids():
            os.kill(pid, quickest)
        deadline = time.monotonic() + WAIT_SECONDS
        while self.running_pids() and time.monotonic() < deadline:
            time.sleep(0.05)
        shutil.rmtree(self.folder, ignore_errors=True)


def free_port() -> int:
    for port in PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise RuntimeError("no port is free")


def succeeds(command: list[str]) -> Callable[[], bool]:
    return lambda: subprocess.run(command, capture_output=True, check=False).returncode == 0


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Launcher:
    """Runs a server's programs in a new folder, as "nobody" if it refuses root and we are."""

    def __init__(self, name: str, refuses_root: bool = True) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"decant-{name}-"))
        self.log = self.folder / "log"
        self.options: dict[str, Any] = {"cwd": self.folder, "stdin": subprocess.DEVNULL}
        self.processes: list[subprocess.Popen[bytes]] = []
        if refuses_root and os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o644)
        return path

    def spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            self.processes.append(
                subprocess.Popen(
                    command, stdout=log, stderr=log, start_new_session=True, **self.options
                )
            )
        return self.processes[-1]

    def run(self, command: list[str]) -> None:
        if self.spawn(command).wait() != 0:
            raise self.failure(command)

    def serve(self, command: list[str], is_ready: Callable[[], bool], url: str) -> Server:
        """Start a server's last process, and wait until it is ready."""
        process = self.spawn(command)
        deadline = time.monotonic() + WAIT_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            if is_ready():
                others = [each.pid for each in self.processes[:-1] if each.poll() is None]
                return Server(url, process.pid, str(self.folder), others)
            time.sleep(0.1)
        raise self.failure(command)

    def failure(self, command: list[str]) -> RuntimeError:
        for process in self.processes:
            process.kill()
        log = self.log.read_text(errors="replace")[-20_000:]
        shutil.rmtree(self.folder, ignore_errors=True)
        return RuntimeError(f"{command[0]} did not start:\n{log}")
