"""Steps and entries that speak HTTP, against servers on this machine."""

import gzip
import json
import signal
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from loopback import certificate
from pipelines import rows, steps
from server_launcher import free_port

LOGIN = {"user": "ann", "password": "s3cret!"}
BASIC = "Basic YW5uOnMzY3JldCE="


class Handler(BaseHTTPRequestHandler):
    """Records each request. Its query says how to answer."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(
            SimpleNamespace(
                line=f"{self.command} {self.path}",
                headers=self.headers,
                body=body,
                client=self.client_address,
            )
        )
        query = dict(parse_qsl(urlsplit(self.path).query))
        if "hang" in query:
            self.server.hanging.set()
            self.server.ended.wait()
            return
        text = "é".encode(query.get("bytes", "utf-8"))
        self.send_response(302 if "to" in query else int(query.get("status", 200)))
        if "to" in query:
            self.send_header("Location", query["to"])
        if "gzip" in query:
            text = gzip.compress(text)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Type", query.get("type", "text/plain"))
        self.send_header("Content-Length", str(len(text) + ("cut" in query)))
        self.send_header("Twice", "1")
        self.send_header("Twice", "2")
        self.end_headers()
        self.wfile.write(text)
        self.close_connection = "cut" in query

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(context=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.seen, server.hanging, server.ended = [], threading.Event(), threading.Event()
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' if context else ''}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.ended.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def web(serve):
    return serve()


def call(decant, step, options, values=("v",), *, kettle=False, **more):
    """Run a step on a row for each value of the field `v`; with `kettle`, as a Kettle file."""
    source = rows("v string", [[value] for value in values])
    decant.write("call.yaml", steps(source, {step: options, "name": "call"}, kettle=kettle))
    if kettle:
        decant("convert", "call.yaml", "call.ktr", "--force")
    return decant.run("call.ktr" if kettle else "call.yaml", **more)


def field(name):
    return [{"name": name, "field": "v"}]


def test_requests_carry_fields_over_one_connection(decant, web):
    options = {
        "url": f"{web.url}/a b?gzip=1",
        "method": "PUT",
        "body_field": "v",
        "headers": field("X-V"),
        "parameters": field("q"),
        "matrix_parameters": field("m"),
        "status_as": "status",
        "headers_as": "headers",
        **LOGIN,
    }
    outcome = call(decant, "http", options, ["a&b c", "2"], kettle=True)
    first, second = web.seen
    assert first.line == "PUT /a%20b;m=a%26b%20c?gzip=1&q=a%26b+c"
    assert (first.body, first.headers["X-V"]) == (b"a&b c", "a&b c")
    assert first.headers["Content-Type"] == "application/json"
    assert first.headers["Authorization"] == BASIC
    assert first.client == second.client
    *values, headers = outcome.rows["call"][0]
    assert values == ["a&b c", "é", 200]
    assert json.loads(headers)["Twice"] == ["1", "2"]


@pytest.mark.parametrize(("kettle", "line"), [(True, "GET /"), (False, "GET /?q=v")])
def test_kettles_rest_client_sends_no_parameters_with_a_get(decant, web, kettle, line):
    call(decant, "http", {"url": web.url, "parameters": field("q")}, kettle=kettle)
    assert web.seen[0].line == line


@pytest.mark.parametrize(
    ("query", "charset", "text"),
    [
        ("", "", "Ã©"),
        ("", "UTF-8", "é"),
        ("type=application/json", "", "é"),
        ("bytes=cp850&type=text/plain;charset=IBM850", "UTF-8", "é"),
    ],
)
def test_an_answer_is_read_in_its_character_set(decant, web, query, charset, text):
    options = {"url": f"{web.url}/?{query}", "charset": charset}
    assert call(decant, "http_get", options, kettle=True).rows["call"] == [["v", text]]


def test_a_refusal_fails_yaml_unless_its_status_is_kept(decant, web):
    options = {"url": f"{web.url}/?status=500"}
    assert "status 500" in call(decant, "http", options, ["1", "2"], status=1).log
    assert len(web.seen) == 1
    assert call(decant, "http", options | {"status_as": "s"}).rows["call"] == [["v", "é", 500]]
    assert call(decant, "http_get", options, kettle=True).rows["call"] == [["v", "Ã©"]]
    call(decant, "http_get", {"url": f"{web.url}/?status=401"}, kettle=True, status=1)


def test_a_failed_call_takes_the_error_hop(decant, web):
    urls = [f"{web.url}/?cut=1", web.url, f"file://{decant.write('local', 'x')}"]
    step = {"http": {"url_field": "v"}, "on_error": "bad"}
    source = rows("v string", [[url] for url in urls])
    outcome = decant.run(steps(source, step, {"pass": {}, "name": "bad"}))
    assert outcome.rows["http"] == [[web.url, "é"]]
    assert [row[0] for row in outcome.rows["bad"]] == [urls[0], urls[2]]


def test_posts_forms_texts_and_files(decant, web):
    decant.write("é", b"\xff\x00")
    post = {"url": web.url, "charset": "UTF-8"}
    header = {"name": "Content-Type", "field": "v", "header": True}
    call(decant, "http_post", post | {"parameters": field("a b")}, ["é"], kettle=True)
    call(decant, "http_post", post | {"query": field("q")}, ["é"], kettle=True)
    call(decant, "http_post", post | {"body_field": "v", "parameters": [header]}, ["a/b"])
    call(decant, "http_post", post | {"body_field": "v", "body_is_path": True}, ["é"])
    assert [seen.body for seen in web.seen] == [b"a+b=%C3%A9", b"q=%E9", b"a/b", b"\xff\x00"]
    assert web.seen[0].headers["Content-Type"] == "text/xml; UTF-8"
    assert web.seen[2].headers.get_all("Content-Type") == ["a/b"]


def test_a_value_cannot_start_another_header(decant, web):
    options = {"url": web.url, "headers": field("X-V")}
    assert "line break" in call(decant, "http", options, ["a\r\nX-More: 1"], status=1).log
    assert web.seen == []


def test_credentials_follow_a_redirect_only_to_the_same_server(decant, web, serve):
    other = serve()
    for target in ("/next", other.url):
        call(decant, "http", {"url": f"{web.url}/?to={target}", "headers": field("X-Key"), **LOGIN})
    same, foreign = web.seen[1].headers, other.seen[0].headers
    assert (same["Authorization"], same["X-Key"]) == (BASIC, "v")
    assert (foreign["Authorization"], foreign["X-Key"]) == (None, None)


def test_a_password_in_the_url_reaches_no_other_server_and_no_log(decant, web, serve):
    other = serve()
    url = web.url.replace("//", "//ann:s3cret!@") + f"/?mail=a@b&key=k3y&to={other.url}/?status=404"
    log = call(decant, "http", {"url": url}, status=1).log
    assert web.seen[0].headers["Authorization"] == BASIC
    assert other.seen[0].headers["Authorization"] is None
    assert "ann:***@" in log
    assert "s3cret" not in log
    assert "k3y" not in log


def test_a_redirect_may_not_leave_http(decant, web):
    url = f"{web.url}/?to=file://{decant.write('local', 'x')}"
    assert "not an http or https address" in call(decant, "http", {"url": url}, status=1).log


def test_certificates_are_verified(decant, serve):
    file, context = certificate(decant.folder)
    web = serve(context)
    assert "SSL_CERT_FILE" in call(decant, "http", {"url": web.url}, status=1).log
    misnamed = {"url": web.url.replace("127.0.0.1", "localhost"), "ca_file": file}
    assert "certificate" in call(decant, "http", misnamed, status=1).log
    assert web.seen == []
    call(decant, "http", {"url": web.url}, env={"SSL_CERT_FILE": file})
    call(decant, "http", {"url": web.url, "ca_file": file})
    assert len(web.seen) == 2


def test_kettle_gives_the_login_to_the_proxy(decant, web, serve):
    proxy = serve()
    options = {"url": web.url, "proxy_host": "127.0.0.1", "proxy_port": proxy.server_port, **LOGIN}
    call(decant, "http", options, kettle=True)
    (seen,) = proxy.seen
    assert seen.line == f"GET {web.url}/"
    assert (seen.headers["Proxy-Authorization"], seen.headers["Authorization"]) == (BASIC, None)


def test_a_silent_server_times_out(decant, web):
    options = {"url": f"{web.url}/?hang=1", "read_timeout_ms": 200}
    assert "silent for 200 ms" in call(decant, "http_get", options, status=1).log


@pytest.mark.parametrize("scheme", ["https", "http"])
def test_a_server_that_takes_neither_a_handshake_nor_a_body_times_out(decant, scheme):
    with open(decant.folder / "body", "wb") as sparse:
        sparse.truncate(32 << 20)
    with socket.create_server(("127.0.0.1", 0)) as server:
        post = {"url": f"{scheme}://127.0.0.1:{server.getsockname()[1]}", "upload": "body"}
        post |= {"to": "out", "connect_timeout_ms": 200, "read_timeout_ms": 200}
        log = decant.run({"entries": [{"http": post}]}, status=1).log
    assert "timed out" in log or "silent for 200 ms" in log
    assert not (decant.folder / "out").exists()


def test_an_interrupt_ends_a_request(decant, web):
    decant.write("job.yaml", {"entries": [{"http": {"url": f"{web.url}/?hang=1", "to": "out/a"}}]})
    with decant.start("run", "job.yaml") as process:
        assert web.hanging.wait(60)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode != 0
    assert list((decant.folder / "out").iterdir()) == []


@pytest.mark.parametrize("query", ["status=404", "cut=1"])
def test_a_failed_download_leaves_the_old_file(decant, web, query):
    file = decant.write("a", "old")
    decant.run({"entries": [{"http": {"url": f"{web.url}/?{query}", "to": "a"}}]}, status=1)
    assert file.read_text() == "old"


def test_an_entry_posts_a_file_and_appends_the_answer(decant, web):
    file = decant.write("a", "old")
    headers = [{"name": "X-V", "value": "1"}]
    entry = {"url": web.url, "to": "a", "upload": "a", "append": True, "headers": headers, **LOGIN}
    direct = {"proxy_host": "127.0.0.1", "proxy_port": free_port(), "no_proxy": "x|127.*"}
    decant.run({"entries": [{"http": entry | direct}]})
    (seen,) = web.seen
    assert (seen.body, seen.headers["X-V"], seen.headers["Authorization"]) == (b"old", "1", BASIC)
    assert file.read_text() == "oldé"


def test_an_entry_downloads_for_each_row(decant, web):
    source = rows("URL string, DESTINATION string", [[f"{web.url}/{n}", n] for n in "ab"])
    decant.write("rows.yaml", steps(source, "rows_to_result"))
    decant.run({"entries": [{"transformation": "rows.yaml"}, {"http": {"for_each_row": True}}]})
    assert [seen.line for seen in web.seen] == ["GET /a", "GET /b"]
    assert (decant.folder / "b").read_text() == "é"


def test_availability(decant, web):
    urls = [web.url, f"{web.url}/?status=404", f"http://127.0.0.1:{free_port()}", "nonsense"]
    outcome = call(decant, "url_available", "v", urls, kettle=True)
    assert [row[1] for row in outcome.rows["call"]] == [True, False, False, False]
    decant.run({"entries": [{"url_available": urls[0]}]})
    assert "status 404" in decant.run({"entries": [{"url_available": urls[1]}]}, status=1).log
