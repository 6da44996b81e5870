"""Real clusters of the tests' own: one that loses its nodes, and one with Kerberos and TLS."""

import base64
import getpass
import json
import os
import shutil
import ssl
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from hadoop_servers import DATA_NODE, NAME_NODE, java, jvm_launcher, site_file, small_hdfs
from harness import wait_until
from hdfs_folder import HdfsFolder
from hdfs_loads import RUN, Load
from loopback import certificate
from server_launcher import free_port, listens

pytestmark = pytest.mark.jvm

USER = getpass.getuser()


@pytest.fixture
def launcher():
    own = jvm_launcher("hdfs")
    yield own
    for process in own.processes:
        process.kill()
        process.wait()
    if own.folder.exists():
        print(own.log.read_text(errors="replace")[-5000:])
        shutil.rmtree(own.folder)


def configure(launcher, settings):
    """In core-site.xml alone, HDFS's defaults would override them, and listen on every address."""
    for name in ("core-site.xml", "hdfs-site.xml"):
        launcher.write(name, site_file(settings))


def has_data_node(address, context=None):
    query = "jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState"
    with (
        suppress(OSError),
        urllib.request.urlopen(f"{address}/{query}", None, 5, context=context) as reply,
    ):
        beans = json.load(reply)["beans"]
        return any(b["NumLiveDataNodes"] > 0 and b["FSState"] == "Operational" for b in beans)
    return False


def test_loads_outlive_the_nodes_of_a_name_service(decant, postgres, launcher):
    folder, web = launcher.folder, {"a": free_port(), "b": free_port()}
    settings = small_hdfs() | {
        "fs.defaultFS": "hdfs://lake",
        "hadoop.tmp.dir": folder / "data",
        "dfs.nameservices": "lake",
        "dfs.ha.namenodes.lake": "a,b",
        "dfs.namenode.shared.edits.dir": f"file://{folder}/edits",
        "dfs.http.client.failover.max.attempts": 4,
        "dfs.client.failover.max.attempts": 3,
    }
    for node, port in web.items():
        settings[f"dfs.namenode.rpc-address.lake.{node}"] = f"127.0.0.1:{free_port()}"
        settings[f"dfs.namenode.http-address.lake.{node}"] = f"127.0.0.1:{port}"
        settings[f"dfs.namenode.name.dir.lake.{node}"] = folder / node
    settings["dfs.client.failover.proxy.provider.lake"] = (
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
    )
    configure(launcher, settings)
    decant.env["HADOOP_CONF_DIR"] = str(folder)

    def name_node(node, *words):
        return java("hdfs", folder, NAME_NODE, f"-Ddfs.ha.namenode.id={node}", *words)

    def activate(node):
        wait_until(lambda: has_data_node(f"http://127.0.0.1:{web[node]}"))
        admin = "org.apache.hadoop.hdfs.tools.DFSHAAdmin"
        launcher.run(java("hdfs", folder, admin, "-transitionToActive", "--forceactive", node))

    launcher.run(name_node("a", "-format", "-nonInteractive"))
    shutil.copytree(folder / "a", folder / "b")
    name_nodes = {node: launcher.spawn(name_node(node)) for node in web}
    data_node = launcher.spawn(java("hdfs", folder, DATA_NODE))
    # The first that decant asks is the standby.
    activate("b")
    hdfs = HdfsFolder(f"hdfs://{USER}@lake", f"webhdfs://{USER}@127.0.0.1:{web['b']}")
    load = Load(decant, postgres, hdfs)

    with load.halfway() as run:
        data_node.kill()
    log = run.communicate()[1]
    assert run.returncode == 1 and f"cannot write {hdfs.url}/out/part-m-00000" in log, log
    assert hdfs.lines("out") == []
    launcher.spawn(java("hdfs", folder, DATA_NODE))
    wait_until(lambda: decant(*RUN, status=None).status == 0)
    load.check()

    with load.halfway() as run:
        name_nodes["b"].kill()
    log = run.communicate()[1]
    assert run.returncode == 1 and "cannot write" in log, log
    activate("a")
    hdfs.web_address = f"127.0.0.1:{web['a']}"
    assert [name for name in hdfs.names("out") if name[0] != "."] == ["part-m-00000"]
    load.complete()


