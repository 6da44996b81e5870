"""Runs the database jobs that were recorded from Kettle, and compares the rows that they leave."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

DATABASE = f"recorded_jobs_{os.getpid()}"
# A script to run, "run" for the job, or the start of the names of the files to compare.
SCRIPTS = {
    "max-date": ["setup.sql", "run", ""],
    "watermark-table": [
        "setup.sql",
        "run",
        "run1-",
        "more-rows.sql",
        "run",
        "run2-",
        "run",
        "run3-",
    ],
    "table-loop": ["setup-mysql.sql", "setup-postgres.sql", "run", ""],
}
POSTGRES = urlsplit(os.environ["DECANT_TEST_POSTGRES"])
MYSQL = urlsplit(os.environ["DECANT_TEST_MYSQL"])


def psql(sql: str, database: str = DATABASE) -> bytes:
    url = POSTGRES._replace(path=f"/{database}").geturl()
    return subprocess.check_output(["psql", "-Xq", "-vON_ERROR_STOP=1", url], input=sql.encode())


def mysql(sql: str) -> None:
    login = [f"-h{MYSQL.hostname}", f"-P{MYSQL.port}", f"-u{MYSQL.username}"]
    environment = os.environ | {"MYSQL_PWD": MYSQL.password or ""}
    subprocess.run(
        ["mysql", "--no-defaults", *login], input=sql.encode(), env=environment, check=True
    )


def run_job(decant: str, folder: Path) -> None:
    command = [decant, "run", str(folder / "main.kjb"), "--level=Error"]
    for prefix, url in (("PG", POSTGRES), ("MYSQL", MYSQL)):
        values = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "DB": DATABASE}
        command += [f"-p{prefix}_{k}={v}" for k, v in (values | {"PASSWORD": url.password}).items()]
    subprocess.run(command, env=os.environ | {"TZ": "UTC"}, check=True)


def differences(decant: str, folder: Path) -> list[str]:
    found = []
    for action in SCRIPTS[folder.name]:
        if action == "run":
            run_job(decant, folder)
        elif "mysql" in action:
            mysql(f"USE {DATABASE};\n" + (folder / action).read_text())
        elif action.endswith(".sql"):
            psql("SET client_min_messages = warning;\n" + (folder / action).read_text())
        else:
            files = sorted(folder.glob(f"expected/{action}*.csv"))
            assert files, f"{folder} has no answers for {action}"
            for file in files:
                table = file.stem.removeprefix(action)
                rows = psql(f"COPY (SELECT * FROM {table} ORDER BY 1) TO STDOUT CSV HEADER")
                if rows != file.read_bytes():
                    found.append(f"FAIL {folder.name}/{file.name}: got\n{rows.decode()}")
    return found


def main() -> int:
    decant, jobs = sys.argv[1:]
    psql(f"CREATE DATABASE {DATABASE}", "postgres")
    mysql(f"CREATE DATABASE {DATABASE}")
    try:
        results = [differences(decant, Path(jobs) / name) for name in SCRIPTS]
    finally:
        psql(f"DROP DATABASE {DATABASE}", "postgres")
        mysql(f"DROP DATABASE {DATABASE}")
    failed = [lines for lines in results if lines]
    for lines in failed:
        print("\n".join(lines))
    print(f"{len(results) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
