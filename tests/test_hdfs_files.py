"""Steps, entries, copies and Sqoop on a real HDFS."""

import gzip
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hdfs_folder import gateway
from sqoop_calls import log_in

pytestmark = pytest.mark.jvm

ROWS = {"rows": {"fields": ["word"], "data": [["one"], ["two"]]}}


def writing(file, **options):
    return {"steps": [ROWS, {"write_text": {"file": file, **options}}]}


def hadoop_input(name, folder, mask, encoding, line_ends):
    return f"""<step><name>{name}</name><type>HadoopFileInputPlugin</type>
      <separator>;</separator><enclosure>"</enclosure><header>Y</header>
      <nr_headerlines>1</nr_headerlines><format>{line_ends}</format><encoding>{encoding}</encoding>
      <file><name>{folder}</name><source_configuration_name>lake</source_configuration_name>
        <filemask>{mask}</filemask><file_required>Y</file_required><type>CSV</type></file>
      <fields><field><name>city</name><type>String</type></field>
        <field><name>n</name><type>Integer</type><format>#</format></field></fields></step>"""


def test_hadoop_steps_read_a_folder_by_wildcard_and_write_another(decant, hdfs):
    hdfs.write("in/eu_1.csv", 'city;n\n"Köln; Rhein";1\n')
    hdfs.write("in/eu_2.csv", "city;n\nOslo;-2\nRiga;3\n")
    hdfs.write("in/cn.csv", "城市;数\r\n北京;4\r\n".encode("gbk"))
    hdfs.write("in/notes.txt", "no data\n")
    inputs = hadoop_input("eu", f"{hdfs.path}/in", r"eu_.*\.csv", "UTF-8", "Unix")
    inputs += hadoop_input("cn", f"hdfs://u:secret@127.0.0.1:1{hdfs.path}/in", "cn.*", "GBK", "DOS")
    hops = [("eu", "sort"), ("cn", "sort"), ("sort", "out")]
    order = "".join(f"<hop><from>{a}</from><to>{b}</to><enabled>Y</enabled></hop>" for a, b in hops)
    decant.write(
        "t.ktr",
        f"""<transformation><info><name>t</name></info><order>{order}</order>{inputs}
        <step><name>sort</name><type>SortRows</type>
          <fields><field><name>n</name><ascending>N</ascending></field></fields></step>
        <step><name>out</name><type>HadoopFileOutputPlugin</type><separator>|</separator>
          <header>Y</header><format>UNIX</format><encoding>UTF-8</encoding>
          <file><name>{hdfs.path}/out/all</name><extention>txt</extention>
            <source_configuration_name>lake</source_configuration_name></file></step>
        </transformation>""",
    )
    decant("run", "t.ktr", "--map-path", f"hc://lake={hdfs.cluster}")
    written = hdfs.shell("-cat", f"{hdfs.path}/out/*").decode()
    assert written == "city|n\n北京|4\nRiga|3\nKöln; Rhein|1\nOslo|-2\n"


def test_a_saved_sqoop_job_appends_to_a_warehouse_and_exports_come_back(decant, hdfs, postgres):
    hdfs.configure(decant, {"fs.defaultFS": hdfs.cluster})
    postgres("CREATE TABLE orders (id int PRIMARY KEY, item text); CREATE TABLE back (LIKE orders)")
    postgres("INSERT INTO orders VALUES (1, 'tea'), (2, 'jam')")
    hdfs.write("password", log_in(postgres)[-1])
    login = [*log_in(postgres)[:-2], "--password-file", f"{hdfs.path}/password"]
    flags = ["--table", "orders", "--warehouse-dir", f"{hdfs.path}/warehouse", "-m", 1]
    by_id = ["--incremental", "append", "--check-column", "id"]
    decant("sqoop", "job", "--create", "night", "--", "import", *login, *flags, *by_id)
    decant("sqoop", "job", "--exec", "night")
    postgres("INSERT INTO orders VALUES (3, 'rye')")
    for _ in range(2):
        decant("sqoop", "job", "--exec", "night")
    assert hdfs.names("warehouse") == ["orders"]
    assert hdfs.shell("-cat", f"{hdfs.path}/warehouse/orders/part-*") == b"1,tea\n2,jam\n3,rye\n"
    parts = f"{hdfs.path}/ware*/{{orders,other}}/part-m-0000?"
    decant("sqoop", "export", *login, "--table", "back", "--export-dir", parts)
    assert postgres("TABLE back ORDER BY id") == postgres("TABLE orders ORDER BY id")


