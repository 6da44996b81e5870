"""Sqoop's saved jobs, their move from its metastore, and the scripts that stand in for tools."""

import json
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from harness import BINARY, ROOT
from sqoop_calls import jdbc, lines_in, log_in, password_of, write_script

RECORD = "sqoop.metastore.client.record.password"
BY_ID = ["--incremental", "append", "--check-column", "id"]


@pytest.fixture
def shop(postgres):
    postgres("CREATE TABLE orders (id serial PRIMARY KEY, item text)")
    postgres("INSERT INTO orders (item) VALUES ('tea'), ('jam')")
    return postgres


def create(decant, database, *flags, name="night", before=()):
    words = ["import", *log_in(database), "--table", "orders", "--target-dir", "out", *flags]
    return decant("sqoop", "job", f"-D{RECORD}=true", *before, "--create", name, "--", *words)


def shown(decant, name="night", *flags):
    lines = decant("sqoop", "job", *flags, "--show", name).out.splitlines()
    return dict(line.split(" = ", 1) for line in lines if " = " in line)


def saved(decant, *words):
    return json.loads(decant("saved", *words, "--json").out)


def stored_bytes(decant):
    return b"".join(
        path.read_bytes() for path in (decant.folder / ".local").rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("recorded", [False, True])
def test_the_customer_job_as_typed(decant, mysql, recorded):
    mysql("CREATE TABLE customers (customer_id int PRIMARY KEY AUTO_INCREMENT, name varchar(9))")
    mysql("INSERT INTO customers VALUES (1, 'Ada'), (12435, 'Eva')")
    url = urlsplit(mysql.url)
    (decant.folder / "tools/bin").mkdir(parents=True)
    (decant.folder / "tools/bin/decant").symlink_to(BINARY)
    shutil.copytree(ROOT / "compat", decant.folder / "tools/compat", symlinks=True)
    decant.env["PATH"] = f"{decant.folder}/tools/compat:{decant.env['PATH']}"
    if recorded:
        setting = f"<property><name>{RECORD}</name><value>true</value></property>"
        decant.write("conf/sqoop-site.xml", f"<configuration>{setting}</configuration>")
        decant.env["SQOOP_CONF_DIR"] = str(decant.folder / "conf")

    def shell(command, status=0):
        done = subprocess.run(
            command,
            shell=True,
            cwd=decant.folder,
            env=decant.env,
            text=True,
            capture_output=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    shell(
        f"sqoop job --create CustomerJob -- import --connect jdbc:mysql://localhost:{url.port}"
        f"{url.path} --username {url.username} --password {url.password} --table customers "
        "--check-column customer_id --incremental append --last-value 0 --as-textfile "
        f"--warehouse-dir={decant.folder}/warehouse"
    )
    assert (b"password" in stored_bytes(decant).replace(RECORD.encode(), b"")) == recorded
    if not recorded:
        assert "Import failed" in shell("sqoop job --exec CustomerJob", status=1)
        decant.write(".my.cnf", f"[client]\npassword={url.password}\n")
    assert "Retrieved 2 records." in shell("sqoop job --exec CustomerJob")
    mysql("INSERT INTO customers VALUES (12436, 'Finn')")
    log = shell("sqoop job --exec CustomerJob")
    assert "Retrieved 1 records." in log
    assert "Updated data for job: CustomerJob" in log
    folder = decant.folder / "warehouse/customers"
    assert lines_in(folder) == ["1,Ada", "12435,Eva", "12436,Finn"]
    assert "incremental.last.value = 12436\n" in shell("sqoop job --show CustomerJob")

    decant("saved", "reset", "CustomerJob", "--to", "12435")
    assert "incremental.last.value = 12435\n" in shell("sqoop job --show CustomerJob")
    assert "Retrieved 1 records." in shell("sqoop job --exec CustomerJob")
    assert "Updated data" not in shell("sqoop job --exec CustomerJob")
    assert lines_in(folder) == ["1,Ada", "12435,Eva", "12436,Finn", "12436,Finn"]


def test_saved_looks_after_sqoop_jobs(decant, shop):
    create(decant, shop, *BY_ID)
    decant("saved", "run", "night")
    shop("INSERT INTO orders (item) VALUES ('rye')")
    decant("sqoop", "job", "--exec", "night")
    shop("ALTER TABLE orders RENAME TO gone")
    decant("saved", "run", "night", status=1)
    shop("ALTER TABLE gone RENAME TO orders")
    runs = [run["tables"][0] for run in saved(decant, "history", "night")]
    assert [
        (run["last_value_before"], run["last_value"], run["rows"], run["status"]) for run in runs
    ] == [
        (None, "2", 2, "finished"),
        ("2", "3", 1, "finished"),
        ("3", "3", 0, "failed"),
    ]
    [job] = saved(decant, "list")
    assert (job["kind"], job["source"], job["target"]) == (
        "sqoop",
        jdbc(shop),
        f"{decant.folder}/out",
    )
    assert "password:" not in decant("saved", "show", "night").out.replace(RECORD, "")
    assert shown(decant)["db.password"] == "********"

    decant("saved", "reset", "night", "--start", "--dry-run")
    assert saved(decant, "show", "night")["tables"][0]["last_value"] == "3"
    assert saved(decant, "reset", "night", "--run", "2")["tables"][0]["last_value"] == "2"
    assert "Retrieved 1 records." in decant("saved", "run", "night").log
    decant("saved", "reset", "night", "--start")
    assert "Retrieved 3 records." in decant("saved", "run", "night").log
    decant("saved", "reset", "night", "--to", "soon", status=1)
    assert "--dry-run" in decant("saved", "run", "night", "--dry-run", status=2).log
    decant("saved", "delete", "night")
    assert decant("sqoop", "job", "--list").out == "Available jobs:\n"


def test_overrides_are_not_saved_but_the_last_value_is(decant, shop):
    create(decant, shop, *BY_ID, "--last-value", "0")
    decant("sqoop", "job", "--exec", "night", "--", "--fields-terminated-by", "|")
    decant("sqoop", "job", "--exec", "night", "--", "--last-value", "0")
    assert lines_in(decant.folder / "out") == ["1,tea", "1|tea", "2,jam", "2|jam"]
    assert shown(decant)["incremental.last.value"] == "2"


def test_runs_at_once_deliver_each_row_once(decant, shop):
    create(decant, shop, *BY_ID)
    runs = [decant.start("sqoop", "job", "--exec", "night") for _ in range(3)]
    logs = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0], logs
    assert lines_in(decant.folder / "out") == ["1,tea", "2,jam"]


def test_odd_values_are_kept_and_passwords_are_not(decant):
    where = "a = 'x: y' AND\n\tb = \"#\\\" \1"
    words = ["--connect", "jdbc:mysql://db/shop?password=s3cret&useSSL=false", "--table", "null"]
    words += [
        "--where",
        where,
        "--null-string",
        "",
        "--null-non-string",
        "~",
        "--password",
        "hidden",
    ]
    log = decant(
        "sqoop", "job", "-Dfs.key.secret=unseen", "--create", "odd", "--", "import", *words
    ).log
    assert "The password is not saved" in log
    out = decant("sqoop", "job", "--show", "odd").out
    for line in (
        f"db.where.clause = {where}",
        "db.table = null",
        "null.string = ",
        "null.non-string = ~",
    ):
        assert f"\n{line}\n" in out
    assert [
        word for word in (b"s3cret", b"hidden", b"unseen") if word in stored_bytes(decant)
    ] == []


def test_a_job_is_checked_when_it_is_created(decant):
    for words in (
        ["import", "--connect", "jdbc:mysql://db/shop"],
        ["frobnicate"],
        ["job", "--list"],
        [],
    ):
        decant("sqoop", "job", "--create", "bad", "--", *words, status=1)
    assert saved(decant, "list") == []
    decant("sqoop", "job", "--delete", "bad")


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_jobs_in_a_shared_metastore(decant, shop, request, kind):
    store = request.getfixturevalue(kind)
    meta = [word.replace("--", "--meta-") for word in log_in(store)]
    create(decant, shop, *BY_ID, before=meta)
    decant("sqoop", "job", *meta, "--exec", "night")
    assert shown(decant, "night", *meta)["incremental.last.value"] == "2"
    assert decant("sqoop", "job", "--list").out == "Available jobs:\n"
    assert [job["name"] for job in saved(decant, "list", "--metastore", store.url)] == ["night"]


def test_an_hsqldb_metastore_is_refused_with_the_way_out(decant):
    words = ["--meta-connect", "jdbc:hsqldb:hsql://localhost:16000/sqoop", "--list"]
    assert "saved import-sqoop" in decant("sqoop", "job", *words, status=1).log


def test_migrated_jobs_go_on_where_sqoop_stopped(decant, shop):
    shop("INSERT INTO orders (item) VALUES (NULL), ('L''été \\ 🙂'), ('rye')")
    shop("CREATE SCHEMA copy; CREATE TABLE copy.orders (id int PRIMARY KEY, item text)")
    decant.write("out/part-m-00000", "1\ttea\n2\tjam\n")
    common = {"db.connect.string": jdbc(shop), "db.username": urlsplit(shop.url).username}
    common |= {"db.table": "orders", "db.connect.params.connectTimeout": "9"}
    pull = {
        "incremental.mode": "AppendRows",
        "incremental.col": "id",
        "incremental.last.value": "2",
        "hdfs.append.dir": "true",
        "hdfs.target.dir": f"{decant.folder}/out",
        "db.where.clause": "item IS DISTINCT FROM\n'L''été \\ 🙂'",
        "codegen.output.delimiters.field": "9",
        "codegen.output.delimiters.record": "10",
        "codegen.input.delimiters.field": "0",
        "null.string": "\\\\N",
    }
    push = {
        "export.source.dir": "out",
        "export.update.col": "id",
        "export.new.update": "AllowInsert",
        "codegen.input.delimiters.field": "9",
        "input.null.string": "\\\\N",
        "tool.arguments.1": "copy",
        "tool.arguments.0": "--schema",
    }
    script = write_script(
        decant,
        pull=("import", common | pull),
        push=("export", common | push),
        old=("import", common | {"hdfs.file.format": "SequenceFile"}),
    )
    written = script.read_bytes()
    decant.env["PGPASSWORD"] = password_of(shop)
    for words in (["sqoop", "job", "--exec", "pull"], ["saved", "run", "pull"]):
        assert "decant saved import-sqoop" in decant(*words, status=1).log

    assert "cannot run: --as-sequencefile" in decant("saved", "import-sqoop", "--dry-run").out
    assert saved(decant, "list") == []
    obstacles = {job["name"]: job["obstacle"] for job in saved(decant, "import-sqoop")}
    assert obstacles == {"old": "--as-sequencefile is not supported", "pull": None, "push": None}
    assert "--as-sequencefile" in decant("sqoop", "job", "--exec", "old", status=1).log
    assert "Retrieved 2 records." in decant("sqoop", "job", "--exec", "pull").log
    decant("sqoop", "job", "--exec", "push")
    assert shop("TABLE copy.orders ORDER BY id") == [(1, "tea"), (2, "jam"), (3, None), (5, "rye")]

    assert "its name is taken" in decant("saved", "import-sqoop", script).out
    assert shown(decant, "pull")["incremental.last.value"] == "5"
    assert script.read_bytes() == written
    assert list(script.parent.iterdir()) == [script]


def test_a_damaged_or_unfinished_metastore_imports_nothing(decant):
    script = write_script(decant, pull=("import", {"db.table": "orders"}))
    log = decant.write(
        ".sqoop/metastore.db.log", "DELETE FROM SQOOP_SESSIONS_0 WHERE JOB_NAME='pull'\n"
    )
    assert "sqoop job --list" in decant("saved", "import-sqoop", status=1).log
    log.unlink()
    script.write_bytes(script.read_bytes()[:-9])
    assert "metastore.db.script:11" in decant("saved", "import-sqoop", status=1).log
    script.write_text("hello\n")
    assert "not a metastore" in decant("saved", "import-sqoop", status=1).log
    assert saved(decant, "list") == []


@pytest.mark.parametrize("binaries", ["bin", "build/bin"])
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("sqoop", ["sqoop"]),
        ("sqoop-list-tables", ["sqoop", "list-tables"]),
        ("pan.sh", ["pan"]),
        ("kitchen.sh", ["kitchen"]),
    ],
)
def test_the_scripts_pass_on_words_and_status(decant, binaries, script, words):
    shutil.copytree(ROOT / "compat", decant.folder / "a b/compat", symlinks=True)
    decant.write(f"a b/{binaries}/decant", '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 7\n').chmod(0o755)
    (decant.folder / script).symlink_to(f"a b/compat/{script}")
    for command in ([f"./{script}"], ["sh", script], ["sh", f"a b/compat/{script}"]):
        done = subprocess.run(
            [*command, "$x  *", ""], cwd=decant.folder, capture_output=True, text=True, check=False
        )
        assert (done.returncode, done.stdout.splitlines()) == (7, [*words, "$x  *", ""])


def test_the_flag_table_is_current(decant):
    assert decant("sqoop", "help", "--markdown").out in (ROOT / "docs/sqoop.md").read_text(), (
        "paste in what `decant sqoop help --markdown` prints"
    )
