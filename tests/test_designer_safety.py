"""Who may use the designer's server, and what it keeps from its page."""

import json
import socket
from pathlib import Path

import pytest
from designer_client import element, serving
from harness import ROOT

CALLS = [
    "catalog",
    "folder",
    "connections",
    "open",
    "save",
    "create",
    "draft",
    "start",
    "news",
    "stop",
    "runs",
    "other",
]


def test_it_listens_on_loopback_alone(designer):
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
    rows = [
        row.split() for each in tables if each.exists() for row in each.read_text().splitlines()
    ]
    listening = [
        row[1] for row in rows if row[3] == "0A" and row[1].endswith(f"{designer.port:04X}")
    ]
    assert listening == [f"0100007F:{designer.port:04X}"]


def test_a_second_server_cannot_share_the_port(decant, designer):
    assert "cannot listen" in decant("ui", "--port", designer.port, "--no-browser", status=1).log


def test_every_call_needs_the_token(designer):
    for call in CALLS:
        for header in (None, "Bearer ", "Bearer " + "0" * len(designer.token)):
            assert designer.request("POST", f"/api/{call}", "{}", Authorization=header)[0] == 401
    assert designer.request("GET", "/launch/" + designer.token)[0] == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_sites_are_refused(designer, headers):
    assert designer.request("POST", "/api/folder", "{}", **headers)[0] == 403
    assert designer.request("GET", "/", **headers)[0] == 403


def test_the_page_may_load_nothing_from_elsewhere(designer):
    status, page, headers = designer.request("GET", "/", Authorization=None)
    assert status == 200 and designer.token not in page
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    for path in ("/designer.js", "/designer.css"):
        assert path in page and len(designer.request("GET", path)[1]) > 10_000


def test_it_edits_only_below_its_folder(decant, designer):
    outside = decant.write("outside.yaml", {"steps": []})
    (designer.folder / "link.yaml").symlink_to(outside)
    (designer.folder / "dangling.yaml").symlink_to(decant.folder / "new.yaml")
    (designer.folder / "up").symlink_to(decant.folder)
    designer("create", {"path": "inside.yaml"})
    edit = designer.open("inside.yaml")
    paths = ["../outside.yaml", str(outside), "link.yaml", "dangling.yaml", "up/new.yaml"]
    for path in [*paths, "a/../../new.yaml", "missing/../up/new.yaml"]:
        designer("open", {"path": path}, status=403)
        designer("create", {"path": path, "text": "x"}, status=403)
        designer("save", edit | {"as": path}, status=403)
        designer("save", edit | {"path": path}, status=403)
    assert not (decant.folder / "new.yaml").exists()
    assert [file["path"] for file in designer("folder")["files"]] == ["inside.yaml"]


def test_opening_and_checking_connect_to_nothing(decant, designer):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"postgresql://127.0.0.1:{server.getsockname()[1]}/x"
        steps = [{"read_table": {"connection": url, "sql": "SELECT 1"}}, {"write_text": "out.csv"}]
        decant.write("project/a.yaml", {"steps": steps})
        assert designer.task("check", edit=designer.open("a.yaml"))["problems"] == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [each.name for each in designer.folder.iterdir()] == ["a.yaml"]


def test_stored_passwords_stay_on_the_server(decant, designer):
    decant.write("project/a.ktr", (ROOT / "designer/tests/files/staff.ktr").read_text())
    project = {
        "variables": {"DB_PASSWORD": "secret-one"},
        "connections": {"dw": "mysql://etl:secret-two@db/dw?password=secret-three"},
    }
    decant.write("project/decant.yaml", project)
    pipeline = {
        "parameters": {"API_PASSWORD": "secret-four"},
        "connections": {"a": {"url": "postgresql://db/a", "password": "secret-five"}},
        "steps": [
            {"read_table": {"connection": "odbc:DSN=x;PWD=secret-six", "sql": "SELECT 1"}},
            {"get_variables": {"fields": [{"name": "p", "value": "${DB_PASSWORD}"}]}, "from": []},
        ],
    }
    path = decant.write("project/a.yaml", pipeline)
    edits = [designer.open(name) for name in ("a.ktr", "decant.yaml", "a.yaml")]
    checks = [designer.task("check", edit=edit) for edit in (edits[0], edits[2])]
    preview = designer.task("preview", edit=edits[2], step="get_variables", rows=1)
    assert preview["rows"] == [["***"]]
    sent = json.dumps([edits, checks, designer("folder"), designer("connections")])
    assert not [word for word in ("secret-", "2be98afc", "opensesame") if word in sent]

    options = element(edits[2]["drawing"], "read_table")["options"]
    options["connection"] = options["connection"].replace("DSN=x", "DSN=y")
    designer("save", edits[2])
    assert "odbc:DSN=y;PWD=secret-six" in path.read_text()


def test_bad_requests_get_errors(decant, designer):
    decant.write("project/broken.ktr", "<transformation>\n<info>\n")
    assert designer.request("POST", "/api/open", "{not json")[0] == 400
    assert designer.request("POST", "/api/open", "[" * 5000 + "]" * 5000)[0] == 400
    assert designer("open", {"path": "broken.ktr"}, status=422)["code"] == "bad_xml"
    assert designer("open", {"path": "notes.txt"}, status=422)["code"] == "not_a_pipeline"
    designer("create", {"path": "a.ktr"})
    edit = designer.open("a.ktr")
    designer("save", edit | {"base": "other"}, status=400)
    edit["drawing"]["notes"].append({"origin": "7", "text": "x"})
    designer("save", edit, status=400)


def test_only_the_passwords_of_a_script_are_hidden(decant, designer):
    script = (
        "curl https://host/a\n"
        "PGPASSWORD={} psql --password='{}' MY_SECRET=$KEPT\n"
        'curl "https://etl:{}@host/b" | mail ops@example.org\n'
    )
    stored = script.format("secret-one", "secret two", "secret-three")
    path = decant.write("project/a.yaml", {"entries": [{"shell": {"script": stored}}]})
    with designer.editing("a.yaml") as drawing:
        options = element(drawing, "shell")["options"]
        assert options["script"] == script.format("•••3•••", "•••2•••", "•••1•••")
        options["script"] += "true\n"
    assert all(line in path.read_text() for line in [*stored.splitlines(), "true"])


def test_samples_and_previews_show_no_stored_password(decant, designer):
    decant.write("project/decant.yaml", {"variables": {"ONE": "mysql://etl:secret-one@db/a"}})
    fields = [{"name": name, "value": f"${{{name}}}"} for name in ("ONE", "TWO")]
    pipeline = {
        "parameters": {"TWO": "mysql://etl:secret-two@db/a"},
        "steps": [{"get_variables": {"fields": fields}}],
    }
    decant.write("project/a.yaml", pipeline)
    preview = designer.task("preview", edit=designer.open("a.yaml"), step="get_variables", rows=1)
    assert preview["rows"] == [["mysql://etl:***@db/a"] * 2]
    for path in ("decant.yaml", "."):
        assert designer.task("sample", path=path)["code"] == "not_data"


def test_a_draft_does_not_renumber_passwords(decant):
    connections = {name: f"mysql://etl:secret-{name}@db/x" for name in "ab"}
    with serving(decant) as designer:
        decant.write("project/a.yaml", {"connections": connections, "steps": []})
        edit = designer.open("a.yaml")
        del edit["drawing"]["connections"][0]
        designer("draft", edit)
    with serving(decant) as designer:
        assert designer.open("a.yaml")["drawing"]["connections"] == edit["drawing"]["connections"]
