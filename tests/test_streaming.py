"""Large streams: no deadlock, bounded memory, and a clean end at Ctrl-C."""

import json
import re
import signal

import pytest

PADDING = {"name": "padding", "value": "x" * 200}


def numbered(count):
    return [{"generate": {"count": count, "fields": [PADDING]}}, {"sequence": "id"}]


def run_counting(decant, steps):
    """The rows that each step wrote, and the peak memory in megabytes."""
    decant.write("big.yaml", {"steps": steps})
    peak = decant.peak_megabytes("run", "big.yaml", "--report", "report.json")
    report = json.loads((decant.folder / "report.json").read_text())
    return {step["name"]: step["written"] for step in report["steps"]}, peak


@pytest.mark.parametrize("copies", [1, 2])
def test_one_source_can_feed_both_inputs_of_a_lookup(decant, copies):
    lookup = {"table": "keys", "keys": "id", "values": {"name": "id", "rename": "found"}}
    written, _ = run_counting(
        decant,
        [
            *numbered(1_000_000),
            {"select": "id", "name": "keys"},
            {"lookup": lookup, "from": "sequence", "copies": copies},
            {"filter": "found = id"},
        ],
    )
    assert written["filter"] == 1_000_000


def test_two_lookups_that_cross_do_not_wait_for_each_other(decant):
    steps = []
    for own, other in ("ab", "ba"):
        lookup = {"table": other, "keys": "padding", "values": {"name": "padding", "rename": "x"}}
        steps += [
            {"generate": {"count": 100_000, "fields": [PADDING]}, "name": own},
            {"lookup": lookup, "name": f"{own} in {other}"},
        ]
    written, _ = run_counting(decant, steps)
    assert written["a in b"] == written["b in a"] == 100_000


def test_a_join_of_a_stream_with_a_slower_branch_of_itself_ends(decant):
    written, _ = run_counting(
        decant,
        [
            *numbered(300_000),
            {"sort": "id"},
            {"merge_join": {"left": "sequence", "right": "sort", "keys": "id"}},
        ],
    )
    assert written["merge_join"] == 300_000


@pytest.mark.memory
def test_memory_does_not_grow_with_the_rows(decant):
    def peak(count):
        steps = [*numbered(count), {"filter": "padding like '%y%'"}]
        return run_counting(decant, steps)[1]

    assert peak(3_000_000) < peak(300_000) * 1.5 + 20


@pytest.mark.memory
def test_a_huge_row_buffer_before_a_slow_step_holds_little(decant):
    slow = {"regex": {"field": "padding", "pattern": ".*y"}}
    decant.write("slow.yaml", {"behaviour": "kettle", "steps": [*numbered(2_000_000), slow]})
    decant("convert", "slow.yaml", "slow.ktr")
    file = decant.folder / "slow.ktr"
    text = re.sub("<size_rowset>.*?</size_rowset>", "", file.read_text())
    file.write_text(text.replace("</info>", "<size_rowset>10000000</size_rowset></info>", 1))
    # The rows take 400 MB.
    assert decant.peak_megabytes("run", file) < 200


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_target_as_it_was(decant, how):
    decant.write("out.csv", "before\n")
    endless = {"generate": {"forever": True, "interval_ms": 1, "fields": [PADDING]}}
    decant.write("endless.yaml", {"steps": [endless, {"write_text": "out.csv"}]})
    with decant.start("run", "endless.yaml") as process:
        process.wait_until(lambda: len(list(decant.folder.iterdir())) >= 3)
        process.send_signal(how)
        assert process.wait(timeout=60) == 1
        assert "Stopped after" in process.stderr.read()
    assert sorted(path.name for path in decant.folder.iterdir()) == ["endless.yaml", "out.csv"]
    assert (decant.folder / "out.csv").read_text() == "before\n"
