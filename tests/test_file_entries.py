"""Job entries on files, where a case cannot say it: links, foreign archives, disks and waits."""

import os
import re
import signal
import stat
import tempfile
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest


def job(*entries):
    return {"entries": list(entries)}


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def archive(decant, members):
    with zipfile.ZipFile(decant.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in members:
            made.writestr(name, content)


@pytest.mark.parametrize(
    "entry",
    [
        {"delete_folders": ["work"]},
        {"delete_folders": ["work/link/"]},
        {"delete_files": {"files": ["work"], "subfolders": True}},
        {"move_files": {"files": [{"from": "work", "to": "out"}], "subfolders": True}},
    ],
)
def test_nothing_is_removed_through_a_link(decant, entry):
    precious = decant.write("elsewhere/precious", "x")
    decant.write("work/a", "a")
    (decant.folder / "work/link").symlink_to(precious.parent)
    decant.run(job(entry))
    assert precious.read_text() == "x"


def test_a_link_moved_onto_its_own_file_loses_nothing(decant):
    real = decant.write("out/a", "data")
    (decant.folder / "in").mkdir()
    (decant.folder / "in/a").symlink_to(real)
    move = {"files": [{"from": "in", "to": "out"}], "if_exists": "overwrite"}
    decant.run(job({"move_files": move}))
    assert real.read_text() == "data"


def test_a_move_to_another_disk_keeps_bytes_and_time(decant):
    source = decant.write("in/a", os.urandom(300_000))
    content = source.read_bytes()
    os.utime(source, (1e9, 1e9))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        assert Path(other).stat().st_dev != source.stat().st_dev
        decant.run(job({"move_files": [{"from": "in", "to": other}]}))
        moved = Path(other) / "a"
        assert (moved.read_bytes(), moved.stat().st_mtime) == (content, 1e9)
        assert tree(Path(other)) == ["a"]
    assert not source.exists()


def test_a_taken_name_can_give_way_to_a_unique_one(decant):
    decant.write("in/a.csv", "new")
    decant.write("out/a.csv", "old")
    move = {"files": [{"from": "in", "to": "out"}], "if_exists": "unique_name"}
    decant.run(job({"move_files": move}))
    old, new = tree(decant.folder / "out")
    assert old == "a.csv"
    assert re.fullmatch(r"a\d{8}_\d{9}\.csv", new)


def test_another_tool_reads_the_archive(decant):
    big = decant.write("in/big.bin", os.urandom(400_000))
    os.utime(decant.write("in/s/empty", ""), (1e9, 1e9))
    decant.run(job({"zip": {"from": "in", "to": "a.zip", "subfolders": True}}))
    with zipfile.ZipFile(decant.folder / "a.zip") as made:
        assert made.namelist() == ["big.bin", "s/empty"]
        assert made.read("big.bin") == big.read_bytes()
        assert made.getinfo("s/empty").date_time == (2001, 9, 9, 1, 46, 40)


@pytest.mark.parametrize("name", ["../evil", "a/../../evil", "..\\evil", "link/evil", "dangling"])
def test_an_archive_writes_nothing_outside_its_folder(decant, name):
    out = decant.folder / "top/out"
    out.mkdir(parents=True)
    (out / "link").symlink_to(out.parent)
    (out / "dangling").symlink_to(out.parent / "evil")
    archive(decant, [("good", "g"), (name, "x")])
    unzip = {"from": "a.zip", "to": "top/out", "afterwards": "delete"}
    assert "out of the folder" in decant.run(job({"unzip": unzip}), status=1).log
    assert tree(out.parent) == ["out", "out/dangling", "out/link"]
    assert (decant.folder / "a.zip").exists()


def test_a_link_or_whole_path_in_an_archive_becomes_a_file_inside(decant):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    whole = decant.folder / "whole"
    archive(decant, [(link, ".."), (zipfile.ZipInfo(str(whole)), "w"), ("empty/", "")])
    decant.run(job({"unzip": {"from": "a.zip", "to": "out"}}))
    assert (decant.folder / "out/link").read_text() == ".."
    assert (decant.folder / f"out{whole}").read_text() == "w"
    assert (decant.folder / "out/empty").is_dir()
    assert not whole.exists()


@pytest.mark.parametrize(("size", "error"), [(2 << 30, "would unpack to more"), (10, "a.zip")])
def test_an_archive_is_held_to_the_size_that_it_states(decant, size, error):
    with zipfile.ZipFile(decant.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as made:
        made.writestr("a", "0" * 1000)
        made.filelist[0].file_size = size
    assert error in decant.run(job({"unzip": {"from": "a.zip", "to": "out"}}), status=1).log
    assert tree(decant.folder / "out") == []


def started_until(decant, entries, words):
    decant.write("job.yaml", job(*entries))
    process = decant.start("run", "job.yaml")
    assert any(words in line for line in process.stderr)
    return process


def test_waits_until_the_file_comes(decant):
    wait = {"path": "a", "every": 1, "timeout": 60, "add_to_result": True}
    entries = [{"wait_for_file": wait}, {"process_result_files": {"to": "out"}}]
    with started_until(decant, entries, "Waiting for") as process:
        decant.write("part", "a").rename(decant.folder / "a")
        process.communicate()
    assert process.returncode == 0
    assert (decant.folder / "out/a").read_text() == "a"


def test_a_wait_that_runs_out_fails(decant):
    wait = {"wait_for_file": {"path": "a", "timeout": 1}}
    assert "did not come in time" in decant.run(job(wait), status=1).log


@pytest.mark.parametrize(
    "entry",
    [
        {"delay": {"time": 1, "unit": "hours"}},
        {"wait_for_file": "never"},
        {"start": {"schedule": "monthly", "day": 31, "repeat": True}},
    ],
)
def test_an_interrupt_ends_a_wait(decant, entry):
    with started_until(decant, [entry, {"create_file": "after"}], "Waiting for") as process:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode != 0
    assert not (decant.folder / "after").exists()


def test_kettles_mark_before_a_path_is_dropped(decant):
    decant.write("in/a", "a")
    route = {"from": "EMPTY_SOURCE_URL-0-in", "to": "EMPTY_DEST_URL-0-out"}
    decant.write("job.yaml", {"behaviour": "kettle", **job({"copy_files": [route]})})
    decant("convert", "job.yaml", "job.kjb")
    decant.run("job.kjb")
    assert (decant.folder / "out/a").read_text() == "a"


def test_check_finds_a_bad_pattern(decant):
    decant.write("job.yaml", job({"delete_files": [{"path": "in", "matching": "*.csv"}]}))
    outcome = decant("check", "job.yaml", status=1)
    assert "*.csv" in outcome.out + outcome.log


@pytest.mark.parametrize("schedule", ["daily", "weekly", "monthly"])
def test_a_schedule_waits_for_its_time(decant, schedule):
    due = datetime.now(UTC) + timedelta(days=0 if schedule == "daily" else 3, hours=5)
    start = {"schedule": schedule, "hour": due.hour, "minute": due.minute}
    start |= {"weekday": due.isoweekday() % 7, "day": due.day}
    decant.write("job.yaml", job({"start": start}))
    with decant.start("run", "job.yaml") as process:
        line = next(line for line in process.stderr if "Waiting for" in line)
        process.kill()
    seconds = int(line.split()[-2].replace(",", ""))
    assert abs(seconds - (due - datetime.now(UTC)).total_seconds()) < 600


def test_a_called_jobs_log_is_dated_and_appended_to(decant):
    decant.write("inner.yaml", job({"log": "<inside>"}))
    call = {"file": "inner.yaml", "log_file": "inner", "log_extension": "log"}
    call |= {"log_date": True, "log_append": True}
    decant.run(job({"job": call}, {"job": call, "name": "again"}))
    logs = list(decant.folder.glob("inner_2???????.log"))
    assert "".join(log.read_text() for log in logs).count("<inside>") == 2


@pytest.mark.parametrize("entry", ["delete_file", "create_file"])
def test_an_unset_variable_in_a_url_does_not_show_its_password(decant, entry):
    log = decant.run(job({entry: "sftp://etl:hunter2@files.test/${DAY}.csv"}), status=1).log
    assert "sftp://etl:***@files.test/${DAY}.csv" in log
    assert "hunter2" not in log
