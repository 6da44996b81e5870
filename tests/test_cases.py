"""Runs the pipelines under cases/. README.md describes their format."""

import json

import pytest
import yaml
from harness import ROOT

EXPECTATIONS = {
    "expect",
    "expect_unordered",
    "expect_fields",
    "expect_files",
    "expect_log",
    "expect_not_logged",
    "error",
}
STAGED = ("--spark", "none", "--partitions", "3", "--one-file")
OTHER_KEYS = {"case", "files", "args", "env"}


def all_cases():
    for path in sorted((ROOT / "tests/cases").glob("*.yaml")):
        text = path.read_text(encoding="utf-8")
        # The pipeline goes to decant as it was written, so that "007" and "on" stay text.
        for case, node in zip(yaml.safe_load(text), yaml.compose(text).value, strict=True):
            node.value = [
                pair for pair in node.value if pair[0].value not in EXPECTATIONS | OTHER_KEYS
            ]
            node.flow_style = False
            pipeline = "decant: 1\n" + yaml.serialize(node, allow_unicode=True)
            yield pytest.param(case, pipeline, id=f"{path.stem}: {case['case']}")


def as_list(texts):
    return [texts] if isinstance(texts, str) else texts


def check(case, outcome, folder):
    for step, rows in case.get("expect", {}).items():
        assert outcome.rows.get(step, []) == rows, step
    for step, rows in case.get("expect_unordered", {}).items():
        assert sorted(outcome.rows.get(step, []), key=json.dumps) == sorted(rows, key=json.dumps)
    for step, fields in case.get("expect_fields", {}).items():
        assert outcome.fields.get(step) == fields
    for name, content in case.get("expect_files", {}).items():
        found = (folder / name).read_bytes() if (folder / name).exists() else None
        assert found == (content.encode() if isinstance(content, str) else content), name
    for text in as_list(case.get("expect_log", [])) + as_list(case.get("error", [])):
        assert text in outcome.log
    for text in as_list(case.get("expect_not_logged", [])):
        assert text not in outcome.log


@pytest.mark.parametrize(("case", "pipeline"), list(all_cases()))
def test_case(decant, case, pipeline):
    assert case.keys() & EXPECTATIONS, "the case expects nothing"
    home = decant.folder
    runs = [("pipeline.yaml", "1"), ("pipeline.yaml", "3"), ("pipeline.yaml", "")]
    if case.get("behaviour") == "kettle" and "error" not in case:
        runs.append(("pipeline.kjb" if "entries" in case else "pipeline.ktr", ""))
    if "steps" in case and "error" not in case:
        runs.append(("pipeline.yaml", "2", *STAGED))
    for file, batch_rows, *flags in runs:
        decant.folder = home / f"{file}-{batch_rows or 'default'}"
        for name, content in {**case.get("files", {}), "pipeline.yaml": pipeline}.items():
            decant.write(name, content)
        if file != "pipeline.yaml":
            decant("convert", "pipeline.yaml", file)
        env = {"DECANT_BATCH_ROWS": batch_rows, **case.get("env", {})}
        outcome = decant.run(
            file, *flags, *case.get("args", []), env=env, status=int("error" in case)
        )
        check(case, outcome, decant.folder)
