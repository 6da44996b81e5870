"""Compressed files and archives, checked against Python's own codecs."""

import gzip
import struct
import zipfile

import pytest

TEXT = "id,name\n" + "".join(f"{i},name {i * i}\n" for i in range(50_000))
SNAPPY_HEADER = b"\x82SNAPPY\0\0\0\0\1\0\0\0\1"


def copy(decant, source, target, **options):
    steps = [{"read_text": source}, {"write_text": target}]
    return decant("run", decant.write("copy.yaml", {"steps": steps}), **options)


def write_zip(decant, entries):
    with zipfile.ZipFile(decant.folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)


def test_gzip_members_are_read_and_written_by_name(decant):
    decant.write("in.csv.gz", gzip.compress(TEXT[:99].encode()) + gzip.compress(TEXT[99:].encode()))
    copy(decant, "in.csv.gz", "out.csv.gz")
    assert gzip.decompress((decant.folder / "out.csv.gz").read_bytes()).decode() == TEXT


def test_zip_is_read_and_written_by_name(decant):
    write_zip(decant, {"folder/in.csv": TEXT})
    copy(decant, "in.zip", "out.csv.zip")
    with zipfile.ZipFile(decant.folder / "out.csv.zip") as archive:
        assert archive.namelist() == ["out.csv"]
        assert archive.read("out.csv").decode() == TEXT


@pytest.mark.parametrize("kind", ["gzip", "zip", "snappy", "hadoop_snappy"])
def test_a_whole_file_reads_back_and_a_cut_one_is_an_error(decant, kind):
    decant.write("in.csv", TEXT)
    copy(decant, "in.csv", {"file": "packed", "compression": kind})
    packed = (decant.folder / "packed").read_bytes()
    assert len(packed) < len(TEXT)
    copy(decant, {"files": "packed", "compression": kind}, "out.csv")
    assert (decant.folder / "out.csv").read_text() == TEXT

    decant.write("packed", packed[:-5])
    outcome = copy(decant, {"files": "packed", "compression": kind}, "cut.csv", status=1)
    assert "packed" in outcome.log
    assert not (decant.folder / "cut.csv").exists()


@pytest.mark.parametrize(
    ("kind", "start"), [("snappy", SNAPPY_HEADER), ("hadoop_snappy", struct.pack(">I", 4))]
)
def test_snappy_has_the_frames_of_its_java_library(decant, kind, start):
    decant.write("in.csv", "a\n1\n")
    copy(decant, "in.csv", {"file": "packed", "compression": kind})
    one_literal = b"\x04\x0ca\n1\n"
    assert (decant.folder / "packed").read_bytes() == start + struct.pack(">I", 6) + one_literal


def test_an_archive_of_several_files_is_read_by_url(decant):
    write_zip(decant, {"b.csv": "n\n2\n", "a.csv": "n\n1\n", "s/c.csv": "n\n3\n", "x.txt": "?"})
    assert "holds 4 files" in copy(decant, "in.zip", "out.csv", status=1).log
    url = f"zip:file://{decant.folder}/in.zip"
    copy(decant, f"{url}!/s/c.csv", "one.csv")
    assert (decant.folder / "one.csv").read_text() == "n\n3\n"
    copy(decant, {"files": [{"path": url, "matching": r".*\.csv", "subfolders": True}]}, "all.csv")
    assert (decant.folder / "all.csv").read_text() == "n\n1\n2\n3\n"


def test_a_gz_url_unpacks_its_file(decant):
    decant.write("in.gz", gzip.compress(b"n\n1\n"))
    copy(decant, f"gz:file://{decant.folder}/in.gz!/in", "out.csv")
    assert (decant.folder / "out.csv").read_text() == "n\n1\n"


def test_kettle_names_packed_files_its_own_way(decant):
    decant.write("in.csv", "n\n1\n")
    steps = [{"read_csv": {"file": "in.csv", "fields": ["n"]}}]
    for kind in ("gzip", "zip"):
        steps.append({"write_text": {"file": "out", "extension": "txt", "compression": kind}})
    decant.run({"behaviour": "kettle", "steps": steps})
    assert gzip.decompress((decant.folder / "out.txt.gz").read_bytes()) == b"n\n1\n"
    with zipfile.ZipFile(decant.folder / "out.zip") as archive:
        assert archive.read("out.txt") == b"n\n1\n"
