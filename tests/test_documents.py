"""XML and JSON beyond single steps: size, limits, URLs, and the entries of jobs."""

import http.server
import threading

import pytest
from test_streaming import run_counting

RECORDS = 150_000
TEXT = "x" * 600
TYPED = [{"name": "id", "type": "integer"}, {"name": "text", "type": "string"}]
SCHEMA = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{}
<xs:element name="n" type="xs:int"/></xs:schema>"""


def write_large(path, start, record, between, end):
    with path.open("w") as file:
        file.write(start)
        file.writelines((between if n else "") + record % (n, TEXT) for n in range(RECORDS))
        file.write(end)


def assert_streams(decant, steps):
    """Each step reads 90 MB, and the run takes far less memory than that more than for nothing."""
    _, idle = run_counting(decant, [{"generate": 1}])
    for step, rows in steps:
        written, peak = run_counting(decant, [step])
        assert list(written.values()) == [rows]
        assert peak < idle + 60, step


@pytest.mark.parametrize(("start", "between", "end"), [("", "\n", ""), ("[", ",", "]")])
@pytest.mark.memory
def test_large_json_streams(decant, start, between, end):
    write_large(decant.folder / "in.json", start, '{"id": %d, "text": "%s"}', between, end)
    steps = [{"read_json": "in.json"}, {"read_json": {"files": "in.json", "fields": TYPED}}]
    assert_streams(decant, [(step, RECORDS) for step in steps])


@pytest.mark.memory
def test_large_xml_streams(decant):
    write_large(decant.folder / "in.xml", "<a>", '<b id="%d"><text>%s</text></b>', "\n", "</a>")
    pruned = {"files": "in.xml", "records": "//text", "prune": "/a/b"}
    assert_streams(
        decant,
        [
            ({"read_xml": {"files": "in.xml", "fields": TYPED}}, RECORDS),
            ({"read_xml": pruned}, RECORDS),
            ({"read_xml_events": "in.xml"}, 6 * RECORDS + 4),
        ],
    )


def test_kettles_paths_stay_aligned_over_a_long_array(decant):
    items = ",".join(f'{{"a": {n}, "b": [{n}, {n}]}}' for n in range(5000))
    decant.write("in.json", f'{{"data": [{items}]}}')

    def read(second, status):
        fields = [{"name": "a", "path": "$.data[*].a"}, {"name": "b", "path": second}]
        steps = [{"read_json": {"files": "in.json", "fields": fields}}]
        return decant.run({"behaviour": "kettle", "steps": steps}, status=status)

    assert read("$.data[*].b[1]", 0).rows["read_json"] == [[str(n)] * 2 for n in range(5000)]
    assert "matches 10,000 values" in read("$.data[*].b[*]", 1).log


@pytest.mark.parametrize(
    ("step", "text", "limit"),
    [
        ("read_json", "[" * 501 + "]" * 501, "deeper than 500"),
        ("read_xml", "<a>" * 1001 + "</a>" * 1001, "deeper than 1000"),
        ("read_xml_events", "<a>" * 1001 + "</a>" * 1001, "deeper than 1000"),
    ],
    ids=["json", "xml", "events"],
)
def test_nesting_has_a_limit(decant, step, text, limit):
    decant.write("in", text)
    assert limit in decant.run({"steps": [{step: "in"}]}, status=1).log


@pytest.mark.parametrize(
    ("step", "said"), [("read_xml", "limits on size"), ("read_xml_events", "amplification")]
)
def test_entities_have_a_limit(decant, step, said):
    decant.write("in", f'<!DOCTYPE a [<!ENTITY e "{"x" * 10_000}">]><a><b>{"&e;" * 2000}</b></a>')
    assert said in decant.run({"steps": [{step: "in"}]}, status=1).log


@pytest.fixture
def site():
    """A server of two documents, with the paths that it was asked for."""
    pages = {"/a.json": b'[{"n": 1}]', "/a.xml": b"<a><b>2</b></a>"}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if self.path in pages else 404)
            self.end_headers()
            self.wfile.write(pages.get(self.path, b"{}"))

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_documents_come_from_urls(decant, site):
    steps = [
        {"read_json": {"url": f"{site.url}/a.json"}},
        {"rows": {"fields": ["url"], "data": [[f"{site.url}/a.xml"]]}},
        {"read_xml": {"field": "url", "field_holds": "url", "remove_field": True}},
    ]
    rows = decant.run({"steps": steps}).rows
    assert (rows["read_json"], rows["read_xml"]) == ([[1]], [[2]])
    failed = decant.run({"steps": [{"read_json": {"url": f"{site.url}/b?key=k1"}}]}, status=1)
    assert "status 404" in failed.log
    assert "k1" not in failed.log


def test_xml_fetches_nothing(decant, site):
    decant.write("in.xml", f'<!DOCTYPE n SYSTEM "{site.url}/a.dtd"><n>1</n>')
    decant.write("a.xsd", SCHEMA.format(f'<xs:include schemaLocation="{site.url}/b.xsd"/>'))
    decant.write(
        "a.xsl",
        '<o xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">'
        f"<xsl:copy-of select=\"document('{site.url}/a.xml')\"/></o>",
    )
    steps = [{"read_xml": {"files": "in.xml", "records": "/n"}}, {"read_xml_events": "in.xml"}]
    assert decant.run({"steps": steps}).rows["read_xml"] == [[1]]
    for entry in (
        {"validate_xml": {"file": "in.xml", "schema": "a.xsd"}},
        {"xslt": {"file": "in.xml", "stylesheet": "a.xsl", "target": "out.xml"}},
    ):
        assert "is not fetched" in decant.run({"entries": [entry]}, status=1).log
    assert site.asked == []


def test_a_job_checks_validates_and_transforms_a_file(decant):
    decant.write("in/a.xml", "<n>1</n>")
    decant.write("a.xsd", SCHEMA.format(""))
    decant.write(
        "a.xsl",
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">'
        '<xsl:output method="text"/><xsl:param name="p"/>'
        '<xsl:template match="/"><xsl:value-of select="n + $p"/></xsl:template></xsl:stylesheet>',
    )
    xslt = {"file": "in/a.xml", "stylesheet": "a.xsl", "target": "out.txt", "if_exists": "fail"}
    job = {
        "entries": [
            {"check_xml": {"files": [{"path": "in", "matching": r".*\.xml"}]}},
            {"validate_xml": {"file": "in/a.xml", "schema": "a.xsd"}},
            {"xslt": {**xslt, "parameters": [{"name": "p", "value": "2"}]}},
        ]
    }
    decant.run(job)
    assert (decant.folder / "out.txt").read_text() == "3"
    assert "File exists" in decant.run(job, status=1).log
    decant.write("in/a.xml", "\n<n>x</n>")
    assert "a.xml:2" in decant.run(job, status=1).log
    decant.write("in/b.xml", "<n>")
    assert "b.xml:1" in decant.run(job, status=1).log
