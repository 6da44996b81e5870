import json
import shutil
import subprocess

import pytest
from harness import BINARY, ROOT

NUMBERS = {"rows": {"fields": ["card"], "data": [["7992739871"], ["12x"], [None]]}}
COUNTER = r"""
#include <decant/plugin.h>
#include <stdlib.h>
static void forget(struct ArrowArray* array) { array->release = NULL; }
static int bind(struct DecantHost* host, const struct ArrowSchema* input, void** state) {
  return host->add_field(host, "n", host->option(host, "type"));
}
static int finish(struct DecantHost* host, void* state) {
  int64_t value = atoi(host->option(host, "value")) + (*host->option(host, "more") == 't');
  const void* buffers[] = {NULL, &value};
  struct ArrowArray column = {1, 0, 0, 2, 0, buffers, NULL, NULL, forget, NULL};
  struct ArrowArray* columns = &column;
  struct ArrowArray batch = {1, 0, 0, 1, 1, buffers, &columns, NULL, forget, NULL};
  return host->emit(host, &batch);
}
static const struct DecantOption options[] = {
    {.key = "value", .kind = DECANT_NUMBER, .default_value = "7"},
    {.key = "more", .kind = DECANT_FLAG, .default_value = "true"},
    {.key = "type", .kind = DECANT_CHOICE, .choices = "String|Integer", .default_value = "Integer"},
    {0}};
static const struct DecantStep steps[] = {
    {.type = {NAME, NULL, "", options}, .flags = DECANT_SOURCE, .bind = bind, .finish = finish},
    {{0}}};
static const struct DecantPlugin plugin = {VERSION, "counter", "1", steps, NULL};
const struct DecantPlugin* decant_plugin(void) { return &plugin; }
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(ROOT / "examples/plugin", folder / "source")
    prefix = f"-DCMAKE_PREFIX_PATH={BINARY.parent.parent}"
    subprocess.run(["cmake", "-Ssource", "-Bbuilt", "-GNinja", prefix], cwd=folder, check=True)
    subprocess.run(["cmake", "--build", "built"], cwd=folder, check=True)
    return folder / "built"


def install_counter(decant, name="one", version="DECANT_PLUGIN_VERSION"):
    source = decant.write("home/plugins/counter.c", COUNTER)
    flags = [f'-DNAME="{name}"', f"-DVERSION={version}", f"-I{BINARY.parent.parent}/include"]
    command = ["gcc", "-std=c99", "-shared", "-fPIC", *flags, source]
    subprocess.run([*command, "-o", source.with_suffix(".so")], check=True)
    decant.env["DECANT_HOME"] = str(decant.folder / "home")


def test_the_example_built_outside_the_tree_works_like_a_built_in(decant, example):
    decant.env["DECANT_PLUGINS"] = str(example)
    assert "check_digit, has_check_digit" in decant("plugins").out
    assert "fields.name: " in decant("steps", "LuhnDigit").out
    steps = [NUMBERS, {"check_digit": "card", "on_error": "bad"}, {"pass": None, "name": "bad"}]
    decant.write("cards.yaml", {"behaviour": "kettle", "steps": steps})
    decant("convert", "cards.yaml", "cards.ktr")
    assert "<type>LuhnDigit</type>" in (decant.folder / "cards.ktr").read_text()
    for file in ("cards.yaml", "cards.ktr"):
        rows = decant.run(file).rows
        assert rows["check_digit"] == [["7992739871", 3], [None, None]]
        assert [row[0] for row in rows["bad"]] == ["12x"]

    decant.write("wrong.yaml", {"steps": [NUMBERS, {"check_digit": "cart"}]})
    problems = json.loads(decant("check", "wrong.yaml", "--json", status=1).out)["problems"]
    assert [problem["message"] for problem in problems] == ["cart is no text field"]


def test_a_job_entry_succeeds_fails_and_sets_a_variable(decant, example):
    decant.env["DECANT_PLUGINS"] = str(example / "check_digits.so")
    entries = [{"has_check_digit": "${N}"}, {"log": "it is ${CHECK_DIGIT}"}]
    decant.write("job.yaml", {"entries": entries})
    assert "it is 3" in decant("run", "job.yaml", "-p", "N=79927398713").log
    assert "it is" not in decant("run", "job.yaml", "-p", "N=79927398710", status=1).log


def test_a_source_in_c_gets_its_defaults_and_faulty_rows_are_refused(decant):
    install_counter(decant)
    assert decant.run({"steps": ["one"]}).rows["one"] == [[8]]
    assert decant.run({"steps": [{"one": {"value": 2, "more": False}}]}).rows["one"] == [[2]]
    assert "rows are faulty" in decant.run({"steps": [{"one": {"type": "String"}}]}, status=1).log


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": "2"}, "built for plug-in version 2, and this decant has version 1"),
        ({"name": "sort"}, "there is a type sort already"),
    ],
)
def test_a_refused_plugin_is_named_and_stops_nothing_else(decant, change, reason):
    install_counter(decant, **change)
    log = decant("plugins", status=1).log
    assert reason in log
    assert "counter.so" in log
    assert decant.run({"steps": [{"generate": 1}]}).rows["generate"] == [[]]
