"""Edits by hand, against the same edits done on plain lists."""

import gc
import pickle
import tracemalloc

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.evaluation.classify import cross_validate, train
from saracura.history import Document
from saracura.history.edits import rows as edit_rows
from saracura.history.edits.attributes import (
    AddLabels,
    DeleteAttributes,
    InsertAttributes,
    MergeLabels,
    MoveAttribute,
    RenameAttribute,
    RenameLabel,
    SetProperties,
)
from saracura.history.edits.base import CompoundEdit
from saracura.history.edits.cells import Fill, Replace, SetCells, SetWeights, encode_value
from saracura.history.edits.rows import DeleteRows, InsertRows, SortRows
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from support import random_table


def mixed(seed):
    data = random_table(seed, rows=12, numeric=2, nominal=1, missing=0.2, weighted=True)
    data = data.insert_column(0, Attribute("who", Kind.STRING), [None, *"abcdeabcdea"])
    data = data.insert_column(1, Attribute("when", Kind.DATE), np.arange(12) * 86_400_000.0)
    data = data.insert_column(
        2, Attribute("few"), SparseColumn(12, np.array([1, 7], np.int32), np.array([2.5, np.nan]))
    )
    basket = SparseColumn(12, np.array([0, 3, 11], np.int32), np.zeros(3, np.int32), -1)
    return data.insert_column(3, Attribute.nominal("milk", "t"), basket)


def texts(data):
    """The table as a list of rows, each a dict of texts with the weight under None."""
    return [
        {None: data.weights[i]} | {each.name: data.text(i, j) for j, each in enumerate(data.attributes)}
        for i in range(len(data))
    ]


def snapshot(data):
    return data.attributes, texts(data), data.row_numbers.tolist(), data.class_index, data.name, data.comment


def random_edit(random, data, fresh):
    """An edit, and the rows that it should give if they are simple to tell."""

    def value():
        choices = attribute.labels if attribute.is_nominal else ("a", "b") if attribute.is_string else (0.0, 2.0, 7.0)
        picked = [None, *choices][random.integers(len(choices) + 1)]
        return picked, attribute.text(encode_value(attribute, picked))

    def where(test, text):
        return [row | {name: text} if test(i, row[name]) else row for i, row in enumerate(table)]

    table, j = texts(data), int(random.integers(len(data.attributes)))
    attribute, name = data.attributes[j], data.attributes[j].name
    rows = random.permutation(len(data))[: random.integers(1, 4)]
    (old, old_text), (new, new_text), at = value(), value(), int(random.integers(len(data) + 1))
    blank = {None: 1} | dict.fromkeys(data.positions)
    cells = SetCells(rows, (name,), (np.array([encode_value(attribute, new)], attribute.dtype),))
    added = Attribute(fresh, list(Kind)[random.integers(4)])
    edits = [
        (cells, where(lambda i, _: i in rows, new_text)),
        (SetWeights(rows, 4.5), [row | {None: 4.5} if i in rows else row for i, row in enumerate(table)]),
        (Fill((name,), (new,)), where(lambda *_: True, new_text)),
        (Replace((name,), (old,), (new,)), where(lambda _, text: text == old_text, new_text)),
        (InsertRows(at, 2), [*table[:at], blank, blank, *table[at:]]),
        (DeleteRows(rows), [row for i, row in enumerate(table) if i not in rows]),
        (CompoundEdit("Grow", (InsertRows(len(data), 1), cells)), [*where(lambda i, _: i in rows, new_text), blank]),
        (InsertAttributes(j, (added,)), [row | {fresh: None} for row in table]),
        (RenameAttribute(name, fresh), [{fresh if k == name else k: v for k, v in row.items()} for row in table]),
        (MoveAttribute(name, int(random.integers(len(data.attributes)))), table),
        (SetClass(name), table),
        (SetProperties(fresh, "note"), table),
        (SortRows(name, bool(at % 2)), None),
        (Filter.parse("Randomize"), None),
    ]
    if len(data.attributes) > 2:
        edits.append((DeleteAttributes((name,)), [{k: v for k, v in row.items() if k != name} for row in table]))
    if labels := attribute.labels[:2]:
        edits += [
            (AddLabels(((name, (fresh,)),)), table),
            (RenameLabel(name, labels[0], fresh), where(lambda _, text: text == labels[0], fresh)),
            (MergeLabels(name, labels, fresh), where(lambda _, text: text in labels, fresh)),
            (MergeLabels(name, labels[:1], None), where(lambda _, text: text == labels[0], None)),
        ]
    return edits[random.integers(len(edits))]


