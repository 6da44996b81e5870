"""How a cluster is named and found, and what happens when it does not answer. No HDFS runs."""

import json
import socket
from xml.sax.saxutils import escape

import pytest
from hadoop_servers import site_file

DRAWN = "<GUI><draw>Y</draw></GUI>"
GROUP = '{"_":"Embedded MetaStore Elements","namespace":"NamedClusters","type":"NamedCluster"}'


@pytest.fixture
def silent():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server


def address_of(server):
    return f"127.0.0.1:{server.getsockname()[1]}"


def first_request(decant, server, *arguments):
    with decant.start("run", *arguments) as run:
        try:
            with server.accept()[0] as connection:
                return connection.recv(4096).decode().split()[1]
        finally:
            run.kill()


def reading(decant, url):
    return decant.write("p.yaml", {"steps": [{"read_text": {"files": url}}]})


def children(server, user):
    port = server.getsockname()[1]
    cluster = {"storageScheme": "webhdfs", "hdfsHost": "127.0.0.1", "hdfsPort": str(port)}
    cluster |= {"name": "lake", "hdfsUsername": user}
    return [{"id": name, "value": value} for name, value in cluster.items()]


def as_xml(children):
    return "".join(
        f"<child><id>{c['id']}</id><value>{c['value']}</value></child>" for c in children
    )


def transformation(path, cluster="lake", more=""):
    return f"""<transformation><info><name>t</name></info>{more}
      <step><name>in</name><type>HadoopFileInputPlugin</type><separator>,</separator>
        <enclosure>"</enclosure><header>Y</header><nr_headerlines>1</nr_headerlines>
        <file><name>{path}</name><source_configuration_name>{cluster}</source_configuration_name>
          <file_required>Y</file_required><type>CSV</type></file>{DRAWN}</step></transformation>"""


@pytest.mark.parametrize(
    ("url", "settings"),
    [
        ("hdfs://127.0.0.1:1", {"fs.defaultFS": "hdfs://localhost:1"}),
        ("hdfs://", {"fs.defaultFS": "hdfs://${node}:1", "node": "127.0.0.1"}),
        ("hdfs://ann:secret@127.0.0.1", {"dfs.namenode.rpc-address": "127.0.0.1:8020"}),
    ],
)
def test_the_web_port_comes_from_hadoops_settings(decant, silent, url, settings):
    web = {"dfs.namenode.http-address": address_of(silent)}
    decant.write("conf/hdfs-site.xml", site_file(settings | web))
    decant.env |= {"HADOOP_CONF_DIR": "conf", "HADOOP_USER_NAME": "ann"}
    request = first_request(decant, silent, reading(decant, f"{url}/x/../a b%.csv"))
    assert request == "/webhdfs/v1/a%20b%25.csv?op=GETFILESTATUS&user.name=ann"


def test_an_interrupt_ends_the_wait_for_a_silent_server(decant, silent):
    decant.write("conf/core-site.xml", site_file({"dfs.webhdfs.socket.read-timeout": "1h"}))
    pipeline = reading(decant, f"webhdfs://{address_of(silent)}/a.csv")
    with decant.start("run", pipeline, env={"HADOOP_CONF_DIR": "conf"}) as run, silent.accept()[0]:
        run.terminate()
        run.communicate(timeout=60)
    assert run.returncode > 0


def test_a_silent_server_is_given_up_and_no_password_is_shown(decant, silent):
    decant.write("conf/core-site.xml", site_file({"dfs.webhdfs.socket.read-timeout": "200ms"}))
    pipeline = reading(decant, f"webhdfs://ann:s3cret@{address_of(silent)}/a.csv")
    log = decant("run", pipeline, env={"HADOOP_CONF_DIR": "conf"}, status=1).log
    assert "was silent" in log and "a.csv" in log and "s3cret" not in log


def test_a_named_cluster_is_the_metastores_or_else_the_files(decant, silent):
    value = escape(json.dumps({"children": children(silent, "${WHO}")}))
    group = f"<name>{GROUP}</name><attribute><key>lake</key><value>{value}</value></attribute>"
    more = f"<attributes><group>{group}</group></attributes>"
    decant.write("t.ktr", transformation("hdfs://127.0.0.1:1/in", more=more))
    decant("convert", "t.ktr", "t.yaml")
    decant("convert", "t.yaml", "again.ktr")
    for file in ("t.ktr", "t.yaml", "again.ktr"):
        request = first_request(decant, silent, file, "-p", "WHO=embedded")
        assert request == "/webhdfs/v1/in?op=GETFILESTATUS&user.name=embedded"
    stored = f"<children>{as_xml(children(silent, 'stored'))}</children><name>lake</name>"
    decant.write(".pentaho/metastore/pentaho/NamedCluster/lake.xml", f"<element>{stored}</element>")
    assert first_request(decant, silent, "t.ktr").endswith("user.name=stored")
    assert first_request(decant, silent, reading(decant, "hc://lake/a")).endswith("=stored")


def test_an_output_step_brings_its_cluster_along(decant, silent):
    decant.write(
        "t.ktr",
        f"""<transformation><info><name>t</name></info>
        <step><name>out</name><type>HadoopFileOutputPlugin</type><file><name>/out</name>
          <source_configuration_name>lake</source_configuration_name></file>
          <NamedCluster>{as_xml(children(silent, "own"))}</NamedCluster>
          {DRAWN}</step></transformation>""",
    )
    assert first_request(decant, silent, "t.ktr").endswith("/out?op=GETFILESTATUS&user.name=own")


def test_a_path_on_an_unknown_cluster_is_not_taken_for_a_local_one(decant):
    file = decant.write("in/a.csv", 'id,"full name"\n007,Ann\n')
    decant.write("t.ktr", transformation(file))
    assert 'no named cluster "lake"' in decant.run("t.ktr", status=1).log
    decant.write("t.ktr", transformation(file, "LOCAL-SOURCE-FILE-0"))
    outcome = decant.run("t.ktr")
    assert outcome.fields["in"] == "id String, full name String"
    assert outcome.rows["in"] == [["007", "Ann"]]


def test_hadoop_copy_files_goes_to_its_named_cluster(decant):
    decant.write("in/a.csv", "1\n")
    decant.write(
        "j.kjb",
        f"""<job><name>j</name><entries>
        <entry><name>start</name><type>SPECIAL</type><start>Y</start></entry>
        <entry><name>put</name><type>HadoopCopyFilesPlugin</type>
          <create_destination_folder>Y</create_destination_folder><fields><field>
          <source_filefolder>EMPTY_SOURCE_URL-0-{decant.folder}/in</source_filefolder>
          <source_configuration_name>LOCAL-SOURCE-FILE-0</source_configuration_name>
          <destination_filefolder>EMPTY_DEST_URL-0-hdfs://127.0.0.1:1/out</destination_filefolder>
          <destination_configuration_name>lake</destination_configuration_name>
        </field></fields></entry></entries>
        <hops><hop><from>start</from><to>put</to><enabled>Y</enabled>
          <unconditional>Y</unconditional></hop></hops></job>""",
    )
    decant("run", "j.kjb", "--map-path", f"hc://lake={decant.folder}/lake")
    assert (decant.folder / "lake/out/a.csv").read_text() == "1\n"