def test_sqoop_merges_and_replaces_below_the_users_home(decant, hdfs, postgres):
    user = hdfs.path[1:]
    home = f"/user/{user}"
    hdfs.ask("PUT", home, "MKDIRS", permission="777")
    hdfs.configure(decant, {"fs.defaultFS": "hdfs://" + hdfs.cluster.rpartition("@")[2]})
    decant.env["HADOOP_USER_NAME"] = user
    postgres(
        "CREATE TABLE t (id int PRIMARY KEY, item text); INSERT INTO t VALUES (1, 'a'), (2, 'b')"
    )
    importing = ["sqoop", "import", *log_in(postgres), "--table", "t"]
    decant(*importing, "-m", 2)
    assert "exists" in decant(*importing, status=1).log
    postgres("UPDATE t SET item = 'c' WHERE id = 2")
    decant(*importing, "--where", "id = 2", "--target-dir", "new", "-m", 1)
    folders = ["--new-data", "new", "--onto", f"hdfs://{home}/t", "--target-dir", "all"]
    decant("sqoop", "merge", *folders, "--merge-key", "id", "--class-name", "t", "--jar-file", "x")
    assert sorted(hdfs.lines(f"{home}/all")) == [b"1,a", b"2,c"]
    decant(*importing, "--delete-target-dir", "--as-avrodatafile", "-m", 1)
    assert hdfs.names(f"{home}/t") == ["_SUCCESS", "part-m-00000.avro"]
    assert hdfs.status(f"{home}/t")["owner"] == user
    postgres("TRUNCATE t")
    decant("sqoop", "export", *log_in(postgres), "--table", "t", "--export-dir", "t")
    assert postgres("TABLE t ORDER BY id") == [(1, "a"), (2, "c")]
    hdfs.ask("DELETE", home, "DELETE", recursive="true")


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_table_is_copied_merged_verified_and_copied_back(decant, hdfs, postgres, form):
    postgres(
        "CREATE TABLE t AS SELECT n AS id, md5(n::text) AS word, (n / 7.0)::numeric(12, 3) AS price"
        " FROM generate_series(1, 50000) n; ALTER TABLE t ADD PRIMARY KEY (id)"
    )
    decant("copy", postgres.url, hdfs.url, "--table", "t", "--format", form)
    postgres("UPDATE t SET word = NULL WHERE id = 7")
    decant("verify", postgres.url, hdfs.web_url, "--table", "t", status=1)
    decant("copy", postgres.url, hdfs.web_url, "--table", "t", "--mode", "merge")
    assert "t" in decant("tables", hdfs.url).out.split()
    decant("copy", hdfs.url, postgres.url, "--table", "t", "--into", "back")
    assert postgres("TABLE back ORDER BY id") == postgres("TABLE t ORDER BY id")


@pytest.mark.parametrize(("kind", "name"), [("excel", "a.xlsx"), ("parquet", "a.parquet")])
def test_other_formats_go_there_and_back(decant, hdfs, kind, name):
    decant.run({"steps": [ROWS, {f"write_{kind}": f"{hdfs.url}/{name}"}]})
    outcome = decant.run({"steps": [{f"read_{kind}": f"{hdfs.url}/{name}"}]})
    assert (hdfs.names(), outcome.rows[f"read_{kind}"]) == ([name], [["one"], ["two"]])


def test_appends_end_the_last_line_and_a_failed_run_leaves_no_trace(decant, hdfs):
    hdfs.write("old.csv", "word\nzero")
    for name in ("old.csv", "new/a.csv", "new/a.csv"):
        decant.run(writing(f"{hdfs.url}/{name}", append=True))
    failing = [
        {"write_text": {"file": f"{hdfs.url}/old.csv", "append": True}},
        {"write_text": {"file": f"{hdfs.url}/other/b.csv"}},
        {"write_text": {"file": f"{hdfs.url}/new", "only_with_rows": True}},
    ]
    assert "Is a directory" in decant.run({"steps": [ROWS, *failing]}, status=1).log
    assert hdfs.names() == ["new", "old.csv"]
    assert hdfs.read("old.csv") == b"word\nzero\none\ntwo\n"
    assert hdfs.lines("new") == [b"word", b"one", b"two", b"one", b"two"]


def test_an_append_that_cannot_share_blocks_is_copied(decant, hdfs):
    hdfs.write("a.csv", "word\n", blocksize=1 << 20)
    decant.run(writing(f"{hdfs.url}/a.csv", append=True))
    assert (hdfs.names(), hdfs.read("a.csv")) == (["a.csv"], b"word\none\ntwo\n")


