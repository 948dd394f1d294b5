from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

import saracura
from saracura.evaluation.tester import CannotReplay
from saracura.history import Document
from saracura.history.edits.attributes import RenameAttribute
from saracura.history.edits.rows import DeleteRows
from saracura.schemes import Filter
from support import random_table, sample

REPORTS = Path(__file__).parent / "weka_reports"


@pytest.mark.parametrize("path", sorted(REPORTS.glob("*.txt")), ids=lambda path: path.stem)
def test_the_report_holds_every_line_that_weka_prints(path):
    name, scheme = path.stem.split("-")
    data = saracura.read(REPORTS / "awkward.arff") if name == "awkward" else sample(name)
    # Weka counts the awkward table's rows with no class in the areas.
    data = Document(data).recipe(as_shown=name == "awkward")
    ours = [line.rstrip() for line in saracura.report(saracura.cross_validate(scheme, data)).splitlines()]
    assert [line for line in map(str.rstrip, path.read_text().splitlines()) if line not in ours] == []


def test_weighted_areas_agree_with_scikit_learn():
    scored = saracura.cross_validate("IBk -K 5", random_table(2, rows=200, weighted=True)).scored
    for k in range(3):
        arguments = {
            "y_true": scored.actual == k,
            "y_score": scored.predictions.scores[:, k],
            "sample_weight": scored.weights,
        }
        assert scored.per_class["roc_area"][k] == pytest.approx(metrics.roc_auc_score(**arguments))
        assert scored.per_class["prc_area"][k] == pytest.approx(metrics.average_precision_score(**arguments))


def test_a_threshold_gives_the_matrix_counted_by_hand():
    scored = saracura.cross_validate("NaiveBayes", sample("diabetes")).scored
    curve, accepted, positive = scored.curve(1), scored.predictions.scores[:, 1] >= 0.3, scored.actual == 1
    counted = [[np.sum(rows & accepted), np.sum(rows & ~accepted)] for rows in (positive, ~positive)]
    assert curve.matrix(curve.point_at(0.3)).tolist() == counted


def test_the_textbooks_sensitivity_and_specificity():
    figures = saracura.evaluate_on_training("OneR", sample("tempo")).figures()
    assert figures["confusion"] == [[3, 2], [2, 7]]
    assert (figures["tp_rate"][1], figures["specificity"][1]) == (7 / 9, 3 / 5)


def test_the_textbooks_four_unlabelled_days():
    result = saracura.evaluate_on("J48", sample("tempo"), sample("tempo-teste"))
    assert result.predictions.predicted == ["Sim", "Não", "Sim", "Sim"]
    assert result.figures()["total"] == 0


def test_a_test_set_passes_through_the_steps_and_may_lack_what_they_remove():
    iris = sample("iris")
    document = Document(iris).apply(Filter.parse("Remove -R 1,2")).apply(Filter.parse("Standardize"))
    assert saracura.evaluate_on("J48", document, iris.select([4, 3, 2])).figures()["incorrect"] == 3


def test_a_hand_edit_after_a_step_that_leaks_asks_for_a_decision():
    document = Document(sample("iris")).apply(Filter.parse("Resample")).apply(DeleteRows(np.array([0])))
    with pytest.raises(CannotReplay, match="Delete row 1"):
        saracura.cross_validate("ZeroR", document)
    result = saracura.cross_validate("ZeroR", document.recipe(as_shown=True))
    assert result.figures()["total"] == 149
    assert "as shown" in result.notes[0]


@pytest.mark.parametrize("step", ["AddCluster", "AddExpression -E a4*2"])
def test_an_input_made_from_the_class_is_left_out(step):
    unlabelled = Document(sample("iris").with_class(None)).apply(Filter.parse(step))
    document = unlabelled.apply(saracura.SetClass("petalwidth"))
    assert saracura.cross_validate("IBk", document).training.inputs == (0, 1, 2, 4)
    assert "as shown" in saracura.cross_validate("IBk", document.recipe(as_shown=True)).notes[0]
    # The other way round, clusters are an ordinary thing to learn, and a formula's own source is left out.
    made = unlabelled.apply(saracura.SetClass(unlabelled.data.attributes[-1].name))
    assert (3 in saracura.cross_validate("IBk", made).training.inputs) == (step == "AddCluster")


def test_a_test_set_that_fits_the_table_on_show_skips_the_steps():
    document = Document(sample("iris")).apply(Filter.parse("Discretize"))
    expected = saracura.evaluate_on_training("J48", document.data).figures()["confusion"]
    assert saracura.evaluate_on("J48", document, document.data).figures()["confusion"] == expected


@pytest.mark.parametrize("name", ["petalwidth", "class"])
def test_a_test_set_may_have_the_old_name_or_the_one_given_by_hand(name):
    renamed = Document(sample("iris")).apply(RenameAttribute(name, "other"))
    document = renamed.apply(Filter.parse("Normalize"))
    for rows in (sample("iris"), renamed.data):
        result = saracura.evaluate_on("J48", document, rows.select([4, 3, 2, 1, 0]))
        assert result.figures()["correct"] == 147
        assert "went through Normalize" in " ".join(result.notes)


def test_a_test_file_that_was_rescaled_by_hand_is_not_rescaled_again():
    for text in ("Normalize", "Standardize"):
        document = Document(sample("iris")).apply(Filter.parse(text))
        for rows in (document.data, document.source):
            result = saracura.evaluate_on("J48", document, rows)
            assert result.figures()["correct"] == 147
            assert ("not filtered again" in " ".join(result.notes)) == (rows is document.data)


def test_rows_of_a_class_that_was_removed_late_are_counted():
    document = Document(sample("iris"))
    for text in ("ClassBalancer", "RemoveWithValues -C last -L 1"):
        document = document.apply(Filter.parse(text))
    assert "50 test rows are of a class" in " ".join(saracura.cross_validate("OneR", document).notes)
