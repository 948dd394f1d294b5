"""What files hold changes only together with a version and a migration. scripts/keep_files.py adds to schema.json."""

import dataclasses
import importlib
import inspect
import json
import math
import pkgutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import saracura
from saracura.history import Step, Transform
from saracura.runtime.stored import STORED_TYPES, stored
from saracura.schemes import Model, Scheme
from saracura.storage import archive, migrations, registry, schema
from saracura.storage.archive import read_archive, write_archive

HERE = Path(__file__).parent
RECORD = json.loads((HERE / "schema.json").read_text("utf-8"))
CURE = "Run scripts/keep_files.py, and see docs/file-format.md"


def test_each_class_stores_what_the_record_says_of_its_version():
    for name, fields in schema.describe_types().items():
        assert fields == RECORD["types"].get(name), f"{name} has changed. {CURE}"


def test_each_recorded_version_is_current_or_has_a_migration():
    current = schema.describe_types()
    for name in RECORD["types"].keys() - current.keys():
        tag, version = name.split()
        assert (tag, int(version)) in migrations.MIGRATIONS, f"Files that hold {name} no longer open. {CURE}"


def covers(takes, took):
    """Whether a flag still takes all that it did, with the same meaning. A range may widen."""
    if takes is None or " from " not in took:
        return takes == took
    (kind, _, low, _, high), (old_kind, _, old_low, _, old_high) = takes.split(), took.split()

    def read(end, sign):
        return sign * math.inf if end == "any" else float(end)

    return kind in (old_kind, "float") and read(low, -1) <= read(old_low, -1) and read(high, 1) >= read(old_high, 1)


def test_recorded_option_strings_keep_their_meaning_or_have_a_migration():
    current = schema.describe_options()
    assert current.keys() <= RECORD["options"].keys(), CURE
    for name, took in RECORD["options"].items():
        is_migrated = ("scheme", int(name.split()[-1])) in migrations.MIGRATIONS
        assert is_migrated or covers(current.get(name), took), f"{name} has changed. {CURE}"


def test_the_kept_files_hold_every_class_in_its_present_version():
    kept = set()
    for path in filter(zipfile.is_zipfile, HERE.glob(f"format_{archive.VERSION}/*")):
        with zipfile.ZipFile(path) as packed:
            kept |= {f"{tag} {n}" for tag, n in json.loads(packed.read(archive.CONTENTS))["versions"].items()}
    assert schema.describe_types().keys() - kept == set(), CURE


def test_every_step_and_model_has_a_tag_that_a_fresh_program_finds():
    for module in pkgutil.walk_packages(saracura.__path__, "saracura."):
        importlib.import_module(module.name)
    script = "from saracura.storage import schema; print(*schema.describe_types(), sep=chr(10))"
    fresh = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert set(fresh.stdout.splitlines()) == schema.describe_types().keys()

    def list_leaves(cls):
        return {leaf for child in cls.__subclasses__() for leaf in list_leaves(child)} or {cls}

    leaves = {each for base in (Step, Transform, Model) for each in list_leaves(base)}
    ours = {each for each in leaves if each.__module__.startswith("saracura.") and not inspect.isabstract(each)}
    untagged = {each for each in ours if not issubclass(each, Scheme)} - {each.cls for each in STORED_TYPES.values()}
    # A Plane is a step only while the Boundary Visualizer estimates its error.
    assert {each.__name__ for each in untagged} == {"Plane"}


@pytest.fixture
def release(monkeypatch):
    """Makes the class that some release has under the tag `test.point`."""

    def make(name, fields, **options):
        monkeypatch.delitem(STORED_TYPES, "test.point", raising=False)
        return stored("test.point", **options)(dataclasses.make_dataclass(name, fields, frozen=True))

    yield make
    STORED_TYPES.pop("test.point", None)
    registry.find_by_class.cache_clear()


def test_a_class_and_its_fields_can_be_renamed(release, tmp_path):
    write_archive(tmp_path / "file", "test", release("Spot", [("across", float)])(1.5))
    renamed = release("Point", [("x", float)], keys={"x": "across"})
    assert read_archive(tmp_path / "file", "test", renamed) == renamed(1.5)


def test_migrations_lead_from_any_older_version_to_the_present_one(release, tmp_path, monkeypatch):
    write_archive(tmp_path / "file", "test", release("Point", [("inches", float)])(2.0))
    steps = {
        ("test.point", 1): lambda fields, _: fields.update(cm=fields.pop("inches") * 2.54),
        ("test.point", 2): lambda fields, _: fields.update(name="unnamed"),
    }
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    third = release("Point", [("cm", float), ("name", str)], version=3)
    assert read_archive(tmp_path / "file", "test", third) == third(5.08, "unnamed")