def start_kerberos(launcher):
    """Make a realm, with a keytab for the servers and the user. Return its environment."""
    folder, port = launcher.folder, free_port()
    config = launcher.write(
        "krb5.conf",
        f"""[libdefaults]
            default_realm = TEST
            dns_lookup_kdc = false
            dns_lookup_realm = false
            dns_canonicalize_hostname = false
            rdns = false
            udp_preference_limit = 1
            [realms]
            TEST = {{
              kdc = 127.0.0.1:{port}
              kdc_listen = 127.0.0.1:{port}
              kdc_tcp_listen = 127.0.0.1:{port}
              database_name = {folder}/principals
              key_stash_file = {folder}/stash
            }}
        """,
    )
    kerberos = {"KRB5_CONFIG": str(config), "KRB5CCNAME": f"FILE:{folder}/tickets"}
    launcher.options["env"] = os.environ | kerberos | {"KRB5_KDC_PROFILE": str(config)}
    programs = Path(os.environ["DECANT_TOOLCHAIN"]) / "sbin"
    launcher.run([programs / "kdb5_util", "create", "-s", "-P", "master"])
    for name in ("hdfs/localhost", "HTTP/localhost", "HTTP/127.0.0.1", "alice"):
        launcher.run([programs / "kadmin.local", "addprinc", "-randkey", name])
        launcher.run([programs / "kadmin.local", "ktadd", "-k", folder / "keytab", name])
    launcher.spawn([programs / "krb5kdc", "-n"])
    wait_until(lambda: listens(port))
    return kerberos


def test_a_secure_cluster_takes_a_ticket_or_a_token_over_tls(decant, launcher):
    folder, port, web_port = launcher.folder, free_port(), free_port()
    kerberos = start_kerberos(launcher)
    trusted, _ = certificate(folder)
    export = (
        "openssl pkcs12 -export -in server.pem -inkey server.key -out keys -passout pass:secret"
    )
    launcher.run(export.split())
    keys = {"location": folder / "keys", "password": "secret", "type": "pkcs12"}
    tls = {f"ssl.server.keystore.{name}": value for name, value in keys.items()}
    launcher.write("ssl-server.xml", site_file(tls))
    settings = small_hdfs() | {
        "fs.defaultFS": f"hdfs://127.0.0.1:{port}",
        "hadoop.tmp.dir": folder / "data",
        "hadoop.security.authentication": "kerberos",
        "hadoop.http.authentication.signature.secret.file": folder / "keys",
        "dfs.http.policy": "HTTPS_ONLY",
        "dfs.namenode.https-address": f"127.0.0.1:{web_port}",
        "dfs.datanode.https.address": f"127.0.0.1:{free_port()}",
        "dfs.block.access.token.enable": True,
        "dfs.data.transfer.protection": "authentication",
        "dfs.permissions.enabled": False,
        "dfs.web.authentication.kerberos.principal": "HTTP/127.0.0.1@TEST",
        "dfs.web.authentication.kerberos.keytab": folder / "keytab",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": "HTTP/127.0.0.1@TEST",
        "hadoop.http.authentication.kerberos.keytab": folder / "keytab",
        "hadoop.http.authentication.kerberos.endpoint.whitelist": "/jmx",
    }
    for node in ("namenode", "datanode"):
        settings[f"dfs.{node}.kerberos.principal"] = "hdfs/localhost@TEST"
        settings[f"dfs.{node}.keytab.file"] = folder / "keytab"
    configure(launcher, settings)

    def hadoop(*words):
        return java("hdfs", folder, f"-Djava.security.krb5.conf={folder}/krb5.conf", *words)

    launcher.run(hadoop(NAME_NODE, "-format", "-nonInteractive"))
    launcher.spawn(hadoop(NAME_NODE))
    launcher.spawn(hadoop(DATA_NODE))
    context = ssl.create_default_context(cafile=trusted)
    wait_until(lambda: has_data_node(f"https://127.0.0.1:{web_port}", context))

    decant.env |= kerberos | {"HADOOP_CONF_DIR": str(folder)}
    content = b"".join(b"%d\n" % n for n in range(400_000))
    decant.write("a.txt", content)
    there = {"entries": [{"copy_files": [{"from": "a.txt", "to": "hdfs:///in"}]}]}
    assert "certificate" in decant.run(there, status=1).log
    decant.env["SSL_CERT_FILE"] = trusted
    assert "kinit" in decant.run(there, status=1).log
    launcher.run(["kinit", "-k", "-t", folder / "keytab", "alice"])
    decant.run(there)
    listing = hadoop("org.apache.hadoop.fs.FsShell", "-stat", "%u %b", "/in/a.txt")
    assert subprocess.check_output(listing, **launcher.options) == b"alice %d\n" % len(content)

    launcher.run(hadoop("org.apache.hadoop.hdfs.tools.DelegationTokenFetcher", f"{folder}/tokens"))
    (folder / "tickets").unlink()
    source = f"swebhdfs://127.0.0.1:{web_port}/in"
    back = {"entries": [{"copy_files": [{"from": source, "to": "back"}]}]}
    # The file's one token follows its heading, a count and the token's alias.
    tokens = (folder / "tokens").read_bytes()
    proofs = {
        "HADOOP_TOKEN_FILE_LOCATION": str(folder / "tokens"),
        "HADOOP_TOKEN": base64.urlsafe_b64encode(tokens[7 + tokens[6] :]).decode().rstrip("="),
        "KRB5_CLIENT_KTNAME": str(folder / "keytab"),
    }
    for variable, value in proofs.items():
        decant.run(back, env={variable: value})
        assert (decant.folder / "back/a.txt").read_bytes() == content
        (decant.folder / "back/a.txt").unlink()
