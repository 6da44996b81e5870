"""Kettle's log tables: what they record, and the batch numbers and date ranges that they give."""

import pytest
import yaml
from pipelines import numbers, on, rows, steps

COUNTS = ", ".join(
    f"lines_{what} integer"
    for what in ["read", "written", "updated", "input", "output", "rejected"]
)
BEGINNING = "1899-12-31T23:00:00"
FACTS = ["batch_id", "job_batch_id", "range_start", "range_end", "job_range_start"]
INFO = {"system_info": [{"name": fact, "type": fact} for fact in FACTS], "name": "info"}


def create(database, *kinds):
    time = "datetime(3)" if database.url.startswith("mysql") else "timestamp"
    dates = ", ".join(f"{what}date {time}" for what in ["start", "end", "log", "dep", "replay"])
    run = f"channel_id text, status text, {COUNTS}, errors integer, {dates}, log_field text"
    start = f"id_batch integer, channel_id text, log_date {time}"
    part = f"{start}, transname text, stepname text, {COUNTS}, errors integer"
    columns = {
        "transformation": f"id_batch integer, transname text, {run}",
        "job": f"id_job integer, jobname text, {run}",
        "step": f"{part}, step_copy integer, log_field text",
        "entry": f"{part}, result varchar(5), nr_result_rows integer, nr_result_files integer",
        "channel": f"{start}, logging_object_type text, object_name text, object_copy text,"
        " repository_directory text, filename text, parent_channel_id text, root_channel_id text",
        "performance": f"id_batch integer, seq_nr integer, logdate {time}, transname text,"
        f" stepname text, step_copy integer, {COUNTS}, errors integer",
    }
    for kind in kinds:
        database(f"CREATE TABLE {kind}_log ({columns[kind]})")
    return [{"kind": kind, "connection": database.url, "table": f"{kind}_log"} for kind in kinds]


def logged(tables, *items, **more):
    return steps(*items, kettle=True, name="load", logging={"tables": tables, **more})


def facts(outcome):
    return dict(zip(FACTS, outcome.rows["info"][0], strict=False))


def test_a_range_starts_where_the_last_good_run_ended(decant, database):
    tables = create(database, "transformation")
    first = facts(decant.run(logged(tables, INFO)))
    decant.run(logged(tables, INFO, {"abort": None}), status=1)
    third = facts(decant.run(logged(tables, INFO)))
    assert (first["batch_id"], third["batch_id"]) == (0, 2)
    assert first["range_start"].startswith(BEGINNING)
    assert third["range_start"] == first["range_end"]
    records = database(
        "SELECT id_batch, transname, status, errors FROM transformation_log ORDER BY 1"
    )
    assert records == [(0, "load", "end", 0), (1, "load", "stop", 1), (2, "load", "end", 0)]


