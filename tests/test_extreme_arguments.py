"""Each function gives a value or rejects its row, whatever its arguments. UBSan sees the most."""

import itertools
import json
import re

import pytest
from harness import ROOT

EXTREMES = {
    "string": ["", "é🙂 a", "-1E-999999999", "1E999999999", "%2147483647d", "-12"],
    "integer": [0, -1, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63)],
    "number": [0, -1, 2**31 - 1, -(2**31), "1e308", "-5e-324"],
    "decimal": [0, "-1.5", 2**31 - 1, -(2**31), "9" * 40, "0." + "0" * 40 + "1"],
    "date": ["0001-01-01", "1582-10-10", "1899-12-30", "1970-01-01", "2020-02-29", "9999-12-31"],
}
PLACES = 3
SOURCE = {
    "fields": [{"name": f"{kind}{n}", "type": kind} for kind in EXTREMES for n in range(PLACES)],
    "data": [
        [values[choice] for values in EXTREMES.values() for choice in choices]
        for choices in itertools.product(range(6), repeat=PLACES)
    ],
}
FORMULA_ARGUMENTS = {"T": "[string#]", "N": "[decimal#]", "D": "[date#]", "A": "[number#]"}
JAVA_ARGUMENTS = {
    "String": "string#",
    "String?": "string#",
    "StringBuilder": "new StringBuilder(string#)",
    "Object": "number#",
    "Object...": "integer#",
    "Number": "decimal#",
    "BigDecimal": "decimal#",
    "MathContext": "new MathContext(integer#.intValue())",
    "RoundingMode": "RoundingMode.HALF_UP",
    "Date": "new Date(integer#.longValue())",
    "Timestamp": "new Timestamp(integer#.longValue())",
    "SimpleDateFormat": 'new SimpleDateFormat("yyyy-MM-dd ww E")',
    "DecimalFormat": 'new DecimalFormat("#,##0.00")',
    "Locale": "Locale.US",
    "int": "integer#.intValue()",
    "long": "integer#.longValue()",
    "char": "(char) integer#.intValue()",
    "double": "number#.doubleValue()",
    "float": "number#.floatValue()",
    "regex": '"a*"',
}


def sources(pattern):
    text = "".join(path.read_text() for path in sorted(ROOT.glob(f"src/expr/{pattern}.cpp")))
    return re.sub(r'"\n *"', "", text)


def placed(arguments):
    return [re.sub(r"\b([a-z]+)#", rf"\g<1>{n % PLACES}", each) for n, each in enumerate(arguments)]


def formulas():
    for name, letters in re.findall(r'\{"([A-Z0-9]+)", "([TNLDA|*]+)"', sources("formula/*")):
        kinds = [FORMULA_ARGUMENTS.get(each, "TRUE()") for each in re.sub("[|*]", "", letters)]
        yield f"{name}({';'.join(placed(kinds))})"
    for kind, operator in itertools.product(["decimal", "number", "string"], "+*/^&<"):
        yield f"[{kind}0] {operator} [{kind}1]"


def java_expressions():
    signature = r'(static )?(\w+)\.(\w+)\(([\w,?.]*)\) \w+[|"]'
    for static, owner, name, listed in re.findall(signature, sources("java/*_members")):
        kinds = [owner] * (not static) + re.findall("[^,]+", listed)
        if kinds and all(kind in JAVA_ARGUMENTS for kind in kinds):
            arguments = placed(JAVA_ARGUMENTS[kind] for kind in kinds)
            owner = owner if static else arguments.pop(0)
            member = f"new {owner}" if name == "new" else f"{owner}.{name}"
            yield f'"" + {member}({", ".join(arguments)})'
    for kind, operator in itertools.product(["int", "long"], [*"+-*/%", "<<", ">>", ">>>"]):
        yield f" {operator} ".join(placed([JAVA_ARGUMENTS[kind]] * 2))


def calculations():
    pairs = itertools.product(["integer", "number", "decimal"], repeat=2)
    for a, b in [*pairs, ("date", "integer")]:
        of_numbers = "add subtract multiply divide remainder percent_of add_percent round_to"
        of_dates = "add_months add_days add_hours add_minutes add_seconds"
        for function in (of_dates if a == "date" else of_numbers).split():
            yield {"function": function, "a": f"{a}0", "b": f"{b}1"}
        for function in ["square", "abs", "round", "ceiling", "floor"] * (a == b):
            yield {"function": function, "a": f"{a}0"}


FIELDS = {
    "formula": [{"value": text} for text in formulas()],
    "java_expression": [{"value": text} for text in java_expressions()],
    "calculate": list(calculations()),
}


@pytest.mark.parametrize("step", FIELDS)
def test_every_row_is_written_or_rejected(decant, step):
    steps = [{"rows": SOURCE}]
    for number, field in enumerate(FIELDS[step]):
        name, bad = json.dumps([number, *field.values()]), f"rejected {number}"
        steps.append(
            {step: [{"name": "x", **field}], "name": name, "from": "rows", "on_error": bad}
        )
        steps.append({"pass": None, "name": bad})
    decant.write("all.yaml", {"steps": steps})
    decant("run", "all.yaml", "--report", "report.json")
    counts = json.loads((decant.folder / "report.json").read_text())["steps"]
    totals = [each["written"] + each["rejected"] for each in counts if each["name"][0] == "["]
    assert totals == [len(SOURCE["data"])] * len(FIELDS[step])
