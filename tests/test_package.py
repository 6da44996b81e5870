"""The tarball, unpacked on a Linux that has glibc 2.28 and nothing else, and `./dev install`."""

import os
import re
import shutil
import struct
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest
from designer_client import serving
from harness import ROOT, Database, Decant
from loopback import certificate
from package_libraries import GLIBC
from servers import start_mysql, start_postgres

pytestmark = pytest.mark.package

TREE = "opt/some where"
# Where Red Hat has it. The machine that builds need not.
CERTIFICATES = "etc/pki/tls/certs/ca-bundle.crt"
# Takes the root, the test's folder, and a command. The mounts end with the command.
ENTER = """
root=$1 folder=$2; shift 2
mkdir -p "$root$folder"
mount --bind "$folder" "$root$folder"
mount --bind "$folder/etc" "$root/etc"
mount --bind "$folder/usr" "$root/usr"
mount --bind /dev/null "$root/dev/null"
mount --rbind /proc "$root/proc"
exec env -i "$@"
"""


def sh(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class BareDecant(Decant):
    """The packaged binary under another root, with an empty environment.

    `etc/` and `usr/` of the test's folder are that machine's.
    """

    def __init__(self, folder, root):
        super().__init__(folder)
        self.root = root
        self.program = f"/{TREE}/bin/decant"
        for name in ("etc", "usr"):
            (folder / name).mkdir()

    def start(self, *args, env=None):
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        enter = ["unshare", *as_root, "--mount", "sh", "-ec", ENTER, "sh", self.root, self.folder]
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        change = [shutil.which("unshare"), f"--root={self.root}", f"--wd={self.folder}"]
        return subprocess.Popen(
            [*enter, *variables, *change, self.program, *map(str, args)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for name in (TREE, "dev", "etc", "lib64", "proc", "tmp", "usr"):
        (root / name).mkdir(parents=True)
    (root / "dev/null").touch()
    glibc = Path(os.environ["DECANT_TOOLCHAIN"]) / "x86_64-conda-linux-gnu/sysroot/lib64"
    assert (glibc / "libc.so.6").resolve().name == "libc-2.28.so"
    for name in GLIBC:
        shutil.copy(glibc / name, root / "lib64")
    tarball = Path(sh(ROOT / "dev", "package").strip())
    assert re.fullmatch(r"dist/decant-[\d.]+-linux-x86_64.tar.gz", str(tarball.relative_to(ROOT)))
    sh("tar", "-xzf", tarball, "--strip-components=1", "-C", root / TREE)
    return root


@pytest.fixture
def bare(root, tmp_path):
    return BareDecant(tmp_path, root)


@pytest.fixture(scope="module")
def secure_mysql():
    """A server of its own, on which no log-in is cached. Yields it and its authority."""
    server = start_mysql()
    url = urlsplit(server.url)
    login = {"host": url.hostname, "port": url.port, "user": url.username, "password": url.password}
    try:
        with pymysql.connect(**login, autocommit=True, ssl={"check_hostname": False}) as connection:
            connection.select_db("decant")
            authority = Path(server.folder, "data/ca.pem").read_text().rstrip("\0")
            yield Database(server.url, connection), authority
    finally:
        server.stop()


@pytest.fixture
def secure_postgres():
    server = start_postgres()
    try:
        data = Path(server.folder, "data")
        file, _ = certificate(data)
        for made in (file, data / "server.key"):
            os.chown(made, data.stat().st_uid, data.stat().st_gid)
        with closing(psycopg.connect(server.url, autocommit=True)) as connection:
            database = Database(server.url, connection)
            database("ALTER SYSTEM SET ssl_cert_file = 'server.pem'")
            database("ALTER SYSTEM SET ssl = on")
            database("SELECT pg_reload_conf()")
            while database("SHOW ssl") != [("on",)]:
                database("SELECT pg_sleep(0.05)")
            yield database, Path(file).read_text()
    finally:
        server.stop()


def test_it_copies_mysql_to_postgres_over_tls_by_the_hosts_certificates(
    bare, secure_mysql, secure_postgres
):
    (mysql, mysql_authority), (postgres, postgres_authority) = secure_mysql, secure_postgres
    mysql("CREATE TABLE orders (id int PRIMARY KEY, item text)")
    mysql("INSERT INTO orders VALUES (1, 'thé'), (2, '茶')")
    mysql(
        "CREATE VIEW seen AS SELECT orders.*, variable_value AS read_over "
        "FROM orders, performance_schema.session_status WHERE variable_name = 'Ssl_version'"
    )
    postgres(
        "CREATE FUNCTION own_tls() RETURNS text "
        "RETURN (SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid());"
        "CREATE TABLE seen (id int, item text, read_over text, written_over text DEFAULT own_tls())"
    )
    ends = [f"{mysql.url}?ssl-mode=verify-ca", f"{postgres.url}?sslrootcert=system"]

    for trusted in (mysql_authority, postgres_authority):
        bare.write(CERTIFICATES, trusted)
        assert "certificate" in bare("copy", *ends, "--table", "seen", status=1).log
    assert postgres("SELECT * FROM seen") == []

    bare.write(CERTIFICATES, mysql_authority + postgres_authority)
    bare("copy", *ends, "--table", "seen")
    assert postgres("SELECT * FROM seen ORDER BY id") == [
        (1, "thé", "TLSv1.3", "TLSv1.3"),
        (2, "茶", "TLSv1.3", "TLSv1.3"),
    ]


def test_it_runs_from_one_flat_folder_as_on_a_cluster(bare, secure_mysql):
    mysql, _ = secure_mysql
    mysql("CREATE TABLE flat (id int)")
    flat, tree = bare.folder / "flat", bare.root / TREE
    flat.mkdir()
    for file in [tree / "bin/decant", *tree.glob("lib/decant/**/*.so*")]:
        os.link(file, flat / file.name)
    bare.program = flat / "decant"
    assert "flat" in bare("tables", mysql.url, env={"LD_LIBRARY_PATH": flat}).out


def test_it_has_what_is_loaded_on_first_use(bare):
    bare.write("in.csv", "word\n茶\n".encode("shift_jis"))
    day = "(TIMESTAMPTZ '2026-01-01 20:00:00+00')::DATE::TEXT AS day"
    steps = [
        {"read_csv": {"file": "in.csv", "encoding": "Shift_JIS"}},
        {"script": {"code": "const twice = word + word", "fields": ["twice"]}},
        {"query": f"SELECT twice, {day} FROM input"},
        {"write_parquet": "out.parquet"},
    ]
    bare.write("decant.yaml", {"zone": "Asia/Tokyo"})
    assert bare.run({"steps": steps}).rows["query"] == [["茶茶", "2026-01-02"]]
    assert (bare.folder / "out.parquet").read_bytes().startswith(b"PAR1")
    with serving(bare) as designer:
        status, page, _ = designer.request("GET", "/")
        assert (status, "designer.js" in page) == (200, True)


def test_the_zone_and_its_rules_are_the_hosts(bare):
    # A zone file, by RFC 8536, of a Berlin that has moved to UTC+5.
    counts = struct.pack(">6I", 0, 0, 0, 0, 1, 4)
    rules = b"TZif" + bytes(16) + counts + struct.pack(">iBB", 5 * 3600, 0, 0) + b"+05\0"
    bare.write("usr/share/zoneinfo/Europe/Berlin", rules)
    (bare.folder / "etc/localtime").symlink_to("/usr/share/zoneinfo/Europe/Berlin")
    noon = {"fields": [{"name": "at", "type": "date"}], "data": [["2026-01-01T12:00:00"]]}
    assert bare.run({"steps": [{"rows": noon}]}).rows["rows"] == [["2026-01-01T07:00:00Z"]]


def test_odbc_drivers_and_sources_are_the_hosts(bare, postgres):
    postgres("CREATE TABLE by_odbc (id int)")
    driver = Path(os.environ["DECANT_TEST_ODBC_DRIVER"])
    bare.write(f"usr/lib/x86_64-linux-gnu/odbc/{driver.name}", driver.read_bytes())
    bare.write("usr/lib64/libodbcinst.so.2", driver.with_name("libodbcinst.so.2").read_bytes())
    # As Debian's package writes it, without a folder.
    bare.write("etc/odbcinst.ini", f"[PostgreSQL Unicode]\nDriver = {driver.name}\n")
    url = urlsplit(postgres.url)
    bare.write(
        "etc/odbc.ini",
        f"[shop]\nDriver = PostgreSQL Unicode\nServername = {url.hostname}\nPort = {url.port}\n"
        f"Database = {url.path[1:]}\nUsername = {url.username}\nPassword = {url.password}\n",
    )
    assert "by_odbc" in bare("tables", "odbc:shop").out


def test_a_plugin_builds_against_the_tree(root, tmp_path):
    tree = root / TREE
    source = tree / "share/decant/examples/plugin"
    sh("cmake", "-S", source, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={tree}")
    sh("cmake", "--build", tmp_path)
    assert "check_digit" in sh(tree / "bin/decant", "plugins", env={"DECANT_PLUGINS": tmp_path})


def test_the_launcher_is_where_the_binary_looks(root):
    with zipfile.ZipFile(root / TREE / "share/decant/decant-spark.jar") as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
    assert "decant/Launcher.class" in classes
    # Anyone else's would need a licence beside it.
    assert all(name.startswith("decant/") for name in classes)


def test_every_library_has_its_licence(root):
    licences = root / TREE / "share/decant/licences"
    listed = (licences / "README.md").read_text()
    for name in ("libduckdb", "mariadb-connector-c", "quickjs", "libstdcxx", "npm/react"):
        assert f"| {name} |" in listed
        assert any(path.is_file() for path in (licences / name).iterdir())
    assert list((licences / "unixodbc/recipe").glob("*.yaml"))


def test_the_documented_command_installs_from_a_git_url(tmp_path):
    lines = (ROOT / "README.md").read_text().splitlines()
    command = next(line for line in lines if line.startswith("git clone"))
    prefix = tmp_path / "prefix"
    stale = prefix / "lib/decant/libgone.so"
    stale.parent.mkdir(parents=True)
    stale.touch()
    command = command.replace("URL", ROOT.as_uri()).replace("~/.local", "prefix")
    assert sh("sh", "-c", command, cwd=tmp_path).strip() == str(prefix / "bin/decant")
    shutil.rmtree(tmp_path / "decant")

    assert not stale.exists()
    shutil.copytree(prefix / "share/decant/examples", tmp_path / "examples")
    kitchen = [prefix / "compat/kitchen.sh", "-file:examples/newest-rows/main.kjb"]
    assert "orders of 2026-03-04" in sh(*kitchen, cwd=tmp_path, env={"PATH": os.defpath})
    assert "Sqoop" in sh(prefix / "compat/sqoop-version", env={"PATH": os.defpath})
