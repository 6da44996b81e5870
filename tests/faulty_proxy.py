"""A proxy on this machine that passes bytes on until it is time for its fault."""

import select
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class FaultyProxy:
    """Stands before the server of `url`, and strikes once.

    That is when a client sends the bytes `at`, or when a connection has carried that many.
    "drop" closes the connection, "mute" passes no more of it on, and "freeze" mutes new ones too.
    """

    def __init__(self, url, fault, at):
        parts = urlsplit(url)
        self.server = (parts.hostname, parts.port)
        self.fault = fault
        self.at = at
        self.struck = threading.Event()
        self.ended = threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.url = url.replace(f"{parts.hostname}:{parts.port}", address)
        self.threads = [threading.Thread(target=self.accept)]

    def __enter__(self):
        self.threads[0].start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.listener.shutdown(socket.SHUT_RDWR)
        for thread in self.threads:
            thread.join()
        self.listener.close()

    def accept(self):
        with suppress(OSError):
            while True:
                self.threads.append(
                    threading.Thread(target=self.serve, args=self.listener.accept()[:1])
                )
                self.threads[-1].start()

    def serve(self, client):
        with client, socket.create_connection(self.server) as server, suppress(OSError):
            if self.pass_on(client, server) and self.fault != "drop":
                self.ended.wait()

    def pass_on(self, client, server):
        """Return whether the fault has ended it."""
        carried = 0
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while not self.ended.is_set():
            for source in select.select([client, server], [], [], 0.05)[0]:
                data = source.recv(1 << 16)
                carried += len(data)
                if not data:
                    return False
                if self.struck.is_set() and self.fault == "freeze":
                    return True
                is_due = self.at in data if isinstance(self.at, bytes) else carried > self.at
                if is_due and not self.struck.is_set():
                    self.struck.set()
                    return True
                (server if source is client else client).sendall(data)
        return False