@pytest.mark.parametrize("seed", range(30))
def test_any_run_of_edits_undoes_to_the_start_and_redoes_to_the_end(seed, monkeypatch):
    monkeypatch.setattr(edit_rows, "BLOCK_CELLS", 1000 * (seed % 2))
    random, document = np.random.default_rng(seed), Document(mixed(seed))
    seen = [snapshot(document.data)]
    for k in range(30):
        if random.random() < 0.1:
            document = document.undo()
            del seen[document.cursor + 1 :]
        edit, expected = random_edit(random, document.data, f"new{k}")
        document = document.apply(edit)
        assert expected is None or texts(document.data) == expected, edit
        assert edit.describe()
        seen.append(snapshot(document.data))
    assert document.sizes == [(len(rows), len(attributes)) for attributes, rows, *_ in seen]
    document = pickle.loads(pickle.dumps(document)) if seed % 3 == 0 else document
    for expected in reversed(seen[:-1]):
        document = document.undo()
        assert snapshot(document.data) == expected
    assert document.data is document.source
    for expected in seen[1:]:
        document = document.redo()
        assert snapshot(document.data) == expected
    for cursor in random.integers(len(seen), size=5):
        document = document.at(cursor)
        assert snapshot(document.data) == seen[cursor]


@pytest.mark.parametrize("seed", range(8))
def test_an_edited_table_is_saved_as_it_stands(seed, tmp_path):
    random, data = np.random.default_rng(seed), mixed(seed)
    for k in range(15):
        data = random_edit(random, data, f"new{k}")[0].fit_transform(data).data
    saracura.write(data, tmp_path / "edited.arff")
    assert texts(saracura.read(tmp_path / "edited.arff")) == texts(data)


def test_the_history_keeps_less_than_one_column_for_a_hundred_edits():
    rows = 200_000
    document = Document(random_table(1, rows=rows, numeric=2, nominal=0))
    tracemalloc.start()
    try:
        document = document.apply(InsertRows(3))
        start = tracemalloc.get_traced_memory()[0]
        for k in range(20):
            name = document.data.attributes[0].name
            document = document.apply(SetCells(np.array([k]), (name,), (np.array([k + 0.125]),)))
            document = document.apply(DeleteRows(np.array([50 + k]))).apply(RenameAttribute(name, f"name{k}"))
            document = document.apply(InsertRows(9)).apply(SetClass("x1" if k % 2 else "class"))
        document = document.at(50)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] - start < rows * 8 / 2
    finally:
        tracemalloc.stop()


def test_undo_comes_back_to_the_very_table_that_was_saved():
    document = Document(mixed(0)).apply(InsertRows(0))
    saved = document.data
    assert document.apply(InsertRows(1)).apply(InsertRows(2)).undo().undo().data is saved


def test_reordering_keeps_each_row_whole_and_its_number():
    data = Dataset.build([Attribute("x"), Attribute("y")], [[2, np.nan, 1, 2], [10, 20, 30, 40]])
    after = SortRows("x", descending=True).fit_transform(data).data
    assert (after.column(1).tolist(), after.row_numbers.tolist()) == ([10, 40, 30, 20], [1, 4, 3, 2])


def test_new_rows_follow_attribute_edits_but_not_cell_edits():
    data = random_table(2, numeric=2, nominal=1)
    document = Document(data)
    for edit in (
        RenameAttribute("x0", "size"),
        DeleteAttributes(("x1",)),
        CompoundEdit("Add", (InsertAttributes(0, (Attribute("extra"),)), AddLabels((("n0", ("z",)),)))),
        MergeLabels("class", ("c0", "c1"), "low"),
        Fill(("size",), (0.0,)),
        DeleteRows(np.arange(5)),
    ):
        document = document.apply(edit)
    model = train("NaiveBayes", document)
    assert model.required_attributes() == {"x0", "n0"}
    rows, notes = model.match_rows(data.select([2, 0, 3]))
    prepared = model.transform_rows(rows)
    assert prepared.attributes == document.data.attributes
    assert prepared.column(1).tolist() == data.column(0).tolist()
    assert prepared.target.tolist() == (data.target == 2).tolist()
    assert "'extra'" in notes[0]


def test_only_edits_of_particular_rows_cannot_be_done_again_in_folds():
    document = Document(random_table(3)).apply(Filter.parse("Resample")).apply(RenameAttribute("x0", "size"))
    document = document.apply(Replace(("x1",), (None,), (0.0,))).apply(SortRows("x1"))
    assert len(cross_validate("ZeroR", document).positions) == 60
    with pytest.raises(SaracuraError, match="Delete row 1"):
        cross_validate("ZeroR", document.apply(DeleteRows(np.array([0]))))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (RenameAttribute("x0", "x1"), "named 'x1' already"),
        (RenameAttribute("x0", " "), "needs a name"),
        (InsertAttributes(0, (Attribute("x1"),)), "named 'x1' already"),
        (RenameLabel("class", "c0", "c1"), "label 'c1' already"),
        (AddLabels((("x0", ("a",)),)), "has no labels"),
        (Fill(("class",), ("c9",)), "no label 'c9'"),
        (SetWeights(np.array([0]), -1), "0 or more"),
        (DeleteAttributes(("x0", "x1", "class")), "no attribute"),
    ],
)
def test_a_bad_edit_names_its_cause(edit, cause):
    with pytest.raises(SaracuraError, match=cause):
        edit.fit_transform(random_table(0, numeric=2, nominal=0))
