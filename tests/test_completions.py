"""What the Tab key offers."""

import subprocess

import pytest
from harness import BINARY, ROOT

PRESS_TAB = """
source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_decant "$1"
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ve", "verify"),
        ("help ver", "verify"),
        ("--v", "--version"),
        ("copy a b --incr", "--incremental"),
        ("copy --help --incr", "--incremental"),
        ("saved r", "run reset"),
        ("run job.kjb --commit ", "end kettle"),
        # With nothing, the shell offers files.
        ("run ", ""),
        ("copy ", ""),
        ("saved run r", ""),
        ("run --report r", ""),
        ("nonsense --", ""),
    ],
)
def test_bash_offers_what_the_commands_declare(line, offered):
    script = ROOT / "completions/decant.bash"
    command = ["bash", "-c", PRESS_TAB, script, BINARY, *line.split(" ")]
    assert subprocess.check_output(command, text=True).strip() == offered
