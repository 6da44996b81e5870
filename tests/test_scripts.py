"""Scripts and commands beyond their rows: checks, previews, interrupts, databases and jobs."""

import os
import signal

import pytest

ROWS = {
    "rows": {"fields": ["name", {"name": "n", "type": "integer"}], "data": [["a b", 1], ["c;", 2]]}
}


def job(decant, *entries, kettle=True, status=0):
    """Run entries after a transformation that leaves two result rows, and return the log."""
    decant.write("rows.yaml", {"steps": [ROWS, {"rows_to_result": None}]})
    content = {"entries": [{"transformation": "rows.yaml"}, *entries]}
    decant.write("job.yaml", {"behaviour": "kettle", **content} if kettle else content)
    if kettle:
        decant("convert", "job.yaml", "job.kjb", "--force")
    return decant("run", "job.kjb" if kettle else "job.yaml", "-p", "WHO=a; b", status=status).log


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("var a = ;", "SyntaxError"),
        ("resolveIP(name, 1)", "the function resolveIP"),
        ("new Packages.org.jsoup.Jsoup()", "the Java class org.jsoup.Jsoup"),
        ("java.lang.System.exit(1)", "the Java member java.lang.System.exit"),
        ("importPackage(java.util); new Scanner()", "the Java class Scanner"),
        ("_step_.getTrans().getRepository()", "the Java method getRepository"),
        ("var x = <a>{name}</a>", "E4X"),
    ],
)
def test_check_names_what_a_script_cannot_do(decant, code, complaint):
    unknown_fields = {"read_table": {"connection": "sqlite:x.db", "sql": "select 1"}}
    decant.write("a.yaml", {"steps": [unknown_fields, {"script": f"// java.awt.Color\n{code}"}]})
    said = decant("check", "a.yaml", status=1).out
    assert complaint in said
    assert "line 2 of the script" in said


def test_check_accepts_fields_and_methods_that_only_look_like_java(decant):
    code = "var o = {own: function () {}}; o.own(net.toFixed(2), org.name, row[0], /java.awt/)"
    decant.write("a.yaml", {"steps": [ROWS, {"script": code}]})
    decant("check", "a.yaml")


@pytest.mark.parametrize(
    ("shell", "runs"),
    [
        ("ls\nRD /S /Q .\\old", False),
        ('mkdir "C:\\data"', False),
        ("@echo off", False),
        ({"file": "load.bat"}, False),
        ("set -e\ncp a b # copy", True),
        ("psql <<END\ncopy t from stdin\nEND", True),
        ("#!/bin/sh\ncopy a b", True),
    ],
)
def test_check_knows_scripts_for_cmd_exe(decant, shell, runs):
    decant.write("job.yaml", {"entries": [{"shell": shell}]})
    assert ("Windows" in decant("check", "job.yaml", status=0 if runs else 1).out) != runs


def test_a_preview_withholds_what_a_script_would_change(decant):
    kept = decant.write("kept", "x")
    script = {"code": 'deleteFile("kept"); touch("new"); var m = n * 50', "fields": ["m"]}
    decant.write("a.yaml", {"steps": [ROWS, {"script": script}]})
    assert "100" in decant("preview", "a.yaml", "--step", "script").out
    decant.write(
        "a.yaml", {"steps": [ROWS, {"script": 'try { execProcess("touch new") } catch {}'}]}
    )
    assert "run touch" in decant("preview", "a.yaml", "--step", "script", status=1).log
    assert kept.exists()
    assert not (decant.folder / "new").exists()


def test_fire_to_db_reads_and_writes(decant, postgres):
    postgres("create table seen (n int)")
    code = f"""var total =
        fireToDB("{postgres.url}", `insert into seen values (${{n}}) returning 1`).length
        + fireToDB("{postgres.url}", "select sum(n) from seen")[0][0]"""
    pipeline = {"steps": [ROWS, {"script": {"code": code, "fields": ["total"]}}]}
    assert [row[2] for row in decant.run(pipeline).rows["script"]] == ["2", "4"]
    assert "read-only" in decant("preview", "pipeline.yaml", "--step", "script", status=1).log
    assert postgres("select count(*) from seen") == [(2,)]


def test_fire_to_db_does_not_show_a_url_that_it_refuses(decant):
    code = 'fireToDB("postgresql://me:hush" + "hush@127.0.0.1/x", "select 1")'
    log = decant.run({"steps": [ROWS, {"script": code}]}, status=1).log
    assert "the URL is neither" in log
    assert "hush" not in log


def interrupt_once_written(decant, name):
    """Interrupt a.yaml when it has written a line to a file, and return that line."""
    file = decant.folder / name
    with decant.start("run", "a.yaml") as process:
        process.wait_until(lambda: file.exists() and file.read_text().endswith("\n"))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode != 0
    return file.read_text()


def test_an_interrupt_ends_an_endless_script(decant):
    code = 'appendToFile("began", "\\n"); for (;;) try { while (true); } catch {}'
    decant.write("a.yaml", {"steps": [ROWS, {"script": code}]})
    interrupt_once_written(decant, "began")


