"""Finds the libraries that a binary needs, and makes copies that work from any folder."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

OLDEST_GLIBC = (2, 28)
GLIBC = {
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
}


class PackageError(Exception):
    """What stands in the way of a package, and what to do about it."""


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def needed_by(files: list[Path], folders: list[Path]) -> dict[str, Path]:
    """Find all that the files link to, however indirectly, other than glibc."""
    found: dict[str, Path] = {}
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        for name in re.findall(r"\(NEEDED\).*\[(.+)\]", output("readelf", "--dynamic", file)):
            if name in GLIBC or name in found:
                continue
            places = [folder / name for folder in folders if (folder / name).exists()]
            if not places:
                raise PackageError(f"{file.name} needs {name}, which is not in the toolchain")
            found[name] = places[0]
            waiting.append(places[0])
    return found


def check_glibc(file: Path) -> None:
    needs = output("readelf", "--version-info", file).partition("Version needs section")[2]
    for version in re.findall(r"Name: GLIBC_(\S+)", needs):
        is_numbered = re.fullmatch(r"[\d.]+", version)
        if not is_numbered or tuple(map(int, version.split("."))) > OLDEST_GLIBC:
            oldest = ".".join(map(str, OLDEST_GLIBC))
            raise PackageError(f"{file.name} needs GLIBC_{version}, which glibc {oldest} lacks")


def without_toolchain(file: Path, toolchain: Path) -> bytes:
    """Rewrite the paths that conda wrote into a library, in the room that it left after each.

    Settings are then the host's, under /etc. Any other path leads nowhere: on another machine,
    whoever made that folder could have the libraries load their code or trust their certificates.
    OpenSSL's settings are among those, since a host's may have options that only its build knows.
    """
    prefix = bytes(toolchain)

    def rewrite(found: re.Match[bytes]) -> bytes:
        text = found[0].rstrip(b"\0")
        text = text.replace(prefix + b"/etc", b"/etc").replace(prefix, b"/nonexistent")
        if len(text) >= len(found[0]):
            raise PackageError(f"{file.name} has no room for the path {text.decode()}")
        return text.ljust(len(found[0]), b"\0")

    return re.sub(re.escape(prefix) + rb"[^\0]*\0+", rewrite, file.read_bytes())


def bundle(source: Path, target: Path, libraries: str, toolchain: Path) -> None:
    """Copy a binary or a library, which is to find the others in `libraries`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(0o755)
    output("strip", "--strip-unneeded", target)
    if output("patchelf", "--print-rpath", target).strip().removesuffix("/.") != libraries:
        # Unlike a RUNPATH, an RPATH outranks LD_LIBRARY_PATH, where Oracle's and Hadoop's clients
        # put older libraries of the same names.
        output("patchelf", "--force-rpath", "--set-rpath", libraries, target)
    target.write_bytes(without_toolchain(target, toolchain))
    check_glibc(target)
