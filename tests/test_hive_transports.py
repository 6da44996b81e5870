"""The ways to a HiveServer2 besides SASL on a socket, and a warehouse on HDFS."""

import base64
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hadoop_servers import start_hive
from hive_client import hive_client
from loopback import certificate
from server_launcher import free_port

pytestmark = pytest.mark.jvm


def framed(data):
    return struct.pack(">i", len(data)) + data


def read_frame(stream):
    return stream.read(struct.unpack(">i", stream.read(4))[0])


class Relay(BaseHTTPRequestHandler):
    """Passes each POST on to the real server, whose own HTTP mode listens on every interface."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        call = self.rfile.read(int(self.headers["Content-Length"]))
        login = "Basic " + base64.b64encode(b"ann:top secret").decode()
        if self.path != "/gateway/hive" or self.headers["Authorization"] != login:
            return self.send_error(401)
        self.server.hive.write(framed(call))
        self.server.hive.flush()
        reply = read_frame(self.server.hive)
        self.send_response(200)
        self.send_header("Content-Length", len(reply))
        self.end_headers()
        self.wfile.write(reply)


@pytest.fixture
def one_row(sqlite):
    sqlite("CREATE TABLE t AS SELECT 1 AS id, 'a' || char(10) || 'b' AS body")
    return sqlite


def test_https_with_a_password(decant, one_row, hive):
    trusted, context = certificate(decant.folder)
    with (
        socket.create_connection(hive.server.split(":")) as link,
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay,
    ):
        link.sendall(b"\1" + framed(b"PLAIN") + b"\2" + framed(b"\0ann\0x"))
        relay.hive = link.makefile("rwb")
        assert (relay.hive.read(1), read_frame(relay.hive)) == (b"\5", b"")
        relay.socket = context.wrap_socket(relay.socket, server_side=True)
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        url = f"jdbc:hive2://127.0.0.1:{relay.server_port}/{hive.name};transportMode=http;"
        url += "httpPath=gateway/hive;ssl=true;user=ann;password="
        assert "certificate" in decant("tables", url + "top secret", status=1).log
        decant.env["SSL_CERT_FILE"] = trusted
        log = decant("tables", url + "wrong secret", status=1).log
        assert "refused user ann" in log
        assert "wrong secret" not in log
        decant("copy", one_row.url, url + "top secret", "--table", "t")
        relay.shutdown()
    assert hive.rows("t") == [("1", "a\nb")]


def test_a_server_that_is_not_there_or_speaks_otherwise(decant, hive):
    assert "cannot connect" in decant("tables", f"hive://127.0.0.1:{free_port()}", status=1).log
    assert "must fit the server" in decant("tables", f"{hive.url}?auth=noSasl", status=1).log
    assert "only over HTTP" in decant("tables", f"{hive.jdbc};principal=hive/a@B", status=None).log
    assert "nope" in decant("tables", f"hive://{hive.server}/nope", status=1).log


def test_nosasl_with_the_warehouse_on_hdfs(decant, one_row, hdfs):
    settings = {
        "hive.server2.authentication": "NOSASL",
        "fs.defaultFS": "hdfs://" + hdfs.cluster.rpartition("@")[2],
        "dfs.replication": 1,
        "hive.metastore.warehouse.dir": f"{hdfs.path}/warehouse",
        "hive.exec.scratchdir": f"{hdfs.path}/scratch",
        "hive.user.install.directory": f"{hdfs.path}/user",
        "hive.repl.rootdir": f"{hdfs.path}/replication",
    }
    server = start_hive(more=settings)
    try:
        with hive_client(server.url, ";auth=noSasl") as hive:
            copy = ["copy", one_row.url, f"hive://ann@{hive.server}?auth=noSasl", "--table", "t"]
            decant(*copy)
            decant(*copy, "--mode", "append")
            assert hive.rows("t") == [("1", "a\nb")] * 2
            assert hdfs.lines("warehouse/t") == [b"1\1a\\nb"] * 2
            hive("DROP TABLE t")
            hive("CREATE TABLE t (id int, body string) STORED AS ORC")
            decant(*copy)
            assert hive.rows("t") == [("1", "a\nb")]
            assert [name for name in hdfs.names("scratch") if "decant" in name] == []
    finally:
        server.stop()
