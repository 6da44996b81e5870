"""Runs the commands of the README and the manual as a reader would, a page at a time.

The `sh` blocks of a page run in one shell, with the manual's servers and folders swapped for the
test's. Each line of a `text` block that directly follows one must be in what they print.
"""

import asyncio
import json
import re
import shutil
import subprocess
from urllib.parse import urlsplit

import asyncssh
import jsonschema
import openpyxl
import pytest
import yaml
from designer_client import Designer
from harness import BINARY, ROOT
from server_launcher import free_port
from sqoop_calls import write_script

PAGES = {
    str(path.relative_to(ROOT)): path.read_text()
    for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])
}
# Their commands need a cluster or take minutes.
NOT_RUN = {
    "docs/cluster.md",
    "docs/limits.md",
    "docs/performance.md",
    "bench/README.md",
    "tests/README.md",
}
JVM_SERVERS = {"docs/hadoop.md": "hdfs", "docs/hive.md": "hive", "docs/hbase.md": "hbase"}
# What runs this test, what test_package.py runs, and what has its own test below.
RUN_ELSEWHERE = re.compile(r"^(\./dev (test|package)|git clone|.*tar -xzf dist/|ssh ).*", re.M)
PRELUDE = """
set -euo pipefail
decant() {
  [ "$1" = ui ] || { command decant "$@"; return; }
  coproc exec decant "$@" --port 0 --no-browser
  local id=$COPROC_PID address
  read -r address <&"${COPROC[0]}"
  kill "$id"
  wait "$id" || true
  [[ $address = http://127.0.0.1:*token=* ]]
}
set -x
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGES[page], re.M | re.S)


def pages_with_commands():
    for page in PAGES:
        if page not in NOT_RUN and blocks(page, "sh"):
            yield pytest.param(page, marks=[pytest.mark.jvm] if page in JVM_SERVERS else [])


@pytest.fixture
def home(decant):
    """A reader's home, with decant installed and some Kettle jobs that ran last night."""
    home, prefix = decant.folder, decant.folder / ".local"
    for place in (home, prefix / "share/decant"):
        made = shutil.ignore_patterns("shop.db", "warehouse.db", "copy.db")
        shutil.copytree(ROOT / "examples", place / "examples", ignore=made)
    shutil.copytree(ROOT / "compat", prefix / "compat", symlinks=True)
    links = {
        "bin/decant": BINARY,
        "include": BINARY.parent.parent / "include",
        "lib": BINARY.parent.parent / "lib",
        "share/bash-completion/completions/decant": ROOT / "completions/decant.bash",
    }
    for name, target in links.items():
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).symlink_to(target)
    decant.env["PATH"] = f"{prefix}/bin:{prefix}/compat:{decant.env['PATH']}"

    jobs = shutil.copytree(ROOT / "examples/newest-rows", home / "srv/etl")
    shutil.copy(ROOT / "examples/sample.sql", home / "srv")
    (jobs / "main.kjb").rename(jobs / "nightly.kjb")
    load = (jobs / "load-day.ktr").read_text()
    (jobs / "load.ktr").write_text(load.replace("${LATEST_DAY}", "2026-03-04"))
    decant("run", jobs / "nightly.kjb")

    decant.write("sales.csv", "id,total\n1,9.50\n")
    book = openpyxl.Workbook()
    book.active.title = "Orders"
    for row in (["Orders"], ["of May"], ["id", "total"], [1, 9.5]):
        book.active.append(row)
    book.save(home / "orders.xlsx")
    return home


@pytest.fixture
def servers(decant, mysql, postgres):
    """The manual's addresses of its two databases, each with the one that stands in."""
    mysql("CREATE TABLE orders (id int PRIMARY KEY, item varchar(9), updated_at datetime)")
    mysql("INSERT INTO orders VALUES (1, 'tea, hot', now()), (2, NULL, now())")
    mysql("CREATE TABLE customers (customer_id int PRIMARY KEY, name varchar(9))")
    mysql("INSERT INTO customers VALUES (1, 'Ada'), (12436, 'Eva')")
    postgres("CREATE TABLE sales (id int PRIMARY KEY, item text, updated_at timestamp)")
    shop, dw = urlsplit(mysql.url), urlsplit(postgres.url)
    decant.write("pw", shop.password)
    decant.write("dw-pw", dw.password)
    decant.env |= {"MYSQL_PWD": shop.password, "PGPASSWORD": dw.password}
    swaps = {"--username etl": f"--username {shop.username}"}
    for name, url in (("shop/retail", shop), ("dw/raw", dw)):
        place = f"{url.hostname}:{url.port}{url.path}"
        swaps[f"{url.scheme}://etl@{name}"] = f"{url.scheme}://{url.username}@{place}"
        swaps[f"{url.scheme}://{name}"] = f"{url.scheme}://{place}"

    job = {
        "db.connect.string": "jdbc:" + swaps["mysql://shop/retail"],
        "db.username": shop.username,
        "db.table": "customers",
        "hdfs.target.dir": f"{decant.folder}/customers",
    }
    write_script(decant, CustomerJob=("import", job))
    return swaps