def test_a_failed_commit_is_recorded_as_a_failure(decant, postgres):
    tables = create(postgres, "transformation")
    postgres("CREATE TABLE t (id integer UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    write = on(postgres, "write_table", table="t")
    decant.run(logged(tables, rows("id integer", [[1], [1]]), write), status=1)
    [(status, errors, log)] = postgres("SELECT status, errors, log_field FROM transformation_log")
    assert (status, errors) == ("stop", 1)
    assert "duplicate key" in log
    assert log.endswith("\nSTOP\n")


def test_counts_come_from_the_named_steps_and_fields_may_be_renamed(decant, database):
    tables = create(database, "transformation", "step")
    database("ALTER TABLE transformation_log RENAME COLUMN lines_output TO loaded")
    database("ALTER TABLE transformation_log DROP COLUMN log_field")
    database("CREATE TABLE t (id integer)")
    tables[0]["fields"] = [
        {"id": "LINES_OUTPUT", "column": "loaded", "step": "write"},
        {"id": "LOG_FIELD", "enabled": False},
    ]
    tables[1]["fields"] = ["LOG_FIELD"]
    items = numbers(3, name="source"), on(database, "write_table", "write", table="t")
    decant.run(logged(tables, *items, {"log": {"message": "seen"}}))
    assert database("SELECT loaded, lines_read FROM transformation_log") == [(3, 0)]
    assert database(
        "SELECT stepname, lines_read, lines_output, COALESCE(log_field, '') LIKE '%seen%'"
        " FROM step_log ORDER BY 1"
    ) == [("log", 3, 0, True), ("source", 0, 0, False), ("write", 3, 3, False)]


def test_a_job_records_its_entries_and_channels(decant, database):
    job, entry, channel, transformation = create(
        database, "job", "entry", "channel", "transformation"
    )
    database("INSERT INTO job_log (id_job) VALUES (40)")
    database(
        "CREATE TABLE seen (job_batch_id integer, previous_entry_number integer, previous_log text)"
    )
    names = ["job_batch_id", "previous_entry_number", "previous_log"]
    info = {"system_info": [{"name": name, "type": name} for name in names]}
    decant.write(
        "load.yaml",
        logged([transformation, channel], info, on(database, "write_table", table="seen")),
    )
    entries = [
        {"log": {"message": "hello"}, "name": "greet"},
        {"transformation": "load.yaml", "name": "run"},
        {"table_exists": {"connection": database.url, "table": "no"}, "name": "test"},
        {"log": {"message": "x"}, "name": "never"},
    ]
    logging = {"tables": [job, entry, channel], "pass_batch_id": True}
    decant.write("job.yaml", {"name": "night", "logging": logging, "entries": entries})
    decant("run", "job.yaml", status=1)
    [(batch, number, text)] = database("SELECT * FROM seen")
    assert (batch, number, "hello" in text) == (41, 1, True)
    assert database("SELECT jobname, status, errors FROM job_log WHERE id_job = 41") == [
        ("night", "end", 1)
    ]
    results = dict(database("SELECT stepname, result FROM entry_log WHERE id_batch = 41"))
    assert results == {
        "START": "true",
        "greet": "true",
        "run": "true",
        "test": "false",
        "never": "false",
    }
    assert database(
        "SELECT c.object_name, p.object_name FROM channel_log c JOIN channel_log p"
        " ON p.channel_id = c.parent_channel_id WHERE c.logging_object_type = 'TRANS'"
    ) == [("load", "run")]


def test_a_mapping_has_records_and_a_range_of_its_own(decant, database):
    tables = create(database, "transformation", "step")
    inner = logged(tables, "mapping_input", INFO, "mapping_output")
    decant.write("inner.yaml", inner)

    def run(*more, status=0):
        pipeline = steps({"generate": 1}, {"mapping": "inner.yaml"}, *more, kettle=True)
        return decant.run(pipeline, status=status).rows.get("mapping")

    [[first_batch, _, _, first_end, _]] = run()
    run("abort", status=1)
    [[third_batch, _, third_start, _, _]] = run()
    assert (first_batch, third_batch, third_start) == (0, 2, first_end)
    assert database("SELECT transname, status FROM transformation_log ORDER BY id_batch") == [
        ("load", "end"),
        ("load", "stop"),
        ("load", "end"),
    ]
    written = database("SELECT stepname, lines_written FROM step_log WHERE id_batch = 0")
    assert dict(written) == {"mapping_input": 1, "info": 1, "mapping_output": 1}


def test_a_preview_reads_the_range_and_writes_nothing(decant, database):
    decant.write("load.yaml", logged(create(database, "transformation", "step"), INFO))
    assert "batch_id" in decant("preview", "load.yaml", "--step", "info").out
    assert database("SELECT * FROM transformation_log") == database("SELECT * FROM step_log") == []


def test_the_range_obeys_a_latest_date_and_dependencies(decant, postgres):
    tables = create(postgres, "transformation")
    postgres("CREATE TABLE t (day timestamp, edited timestamp)")
    postgres("INSERT INTO t VALUES ('2020-01-01', '2019-01-01')")
    settings = {
        "end_connection": postgres.url,
        "end_table": "t",
        "end_column": "day",
        "end_offset": "-60",
        "longest_range": "86400",
        "dependencies": [{"connection": postgres.url, "table": "t", "column": "edited"}],
    }

    def next_range():
        found = facts(decant.run(logged(tables, INFO, **settings)))
        return found["range_start"][:19], found["range_end"][:19]

    assert next_range() == (BEGINNING, "2019-12-31T23:59:00")
    postgres("UPDATE t SET day = '2020-06-01'")
    assert next_range() == ("2019-12-31T23:59:00", "2020-01-01T23:59:00")
    postgres("UPDATE t SET edited = '2019-02-01'")
    assert next_range() == (BEGINNING, "2020-05-31T23:59:00")


def test_old_records_time_out_and_variables_name_the_table(decant, postgres):
    create(postgres, "transformation")
    postgres("INSERT INTO transformation_log (id_batch, logdate) VALUES (7, '2001-01-01')")
    variables = [f"KETTLE_TRANS_LOG_DB={postgres.url}", "KETTLE_TRANS_LOG_TABLE=transformation_log"]
    pipeline = logged([{"kind": "transformation", "keep_days": 30}], INFO)
    decant.run(pipeline, *(word for variable in variables for word in ("-p", variable)))
    assert postgres("SELECT id_batch FROM transformation_log") == [(8,)]


def test_runs_side_by_side_get_numbers_of_their_own(decant, database):
    decant.write("load.yaml", logged(create(database, "transformation"), INFO))
    runs = [decant.start("run", "load.yaml") for _ in range(5)]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0] * 5
    assert database("SELECT id_batch FROM transformation_log ORDER BY 1") == [
        (n,) for n in range(5)
    ]