def test_an_interrupt_ends_what_a_shell_started(decant):
    os.mkfifo(decant.folder / "held")
    held = os.open(decant.folder / "held", os.O_RDONLY | os.O_NONBLOCK)
    decant.write("a.yaml", {"entries": [{"shell": "(echo > began; exec sleep 600) > held & wait"}]})
    interrupt_once_written(decant, "began")
    os.set_blocking(held, True)
    assert os.read(held, 1) == b""
    os.close(held)


def test_a_job_script_sees_the_result_and_sets_variables(decant):
    code = """
        var all = previous_result.getRows();
        var name = rows[1].getString("name", "");
        parent_job.setVariable("SEEN", name + all.get(0).getInteger("n", 0));
        all.remove(0);
        errors == 0 && !is_windows && parent_job.getVariable("WHO").equals("a; b")"""
    each = {"script": 'echo "<${SEEN}/$1>"', "rows_as_arguments": True, "for_each_row": True}
    log = job(decant, {"script": code}, {"shell": each})
    assert log.count("<c;1/") == 1
    assert "<c;1/c;>" in log


def test_a_job_script_sees_the_failure_before_it(decant):
    code = 'parent_job.getLogChannel().logBasic("<" + exit_status + errors + ">"); true'
    failing = {"shell": "exit 7", "on_failure": "look"}
    log = job(decant, failing, {"script": code, "name": "look"})
    assert "<71>" in log


def test_a_false_job_script_fails_the_job(decant):
    assert "<after>" not in job(decant, {"script": "rows.length > 2"}, {"log": "<after>"}, status=1)


@pytest.mark.parametrize(
    ("options", "kettle", "seen"),
    [
        ({"arguments": ["${WHO}", "$(id)"]}, True, "[a; b][$(id)]\n"),
        ({"arguments": ["x"], "for_each_row": True}, True, "[x]\n[x]\n"),
        ({"rows_as_arguments": True, "for_each_row": True}, False, "[a b][1]\n[c;][2]\n"),
        ({"rows_as_arguments": True}, False, "[a b][1][c;][2]\n"),
        ({"rows_as_arguments": True}, True, "['a b'][1][c;][2]\n"),
    ],
)
def test_arguments_reach_a_script_file_whole(decant, options, kettle, seen):
    decant.write("show", '(printf "[%s]" "$@"; echo) >> seen').chmod(0o700)
    job(decant, {"shell": {"file": "show", **options}}, kettle=kettle)
    assert (decant.folder / "seen").read_text() == seen


def test_a_shell_has_its_folder_variables_and_log_and_no_other_files(decant):
    decant.write("work/here", "")
    script = '#!/bin/bash\r\necho "<${WHO}>" *\r\nls /proc/self/fd | xargs >&2\r\nsleep 5 &'
    shell = {"script": script, "folder": "work", "log_file": "shell.log"}
    job(decant, {"shell": shell}, kettle=False)
    log = (decant.folder / "shell.log").read_text()
    assert "(stdout) <a; b> here\n" in log
    assert "(stderr) 0 1 2 3\n" in log


def test_an_unset_variable_does_not_widen_a_shell_delete(decant):
    kept = decant.write("kept.xml", "")
    log = job(decant, {"shell": "rm -f ./${FOLDER}*.xml"}, status=1)
    assert "${FOLDER} is not set" in log
    assert kept.exists()
    job(decant, {"shell": "for name in *.xml; do rm ${name}; done"})
    assert not kept.exists()


@pytest.mark.parametrize("kettle", [False, True])
@pytest.mark.parametrize(
    "shell",
    [
        "rm -f ./${BLANK}*.xml",
        "rm -f ./$BLANK*.xml",
        'rm -f ./"$UNSET"*.xml',
        "rm -f other \\\n  ./${BLANK}*.xml",
        {"script": "rm -f ./*.xml", "folder": "./${BLANK}"},
    ],
)
def test_nor_does_a_blank_or_bare_one(decant, shell, kettle):
    kept = decant.write("kept.xml", "")
    content = {"parameters": {"BLANK": ""}, "entries": [{"shell": shell}]}
    decant.write("job.yaml", {"behaviour": "kettle", **content} if kettle else content)
    log = decant("run", "job.yaml", "-p", "BLANK=", status=1).log
    assert "is empty" in log or "is not set" in log
    assert kept.exists()


def test_a_shell_delete_may_use_names_of_its_own(decant):
    gone = decant.write("gone.xml", "")
    script = "KIND=xml\nfind . -name \"*.$KIND\" | awk '{print $NF}' | xargs rm ./none$RANDOM -f"
    job(decant, {"shell": script})
    assert not gone.exists()


def test_abort_transformation_ends_a_run_without_an_error(decant):
    endless = {"generate": {"forever": True, "interval_ms": 1}}
    decant.run({"steps": [endless, {"script": "trans_Status = ABORT_TRANSFORMATION"}]})
