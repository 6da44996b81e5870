"""Fuzzes decant's parsers. tests/README.md describes the targets."""

import argparse
import resource
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fuzz.seeds import MAKERS, write_seeds
from harness import BINARY, Decant

FOLDER = BINARY.parent.parent / "fuzz"
MOST_FAULTS = 10


def mutate(target, seeds, decant, number, inputs, seconds):
    """Run a target in decant's folder, where a fault leaves its cause in the file `input`."""
    env = decant.env | {"TMPDIR": str(decant.folder)}
    env["ASAN_OPTIONS"] = env.get("ASAN_OPTIONS", "") + ":max_allocation_size_mb=1024"
    command = [BINARY.with_name(f"fuzz_{target}"), "--mutate", seeds, number, inputs, seconds]
    options = {"capture_output": True, "text": True, "errors": "replace"}
    return subprocess.run(list(map(str, command)), cwd=decant.folder, env=env, **options)


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(target, first_number, seconds):
    """Start anew after each fault while there is time, and return whether there was none."""
    folder = FOLDER / target
    shutil.rmtree(folder, ignore_errors=True)
    write_seeds(target, folder / "seeds")
    end = cpu_seconds() + seconds
    for number in range(first_number, first_number + MOST_FAULTS):
        with tempfile.TemporaryDirectory() as scratch:
            decant = Decant(Path(scratch))
            done = mutate(target, folder / "seeds", decant, number, 2**62, end - cpu_seconds())
            if done.returncode == 0:
                inputs, accepted = map(int, done.stdout.split())
                print(f"{target}: no fault in {inputs:,} inputs, of which {accepted:,} parsed")
                return number == first_number
            # A leak is reported at the end, when there is no input.
            if (decant.folder / "input").exists():
                shutil.copy(decant.folder / "input", folder / f"{number}.input")
        (folder / f"{number}.report").write_text(done.stderr)
        print(f"{target}: FAULT, see {folder / f'{number}.report'}", flush=True)
    return False


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time, for each target")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="repeats a run")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(MAKERS))
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(MAKERS):
        parser.error(f"there is no target {unknown.pop()}")
    print(f"--seed {arguments.seed} repeats this run", flush=True)
    results = [
        fuzz(each, arguments.seed, arguments.seconds) for each in arguments.targets or MAKERS
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
