"""Formulas and Java expressions give what their libraries do, and `check` finds their faults."""

import json
from pathlib import Path

import pytest
import yaml

ANSWERS = yaml.safe_load((Path(__file__).parent / "expression_answers.yaml").read_text())
ROW = {
    "text": ("string", "héllo world"),
    "digits": ("string", "007"),
    "none": ("string", None),
    "whole": ("integer", 7),
    "nothing": ("integer", None),
    "real": ("number", 2.5),
    "big": ("number", 10000000000),
    "exact": ("decimal", "1.50"),
    "flag": ("boolean", True),
    "day": ("date", "2020/02/29 13:45:30.000"),
}
SOURCE = {
    "rows": {
        "fields": [{"name": name, "type": kind} for name, (kind, _) in ROW.items()],
        "data": [[value for _, value in ROW.values()]],
    }
}


def pipeline_of(step, fields):
    return {"behaviour": "kettle", "steps": [SOURCE, {step: fields}]}


@pytest.mark.parametrize("step", ANSWERS)
def test_gives_the_recorded_values(decant, step):
    answers = {text: answer or {"string": None} for text, answer in ANSWERS[step]}
    wanted = {
        text: next(iter(answer.items()))
        for text, answer in answers.items()
        if "error" not in answer
    }
    fields = [{"name": "x", "value": text, "type": kind} for text, (kind, _) in wanted.items()]
    (row,) = decant.run(pipeline_of(step, fields)).rows[step]
    found = dict(zip(wanted, row[len(ROW) :], strict=True))
    assert found == {text: value for text, (_, value) in wanted.items()}


@pytest.mark.parametrize("step", ANSWERS)
def test_fails_where_the_library_does(decant, step):
    for text, answer in ANSWERS[step]:
        if "error" in (answer or {}):
            log = decant.run(pipeline_of(step, [{"name": "x", "value": text}]), status=1).log
            assert answer["error"] in log, text
            assert "row 1" in log, text


@pytest.mark.parametrize(
    ("step", "text", "words"),
    [
        ("formula", "SUBSTITUT([a];1;2)", "no function SUBSTITUT"),
        ("formula", "MID([a];1)", "MID takes at least 3 arguments"),
        ("formula", "IF([a],1,2)", "needs ) before"),
        ("formula", "(" * 5000 + "1", "nests more than 200"),
        ("java_expression", "a.trimm().length() > 1", "no method trimm()"),
        ("java_expression", "org.example.Codes.of(a)", "no Java class org.example.Codes"),
        ("java_expression", 'a.matches("(")', "is not a regular expression"),
        ("java_expression", '"a" * 2', "* cannot be applied to String and int"),
        ("java_expression", "!" * 5000 + "a", "nests more than 200"),
        ("java_expression", "1" + " + 1" * 5000, "more than 2,000 operations"),
    ],
    ids=lambda value: value[:20],
)
def test_check_names_a_fault_though_the_fields_are_unknown(decant, step, text, words):
    steps = [{"read_csv": "in.csv"}, {step: [{"name": "x", "value": text}]}]
    decant.write("pipeline.yaml", {"steps": steps})
    report = json.loads(decant("check", "--json", "pipeline.yaml", status=1).out)
    assert any(words in problem["message"] for problem in report["problems"])
