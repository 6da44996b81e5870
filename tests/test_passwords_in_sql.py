"""A password that is written in SQL or in a command reaches no log and no page."""

import pytest
from designer_client import element

PASSWORD = "Zq7-hunter-Zq7"
STATEMENTS = [
    "CREATE USER ann PASSWORD '{}'",
    "ALTER ROLE ann WITH ENCRYPTED PASSWORD E'{}' VALID UNTIL 'infinity'",
    "CREATE USER 'ann'@'%' IDENTIFIED WITH caching_sha2_password BY '{}'",
    'ALTER USER ann IDENTIFIED BY "{}" ACCOUNT UNLOCK',
    "CREATE DATABASE LINK far CONNECT TO ann IDENTIFIED BY {} USING 'far'",
    "SET PASSWORD FOR 'ann'@'%' = '{}'",
    "CREATE LOGIN ann WITH PASSWORD = N'{}'",
    "CHANGE REPLICATION SOURCE TO SOURCE_PASSWORD='{}'",
    "CREATE USER MAPPING FOR ann SERVER far OPTIONS (user 'ann', password '{}')",
    "SELECT dblink_connect('host=far password={} dbname=x')",
    "SELECT dblink_connect('host=far password=''{}'' dbname=x')",
    "SELECT dblink_connect('postgresql://ann:{}@far/x')",
    "UPDATE t SET pwd = '{}' WHERE secretary = 'Ann' AND identified ORDER BY password_age",
    "COPY t FROM 's3://b/t' CREDENTIALS 'aws_access_key_id=A;aws_secret_access_key={}'",
]
COMMANDS = [
    "sqoop import --password {} --password-file in.txt --table t",
    "tool --db-password \\\n  '{}' --no-password x",
    "mysql -u ann -p{} -P 3306 db; mysql -p db; mkdir -p out",
    "sshpass -p {} ssh -p 22 far",
    "sqlcmd -U ann -P '{}'",
    "curl -u ann:{} https://far/a",
    "sqlplus -s ann/{}@//far:1521/x @sql/a.sql",
    "psql -c \"ALTER USER ann PASSWORD '{}'\"",
]


@pytest.mark.parametrize(
    ("kind", "key", "texts"), [("sql", "sql", STATEMENTS), ("shell", "script", COMMANDS)]
)
def test_the_designer_hides_only_the_password_and_saves_it_again(
    decant, designer, kind, key, texts
):
    more = {"connection": "dw"} if kind == "sql" else {}
    entries = [{kind: {key: text.format(PASSWORD), **more}, "name": text} for text in texts]
    path = decant.write("project/a.yaml", {"entries": entries})
    with designer.editing("a.yaml") as drawing:
        for text in texts:
            options = element(drawing, text)["options"]
            assert options[key] == text.format("•••1•••")
            options[key] += " "
    assert path.read_text().count(PASSWORD) == len(texts)


def test_the_designer_hides_an_argument_that_follows_its_flag(decant, designer):
    shell = {"file": "load.sh", "arguments": ["--password", PASSWORD, "t"]}
    decant.write("project/a.yaml", {"entries": [{"shell": shell}]})
    options = element(designer.open("a.yaml")["drawing"], "shell")["options"]
    assert options["arguments"] == ["--password", "•••1•••", "t"]


def test_a_failed_statement_shows_no_part_of_its_password(decant, database):
    # Each is faulty, so none is run. The servers quote what follows the fault, or a part of it.
    faulty = [f"FAULTY {text.format(PASSWORD)}" for text in STATEMENTS]
    faulty += [f"SELECT 1 x PASSWORD {' ' * gap} '{PASSWORD}'" for gap in (0, 62, 172)]
    faulty += [f"SELECT 1 PASSWORD '{PASSWORD}'", "SELECT 1 PASSWORD 'a'Zq7b'"]
    entries = [
        {"sql": {"connection": database.url, "sql": text}, "name": f"e{number}", "on_success": []}
        for number, text in enumerate(faulty)
    ]
    start = {"start": None, "always": [entry["name"] for entry in entries]}
    log = decant.run({"entries": [start, *entries]}, status=1).log
    assert log.count("in statement 1") == len(faulty)
    assert "Zq7" not in log


def test_a_statement_that_stays_done_is_named_without_its_password(decant, sqlite):
    sql = f"CREATE TABLE t AS SELECT 'password={PASSWORD}' a; FAULTY"
    log = decant.run({"steps": [{"sql": {"connection": sqlite.url, "sql": sql}}]}, status=1).log
    assert "password=***" in log and "Zq7" not in log