def test_a_replaced_file_keeps_its_rights_and_a_new_one_follows_the_umask(decant, hdfs):
    hdfs.configure(decant, {"fs.permissions.umask-mode": "077"})
    hdfs.write("old.csv", "x", permission="640")
    hdfs.ask("PUT", "old.csv", "SETOWNER", group="payroll")
    for name in ("old.csv", "new/a.csv"):
        decant.run(writing(f"{hdfs.url}/{name}"))
    rights = [hdfs.status(name)["permission"] for name in ("old.csv", "new", "new/a.csv")]
    assert (rights, hdfs.status("old.csv")["group"]) == (["640", "700", "600"], "payroll")
    assert hdfs.read("old.csv") == b"word\none\ntwo\n"


def test_entries_copy_move_unpack_and_delete_odd_names(decant, hdfs):
    name = "a b+c%20;é&?#=.csv"
    large = b"".join(b"%d\n" % n for n in range(700_000))
    decant.write(f"in/{name}", large)
    decant.write("in/empty.csv", b"")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("z.csv", "n\n1\n")
    hdfs.write("a.zip", archive.getvalue())
    hdfs.write("b.csv.gz", gzip.compress(b"n\n2\n"))
    entries = [
        {"copy_files": [{"from": "in", "to": f"{hdfs.url}/one"}]},
        {"move_files": [{"from": f"{hdfs.url}/one", "to": f"{hdfs.url}/two"}]},
        {"copy_files": [{"from": f"{hdfs.web_url}/two", "to": "back"}]},
        {"delete_folders": [f"{hdfs.url}/one"]},
    ]
    decant.run({"entries": entries})
    assert hdfs.names() == ["a.zip", "b.csv.gz", "two"]
    assert hdfs.names("two") == [name, "empty.csv"]
    assert hdfs.read(f"two/{name}") == (decant.folder / "back" / name).read_bytes() == large
    files = [f"zip:{hdfs.url}/a.zip!/z.csv", f"{hdfs.url}/*.gz"]
    assert len(decant.run({"steps": [{"read_text": {"files": files}}]}).rows["read_text"]) == 2


@pytest.mark.parametrize("if_exists", ["delete_source", "overwrite"])
def test_a_file_moved_onto_itself_by_another_address_stays(decant, hdfs, if_exists):
    hdfs.write("in/a.csv", "n\n1\n")
    route = {"from": f"{hdfs.url}/in", "to": f"{hdfs.web_url}/in"}
    decant.run({"entries": [{"move_files": {"files": [route], "if_exists": if_exists}}]})
    assert hdfs.read("in/a.csv") == b"n\n1\n"


def test_a_long_listing_comes_in_pages(decant, hdfs):
    names = [f"{n:04}" for n in range(1010)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: hdfs.ask("PUT", name, "MKDIRS"), names))
    hdfs.write("last.csv", "n\n1\n")
    operations = []
    with gateway(hdfs, lambda operation, *_: operations.append(operation)) as url:
        outcome = decant.run({"steps": [{"read_text": {"files": f"{url}/*.csv"}}]})
    assert (len(outcome.rows["read_text"]), operations.count("LISTSTATUS_BATCH")) == (1, 2)


def test_a_broken_read_goes_on_unless_the_file_was_replaced(decant, hdfs):
    content = b"".join(b"%d\n" % n for n in range(50_000))
    hdfs.write("a.txt", content)

    def cut(operation, status, body):
        return 100_000 if operation == "OPEN" and status == 200 else None

    def cut_and_replace(operation, status, body):
        if cut(operation, status, body):
            hdfs.write("a.txt", content[::-1])
        return cut(operation, status, body)

    for meddle, status in ((cut, 0), (cut_and_replace, 1)):
        with gateway(hdfs, meddle) as url:
            job = {"entries": [{"copy_files": [{"from": f"{url}/a.txt", "to": "back"}]}]}
            outcome = decant.run(job, status=status)
        assert (decant.folder / "back/a.txt").read_bytes() == content
    assert "changed while it was read" in outcome.log


def test_one_file_by_two_addresses_is_not_written_twice(decant, hdfs):
    hdfs.write("out/other.csv", "")
    steps = [ROWS, *({"write_text": f"{url}/out/a.csv"} for url in (hdfs.url, hdfs.web_url))]
    assert "is written twice" in decant.run({"steps": steps}, status=1).log
