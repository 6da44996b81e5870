"""Speaks to `decant ui` as its page does."""

import http.client
import json
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urlsplit


class Designer:
    def __init__(self, address, folder):
        parts = urlsplit(address)
        self.port = parts.port
        self.token = parse_qs(parts.query)["token"][0]
        self.folder = folder

    def request(self, method, path, body=None, **headers):
        """Return the status, the text and the headers. A header that is None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {k: v for k, v in headers.items() if v})
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def __call__(self, call, body=None, status=200):
        """Return the answer, or the error where the status says that there is one."""
        got, text, _ = self.request("POST", f"/api/{call}", json.dumps(body or {}))
        assert got == status, text
        return json.loads(text) if status == 200 else json.loads(text)["error"]

    def open(self, path):
        return self("open", {"path": path})

    @contextmanager
    def editing(self, path):
        """Yield a file's drawing, and then save it."""
        edit = self.open(path)
        yield edit["drawing"]
        self("save", edit)

    def follow(self, started):
        """Yield the events of a task until it ends."""
        news = {"seen": 0, "status": None}
        while news["status"] is None:
            news = self("news", started | {"seen": news["seen"]})
            yield from map(json.loads, news["output"])

    def task(self, kind, **request):
        """Return a task's result, or its failure."""
        return list(self.follow(self("start", {"kind": kind, **request})))[-1]["value"]


@contextmanager
def serving(decant):
    """A designer on the folder "project" of a test's own."""
    folder = decant.folder / "project"
    folder.mkdir(exist_ok=True)
    with decant.start("ui", folder, "--port", 0, "--no-browser") as process:
        try:
            yield Designer(process.stdout.readline().strip(), folder)
        finally:
            process.terminate()
            assert process.wait(timeout=60) == 0


def element(drawing, name):
    return next(each for each in drawing["elements"] if each["name"] == name)


def add_element(drawing, name, kind, options, after=None):
    common = {"description": "", "copies": "1", "number": "0", "drawn": True, "x": 8, "y": 16}
    drawing["elements"].append(
        {"id": name, "name": name, "type": kind, "options": options} | common
    )
    if after:
        hop = {"from": element(drawing, after)["id"], "to": name, "enabled": True}
        drawing["hops"].append(hop | ({"follow": "on_success"} if drawing["kind"] == "job" else {}))


def remove_element(drawing, name):
    gone = element(drawing, name)
    drawing["elements"].remove(gone)
    drawing["hops"] = [hop for hop in drawing["hops"] if gone["id"] not in (hop["from"], hop["to"])]
