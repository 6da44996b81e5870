"""Lays out decant with all that it needs, and packs that tree or installs it under a prefix."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from package_libraries import PackageError, bundle, needed_by, output
from package_licences import CondaPackages, page_components, write_licences

ROOT = Path(__file__).resolve().parent.parent
# Files and folders of the checkout, and their places in the tree.
PLACES = {
    "compat": "compat",
    "plugin/include": "include",
    "plugin/cmake": "lib/cmake/Decant",
    "completions/decant.bash": "share/bash-completion/completions/decant",
    "completions/decant.fish": "share/fish/vendor_completions.d/decant.fish",
    "completions/decant.zsh": "share/zsh/site-functions/_decant",
    **{
        name: f"share/decant/{name}"
        for name in ("CHANGELOG.md", "LICENSE", "README.md", "docs", "examples")
    },
}
# The conda packages that are headers or static libraries, which no ELF file names.
COMPILED_IN = ["cpp-httplib", "quickjs"]
# An installation replaces these whole. It shares the other folders with other programs.
OWN_FOLDERS = ["lib/decant", "share/decant/docs", "share/decant/licences"]


def add_own_files(tree: Path) -> None:
    for source, place in PLACES.items():
        # Only what git tracks, so not the databases that the examples leave.
        for name in output("git", "-C", ROOT, "ls-files", source).splitlines():
            target = tree / place / Path(name).relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target, follow_symlinks=False)


def add_program(tree: Path, binary: Path, toolchain: Path) -> list[Path]:
    """Add the binary and its libraries, and say which files of the toolchain those were."""
    lib = toolchain / "lib"
    # These two kinds are loaded on first use. remote_io would let LOAD DATA LOCAL fetch URLs.
    duckdb = lib / "libduckdb.so"
    plugins = [file for file in lib.glob("mariadb/plugin/*.so") if file.stem != "remote_io"]
    libraries = needed_by([binary, duckdb, *plugins], [lib / "mariadb", lib])
    libraries[duckdb.name] = duckdb
    bundle(binary, tree / "bin/decant", "$ORIGIN/../lib/decant", toolchain)
    for name, file in libraries.items():
        bundle(file, tree / "lib/decant" / name, "$ORIGIN", toolchain)
    for file in plugins:
        bundle(file, tree / "lib/decant/plugin" / file.name, "$ORIGIN/..", toolchain)
    return [*libraries.values(), *plugins]


def add_licences(tree: Path, libraries: list[Path], toolchain: Path) -> None:
    conda = CondaPackages(toolchain)
    components = [conda.component(name, True) for name in set(map(conda.owner, libraries))]
    components += [conda.component(name, False) for name in COMPILED_IN]
    output(ROOT / "tools/designer.sh", "run", "true")  # Links designer/node_modules.
    components += page_components(ROOT / "designer")
    write_licences(components, tree / "share/decant/licences")


def finish(tree: Path, toolchain: Path) -> None:
    """Let every user read the tree, and check that it does not point back to this machine."""
    for path in [tree, *tree.rglob("*")]:
        if path.is_symlink():
            continue
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        if path.is_file() and bytes(toolchain) in path.read_bytes():
            raise PackageError(f"{path.relative_to(tree)} holds the path {toolchain}")


def pack(tree: Path) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    packed = tree.with_name("packed")
    with tarfile.open(packed, "w:gz", compresslevel=6) as archive:
        archive.add(tree, tree.name, filter=without_owner)
    target = ROOT / "dist" / f"{tree.name}.tar.gz"
    target.parent.mkdir(exist_ok=True)
    return Path(shutil.move(packed, target))


def install(tree: Path, prefix: Path) -> Path:
    """Replace each file at one instant, so that a decant which is running keeps its own."""
    files = {path.relative_to(tree) for path in tree.rglob("*") if not path.is_dir()}
    # The binary comes last, when the libraries that it needs are there.
    for name in sorted(files, key=lambda name: name.parts[0] == "bin"):
        target = prefix / name
        target.parent.mkdir(parents=True, exist_ok=True)
        aside = target.with_name(f".{target.name}.new")
        aside.unlink(missing_ok=True)
        shutil.copy(tree / name, aside, follow_symlinks=False)
        aside.replace(target)
    for folder in OWN_FOLDERS:
        for path in list((prefix / folder).rglob("*")):
            if not path.is_dir() and path.relative_to(prefix) not in files:
                path.unlink()
    return prefix / "bin/decant"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, help="install here, and make no tarball")
    arguments = parser.parse_args()
    binary, toolchain = Path(os.environ["DECANT_BIN"]), Path(os.environ["DECANT_TOOLCHAIN"])
    version = output(binary, "--version").split()[-1]
    os.umask(0o022)
    try:
        with tempfile.TemporaryDirectory(prefix="package-", dir=ROOT / "build") as scratch:
            tree = Path(scratch) / f"decant-{version}-linux-x86_64"
            add_own_files(tree)
            add_licences(tree, add_program(tree, binary, toolchain), toolchain)
            subprocess.run(["tools/launcher.sh", tree / "share/decant"], cwd=ROOT, check=True)
            finish(tree, toolchain)
            print(install(tree, arguments.prefix) if arguments.prefix else pack(tree))
    except (PackageError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
