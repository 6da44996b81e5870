"""Jobs, run as Kettle files: hops, loops, parameters and the scopes of variables."""

import re

import pytest

HERE = "${Internal.Entry.Current.Directory}/"


class Files:
    """Writes Kettle files from YAML's shorter words."""

    def __init__(self, decant):
        self.decant = decant
        self.transformation("fail", {"generate": 1}, {"abort": "it broke"})

    def write(self, name, extension, content):
        self.decant.write("source.yaml", {"behaviour": "kettle", "name": name, **content})
        self.decant("convert", "source.yaml", f"jobs/{name}.{extension}", "--force")

    def transformation(self, name, *steps, **more):
        self.write(name, "ktr", {"steps": list(steps), **more})

    def job(self, name, *entries, **more):
        self.write(name, "kjb", {"entries": list(entries), **more})

    def said(self, *args, status=0):
        """Run main.kjb, and return what it logged in angle brackets."""
        self.log = self.decant("run", "jobs/main.kjb", *args, status=status).log
        return re.findall(r"<([^<>\n]*)>", self.log)


@pytest.fixture
def files(decant):
    return Files(decant)


def say(text, **keys):
    return {"log": f"<{text}>", "name": re.sub(r"\W", "", text) or "say", **keys}


def says(text):
    return [{"generate": 1}, {"log": f"<{text}>"}]


def run(name, keys=None, **options):
    return {
        "transformation": {"file": f"{HERE}{name}.ktr", **options},
        "name": name,
        **(keys or {}),
    }


def run_job(name, keys=None, **options):
    return {"job": {"file": f"{HERE}{name}.kjb", **options}, "name": name, **(keys or {})}


def result_rows(*values):
    return [{"rows": {"fields": ["n"], "data": [[value] for value in values]}}, "rows_to_result"]


def test_hops_follow_success_failure_or_both(files):
    files.job(
        "main",
        run("fail", {"on_success": "no", "on_failure": "failed", "always": "always"}),
        say("no", on_success=[]),
        say("failed", on_success="success"),
        say("always"),
        "success",
    )
    assert files.said() == ["failed", "always"]


def test_a_job_that_only_logs_its_failure_still_fails(files):
    files.job("main", run("fail", {"on_failure": "noted"}), say("noted"))
    assert files.said(status=1) == ["noted"]
    assert "it broke" in files.log


def test_a_later_branch_does_not_hide_a_failure(files):
    files.job("main", say("a", always=["fail", "b"]), run("fail", {"on_success": []}), say("b"))
    assert files.said(status=1) == ["a", "b"]


def test_an_entry_that_is_reached_twice_runs_twice(files):
    files.job("main", say("a", always=["b", "c"]), say("b", always="d"), say("c"), say("d"))
    assert files.said() == ["a", "b", "d", "c", "d"]


def test_parallel_entries_run_side_by_side_and_abort_stops_them(files):
    files.transformation("endless", {"generate": {"forever": True, "interval_ms": 5}}, "pass")
    files.job(
        "main",
        say("a", always=["endless", "abort"], parallel=True),
        run("endless"),
        say("never", on_success=[]),
        {"abort": "enough"},
    )
    assert files.said(status=1) == ["a"]
    assert "enough" in files.log


def test_one_failed_parallel_branch_fails_the_job(files):
    files.job(
        "main",
        say("a", always=["fail", "b"], parallel=True),
        run("fail", {"on_success": []}),
        say("b"),
    )
    assert files.said(status=1) == ["a", "b"]


def test_a_loop_of_hops_can_turn_many_times(files):
    files.transformation(
        "count",
        {"get_variables": [{"name": "n", "value": "${N}", "type": "integer"}]},
        {"constants": [{"name": "one", "type": "integer", "value": 1}]},
        {
            "calculate": [
                {"name": "next", "function": "add", "a": "n", "b": "one", "type": "integer"}
            ]
        },
        {"set_variables": {"variables": [{"name": "N", "field": "next"}], "use_format": False}},
    )
    more = {"variable": "N", "type": "number", "is": "less", "value": 2000}
    files.job(
        "main",
        run("count"),
        {"test": more, "on_success": "count", "on_failure": "N"},
        say("${N}"),
        parameters={"N": 0},
    )
    assert files.said() == ["2000"]


