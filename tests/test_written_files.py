"""Files appear whole when a run succeeds, and stay as they were when it fails."""

import re
import resource

import pytest

ROWS = "n\n" + "".join(f"{i}\n" for i in range(200_000))


def run(decant, *targets, text=ROWS, **options):
    decant.write("in.csv", text)
    steps = [{"read_csv": {"file": "in.csv", "fields": [{"name": "n", "type": "integer"}]}}]
    steps += [{"write_text": target} for target in targets]
    return decant("run", decant.write("run.yaml", {"steps": steps}), **options)


def contents(decant):
    paths = (path for path in decant.folder.rglob("*") if path.name not in ("in.csv", "run.yaml"))
    return {path.name: path.is_file() and path.read_text() for path in paths}


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def test_a_late_failure_leaves_every_target_as_it_was(decant):
    decant.write("replaced.csv", "old\n")
    decant.write("appended.csv", "old\n")
    before = contents(decant)
    targets = ["replaced.csv", {"file": "appended.csv", "append": True}, "new/deep/file.csv"]
    outcome = run(decant, *targets, text=ROWS + "x\n", status=1)
    assert "in.csv:200002" in outcome.log
    assert contents(decant) == before


def test_a_full_disk_names_the_file_and_leaves_it(decant):
    decant.write("out.csv", "old\n")
    outcome = run(decant, "out.csv", status=1, preexec_fn=limited(resource.RLIMIT_FSIZE, 100_000))
    assert re.search(r"cannot write \S*out.csv", outcome.log)
    assert contents(decant) == {"out.csv": "old\n"}


def test_appends_are_undone_when_a_later_one_does_not_fit(decant):
    decant.write("a.csv", "old\n")
    decant.write("b.csv", ROWS)
    before = contents(decant)
    targets = [{"file": name, "append": True} for name in ("0.csv", "a.csv", "b.csv")]
    limit = limited(resource.RLIMIT_FSIZE, len(ROWS) + 1000)
    assert "b.csv" in run(decant, *targets, status=1, preexec_fn=limit).log
    assert contents(decant) == before


def test_a_full_device_is_an_error(decant):
    assert "No space left" in run(decant, "/dev/full", status=1).log


def test_standard_output_is_written_directly(decant):
    assert run(decant, "/dev/stdout", "/dev/null", text="n\n1\n").out == "n\n1\n"


def test_a_link_is_followed_and_permissions_are_kept(decant):
    target = decant.write("real/out.csv", "old\n")
    target.chmod(0o640)
    (decant.folder / "link.csv").symlink_to("real/out.csv")
    run(decant, "link.csv", text="n\n1\n")
    assert (decant.folder / "link.csv").is_symlink()
    assert target.read_text() == "n\n1\n"
    assert target.stat().st_mode & 0o777 == 0o640


def test_copies_append_whole_rows_under_one_header(decant):
    decant.write("in.csv", ROWS)
    steps = [
        {"read_csv": "in.csv", "distribute": True},
        {"write_text": {"file": "out", "append": True}, "copies": 3},
    ]
    decant("run", decant.write("run.yaml", {"steps": steps}))
    header, *rows = (decant.folder / "out").read_text().splitlines()
    assert header == "n"
    assert sorted(map(int, rows)) == list(range(200_000))


def test_more_files_than_may_be_open(decant):
    decant.write("in.csv", "f,n\n" + "".join(f"d/{i % 500},{i}\n" for i in range(1500)))
    steps = [{"read_csv": "in.csv"}, {"write_text": {"file_field": "f", "fields": ["n"]}}]
    pipeline = decant.write("run.yaml", {"steps": steps})
    limit = limited(resource.RLIMIT_NOFILE, 256)
    decant("run", pipeline, env={"DECANT_BATCH_ROWS": "100"}, preexec_fn=limit)
    for i in range(500):
        assert (decant.folder / f"d/{i}").read_text() == f"n\n{i}\n{i + 500}\n{i + 1000}\n"


def test_the_date_and_time_go_into_the_name(decant):
    run(decant, {"file": "d/out.csv", "date_in_name": True, "time_in_name": True}, text="n\n1\n")
    (written,) = (decant.folder / "d").iterdir()
    assert re.fullmatch(r"out_\d{8}_\d{6}\.csv", written.name)


def test_ignored_errors_are_noted_in_files(decant):
    decant.write("in.txt", "n\n1\nx\n")
    step = {
        "files": ["in.txt", "gone.txt"],
        "fields": [{"name": "n", "type": "integer"}],
        "ignore_errors": True,
        "line_numbers_folder": "notes",
        "missing_files_folder": "notes",
    }
    decant.run({"behaviour": "kettle", "steps": [{"read_text": step}]})
    notes = {
        re.sub(r"\d{8}-\d{6}", "TIME", path.name): path.read_text()
        for path in (decant.folder / "notes").iterdir()
    }
    assert notes == {"in.txt.TIME.line": "2\n", "gone.txt.TIME.error": "This file does not exist\n"}


@pytest.mark.parametrize(
    ("tag", "named"), [("is_command", "command"), ("servlet_output", "servlet")]
)
def test_output_that_is_no_file_is_refused(decant, tag, named):
    step = f"<name>w</name><type>TextFileOutputLegacy</type><file><{tag}>Y</{tag}></file>"
    step += "<GUI><draw>Y</draw></GUI>"
    decant.write("t.ktr", f"<transformation><step>{step}</step></transformation>")
    assert named in decant("run", "t.ktr", status=1).log


@pytest.mark.memory
def test_padding_does_not_multiply_the_memory_of_a_batch(decant):
    wide = {"name": "wide", "value": "x", "length": 65_535}
    pipeline = [{"generate": {"count": 8192, "fields": [wide]}}, {"write_text": "/dev/null"}]
    decant.write("wide.yaml", {"behaviour": "kettle", "steps": pipeline})
    # The padded batch alone would take 512 MB.
    assert decant.peak_megabytes("run", "wide.yaml") < 400


def test_an_unset_variable_in_a_path_is_an_error_but_for_kettle(decant):
    pipeline = {"steps": [{"generate": 1}, {"write_text": "${OUT}.txt"}]}
    assert 'variable "OUT" is not set' in decant.run(pipeline, status=1).log
    assert not (decant.folder / "${OUT}.txt").exists()
    assert 'warning: variable "OUT"' in decant.run({"behaviour": "kettle", **pipeline}).log
    assert (decant.folder / "${OUT}.txt").exists()
