"""Writers, rollbacks, long transactions, kills and overlapping runs, all at once.

DECANT_STRESS_KILLS sets the kills for each case, and DECANT_STRESS_SEED the seed. The seed fixes
what each thread does; how they interleave is up to the machine.
"""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from subprocess import TimeoutExpired

import pytest
from harness import Database
from incremental import NOW, Target, another_session, create_events, kind_of

KILLS = int(os.environ.get("DECANT_STRESS_KILLS", 5))
SEED = int(os.environ.get("DECANT_STRESS_SEED", 1))
WRITERS = 4


def write(source, number, updates, done):
    """Each writer changes only its own rows, so that none waits for another."""
    chance = random.Random(SEED * 100 + number)
    kind, session = kind_of(source), another_session(source)
    with closing(session.connection):
        while not done.is_set():
            session("BEGIN IMMEDIATE" if kind == "sqlite" else "BEGIN")
            for _ in range(chance.randint(1, 3)):
                own = session(
                    f"SELECT id FROM events WHERE n % {WRITERS} = {number} "
                    "ORDER BY id DESC LIMIT 30"
                )
                if updates and own and chance.random() < 0.4:
                    session(
                        f"UPDATE events SET n = n + {WRITERS}, at = {NOW[kind]} "
                        f"WHERE id = {chance.choice(own)[0]}"
                    )
                elif updates and chance.random() < 0.05:
                    session(f"INSERT INTO events (n, at) VALUES ({number}, NULL)")
                else:
                    session(f"INSERT INTO events (n) VALUES ({number})")
            is_long = chance.random() < 0.03 and kind != "sqlite"
            time.sleep(chance.uniform(0.5, 2.5) if is_long else chance.uniform(0, 0.02))
            session("ROLLBACK" if chance.random() < 0.15 else "COMMIT")
            time.sleep(chance.uniform(0, 0.05))


def storm(source, updates, while_writing):
    done = threading.Event()
    with ThreadPoolExecutor(WRITERS) as pool:
        writers = [pool.submit(write, source, number, updates, done) for number in range(WRITERS)]
        try:
            while_writing()
        finally:
            done.set()
        for writer in writers:
            writer.result()


@pytest.fixture(params=["database", "folder"])
def target(request, database, tmp_path):
    if request.param == "folder":
        return Target(tmp_path / "lake")
    return Target(
        request.getfixturevalue("mysql" if kind_of(database) == "postgresql" else "postgres")
    )


@pytest.mark.parametrize("cursor", ["id", "at"])
def test_source_and_target_end_equal(decant, database, target, cursor):
    create_events(database)
    command = ["copy", database.url, target.url, "--table=events", f"--incremental={cursor}"]
    chance = random.Random(SEED)

    def run_and_kill():
        kills, finished, patience = 0, 0, 0.2
        while kills < KILLS or finished < 3:
            runs = [decant.start(*command) for _ in range(chance.choice([1, 1, 2, 3]))]
            for process in runs:
                with suppress(TimeoutExpired):
                    process.wait(chance.uniform(0, patience))
                process.kill()
                log = process.communicate()[1]
                assert process.returncode in (0, -9), log
                # Keeps the kills spread over the whole length of a run, on any machine.
                patience *= 1.1 if process.returncode else 0.85
                kills += process.returncode != 0
                finished += process.returncode == 0

    storm(database, cursor == "at", run_and_kill)
    decant(*command)
    rows = database("SELECT id, n FROM events ORDER BY id")
    assert len(rows) > 10
    assert target.rows() == rows


def test_the_same_writers_defeat_a_plain_maximum(decant, postgres, tmp_path):
    """Moving the position to the greatest value after each run is the usual method."""
    create_events(postgres)
    target = Target(another_session(Database(f"sqlite:{tmp_path}/target.db", None)))
    decant(
        "copy",
        postgres.url,
        target.url,
        "--table=events",
        "--incremental=id",
        "--save=job",
        "--save-password",
    )

    def lost():
        decant("saved", "run", "job")
        delivered = {row[0] for row in target.rows()}
        top = max(delivered, default=0)
        decant("saved", "reset", "job", f"--to={top}")
        return {row[0] for row in postgres(f"SELECT id FROM events WHERE id < {top}")} - delivered

    def run_until_a_row_is_skipped():
        for _ in range(100):
            if lost():
                return

    storm(postgres, False, run_until_a_row_is_skipped)
    assert lost()
