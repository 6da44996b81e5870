"""A database that hangs up or falls silent ends the run, and one that is only slow does not."""

import signal
from urllib.parse import urlsplit

import pytest
from faulty_proxy import FaultyProxy

PLAIN = {"postgresql": "sslmode=disable", "mysql": "sslMode=disabled"}
ONE_SECOND = {
    "postgresql": "socketTimeout=1&connectTimeout=1",
    "mysql": "socketTimeout=1000&connectTimeout=1000",
}
# More than the sockets between the two ends can hold.
MANY = {"generate": {"count": 20_000, "fields": {"name": "t", "value": "x" * 1000}}}
DIGITS = "(" + " UNION ALL ".join(f"SELECT {n} n" for n in range(10)) + ")"
MANY_SQL = "SELECT repeat('x', 3000) t FROM " + ", ".join(f"{DIGITS} {name}" for name in "abcd")
PHASES = {"connecting": 0, "reading": 200_000, "writing": 200_000, "committing": b"COMMIT"}


@pytest.fixture(params=["postgres", "mysql"])
def server(request):
    database = request.getfixturevalue(request.param)
    database("CREATE TABLE t (t text)")
    database("INSERT INTO t VALUES ('old')")
    return database


def address(url, *options):
    return url + "?" + "&".join(each[urlsplit(url).scheme] for each in options)


def pipeline(decant, phase, url):
    decant.write("out.csv", "old\n")
    load = {"write_table": {"connection": url, "table": "t", "truncate": True}}
    steps = {
        "reading": [{"read_table": {"connection": url, "sql": MANY_SQL}}],
        "writing": [MANY, load],
    }.get(phase, [{"rows": {"fields": "t", "data": ["new"]}}, load])
    return decant.write("p.yaml", {"steps": [*steps, {"write_text": "out.csv"}]})


def assert_nothing_changed(decant, server):
    assert server("SELECT t FROM t") == [("old",)]
    assert sorted(path.name for path in decant.folder.iterdir()) == ["out.csv", "p.yaml"]
    assert (decant.folder / "out.csv").read_text() == "old\n"


@pytest.mark.parametrize(
    ("fault", "phase"),
    [*((fault, phase) for fault in ("drop", "mute") for phase in PHASES), ("freeze", "writing")],
)
def test_a_fault_of_the_connection_changes_no_target(decant, server, fault, phase):
    # Only the word COMMIT must be seen; MySQL otherwise speaks TLS.
    options = [ONE_SECOND, PLAIN] if phase == "committing" else [ONE_SECOND]
    with FaultyProxy(server.url, fault, PHASES[phase]) as proxy:
        log = decant("run", pipeline(decant, phase, address(proxy.url, *options)), status=1).log
    assert ("cannot connect to" if phase == "connecting" else "lost the connection to") in log
    assert ("it was silent for" in log) == (fault != "drop" and phase != "connecting")
    assert ("it is not known whether" in log) == (phase == "committing")
    assert urlsplit(server.url).password not in log
    assert_nothing_changed(decant, server)


@pytest.mark.parametrize("phase", PHASES)
def test_a_signal_ends_the_wait_for_a_silent_server(decant, server, phase):
    with FaultyProxy(server.url, "mute", PHASES[phase]) as proxy:
        file = pipeline(decant, phase, address(proxy.url, PLAIN))
        with decant.start("run", file) as run:
            try:
                assert proxy.struck.wait(60)
                run.send_signal(signal.SIGTERM)
                log = run.communicate(timeout=60)[1]
            finally:
                run.kill()
    assert run.returncode == 1
    assert ("it is not known whether" in log) == (phase == "committing")
    assert_nothing_changed(decant, server)


def test_a_slow_query_is_not_cut_off(decant, server):
    sleep = "sleep(3)" if server.url.startswith("mysql") else "pg_sleep(3)"
    query = {
        "connection": address(server.url, ONE_SECOND),
        "sql": f"SELECT 'x' FROM (SELECT {sleep}) s",
    }
    assert decant.run({"steps": [{"read_table": query}]}).rows["read_table"] == [["x"]]


def test_a_copy_says_when_its_commit_is_in_doubt(decant, server):
    decant.write("in/t/a.csv", "t\nnew\n")
    with FaultyProxy(server.url, "drop", b"COMMIT") as proxy:
        words = ["in", address(proxy.url, PLAIN), "--table", "t", "--mode", "append"]
        log = decant("copy", *words, status=1).log
    assert "it is not known whether" in log
    assert server("SELECT t FROM t") == [("old",)]
