"""What ./dev does on a machine without micromamba, mamba or conda."""

import shutil
import subprocess

import pytest
from harness import ROOT

TOOLS = [
    "bash",
    "env",
    "id",
    "dirname",
    "readlink",
    "sha256sum",
    "cut",
    "uname",
    "mkdir",
    "flock",
    "rm",
]


@pytest.mark.parametrize(
    ("curl", "message"),
    [
        (None, "no curl or wget"),
        ("exit 6", "could not fetch"),
        ('while [ "$1" != -o ]; do shift; done; echo something else > "$2"', "wrong checksum"),
    ],
)
def test_it_says_what_to_install(tmp_path, curl, message):
    for tool in TOOLS:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    if curl:
        (tmp_path / "curl").write_text(f"#!/bin/sh\n{curl}\n")
        (tmp_path / "curl").chmod(0o755)
    environment = {"PATH": str(tmp_path), "DECANT_CACHE": str(tmp_path / "cache")}
    result = subprocess.run(
        [ROOT / "dev", "build"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert message in result.stderr
    assert "install micromamba, mamba or conda" in result.stderr
    assert list((tmp_path / "cache").glob("micromamba*")) == []
