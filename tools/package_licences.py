"""Checks the licence of all that a package holds against decant's, and gathers the texts."""

from __future__ import annotations

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from package_libraries import PackageError

# These may be shipped with a work under Apache-2.0, however they are linked, if their text is.
PERMISSIVE = {
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSD-3-Clause-Attribution",
    "ISC",
    "MIT",
    "OFL-1.1",
    "OLDAP-2.8",
    "PostgreSQL",
    "Zlib",
    "bzip2-1.0.6",
    "curl",
}
# SQLite's, which asks for nothing.
PUBLIC_DOMAIN = {"blessing"}
GCC_RUNTIME = "GPL-3.0-only WITH GCC-exception-3.1"
# These only as shared libraries, which a user can replace, and with the way to their source.
COPYLEFT = {"LGPL-2.1-only", "LGPL-2.1-or-later", GCC_RUNTIME}

INTRODUCTION = """\
# What this package holds besides decant

Each folder here has the licence of one component. The libraries in `lib/decant` are conda-forge's
builds, stripped of symbols and with their built-in paths rewritten. You may replace any of them
with your own build. For those under the LGPL or the GPL, `recipe/` has the address of the source,
the patches and the build script.

| Component | Version | Licence | Form |
|---|---|---|---|
"""


@dataclass
class Component:
    name: str
    version: str
    licence: str
    is_shared_library: bool
    # Files, and folders of them.
    texts: list[Path]
    recipe: Path | None = None

    def check(self) -> None:
        allowed = PERMISSIVE | PUBLIC_DOMAIN | (COPYLEFT if self.is_shared_library else set())
        if self.licence not in allowed:
            raise PackageError(
                f'{self.name} is under "{self.licence}", which is not known to go with Apache-2.0 '
                f"when {self.form()}. Do without it, or read the licence and list it in "
                "tools/package_licences.py"
            )
        if not self.texts and self.licence not in PUBLIC_DOMAIN:
            raise PackageError(f"{self.name} comes without the text of its licence")

    def form(self) -> str:
        return "shipped as a shared library" if self.is_shared_library else "compiled in"


class CondaPackages:
    """The packages of an environment."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.resolve()
        records = [json.loads(file.read_text()) for file in prefix.glob("conda-meta/*.json")]
        self.records: dict[str, Any] = {record["name"]: record for record in records}
        self.owners = {file: record["name"] for record in records for file in record["files"]}

    def owner(self, file: Path) -> str:
        name = self.owners.get(os.path.relpath(file.resolve(), self.prefix))
        if name is None:
            raise PackageError(f"{file} belongs to no conda package, so its licence is unknown")
        return str(name)

    def info(self, name: str) -> Path:
        folder = Path(self.records[name]["extracted_package_dir"]) / "info"
        if not folder.exists():
            raise PackageError(
                f"the licence of {name} went when conda's cache was cleaned. "
                f"Delete {self.prefix}, and ./dev will install it again"
            )
        return folder

    def component(self, name: str, is_shared_library: bool) -> Component:
        record, info = self.records[name], self.info(name)
        licence = record.get("license") or "no licence"
        texts = list(info.glob("licenses"))
        if licence == GCC_RUNTIME:
            # GCC's packages have only the exception. ccache has the licence that it amends.
            texts.append(self.prefix / "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION")
            texts.append(self.info("ccache") / "licenses/GPL-3.0.txt")
        recipe = info / "recipe" if licence in COPYLEFT else None
        return Component(name, record["version"], licence, is_shared_library, texts, recipe)


def page_components(designer: Path) -> list[Component]:
    """List the npm packages that may end up in the designer's page."""
    components = []
    for path, record in json.loads((designer / "package-lock.json").read_text())[
        "packages"
    ].items():
        if path and not record.get("dev"):
            name = "npm/" + path.removeprefix("node_modules/")
            texts = sorted((designer / path).glob("[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*"))
            licence = record.get("license", "no licence")
            components.append(Component(name, record["version"], licence, False, texts))
    return components


def write_licences(components: list[Component], target: Path) -> None:
    rows = []
    for component in sorted(components, key=lambda each: each.name):
        component.check()
        folder = target / component.name
        folder.mkdir(parents=True)
        for text in component.texts:
            if text.is_dir():
                shutil.copytree(text, folder, dirs_exist_ok=True)
            else:
                shutil.copy(text, folder)
        if component.recipe:
            shutil.copytree(component.recipe, folder / "recipe")
        cells = [component.name, component.version, component.licence, component.form()]
        rows.append(f"| {' | '.join(cells)} |\n")
    (target / "README.md").write_text(INTRODUCTION + "".join(rows))
