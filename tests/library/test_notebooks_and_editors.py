"""What a notebook displays, and what editors and type checkers see."""

from xml.etree import ElementTree

import pandas as pd
import pytest

import saracura
from support import sample

MARKUP = "<img src=x>&"


def test_a_table_shows_its_first_and_last_rows():
    table = ElementTree.fromstring(sample("iris")._repr_html_())
    rows = [[cell.text for cell in row] for row in table.iter("tr")]
    assert [row[0] for row in rows[1:]] == ["1", "2", "3", "4", "5", "…", "146", "147", "148", "149", "150"]
    assert rows[1][1:] == ["5.1", "3.5", "1.4", "0.2", "Iris-setosa"]


@pytest.mark.parametrize(
    "make",
    [
        lambda data: data,
        saracura.Document,
        lambda data: saracura.train("J48", data),
        lambda data: saracura.train("RandomForest -I 20", data).predict(data),
        lambda data: saracura.cross_validate("J48", data),
        lambda data: saracura.cluster("SimpleKMeans", data),
        lambda data: saracura.associate("Apriori", data),
        lambda data: saracura.find_outliers("LOF", data),
        lambda data: saracura.select_attributes("InfoGainAttributeEval", data),
        lambda data: saracura.compare(
            [saracura.J48()], saracura.Dataset.build(data.attributes, data.stored, name=MARKUP)
        ),
    ],
)
def test_users_text_is_shown_as_text_and_reprs_are_short(make):
    labels = ["a"] * 15 + [MARKUP] * 14
    shown = make(saracura.Dataset.from_frame(pd.DataFrame({MARKUP: [*labels, "b"], "class": [*labels, "a"]})))
    page = ElementTree.fromstring(shown._repr_html_())
    assert MARKUP in "".join(page.itertext()) and page.find(".//img") is None
    assert len(repr(shown)) < 1000


def test_every_public_name_loads():
    assert {"read", "J48", "as_sklearn"} <= set(saracura.__all__)
    assert [getattr(saracura, name).__name__ for name in saracura.__all__] == saracura.__all__