def test_a_transformation_runs_for_each_row_until_one_fails(files):
    files.transformation("list", *result_rows("a", "b", "bad", "c"))
    files.transformation(
        "each",
        "rows_from_result",
        {"log": "<${P}>"},
        {"filter": "n = 'bad'"},
        "abort",
        parameters={"P": "default"},
    )
    each = run("each", for_each_row=True, parameters=[{"name": "P", "field": "n"}])
    files.job("main", run("list"), each)
    assert files.said(status=1) == ["a", "b", "bad"]


def test_no_rows_means_no_turn(files):
    files.transformation("some", *result_rows("a"))
    files.transformation("none", *result_rows())
    files.job("main", run("some"), run("none"), run("fail", for_each_row=True), say("done"))
    assert files.said() == ["done"]


def test_result_rows_stay_until_a_step_replaces_or_clears_them(files):
    files.transformation("list", *result_rows("a"))
    files.transformation("other", {"generate": 1})
    show = ["rows_from_result", {"log": "<row>"}]
    files.transformation("show", *show)
    files.transformation("cleared", *show)
    files.job("main", run("list"), run("other"), run("show"), run("cleared", clear_rows=True))
    assert files.said() == ["row"]


def test_a_job_runs_for_each_row_with_parameters_and_arguments(files):
    files.transformation("list", *result_rows("a", "b"))
    files.transformation(
        "argument",
        {"system_info": [{"name": "given", "type": "argument_1"}]},
        {"set_variables": [{"name": "GIVEN", "field": "given", "scope": "job"}]},
    )
    files.job("inner", run("argument"), say("${P} ${GIVEN} ${Q}"), parameters={"P": "", "Q": "q"})
    parameters = [{"name": "P", "field": "n"}]
    inner = run_job("inner", for_each_row=True, row_as_arguments=True, parameters=parameters)
    files.job("main", run("list"), inner, say("${GIVEN}"))
    assert files.said() == ["a a q", "b b q", "${GIVEN}"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "given"),
        ({"pass_parameters": False}, "inner default"),
        ({"parameters": [{"name": "P", "value": "${P}!"}]}, "given!"),
    ],
)
def test_parameters_reach_what_a_job_calls(files, options, expected):
    files.transformation("inner", *says("${P}"), parameters={"P": "inner default"})
    files.job("nested", say("${P}"), parameters={"P": "inner default"})
    files.job(
        "main", run("inner", **options), run_job("nested", **options), parameters={"P": "outer"}
    )
    assert files.said("-p", "P=given") == [expected, expected]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("job", ["x", "${V}", "${V}"]),
        ("parent_job", ["x", "x", "${V}"]),
        ("root_job", ["x", "x", "x"]),
        ("process", ["x", "x", "x"]),
    ],
)
@pytest.mark.parametrize("by_a_step", [True, False])
def test_a_variable_reaches_as_far_as_its_scope(files, scope, expected, by_a_step):
    files.transformation(
        "set",
        {"rows": {"fields": ["n"], "data": [["x"]]}},
        {"set_variables": [{"name": "V", "field": "n", "scope": scope}]},
    )
    entry = {"set_variables": [{"name": "V", "value": "x", "scope": scope}]}
    files.job("inner", run("set") if by_a_step else entry, say("${V}"))
    files.job("middle", run_job("inner"), say("${V}"))
    files.job("main", run_job("middle"), say("${V}"))
    assert files.said() == expected


def test_a_default_is_set_when_no_row_comes(files):
    variables = [{"name": "A", "field": "n", "default": "none"}, {"name": "B", "field": "n"}]
    files.transformation("set", {"rows": {"fields": ["n"]}}, {"set_variables": variables})
    files.job("main", run("set"), say("${A} ${B}"))
    assert files.said() == ["none ${B}"]


def test_variables_come_from_a_properties_file(files, decant):
    decant.write("jobs/x.properties", "# note\nA = caf\\u00e9 \\\n    noir\nB:C\\:\\\\d\n")
    files.job("main", {"set_variables": {"file": HERE + "x.properties"}}, say("${A}|${B}"))
    assert files.said() == ["café noir|C:\\d"]


def test_internal_variables_follow_the_file(files, decant):
    files.transformation(
        "inner", *says("${Internal.Job.Name} ${Internal.Transformation.Filename.Name}")
    )
    files.job("main", run("inner"), say("${Internal.Entry.Current.Directory}"))
    assert files.said() == ["main inner.ktr", f"file://{decant.folder}/jobs"]


