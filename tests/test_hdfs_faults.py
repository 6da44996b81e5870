"""A WebHDFS server that hangs up or falls silent in the middle of a file. It is a mock."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from hadoop_servers import site_file

ROWS = b"n\n" + b"1234567\n" * 10_000


class Node(BaseHTTPRequestHandler):
    """The NameNode and the DataNode of one folder. It fails at each request for `server.at`."""

    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", sent=None, **headers):
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def fail(self):
        self.close_connection = True
        if self.server.fault == "mute":
            self.server.ended.wait()

    def body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        data = b""
        while self.headers["Transfer-Encoding"] and (size := int(self.rfile.readline(), 16)):
            data += self.rfile.read(size + 2)[:-2]
        if self.headers["Transfer-Encoding"]:
            self.rfile.readline()
        return data

    def describe(self, path):
        files = self.server.files
        if path != "/" and path not in files:
            missing = {"exception": "FileNotFoundException", "message": path}
            return self.answer(404, {"RemoteException": missing})
        status = {
            "type": "FILE" if path in files else "DIRECTORY",
            "permission": "777",
            "group": "etl",
        }
        status |= {"length": len(files.get(path, "")), "modificationTime": 1, "pathSuffix": ""}
        return self.answer(200, {"FileStatus": status})

    def do_GET(self):
        url = urlsplit(self.path)
        path, query = url.path.removeprefix("/webhdfs/v1") or "/", dict(parse_qsl(url.query))
        files, operation, data = self.server.files, query["op"], self.body()
        if operation in ("OPEN", "CREATE") and "data" not in query:
            return self.answer(307, Location=f"http://{self.headers['Host']}{self.path}&data=1")
        if operation == "OPEN":
            offset = int(query["offset"])
            self.answer(200, files[path][offset:], sent=max(0, len(ROWS) // 2 - offset))
        elif operation == "CREATE":
            files[path] = data
        if operation == self.server.at:
            return self.fail()
        if operation == "GETFILESTATUS":
            return self.describe(path)
        if operation == "DELETE":
            files.pop(path, None)
        if operation.startswith("LISTSTATUS"):
            return self.answer(
                200,
                {
                    "DirectoryListing": {
                        "partialListing": {"FileStatuses": {"FileStatus": []}},
                        "remainingEntries": 0,
                    }
                },
            )
        return self.answer(201 if operation == "CREATE" else 200, {"boolean": True})

    do_PUT = do_DELETE = do_GET


@pytest.fixture
def node(decant):
    decant.write("conf/core-site.xml", site_file({"dfs.webhdfs.socket.read-timeout": "1s"}))
    decant.env |= {"HADOOP_CONF_DIR": "conf", "HADOOP_USER_NAME": "ann"}
    with ThreadingHTTPServer(("127.0.0.1", 0), Node) as server:
        server.files = {"/a.csv": ROWS}
        server.ended = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.mark.parametrize("fault", ["drop", "mute"])
@pytest.mark.parametrize("at", ["OPEN", "CREATE", "RENAME"])
def test_a_transfer_that_breaks_off_changes_no_target(decant, node, fault, at):
    node.fault, node.at = fault, at
    remote = f"webhdfs://127.0.0.1:{node.server_port}/a.csv"
    local = decant.write("a.csv", "n\n1\n")
    source, target = (remote, "a.csv") if at == "OPEN" else ("a.csv", remote)
    log = decant.run({"steps": [{"read_csv": source}, {"write_text": target}]}, status=1).log
    assert remote in log and (fault == "drop" or "silent" in log)
    assert node.files.pop("/a.csv") == ROWS
    # A NameNode that is given up is not asked to delete the hidden file either.
    assert [name[:9] for name in node.files] == (["/.decant-"] if at == "RENAME" else [])
    assert local.read_text() == "n\n1\n"
