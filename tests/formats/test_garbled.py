"""Whatever a text holds, it is read or refused with a message, and in bulk as it is row by row."""

import random
from pathlib import Path

import pytest

from saracura import formats
from saracura.formats.arff import reader as arff_reader
from saracura.formats.delimited import cells
from saracura.formats.delimited import reader as delimited_reader
from saracura.runtime.errors import SaracuraError

CASES = Path(__file__).parent / "cases"
PIECES = [
    *",;\t \n\"'\\%{}?@.-e0(",
    "\n\n",
    "nan",
    "1e999",
    "9" * 25,
    "Total",
    "31/02/2023",
    "{0 1}",
    ",{2}",
    "NA",
    "1,5",
]


def outcome(text):
    try:
        data = formats.load_text(text).data
    except SaracuraError:
        return None
    return data.attributes, [[data.text(i, j) for i in range(len(data))] for j in range(len(data.attributes))]


def garbled(suffix, seed, count):
    draw = random.Random(seed)
    texts = [path.read_text("utf-8", "replace")[:500] for path in sorted(CASES.glob(f"*{suffix}"))]
    for text in draw.choices(texts, k=count):
        for _ in range(draw.randint(1, 3)):
            place = draw.randint(0, len(text))
            text = text[:place] + draw.choice(["", *PIECES]) + text[place + draw.randint(0, 3) :]
        yield text


FOUND = {
    ".arff": [
        "@relation r\n@attribute s string\n@data\n\ufeff\n",
        "@relation r\n@attribute s string\n@data\n}\n",
        "@relation r\n@attribute s string\n@data\n{0 ''}\xa0\n",
        "@relation r\n@attribute s string\n@data\n{0 ''}{5}\x85\n",
    ],
    ".csv": ["x\n23456789012345678\n2.5\n1\n", "x,y\n9999999999999999,\n2.5,\n1,\n"],
}


@pytest.mark.parametrize("wide", [1, cells.WIDE])
@pytest.mark.parametrize("suffix", FOUND)
def test_garbled_text(suffix, wide, monkeypatch):
    # The tail in which footers are sought is cut short below.
    monkeypatch.setattr(delimited_reader, "footer_rows", lambda *_: (0, []))
    texts = [*garbled(suffix, wide, 80), *FOUND[suffix]]
    by_row = [outcome(text) for text in texts]
    monkeypatch.setattr(cells, "WIDE", wide)
    monkeypatch.setattr(arff_reader, "BULK_BYTES", 2)
    monkeypatch.setattr(delimited_reader, "BULK_BYTES", 0)
    monkeypatch.setattr(delimited_reader, "_TAIL_BYTES", 1)
    assert [outcome(text) for text in texts] == by_row
    assert 0 < by_row.count(None) < len(texts)
