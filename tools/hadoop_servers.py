"""Starts real HDFS, YARN, HiveServer2 and HBase servers on loopback."""

from __future__ import annotations

import getpass
import json
import os
import shutil
import urllib.request
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from jars import class_path
from server_launcher import Launcher, Server, free_port, listens

OPENED_PACKAGES = [
    *(f"java.base/java.{name}" for name in ("io", "lang", "lang.reflect", "net", "nio", "util")),
    *(f"java.base/java.util.{name}" for name in ("concurrent", "concurrent.atomic", "regex")),
    *(f"java.base/jdk.internal.{name}" for name in ("misc", "ref")),
    *(f"java.base/sun.{name}" for name in ("nio.ch", "net.dns", "net.util")),
    "java.security.jgss/sun.security.krb5",
    "java.sql/java.sql",
]


def jvm_launcher(name: str) -> Launcher:
    launcher = Launcher(name, refuses_root=False)
    launcher.write(
        "log4j.properties",
        "log4j.rootLogger=WARN,out\n"
        "log4j.logger.org.apache.hadoop.hbase.master.HMaster=INFO\n"
        "log4j.appender.out=org.apache.log4j.ConsoleAppender\n"
        "log4j.appender.out.target=System.err\n"
        "log4j.appender.out.layout=org.apache.log4j.SimpleLayout\n",
    )
    return launcher


def site_file(settings: Mapping[str, object]) -> str:
    properties = "".join(
        f"  <property><name>{name}</name><value>{escape(str(value))}</value></property>\n"
        for name, value in settings.items()
    )
    return f"<configuration>\n{properties}</configuration>\n"


def java(jars: str, folder: Path | str, *words: str) -> list[str]:
    """Build the command of a server or a client whose settings are in the folder."""
    return [
        "java",
        "-Xmx1g",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Djava.net.preferIPv4Stack=true",
        "-Duser.timezone=UTC",
        "-Dfile.encoding=UTF-8",
        *(f"--add-opens={package}=ALL-UNNAMED" for package in OPENED_PACKAGES),
        "-cp",
        f"{folder}:{class_path(jars)}",
        *words,
    ]


def accepts_writes(web_port: int) -> bool:
    query = "jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState"
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{web_port}/{query}", timeout=5) as reply:
            beans = json.load(reply)["beans"]
    except OSError:
        return False
    return any(each["NumLiveDataNodes"] > 0 and each["FSState"] == "Operational" for each in beans)


NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode"
DATA_NODE = "org.apache.hadoop.hdfs.server.datanode.DataNode"


def small_hdfs(durable: bool = False) -> dict[str, object]:
    """Give the settings of a cluster with one DataNode, but for its NameNodes' addresses."""
    return {
        "dfs.replication": 1,
        "dfs.namenode.safemode.extension": 0,
        "dfs.datanode.hostname": "127.0.0.1",
        "dfs.datanode.address": f"127.0.0.1:{free_port()}",
        "dfs.datanode.ipc.address": f"127.0.0.1:{free_port()}",
        "dfs.datanode.http.address": f"127.0.0.1:{free_port()}",
        "dfs.heartbeat.interval": "1s",
        "dfs.namenode.edits.noeditlogchannelflush": not durable,
    }


def start_hdfs(durable: bool = False) -> Server:
    launcher = jvm_launcher("hdfs")
    folder, port, web_port = launcher.folder, free_port(), free_port()
    core = {"fs.defaultFS": f"hdfs://127.0.0.1:{port}", "hadoop.tmp.dir": folder / "data"}
    launcher.write("core-site.xml", site_file(core))
    addresses = {
        "dfs.namenode.rpc-address": f"127.0.0.1:{port}",
        "dfs.namenode.http-address": f"127.0.0.1:{web_port}",
    }
    launcher.write("hdfs-site.xml", site_file(small_hdfs(durable) | addresses))
    # Without fs.defaultFS, so that Sqoop's bare paths stay on this machine.
    (folder / "client").mkdir()
    launcher.write("client/hdfs-site.xml", site_file(addresses))
    name_node = java("hdfs", folder, NAME_NODE)
    launcher.run([*name_node, "-format", "-nonInteractive"])
    launcher.spawn(java("hdfs", folder, DATA_NODE))
    user = getpass.getuser()
    url = f"hdfs://{user}@127.0.0.1:{port}"
    server = launcher.serve(name_node, lambda: accepts_writes(web_port), url)
    server.other_urls["webhdfs"] = f"webhdfs://{user}@127.0.0.1:{web_port}"
    server.variables["HADOOP_CONF_DIR"] = str(folder / "client")
    return server


def has_node_manager(web: str) -> bool:
    try:
        with urllib.request.urlopen(f"{web}/ws/v1/cluster/metrics", timeout=5) as reply:
            return bool(json.load(reply)["clusterMetrics"]["activeNodes"])
    except (OSError, ValueError):
        return False


