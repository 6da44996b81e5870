"""An incremental Sqoop import into HDFS that a test can hold up in the middle of its file."""

from contextlib import contextmanager

from harness import wait_until
from sqoop_calls import log_in

ROWS, HELD_AT = 41_000, 40_000
RUN = ["sqoop", "job", "--exec", "load"]


class Load:
    def __init__(self, decant, postgres, hdfs, url=None):
        self.decant, self.postgres, self.hdfs = decant, postgres, hdfs
        self.rows = 0
        postgres(f"""
            CREATE TABLE ids (id serial PRIMARY KEY);
            CREATE FUNCTION filling(id int) RETURNS text STABLE LANGUAGE plpgsql AS $$ BEGIN
              IF mod(id, {ROWS}) = {HELD_AT} THEN
                PERFORM pg_advisory_xact_lock_shared(id);
              END IF;
              RETURN repeat('x', 200);
            END $$;
            CREATE VIEW t AS SELECT id, filling(id) FROM ids""")
        source = [*log_in(postgres)[:-2], "--table", "t", "-m", 1]
        by_id = ["--incremental", "append", "--check-column", "id"]
        source += ["--target-dir", f"{url or hdfs.url}/out"]
        decant.env["DECANT_SOURCE_PASSWORD"] = log_in(postgres)[-1]
        self.flags = [*source, *by_id]
        decant("sqoop", "job", "--create", "load", "--", "import", *self.flags)

    def add(self, rows):
        self.postgres(f"INSERT INTO ids SELECT FROM generate_series(1, {rows})")
        self.rows += rows

    @contextmanager
    def halfway(self):
        """Yield a run that has sent a part of its file, and cannot go on until this ends."""
        self.postgres(f"SELECT pg_advisory_lock({self.rows + HELD_AT})")
        self.add(ROWS)
        run = self.decant.start(*RUN)

        def has_begun():
            assert run.poll() is None, run.communicate()[1]
            return any(name.startswith(".") for name in self.hdfs.names("out"))

        try:
            wait_until(has_begun)
            yield run
        except BaseException:
            run.kill()
            raise
        finally:
            self.postgres("SELECT pg_advisory_unlock_all()")

    def check(self):
        ids = sorted(int(line.partition(b",")[0]) for line in self.hdfs.lines("out"))
        assert ids == list(range(1, self.rows + 1))
        assert not [name for name in self.hdfs.names("out") if name.startswith(".")]

    def complete(self):
        self.decant(*RUN)
        self.check()
