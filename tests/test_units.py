"""Runs the C++ tests, a suite at a time."""

import subprocess

import pytest
from harness import BINARY, ROOT

UNIT_TESTS = BINARY.with_name("unit_tests")


def suites():
    listing = subprocess.check_output([UNIT_TESTS, "--gtest_list_tests"], text=True)
    return [line.split(".")[0] for line in listing.splitlines() if line.split(" ")[0].endswith(".")]


@pytest.mark.parametrize("suite", suites())
def test_unit(suite):
    command = [UNIT_TESTS, f"--gtest_filter={suite}.*", "--gtest_brief=1"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