def jvm_addresses(name, server, mysql):
    if name == "hdfs":
        return {"hdfs://lake/data": server.url}
    if name == "hive":
        return {
            "hive://etl@lake:10000/sales": server.url,
            "jdbc:hive2://lake:10000/sales": server.jdbc,
        }
    # All tests share one namespace there.
    table = server.new_name()
    mysql(f"RENAME TABLE orders TO {table}")
    return {"hbase://gateway": server.url, "--table orders": f"--table {table}"}


@pytest.mark.parametrize("page", list(pages_with_commands()))
def test_the_commands_run(decant, home, servers, mysql, request, page):
    swaps = servers | {"./dev decant": "decant"}
    if name := JVM_SERVERS.get(page):
        swaps |= jvm_addresses(name, request.getfixturevalue(name), mysql)
    script = RUN_ELSEWHERE.sub("", "".join(blocks(page, "sh")))
    for theirs, ours in swaps.items():
        script = script.replace(theirs, ours)
    script = re.sub(r"(?<=[ :=])/(srv|data)\b", rf"{home}/\1", script.replace("/mnt/c", "/srv"))
    hosts = set(re.findall(r"://(?:[^/@\s]*@)?([^/\s]*)", script))
    assert all(re.fullmatch(r"127\.0\.0\.1:\d+", host) for host in hosts), "a server is not ours"

    done = subprocess.run(
        ["bash", "-c", PRELUDE + script],
        cwd=home,
        env=decant.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]
    for shown in re.findall(r"^```\n\n```text\n(.*?)^```$", PAGES[page], re.M | re.S):
        for line in shown.splitlines():
            assert line in done.stdout


def test_the_designer_is_reached_over_ssh(decant, home):
    (command,) = (each for each in blocks("docs/designer.md", "sh") if each.startswith("ssh "))
    here, there = free_port(), free_port()
    command = command.replace("-L 7411", f"-L 127.0.0.1:{here}").replace("7411", str(there))
    command = command.replace("/srv", f"{home}/srv").replace("HOST", "127.0.0.1")
    designers = []

    class Server(asyncssh.SSHServer):
        def begin_auth(self, _user):
            return False

        def connection_requested(self, host, port, *_origin):
            return (host, port) == ("127.0.0.1", there)

    async def run_there(session):
        words = session.command.split()
        assert words[:2] == [".local/bin/decant", "ui"]
        designers.append(decant.start(*words[1:]))
        session.stdout.write(designers[0].stdout.readline())
        await session.wait_closed()

    async def reach():
        key = asyncssh.generate_private_key("ssh-ed25519")
        options = {"server_factory": Server, "process_factory": run_there, "gss_host": None}
        async with asyncssh.listen("127.0.0.1", 0, server_host_keys=[key], **options) as server:
            alone = "-F/dev/null -oIdentityAgent=none -oPubkeyAuthentication=no -oBatchMode=yes"
            trusting = "-oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null"
            words = ["ssh", f"-p{server.get_port()}", *f"{alone} {trusting}".split()]
            client = await asyncio.create_subprocess_exec(
                *words, *command.split()[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            try:
                address = (await client.stdout.readline()).decode().strip()
                designer = Designer(address.replace(f":{there}/", f":{here}/"), home)
                return await asyncio.to_thread(designer.open, "nightly.kjb")
            finally:
                client.terminate()
                await client.wait()

    try:
        assert "Load its orders" in json.dumps(asyncio.run(asyncio.wait_for(reach(), 60)))
    finally:
        for process in designers:
            process.terminate()
            process.communicate()


def test_no_command_hides_from_these_tests():
    for page in PAGES.keys() - NOT_RUN:
        prose = re.sub(r"^```(sh|text|yaml)\n.*?^```$", "", PAGES[page], flags=re.M | re.S)
        found = re.findall(r"^(?:```.*| {4}(?:\$ )?(?:decant|sqoop|\./dev) .*)", prose, re.M)
        assert not found, f"{page}: put commands in a ```sh block"


def test_the_yaml_has_only_keys_that_exist(decant):
    schema = jsonschema.Draft7Validator(json.loads(decant("steps", "--schema").out))
    for page in PAGES.keys() - NOT_RUN - {"docs/steps.md"}:
        for block in blocks(page, "yaml"):
            shown = yaml.safe_load(block)
            if isinstance(shown, list):
                files = [{"decant": 1, kind: shown} for kind in ("steps", "entries")]
            elif shown.keys() & {"steps", "entries", "logging"}:
                files = [{"decant": 1, "steps": []} | shown if "logging" in shown else shown]
            else:
                continue
            assert any(schema.is_valid({"decant": 1} | file) for file in files), f"{page}: {block}"


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_each_link_leads_somewhere_and_the_readme_lists_each_page():
    broken = []
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
            target = (ROOT / page).parent / file if file else ROOT / page
            if not target.exists() or (anchor and anchor not in anchors(target.read_text())):
                broken.append(f"{page}: {file}#{anchor}")
    assert not broken, "\n".join(broken)
    listed = PAGES["README.md"]
    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in listed] == []
