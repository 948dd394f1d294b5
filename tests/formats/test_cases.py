"""Small files as people save them, each with its one right reading or its stated treatment."""

import json
from pathlib import Path

import numpy as np
import pytest

from saracura import formats
from saracura.data import Kind
from saracura.formats import ReadOptions
from saracura.formats.arff import reader as arff_reader
from saracura.formats.delimited import reader as delimited_reader
from saracura.runtime.errors import SaracuraError

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "cases" / "expected.json").read_text("utf-8"))


def cell(data, row, j):
    text = data.text(row, j)
    if text is None or not data.attributes[j].is_numeric:
        return text
    value = data.column(j)[row]
    return str(np.datetime64(int(value) // 1000, "s")) if data.attributes[j].kind is Kind.DATE else value


@pytest.mark.parametrize("bulk", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_case(name, bulk, monkeypatch):
    if bulk:
        monkeypatch.setattr(arff_reader, "BULK_BYTES", 2)
        monkeypatch.setattr(delimited_reader, "BULK_BYTES", 0)
        monkeypatch.setattr(delimited_reader, "_TAIL_BYTES", 1)
    expected, path = EXPECTED[name], HERE / "cases" / name
    if refusal := expected.get("refuse"):
        with pytest.raises(SaracuraError) as caught:
            formats.load(path)
        message = str(caught.value).removeprefix(str(path))
        assert all(str(word) in message for word in refusal["mentions"])
        assert refusal["line"] is None or f"line {refusal['line']}," in message
        return
    data = formats.load(path).data
    for attribute, wanted in zip(data.attributes, expected["attributes"], strict=True):
        assert wanted["name"] in (None, attribute.name)
        assert (attribute.kind, list(attribute.labels)) == (wanted["type"], wanted.get("labels", []))
    assert [[cell(data, row, j) for j in range(len(data.attributes))] for row in range(len(data))] == expected["rows"]
    assert data.weights.tolist() == expected.get("weights", [1] * len(data))


@pytest.mark.parametrize(
    ("name", "j", "texts", "said", "other", "other_texts"),
    [
        (
            "ambiguous_dates.csv",
            0,
            ["2023-04-03", "2023-06-05"],
            ["day first"],
            {"date_order": "mdy"},
            ["2023-03-04", "2023-05-06"],
        ),
        ("ambiguous_thousands.csv", 1, ["1250", "3400"], ["1250", "1.25"], {"decimal": "."}, ["1.25", "3.4"]),
        ("na_as_label.csv", 0, ["EU", "NA", "SA"], ["'NA'", "region"], {"missing": "NA"}, ["EU", None, "SA"]),
        (
            "one_typo.csv",
            0,
            ["3.1", "5.2", None],
            ["4..7", "span", "line 4"],
            {"types": {"span": "nominal"}},
            ["3.1", "5.2", "4..7"],
        ),
    ],
)
def test_a_choice_is_told_and_can_be_changed(name, j, texts, said, other, other_texts):
    reading = formats.load(HERE / "judgement" / name)
    assert [reading.data.text(row, j) for row in range(len(texts))] == texts
    assert all(words in " ".join(reading.notes) for words in said)
    reading = formats.load(HERE / "judgement" / name, ReadOptions(**other))
    assert [reading.data.text(row, j) for row in range(len(texts))] == other_texts
    assert not reading.notes


@pytest.mark.parametrize(
    ("name", "first_column", "said"),
    [
        ("duplicate_label.arff", ["x", "y"], "'x' twice"),
        ("empty_field.arff", ["1", "4"], "line 6"),
        ("many_labels_comment.arff", ["s1", "s30"], ""),
        ("row_on_data_line.arff", ["1", "3"], ""),
        ("unquoted_space_label.arff", ["very big", "small"], "very big"),
    ],
)
def test_doubtful_arff_is_read(name, first_column, said):
    reading = formats.load(HERE / "judgement" / name)
    assert [reading.data.text(row, 0) for row in range(len(reading.data))] == first_column
    assert said in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("one_extra_value.arff", "line 6.*3 values"),
        ("relational.arff", "'bag' is relational"),
        ("unknown_type.arff", "line 3.*'mood'"),
    ],
)
def test_doubtful_arff_is_refused(name, said):
    with pytest.raises(SaracuraError, match=said):
        formats.load(HERE / "judgement" / name)


def test_a_label_list_that_lacks_a_comma_reads_as_in_weka():
    data = formats.load_text("@relation r\n@attribute a {x y, z}\n@data\ny\n").data
    assert (data.attributes[0].labels, data.text(0, 0)) == (("x", "y", "z"), "y")
