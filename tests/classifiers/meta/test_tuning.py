"""Thresholds, settings and subsets are chosen by a measure that sees a rare class, on honest splits."""

from dataclasses import replace

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset
from saracura.evaluation.thresholds import with_threshold
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier


def rare_table():
    """One row in twenty is ill, and has a higher x. `noise` says nothing."""
    random, ill = np.random.default_rng(1), np.arange(600) % 20 == 0
    attributes = [Attribute("noise"), Attribute("x"), Attribute.nominal("ill", ("no", "yes"))]
    return Dataset.build(attributes, [random.normal(size=600), random.normal(1.3 * ill), ill]).with_class("ill")


@pytest.mark.parametrize(
    ("options", "threshold", "mae", "confusion"),
    [
        ("", 0.212127242, 0.3268, [[331, 169], [54, 214]]),
        ("-E 0", 0.167663526, 0.328, [[332, 168], [47, 221]]),
        ("-E 2", 0.186756797, 0.3161, [[350, 150], [60, 208]]),
        ("-E 0 -M ACCURACY -C 1", 0.473575703, 0.2822, [[432, 68], [112, 156]]),
        ("-manual 0.3", 0.3, 0.3014, [[379, 121], [76, 192]]),
        ("-R 1 -C 4 -X 5 -S 2", 0.643711410, 0.2827, [[440, 60], [128, 140]]),
        ("-M TP_RATE", 0.000511539, 0.4661, [[4, 496], [0, 268]]),
        ("-M PRECISION", 0.764467439, 0.3041, [[494, 6], [238, 30]]),
        ("-M TRUE_NEG", 1.00001, 0.3167, [[499, 1], [267, 1]]),
    ],
)
def test_thresholds_are_those_of_weka_3_6(options, threshold, mae, confusion):
    result = saracura.cross_validate(f"ThresholdSelector {options} -W NaiveBayes", saracura.read("diabetes"))
    assert result.model.threshold == pytest.approx(threshold, abs=1e-8)
    assert result.figures()["confusion"] == confusion
    assert result.figures()["mae"] == pytest.approx(mae, abs=5e-5)


def test_a_fixed_threshold_gives_the_matrix_that_the_curve_shows():
    plain = saracura.cross_validate("IBk -K 4", rare_table())
    curve = plain.scored.curve(1)
    scheme = with_threshold(plain, 1, fixed_threshold=curve.thresholds[-2])
    assert (saracura.cross_validate(scheme, rare_table()).scored.confusion[::-1, ::-1] == curve.matrix(-2)).all()


@pytest.mark.parametrize("options", ["-M BALANCED", "-M COST -cost-matrix '[0 1; 19 0]'"])
def test_a_chosen_threshold_finds_the_rare_label(options):
    result = saracura.cross_validate(f"ThresholdSelector -E 0 {options} -W NaiveBayes", rare_table())
    # The best that can be done is the normal distribution's 0.742, at half the shift.
    assert result.estimates["balanced_accuracy"].value == pytest.approx(0.742, abs=0.08)


def test_of_several_labels_a_row_under_the_threshold_gets_the_likeliest_other():
    data = saracura.read("iris")
    plain = saracura.train("NaiveBayes", data).scores(data)
    found = saracura.train("ThresholdSelector -C 2 -manual 0.9 -W NaiveBayes", data).predict(data).values
    assert (found == np.where(plain[:, 1] >= 0.9, 1, 2 * (plain[:, 2] > plain[:, 0]))).all()
    with pytest.raises(SaracuraError, match="two labels"):
        saracura.train("ThresholdSelector -M COST", data)


def test_settings_are_judged_by_balanced_accuracy_unless_told_otherwise():
    def choose(options, data):
        return str(Classifier.parse(f"CVParameterSelection {options} -P 'K 1 31 2' -W IBk").fit(data).chosen)

    data = rare_table()
    assert choose("", data) == choose("-E COST -cost-matrix '[0 1; 99 0]'", data) == "IBk -K 1"
    assert choose("-E ACC", data) == choose("", replace(data, as_shown=True)) == "IBk -K 31"


def test_subsets_are_judged_by_the_rare_labels_area():
    data = rare_table()
    result = saracura.select_attributes("WrapperSubsetEval -B NaiveBayes", data)
    assert "x" in result.selected
    assert result.search_result.merit < 0.6


@pytest.mark.parametrize("scheme", ["CVParameterSelection -P 'K 1 3 2' -W IBk", "ThresholdSelector -E 0 -W IBk"])
def test_inner_folds_keep_to_time_order_and_groups(scheme, monkeypatch):
    from saracura.evaluation.tester import Tester

    seen, run = [], Tester.run
    monkeypatch.setattr(Tester, "run", lambda self, split: seen.append(split) or run(self, split))
    Classifier.parse(scheme).fit(replace(rare_table(), times=np.arange(600.0)))
    assert seen
    assert all(train.max() < test.min() for train, test in seen)
    seen.clear()
    Classifier.parse(scheme).fit(replace(rare_table(), groups=np.arange(600) // 6))
    assert seen
    assert not any(set(train // 6) & set(test // 6) for train, test in seen)
