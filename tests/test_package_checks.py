"""What keeps a library out of a package."""

import os
import subprocess
from pathlib import Path

import pytest
from package_libraries import PackageError, check_glibc, needed_by
from package_licences import Component, CondaPackages


@pytest.fixture(scope="module")
def conda():
    return CondaPackages(Path(os.environ["DECANT_TOOLCHAIN"]))


def test_a_gpl_library_that_another_pulls_in_is_refused(conda):
    libraries = needed_by([conda.prefix / "bin/psql"], [conda.prefix / "lib"])
    readline = conda.component(conda.owner(libraries["libreadline.so.8"]), is_shared_library=True)
    with pytest.raises(PackageError, match='readline is under "GPL-3.0'):
        readline.check()


@pytest.mark.parametrize(
    ("licence", "is_shared", "texts", "message"),
    [
        ("LGPL-2.1-only", False, [Path("COPYING")], "when compiled in"),
        ("LicenseRef-Other", True, [Path("COPYING")], "not known to go with Apache-2.0"),
        ("MIT", True, [], "without the text"),
    ],
)
def test_a_licence_must_be_known_and_come_with_its_text(licence, is_shared, texts, message):
    with pytest.raises(PackageError, match=message):
        Component("some", "1", licence, is_shared, texts).check()


def test_a_library_of_no_package_is_refused(conda, tmp_path):
    with pytest.raises(PackageError, match="licence is unknown"):
        conda.owner(tmp_path / "libstray.so")


def test_a_library_that_needs_a_newer_glibc_is_refused(tmp_path):
    (tmp_path / "new.c").write_text("void recent(void) {}")
    (tmp_path / "new.map").write_text("GLIBC_2.34 { recent; };")
    (tmp_path / "user.c").write_text("void recent(void); void use(void) { recent(); }")
    for words in ("new.c -Wl,--version-script=new.map -o new.so", "user.c new.so -o user.so"):
        subprocess.run(["gcc", "-shared", "-fPIC", *words.split()], cwd=tmp_path, check=True)
    with pytest.raises(PackageError, match="user.so needs GLIBC_2.34"):
        check_glibc(tmp_path / "user.so")
