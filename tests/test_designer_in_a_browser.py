"""Runs the Playwright tests of designer/tests."""

import os
import subprocess

import pytest
from harness import BINARY, ROOT

pytestmark = pytest.mark.browser


def playwright(tmp_path, *words, **variables):
    command = [ROOT / "tools/designer.sh", "run", "playwright", "test", "--output", tmp_path]
    environment = os.environ | {"DECANT_BIN": str(BINARY)} | variables
    result = subprocess.run([*command, *words], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_with_mouse_and_keyboard(tmp_path):
    playwright(tmp_path, "--grep-invert", "@hdfs")


@pytest.mark.jvm
def test_with_hdfs(tmp_path, hdfs):
    hdfs.write("in/staff.csv", "name;salary\nAda;4000\nBob;100\n")
    hdfs.ask("PUT", "out", "MKDIRS")
    playwright(tmp_path / "out", "--grep", "@hdfs", DECANT_TEST_HDFS_FOLDER=hdfs.web_url)
    assert hdfs.ask("GET", "out/copy.csv", "OPEN") == b"name,salary\nAda,4000\nBob,100\n"
