"""Calls `decant sqoop` as a script would."""

from urllib.parse import urlsplit


def jdbc(database):
    url = urlsplit(database.url)
    return f"jdbc:{url.scheme}://{url.hostname}:{url.port}{url.path}"


def log_in(database):
    url = urlsplit(database.url)
    return ["--connect", jdbc(database), "--username", url.username, "--password", url.password]


def password_of(database):
    return urlsplit(database.url).password


def lines_in(folder):
    return sorted(line for part in folder.glob("part-*") for line in part.read_text().splitlines())


def hsqldb_text(text):
    units = text.replace("'", "''").encode("utf-16-be").hex(" ", 2).split()
    escaped = (chr(int(unit, 16)) if "0020" <= unit < "007f" else f"\\u{unit}" for unit in units)
    return "'" + "".join(escaped) + "'"


def write_script(decant, **jobs):
    lines = [
        "CREATE SCHEMA PUBLIC AUTHORIZATION DBA",
        "INSERT INTO SQOOP_ROOT VALUES(NULL,'sqoop.hsqldb.job.storage.version','0')",
        "INSERT INTO SQOOP_ROOT VALUES(0,'sqoop.hsqldb.job.info.table','SQOOP_SESSIONS_0')",
    ]
    usual = {"hive.import": "false", "split.limit": "null", "hdfs.file.format": "TextFile"}
    usual |= {"mapreduce.num.mappers": "4", "export.new.update": "UpdateOnly"}
    for name, (tool, options) in jobs.items():
        rows = [("sqoop.tool", tool, "schema"), ("mapreduce.job.queuename", "etl", "config")]
        rows += [(key, value, "SqoopOptions") for key, value in (usual | options).items()]
        values = (",".join(map(hsqldb_text, (name, *row))) for row in rows)
        lines += [f"INSERT INTO SQOOP_SESSIONS_0 VALUES({each})" for each in values]
    return decant.write(".sqoop/metastore.db.script", "\n".join(lines) + "\n")
