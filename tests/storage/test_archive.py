"""Model files: what they keep, and what is refused."""

import pickle
import random
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import saracura
from forging import change_array, forge, rewrite
from kept import read_answers
from saracura.evaluation.result import Evaluation
from saracura.history import Document
from saracura.history.edits.attributes import RenameAttribute
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura.storage import archive
from saracura.storage.models import load_model, open_model, save_model
from saracura.storage.projects import load_project
from support import sample

KEPT = Path(__file__).with_name(f"format_{archive.VERSION}")


@pytest.fixture
def path(tmp_path):
    save_model(saracura.train("J48", sample("iris")), tmp_path / "iris.model", saracura.J48())
    return tmp_path / "iris.model"


def entry(contents, kind):
    return next(each for each in contents["objects"] if each.get("tag") == kind)


def array_change(kind, field, change):
    def apply(contents, members):
        name = contents["objects"][entry(contents, kind)["fields"][field]["object"]]["array"]
        change_array(members, name, change)

    return apply


def test_a_file_is_json_and_arrays_and_names_no_module(path):
    with zipfile.ZipFile(path) as packed:
        assert {Path(name).suffix for name in packed.namelist()} == {".json", ".npy", ".txt"}
        assert b"saracura." not in packed.read(archive.CONTENTS)
    assert open_model(path).scheme == "J48 -C 0.25 -M 2"


def test_documents_and_evaluations_can_be_stored_too(tmp_path):
    document = Document(sample("labor")).apply(RenameAttribute("duration", "years"))
    document = document.apply(Filter.parse("supervised.Discretize"))
    result = saracura.cross_validate("NaiveBayes", document)
    archive.write_archive(tmp_path / "both", "project", (document, result))
    stored, tested = archive.read_archive(tmp_path / "both", "project", tuple[Document, Evaluation])
    assert stored.at(0).data.attributes == sample("labor").attributes
    assert stored.steps == document.steps
    assert saracura.report(tested) == saracura.report(result)
    assert tested.training is stored.data
    with pytest.raises(SaracuraError, match="is a Saracura project file, not a Saracura model file"):
        load_model(tmp_path / "both")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is not a Saracura model file"),
        (b"a,b\n1,2\n", "is not a Saracura model file"),
        (pickle.dumps([1]), "is not a Saracura model file"),
        (b"PK\x05\x06" + bytes(18), "is not a Saracura model file"),
        (b"\xac\xed\x00\x05sr", "one of Weka's"),
    ],
)
def test_foreign_files_are_refused(tmp_path, content, reason):
    (tmp_path / "other.model").write_bytes(content)
    with pytest.raises(SaracuraError, match=reason):
        load_model(tmp_path / "other.model")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.model", tmp_path):
        with pytest.raises(SaracuraError, match=f"Cannot open .*{path.name}"):
            load_model(path)


def test_a_file_cut_short_is_called_damaged(path):
    whole = path.read_bytes()
    for size in (50, len(whole) // 2, len(whole) - 5):
        path.write_bytes(whole[:size])
        with pytest.raises(SaracuraError, match="is damaged"):
            load_model(path)


def test_a_changed_byte_is_refused_or_harmless(path):
    whole, text = path.read_bytes(), load_model(path).describe()
    for place in range(0, len(whole), 7):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert load_model(path).describe() == text
        except SaracuraError as error:
            assert "damaged" in str(error) or "not a Saracura" in str(error) or "too large" in str(error)


def test_an_edited_file_is_refused(path):
    rewrite(path, array_change("tree", "value", lambda values: values + 1), checksum=False)
    with pytest.raises(SaracuraError, match="changed after it was saved"):
        load_model(path)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda contents, _: contents.update(format=3, objects=None), "saved by a newer Saracura"),
        (lambda contents, _: entry(contents, "tree").update(tag="shrub"), "needs 'shrub'"),
        (lambda contents, _: entry(contents, "tree")["fields"].update(age=3), "damaged"),
        (lambda contents, _: contents["versions"].update(tree=99), "needs 'tree, version 99'"),
        # A class of ours, but not one that the field declares.
        (lambda contents, _: entry(contents, "tree").update(tag="mode.training_set", fields={"group": ""}), "damaged"),
        (lambda contents, _: entry(contents, "attribute")["fields"].update(name=3), "damaged"),
        (lambda contents, _: entry(contents, "dataset")["fields"].update(class_index=9), "damaged"),
        (lambda contents, _: entry(contents, "saved_model")["fields"].update(model=None), "damaged"),
        (array_change("tree", "value", lambda values: values.astype(object)), "damaged"),
        (array_change("tree", "first_child", lambda values: values.astype(float)), "damaged"),
    ],
)
def test_newer_or_ill_formed_contents_are_refused(path, change, reason):
    rewrite(path, change)
    with pytest.raises(SaracuraError, match=reason):
        load_model(path)


