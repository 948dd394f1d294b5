"""A save that fails leaves the old file whole."""

import errno
import os
import subprocess
import sys

import pytest

from saracura import formats
from saracura.data import Attribute, Dataset
from saracura.formats.saving import replacing, stamp
from saracura.runtime.errors import SaracuraError
from support import sample


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.arff").write_text("old")
    return tmp_path / "old.arff"


def test_a_failure_half_way(old):
    with pytest.raises(SaracuraError, match="no space left"), replacing(old) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


@pytest.mark.parametrize("suffix", [".arff", ".arff.gz", ".csv", ".xlsx", ".parquet"])
def test_a_full_disk_in_every_format(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    path, data = tmp_path / f"old{suffix}", sample("segment-challenge")
    formats.save(sample("tempo"), path)
    before, limit = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limit[1]))
    try:
        with pytest.raises(SaracuraError, match="cannot be saved: file too large"):
            formats.save(data, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_a_process_that_dies(old):
    script = "import os, sys\nfrom saracura.formats.saving import replacing\n"
    script += "with replacing(sys.argv[1]) as path:\n    path.write_text('half')\n    os._exit(9)"
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == 9
    assert old.read_text() == "old"
    (recovery_folder,) = old.parent.glob(".*")
    formats.write(sample("tempo"), old)
    assert recovery_folder.exists(), "a fresh file may belong to a save that is still going on"
    (own := old.with_name(".old-20230101.arff")).touch()
    for each in (recovery_folder, own):
        os.utime(each, (0, 0))
    formats.write(sample("tempo"), old)
    assert set(old.parent.iterdir()) == {old, own}


def test_a_read_only_file(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SaracuraError, match="read-only"):
        formats.write(sample("tempo"), old)
    assert old.read_text() == "old"


def test_links_and_permissions_are_kept(old):
    link = old.with_name("link.arff")
    link.symlink_to(old)
    old.chmod(0o640)
    before = stamp(link)
    formats.write(sample("tempo"), link)
    assert (link.is_symlink(), old.stat().st_mode & 0o777, len(formats.read(old))) == (True, 0o640, 14)
    assert stamp(link) != before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("name", ["~$book", "n\udcff"])
def test_odd_file_names(tmp_path, monkeypatch, name, suffix):
    monkeypatch.chdir(tmp_path)
    formats.save(sample("iris"), name + suffix)
    formats.save(formats.load(name + suffix).data, "again.arff")
    assert len(formats.load("again.arff").data) == 150


def test_a_null_character_is_kept(tmp_path):
    data = Dataset.build([Attribute.nominal("a\0", ["x\0001", "y"])], [[0, 1]])
    formats.save(data, tmp_path / "t.arff")
    back = formats.load(tmp_path / "t.arff").data
    assert (back.attributes, back.text(0, 0)) == (data.attributes, "x\0001")