def test_a_missing_table_stops_the_run_but_a_missing_step_table_only_warns(decant, sqlite):
    tables = create(sqlite, "transformation", "step")
    sqlite("DROP TABLE step_log")
    assert "Cannot write log table step_log" in decant.run(logged(tables, INFO)).log
    sqlite("DROP TABLE transformation_log")
    outcome = decant.run(logged(tables, INFO), status=1)
    assert "there is no table transformation_log" in outcome.log
    assert "info" not in outcome.rows


def test_a_long_run_is_recorded_and_sampled_while_it_runs(decant, postgres):
    tables = create(postgres, "transformation", "performance")
    tables[0]["interval"] = 1
    postgres(
        "CREATE FUNCTION wait() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN FOR n IN 1..600 LOOP"
        " IF EXISTS (SELECT FROM transformation_log WHERE status = 'running') THEN RETURN true;"
        " END IF; PERFORM pg_sleep(0.05); END LOOP; RETURN false; END $$"
    )
    read = on(postgres, "read_table", sql="SELECT wait()")
    outcome = decant.run(logged(tables, read, sample_steps=True, sample_millis=200))
    assert outcome.rows["read_table"] == [[True]]
    assert postgres("SELECT COUNT(*) > 1, MAX(lines_input) FROM performance_log") == [(True, 1)]


OLD_FILE = """<transformation><info><name>old</name><log><read>info</read><write>info</write>
<connection>{}</connection><table>transformation_log</table><use_batchid>{}</use_batchid>
<use_logfield>N</use_logfield></log></info>
<step><name>info</name><type>SystemInfo</type><GUI><draw>Y</draw></GUI>
<fields><field><name>n</name><type>batch ID</type></field></fields></step></transformation>"""


@pytest.mark.parametrize(("batch_ids", "expected"), [("Y", [0, 1, 2]), ("N", [None] * 3)])
def test_old_tags_are_read_and_survive_convert(decant, sqlite, batch_ids, expected):
    create(sqlite, "transformation")
    decant.write("old.ktr", OLD_FILE.format(sqlite.url, batch_ids))
    for source, target in [("old.ktr", "a.yaml"), ("a.yaml", "b.ktr"), ("b.ktr", "c.yaml")]:
        decant("convert", source, target)
        decant("run", source)
    first, last = (yaml.safe_load((decant.folder / f"{n}.yaml").read_text()) for n in "ac")
    assert first["logging"] == last["logging"]
    records = sqlite("SELECT id_batch, status, lines_written, channel_id FROM transformation_log")
    assert records == [(number, "end", 1, None) for number in expected]