@pytest.mark.parametrize(
    ("scheme", "kind", "field", "change"),
    [
        ("J48", "tree", "first_child", lambda values: values + 10**6),
        ("J48", "tree", "first_child", lambda values: values * 0),
        ("J48", "tree", "attribute", lambda values: values + 50),
        ("J48", "tree", "test", lambda values: values + 2),
        ("J48", "tree", "output", lambda values: values[:2]),
        ("RandomForest -I 2", "tree", "first_child", lambda values: values + 10**6),
        ("PART", "model.part", "offsets", lambda values: values + 10**6),
        ("NaiveBayes", "model.naive_bayes", "means", lambda values: values[:2]),
        ("IBk", "model.ibk", "target", lambda values: values + 10**6),
        ("Logistic", "model.logistic", "kept", lambda values: values + 10**6),
    ],
)
def test_bad_positions_never_reach_a_kernel(path, scheme, kind, field, change):
    save_model(saracura.train(scheme, sample("iris")), path)
    rewrite(path, array_change(kind, field, change))
    with pytest.raises(SaracuraError, match="damaged"):
        load_model(path)


def test_labels_that_a_doctored_step_makes_up_never_reach_a_kernel(path):
    data = Document(sample("labor")).apply(Filter.parse("NumericToNominal -R 1"))
    save_model(saracura.train("NaiveBayes", data), path)
    rewrite(path, array_change("recoder.number_labels", "codes", lambda values: np.where(values == 1, 10**6, values)))
    with pytest.raises(SaracuraError, match="damaged"):
        load_model(path).predict(sample("labor"))


def header_change(old, new):
    def apply(_, members):
        members["arrays/4.npy"] = members["arrays/4.npy"].replace(old, new, 1)

    return apply


@pytest.mark.parametrize(
    "change",
    [
        header_change(b"'shape': (", b"'shape': (" + b"9" * 12),
        header_change(b"), }", b"(, }"),
        header_change(b"'descr': '<", b"'descr': ',"),
        array_change("tree", "attribute", lambda values: np.where(values < 0, 2**31 - 1, values)),
        array_change("tree", "counts", lambda values: values[:, :0]),
        array_change("tree", "test", lambda values: values.astype("m8[s]")),
    ],
    ids=["claims terabytes", "open bracket", "no type", "a leaf's attribute", "only described", "spans of time"],
)
def test_what_fuzzing_found_is_refused(path, change):
    rewrite(path, change)
    with pytest.raises(SaracuraError, match="damaged"):
        load_model(path)


def test_a_project_opens_with_its_figures_worked_out(tmp_path):
    path = shutil.copy(KEPT / "evaluations.saracura", tmp_path / "old.saracura")
    result = load_project(path).tabs["classify"].results[0].result
    assert "model_text" in vars(result) and "summary" in vars(result.scored)
    rewrite(path, array_change("scored_predictions", "weights", lambda values: values[:-1]))
    with pytest.raises(SaracuraError, match="damaged"):
        load_project(path)


def test_only_a_model_can_be_saved_as_one(tmp_path):
    with pytest.raises(SaracuraError, match="Only a fitted classifier"):
        save_model(saracura.J48(), tmp_path / "scheme.model")


def test_an_oversized_file_is_neither_read_nor_written(path, monkeypatch):
    model, before = load_model(path), path.read_bytes()
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(SaracuraError, match="too large"):
        load_model(path)
    with pytest.raises(SaracuraError, match="too large"):
        save_model(model, path)
    assert path.read_bytes() == before


def test_whole_numbers_in_a_field_of_floats_are_taken(path):
    rewrite(path, array_change("tree", "counts", lambda values: values.astype(np.int64)))
    assert load_model(path).tree.counts.dtype == np.float64


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "source", sorted([*KEPT.glob("*.model"), *KEPT.glob("*.saracura")]), ids=lambda each: each.name
)
def test_a_forged_file_is_refused_or_works(source, tmp_path):
    shutil.copy(KEPT / "rows.arff", tmp_path)
    chance, refused = random.Random(source.name), 0
    for _ in range(20):
        forge(path := Path(shutil.copy(source, tmp_path)), chance)
        try:
            read_answers(path)
        except SaracuraError:
            refused += 1
    assert refused
