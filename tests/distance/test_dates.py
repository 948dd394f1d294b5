"""Weka's distance leaves dates out."""

import numpy as np

import saracura
from saracura.data import Attribute, Dataset, Kind


def test_ibk_does_not_measure_dates():
    random = np.random.default_rng(0)
    days = np.where(random.random(60) < 0.2, np.nan, 864e5 * random.integers(400, size=60))
    attributes = [Attribute("day", Kind.DATE), Attribute("x"), Attribute.nominal("class", "ab")]
    data = Dataset.build(attributes, [days, random.normal(size=60), random.integers(2, size=60)])
    dated, undated = (saracura.cross_validate("IBk -K 3", each, 4) for each in (data, data.select([1, 2])))
    np.testing.assert_array_equal(dated.scored.predictions.scores, undated.scored.predictions.scores)
