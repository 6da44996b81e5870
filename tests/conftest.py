import os
import secrets
import signal
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest
from designer_client import serving
from harness import Database, Decant
from hbase_client import HBase
from hdfs_folder import HdfsFolder
from hive_client import hive_client

SANITIZED = os.environ.get("DECANT_PRESET", "release") != "release"
MOST_SECONDS = 540

# Under nohup, every process that a test starts would ignore this signal too.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_collection_modifyitems(config, items):
    """A sanitizer multiplies the memory in use, and reserves terabytes of addresses."""
    if SANITIZED:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("memory")])
        items[:] = [item for item in items if not item.get_closest_marker("memory")]


@pytest.fixture(autouse=True)
def time_limit():
    """Fails a test that hangs in a way that lets it end its processes."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"not done in {MOST_SECONDS} seconds"))
    signal.alarm(MOST_SECONDS)
    yield
    signal.alarm(0)


@pytest.fixture(autouse=SANITIZED)
def sanitizer_reports(tmp_path_factory, monkeypatch):
    """Fails a test during which any process made a report, whatever became of that process."""
    folder = tmp_path_factory.mktemp("reports")
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        monkeypatch.setenv(name, f"{os.environ.get(name, '')}:log_path={folder}/report")
    yield
    if reports := [path.read_text(errors="replace") for path in folder.iterdir()]:
        pytest.fail("\n".join(reports), pytrace=False)
    folder.rmdir()


def new_database(variable):
    """A name, and its URL on the server that the variable names."""
    assert variable in os.environ, f"{variable} is not set: run the tests with ./dev test"
    name = f"test_{secrets.token_hex(6)}"
    return name, urlsplit(os.environ[variable])._replace(path=f"/{name}")


@pytest.fixture
def decant(tmp_path):
    return Decant(tmp_path)


@pytest.fixture
def designer(decant):
    with serving(decant) as client:
        yield client


@pytest.fixture
def postgres():
    name, url = new_database("DECANT_TEST_POSTGRES")
    with psycopg.connect(os.environ["DECANT_TEST_POSTGRES"], autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        with psycopg.connect(url.geturl(), autocommit=True) as connection:
            yield Database(url.geturl(), connection)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def mysql():
    name, url = new_database("DECANT_TEST_MYSQL")
    login = {"host": url.hostname, "port": url.port, "user": url.username, "password": url.password}
    with pymysql.connect(**login, autocommit=True, ssl={"check_hostname": False}) as connection:
        database = Database(url.geturl(), connection)
        database(f"CREATE DATABASE {name}")
        connection.select_db(name)
        yield database
        database(f"DROP DATABASE {name}")


@pytest.fixture(scope="session")
def hbase():
    with closing(HBase()) as client:
        yield client


@pytest.fixture
def sqlite(tmp_path):
    path = tmp_path / "test.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        yield Database(f"sqlite:{path}", connection)


@pytest.fixture
def hdfs(decant):
    """A folder of the test's own, on a cluster whose settings decant is given."""
    assert "DECANT_TEST_HDFS" in os.environ, "there is no HDFS: run the tests with ./dev test --all"
    folder = HdfsFolder(os.environ["DECANT_TEST_HDFS"], os.environ["DECANT_TEST_WEBHDFS"])
    folder.configure(decant)
    yield folder
    folder.ask("DELETE", "", "DELETE", recursive="true")


@pytest.fixture(scope="session")
def hive_session():
    with hive_client() as client:
        yield client


@pytest.fixture
def hive(hive_session):
    with hive_session.new_database() as database:
        yield database


@pytest.fixture(params=["postgres", "mysql", "sqlite"])
def database(request):
    """Each kind of database in turn."""
    return request.getfixturevalue(request.param)