def start_yarn(_durable: bool = False) -> Server:
    """Start a ResourceManager and one NodeManager. Clients need the folder's yarn-site.xml."""
    launcher = jvm_launcher("yarn")
    folder = launcher.folder
    listeners = {
        "resourcemanager": ("", ".scheduler", ".resource-tracker", ".admin", ".webapp"),
        "nodemanager": ("", ".localizer", ".webapp"),
    }
    settings: dict[str, object] = {
        f"yarn.{daemon}{service}.address": f"127.0.0.1:{free_port()}"
        for daemon, services in listeners.items()
        for service in services
    }
    settings |= {
        "yarn.resourcemanager.hostname": "127.0.0.1",
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 100,
        "yarn.resourcemanager.connect.retry-interval.ms": 500,
        "yarn.scheduler.minimum-allocation-mb": 128,
        "yarn.nodemanager.hostname": "127.0.0.1",
        "yarn.nodemanager.local-dirs": folder / "local",
        "yarn.nodemanager.log-dirs": folder / "logs",
        "yarn.nodemanager.disk-health-checker.enable": False,
        "yarn.nodemanager.vmem-check-enabled": False,
        # So that a test can read what the containers were given.
        "yarn.nodemanager.delete.debug-delay-sec": 3600,
    }
    launcher.write("yarn-site.xml", site_file(settings))
    queues = {"queues": "default", "default.capacity": 100}
    launcher.write(
        "capacity-scheduler.xml",
        site_file({f"yarn.scheduler.capacity.root.{key}": value for key, value in queues.items()}),
    )
    # Containers inherit some of this, so it holds nothing of decant's.
    home = Path(shutil.which("java") or "java").resolve().parent.parent
    launcher.options["env"] = {"JAVA_HOME": str(home), "PATH": f"{home}/bin:{os.defpath}"}
    daemons = "org.apache.hadoop.yarn.server"
    launcher.spawn(java("yarn", folder, f"{daemons}.nodemanager.NodeManager"))
    web = f"http://{settings['yarn.resourcemanager.webapp.address']}"
    manager = java("yarn", folder, f"{daemons}.resourcemanager.ResourceManager")
    return launcher.serve(manager, lambda: has_node_manager(web), web)


def start_hive(durable: bool = False, more: Mapping[str, object] | None = None) -> Server:
    launcher = jvm_launcher("hive")
    folder, port = launcher.folder, free_port()
    settings = {
        "hive.server2.thrift.bind.host": "127.0.0.1",
        "hive.server2.thrift.port": port,
        "hive.server2.webui.port": 0,
        "hive.server2.max.start.attempts": 1,
        "hive.server2.enable.doAs": False,
        "hive.server2.materializedviews.registry.impl": "DUMMY",
        "hive.server2.logging.operation.enabled": False,
        "hive.notification.event.poll.interval": "0s",
        "hive.scheduled.queries.executor.enabled": False,
        "hive.stats.autogather": False,
        "hive.metastore.warehouse.dir": folder / "warehouse",
        "hive.metastore.schema.verification": False,
        "hive.exec.scratchdir": folder / "scratch",
        "hive.exec.local.scratchdir": folder / "local",
        "hive.downloaded.resources.dir": folder / "resources",
        "hive.user.install.directory": folder / "user",
        "hive.repl.rootdir": folder / "replication",
        "hadoop.tmp.dir": folder / "temporary",
        "hive.execution.engine": "tez",
        "tez.local.mode": True,
        "tez.local.mode.without.network": True,
        "tez.runtime.optimize.local.fetch": True,
        "tez.ignore.lib.uris": True,
        "datanucleus.schema.autoCreateAll": True,
        "javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/metastore;create=true",
        **(more or {}),
    }
    launcher.write("hive-site.xml", site_file(settings))
    launcher.write(
        "hive-log4j2.properties",
        "appender.out.type=Console\nappender.out.name=out\n"
        "rootLogger.level=WARN\nrootLogger.appenderRef.out.ref=out\n",
    )
    flags = [] if durable else ["-Dderby.system.durability=test"]
    command = java("hive", folder, *flags, "org.apache.hive.service.server.HiveServer2")
    return launcher.serve(command, lambda: listens(port), f"hive://127.0.0.1:{port}/default")


def start_hbase(durable: bool = False) -> Server:
    launcher = jvm_launcher("hbase")
    folder, port, master_port = launcher.folder, free_port(), free_port()
    settings = {
        "hbase.tmp.dir": folder / "data",
        "hbase.unsafe.stream.capability.enforce": False,
        "hbase.procedure.store.wal.use.hsync": durable,
        "hbase.zookeeper.quorum": "127.0.0.1",
        "hbase.zookeeper.property.clientPort": free_port(),
        "hbase.master.hostname": "localhost",
        "hbase.master.ipc.address": "127.0.0.1",
        "hbase.master.port": master_port,
        "hbase.unsafe.regionserver.hostname": "localhost",
        "hbase.regionserver.ipc.address": "127.0.0.1",
        "hbase.regionserver.port": free_port(),
        "hbase.regionserver.thrift.ipaddress": "127.0.0.1",
        "hbase.regionserver.thrift.port": port,
        **{f"hbase.{part}.info.port": -1 for part in ("master", "regionserver", "thrift")},
    }
    launcher.write("hbase-site.xml", site_file(settings))
    launcher.spawn(java("hbase", folder, "org.apache.hadoop.hbase.master.HMaster", "start"))
    gateway = java("hbase", folder, "org.apache.hadoop.hbase.thrift2.ThriftServer", "start")

    def is_ready() -> bool:
        return listens(port) and "Master has completed initialization" in launcher.log.read_text()

    server = launcher.serve(gateway, is_ready, f"hbase://127.0.0.1:{port}")
    server.other_urls["hbase_classpath"] = f"{folder}:{class_path('hbase')}"
    return server
