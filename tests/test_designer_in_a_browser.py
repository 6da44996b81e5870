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
