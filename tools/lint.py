"""Runs the format checks, linters and type checker on the given files, or on all of them."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A folder under src/ includes only folders on lower floors.
FLOORS = [
    ["base"],
    ["values", "graph", "net"],
    ["options", "files", "spill", "query"],
    ["expr", "db"],
    ["sdk", "state", "script"],
    ["documents"],
    ["engine", "steps", "entries"],
    ["check", "copy", "trial", "plugins"],
    ["cluster"],
    ["sqoop", "server"],
    ["cli"],
]
SHELL_SCRIPTS = {"dev", ".ci/run", "compat/sqoop", "compat/pan.sh", "compat/kitchen.sh"}
# Sources that clang-tidy has passed, each named by a hash of all that its verdict depends on.
TIDY_PASSES = Path(os.environ["CCACHE_DIR"]).parent / "tidy-passes"
# Parsing these once halves clang-tidy's time.
PRECOMPILED = Path("build/standard.pch")
STANDARD_HEADERS = (
    "algorithm array atomic chrono condition_variable deque filesystem functional map memory mutex "
    "optional ranges set span stop_token string string_view thread unordered_map variant vector"
)


def project_files() -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, text=True).splitlines()
    return [name for name in names if Path(name).exists()]


def passes(command: list[str], files: list[str]) -> bool:
    return not files or subprocess.run([*command, *files], check=False).returncode == 0


def keeps_to_floors(files: list[str]) -> bool:
    floor = {folder: number for number, folders in enumerate(FLOORS) for folder in folders}
    faults = []
    for name in (name for name in files if name.startswith("src/")):
        own = Path(name).parts[1]
        for other in re.findall(r'#include "(\w+)/', Path(name).read_text()):
            if other != own and floor[other] >= floor[own]:
                faults.append(f"{name}: {own} may not include {other}, which is not below it")
    for fault in faults:
        print(fault)
    return not faults


def included_text(source: Path, seen: set[Path]) -> bytes:
    """Join a source with every project header that it reaches."""
    text = source.read_bytes()
    for name in re.findall(r'#include "([^"]+)"', text.decode()):
        for header in (Path("src") / name, source.parent / name):
            if header.exists() and header not in seen:
                seen.add(header)
                text += included_text(header, seen)
    return text


def is_tidy(source: str, command: str) -> bool:
    flags = [flag for flag in shlex.split(command) if flag.startswith(("-D", "-std"))]
    inputs = Path(".clang-tidy").read_text() + os.environ["DECANT_TOOLCHAIN"] + " ".join(flags)
    digest = hashlib.sha256(inputs.encode() + included_text(Path(source), set())).hexdigest()
    if (TIDY_PASSES / digest).exists():
        return True
    extra = [
        f"--extra-arg={word}" for word in ("-O2", "-fPIE", "-include-pch", PRECOMPILED.resolve())
    ]
    tidy = ["clang-tidy", "-p", "build", "--quiet", *extra, source]
    result = subprocess.run(tidy, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        (TIDY_PASSES / digest).touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def precompile_standard_headers() -> None:
    header = PRECOMPILED.with_suffix(".h")
    header.write_text("".join(f"#include <{name}>\n" for name in STANDARD_HEADERS.split()))
    clang = ["clang", "--no-default-config", "--driver-mode=g++", "--target=x86_64-conda-linux-gnu"]
    flags = ["-O2", "-fPIE", "-std=c++20", "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run([*clang, *flags, header, "-o", PRECOMPILED], check=True)


def are_tidy(sources: list[str]) -> bool:
    precompile_standard_headers()
    TIDY_PASSES.mkdir(parents=True, exist_ok=True)
    entries = json.loads(Path("build/compile_commands.json").read_text())
    commands = {os.path.relpath(entry["file"]): entry["command"] for entry in entries}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(lambda source: is_tidy(source, commands[source]), sources)))


def in_designer(files: list[str]) -> list[str]:
    suffixes = (".ts", ".tsx", ".js", ".css", ".html")
    own = [name for name in files if name.startswith("designer/") and name.endswith(suffixes)]
    return [name.removeprefix("designer/") for name in own]


def in_script_runtime(files: list[str]) -> list[str]:
    return [name for name in files if name.startswith("src/script/") and name.endswith(".js")]


def for_prettier(files: list[str]) -> list[str]:
    """Name them from designer/, where it runs."""
    return in_designer(files) + [f"../{name}" for name in in_script_runtime(files)]


def uncommitted_files() -> list[str]:
    changed = subprocess.check_output(["git", "diff", "--name-only", "HEAD"], text=True)
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    names = (changed + subprocess.check_output(command, text=True)).splitlines()
    return [name for name in names if Path(name).exists()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite the files instead")
    parser.add_argument("files", nargs="*")
    arguments = parser.parse_args()
    files = arguments.files or project_files()
    cpp = [name for name in files if name.endswith((".cpp", ".h"))]
    python = [name for name in files if name.endswith(".py")]
    shell = [name for name in files if name.endswith((".sh", ".bash")) or name in SHELL_SCRIPTS]
    scripts = [name for name in in_designer(files) if not name.endswith((".css", ".html"))]
    node = ["tools/designer.sh", "run"]
    runtime_eslint = [*node, "env", "-C", "..", "eslint", "--config=designer/runtime.eslint.js"]
    if arguments.format:
        # Prettier is slow to start, so it is spared where none of its files was touched.
        touched = for_prettier(arguments.files or uncommitted_files())
        results = [
            passes([*node, "prettier", "--log-level=warn", "--write"], touched),
            passes(["clang-format", "-i"], cpp),
            passes(["ruff", "check", "--quiet", "--select=I", "--fix"], python),
            passes(["ruff", "format", "--quiet"], python),
        ]
    else:
        results = [
            passes(["clang-format", "--dry-run", "--Werror"], cpp),
            passes(["ruff", "format", "--check", "--quiet"], python),
            passes(["ruff", "check", "--quiet"], python),
            passes(["mypy"], [name for name in python if not name.startswith("tests/")]),
            passes(["shellcheck", "--external-sources"], shell),
            passes([*node, "prettier", "--log-level=warn", "--check"], for_prettier(files)),
            passes([*node, "eslint", "--max-warnings=0"], scripts),
            passes([*runtime_eslint, "--max-warnings=0"], in_script_runtime(files)),
            not scripts or passes([*node, "tsc", "--project"], ["tsconfig.json"]),
            keeps_to_floors(cpp),
            are_tidy([name for name in cpp if name.endswith(".cpp")]),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