@pytest.mark.parametrize(
    ("value", "test", "passes"),
    [
        ("abc", {"text_is": "contains", "value": "b"}, True),
        ("abc", {"text_is": "not_starts_with", "value": "a"}, False),
        ("abc", {"text_is": "matches", "value": "a."}, False),
        ("b", {"text_is": "in", "value": "a, b"}, True),
        ("", {"is_set": True}, True),
        ("10", {"type": "number", "is": "greater", "value": "9.5"}, True),
        ("10", {"type": "number", "is": "between", "min": 1, "max": 10}, True),
        ("10", {"type": "number", "is": "not_in", "value": "5, 10"}, False),
        (
            "02.01.26",
            {"type": "date", "format": "dd.MM.yy", "is": "less", "value": "01.02.26"},
            True,
        ),
        ("yes", {"type": "boolean"}, True),
        ("N", {"type": "boolean", "boolean_is": "false"}, True),
    ],
)
def test_a_simple_evaluation_chooses_the_hop(files, value, test, passes):
    files.job(
        "main", {"test": {"variable": "V", **test}, "on_failure": "no"}, say("yes"), say("no")
    )
    assert files.said("-p", f"V={value}") == ["yes" if passes else "no"]


def test_an_evaluation_reads_the_first_result_row(files):
    files.transformation("list", *result_rows("a", "b"))
    files.job(
        "main", run("list"), {"test": {"of": "field", "field": "n", "value": "a"}}, say("yes")
    )
    assert files.said() == ["yes"]


def test_an_evaluation_of_what_is_no_number_is_an_error(files):
    files.job("main", {"test": {"variable": "V", "type": "number", "value": 1}})
    files.said("-p", "V=many", status=1)
    assert '"many" is not a number' in files.log


def test_sql_runs_statement_by_statement_and_names_the_bad_one(files, database):
    script = "CREATE TABLE t (n varchar(9)); INSERT INTO t VALUES ('${V};'); SELECT * FROM missing"
    files.job("main", {"sql": {"connection": "db", "sql": script}})
    files.said("-p", "V=a", "--connection", f"db={database.url}", status=1)
    assert "in statement 3" in files.log
    assert "main.kjb:" in files.log
    assert database("SELECT * FROM t") == [("a;",)]


def test_a_job_may_not_call_itself(files):
    files.job("inner", run_job("main"))
    files.job("main", run_job("inner"))
    files.said(status=1)
    assert 'job "main" calls itself' in files.log


def test_a_missing_file_is_named(files):
    files.job("main", run("gone"))
    files.said(status=1)
    assert re.search(r"there is no transformation /\S+/jobs/gone.ktr", files.log)


def test_an_entry_can_keep_its_own_log(files, decant):
    files.transformation("inner", *says("inside"))
    log = {
        "own_log": True,
        "log_file": "logs/inner",
        "log_extension": "log",
        "log_create_folder": True,
    }
    files.job("main", run("inner", **log), say("outside"))
    files.said()
    text = (decant.folder / "logs/inner.log").read_text()
    assert "<inside>" in text
    assert "<outside>" not in text


def test_the_start_entry_repeats_until_the_job_is_aborted(files):
    files.job(
        "main",
        {"start": {"repeat": True, "schedule": "interval", "interval_minutes": 0}},
        {"set_variables": [{"name": "V", "value": "${V}x"}]},
        say("${V}"),
        {"test": {"variable": "V", "value": "xxx"}},
        "abort",
        parameters={"V": ""},
    )
    assert files.said(status=1) == ["x", "xx", "xxx"]


@pytest.mark.parametrize("written", ["inner.ktr", "/\\inner", "\\inner", HERE + "INNER.ktr"])
def test_a_called_file_is_found_as_real_jobs_name_it(files, written):
    files.transformation("inner", *says("found"))
    files.job("main", {"transformation": written})
    assert files.said() == ["found"]


def test_a_name_in_another_case_must_fit_one_file(files):
    files.transformation("inner", *says("one"))
    files.transformation("Inner", *says("other"))
    files.job("main", run("Inner"), run("INNER", {"name": "neither"}))
    assert files.said(status=1) == ["other"]
    assert "there is no transformation" in files.log


def test_a_default_that_names_its_own_parameter_takes_the_variable(files):
    files.job("inner", say("${DAY}"), parameters={"DAY": "${DAY}"})
    files.job("main", {"set_variables": [{"name": "DAY", "value": "monday"}]}, run_job("inner"))
    assert files.said() == ["monday"]
