"""A folder on HDFS, seen through clients that are not decant's."""

import http.client
import json
import secrets
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from hadoop_servers import java, site_file


def exchange(method, url, body=None):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    connection.request(method, f"{parts.path}?{parts.query}", body)
    reply = connection.getresponse()
    return reply.status, reply.getheader("Location"), reply.read()


class HdfsFolder:
    def __init__(self, url, web_url):
        self.cluster, self.web = url, urlsplit(web_url)
        self.web_address = f"{self.web.hostname}:{self.web.port}"
        self.path = f"/test_{secrets.token_hex(6)}"
        self.url, self.web_url = url + self.path, web_url + self.path
        self.ask("PUT", "", "MKDIRS")

    def configure(self, decant, more=None):
        settings = {
            "dfs.namenode.rpc-address": self.cluster.rpartition("@")[2],
            "dfs.namenode.http-address": self.web_address,
        }
        decant.write("conf/hdfs-site.xml", site_file(settings))
        decant.write("conf/core-site.xml", site_file(more or {}))
        decant.env["HADOOP_CONF_DIR"] = str(decant.folder / "conf")

    def ask(self, method, name, operation, body=None, **parameters):
        """The body of the answer, or None when the file is not there."""
        query = urlencode({"op": operation, "user.name": self.web.username, **parameters})
        path = quote(name if name.startswith("/") else f"{self.path}/{name}")
        url = f"http://{self.web_address}/webhdfs/v1{path}?{query}"
        status, location, answer = exchange(method, url)
        if status == 307:
            status, _, answer = exchange(method, location, body)
        assert status < 300 or status == 404, answer
        return None if status == 404 else answer

    def write(self, name, content, **parameters):
        data = content if isinstance(content, bytes) else content.encode()
        self.ask("PUT", name, "CREATE", data, overwrite="true", **parameters)

    def read(self, name):
        return self.ask("GET", name, "OPEN")

    def status(self, name):
        return json.loads(self.ask("GET", name, "GETFILESTATUS"))["FileStatus"]

    def names(self, folder=""):
        """Hidden ones too."""
        answer = self.ask("GET", folder, "LISTSTATUS")
        listed = json.loads(answer)["FileStatuses"]["FileStatus"] if answer else []
        return [each["pathSuffix"] for each in listed]

    def lines(self, folder):
        """Those of the files that Hadoop takes for data."""
        data = [name for name in self.names(folder) if name[0] not in "._"]
        return [line for name in data for line in self.read(f"{folder}/{name}").splitlines()]

    def shell(self, *words):
        """What `hadoop fs` prints. It speaks RPC, not WebHDFS."""
        cluster = "hdfs://" + self.cluster.rpartition("@")[2]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "core-site.xml").write_text(site_file({"fs.defaultFS": cluster}))
            command = java("hdfs", folder, "org.apache.hadoop.fs.FsShell", *words)
            return subprocess.run(command, capture_output=True, check=True).stdout


@contextmanager
def gateway(hdfs, meddle):
    """Stand before the NameNode, and yield the folder's address by that way.

    `meddle(operation, status, body)` sees each answer before it is passed on, and may return the
    number of its bytes after which to hang up. Reads come through it too.
    """

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            operation = parse_qs(urlsplit(self.path).query)["op"][0]
            status, location, body = exchange(self.command, f"http://{hdfs.web_address}{self.path}")
            if operation == "OPEN" and self.path.endswith("&data=true"):
                status, location, body = exchange("GET", location)
            elif operation == "OPEN" and location:
                location = f"http://127.0.0.1:{self.server.server_port}{self.path}&data=true"
            cut = meddle(operation, status, body)
            if cut == 0:
                return
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            if location:
                self.send_header("Location", location)
            self.end_headers()
            self.wfile.write(body[:cut])

        do_GET = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"webhdfs://{hdfs.web.username}@127.0.0.1:{server.server_port}{hdfs.path}"
        finally:
            server.shutdown()
