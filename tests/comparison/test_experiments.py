import json
import re

import numpy as np
import pytest

import saracura
from saracura.comparison.analysis import run_comparison
from saracura.comparison.design import THESIS, Design
from saracura.comparison.experiment import Run, Task
from saracura.comparison.measures import MEASURES
from saracura.data.tabulate import tabulate
from saracura.history import Document
from saracura.reports import comparison as words
from saracura.reports.tables import as_html, as_latex, as_markdown, write_table
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura_app.main import main
from support import sample

# Weka's errors, of 800, in runs 1 to 10.
YEAST = [
    [267, 279, 281, 267, 263, 274, 272, 275, 265, 284],
    [273, 271, 271, 263, 277, 288, 275, 279, 270, 272],
    [230, 238, 240, 239, 234, 235, 231, 234, 229, 236],
    [298, 298, 302, 291, 299, 307, 290, 299, 308, 311],
    [300, 295, 304, 289, 295, 305, 305, 310, 299, 297],
]


def test_the_thesis_design_gives_wekas_errors(capsys):
    assert main(["compare", "yeast-cell-cycle", "--json", *(word for each in THESIS for word in ("-s", each))]) == 0
    answer = json.loads(capsys.readouterr().out)
    errors = np.array([result["errors"] for result in answer["results"]])
    assert np.rint(errors.sum(axis=2) * 80).tolist() == YEAST
    for pair in answer["pairs"]:
        gaps = (errors[pair["a"]] - errors[pair["b"]]).ravel()
        assert pair["t"] == pytest.approx(gaps.mean() / np.sqrt((1 / 100 + 1 / 9) * gaps.var(ddof=1)))
    assert len(answer["pairs"]) == 10


def test_on_diabetes_the_correction_leaves_two_of_eight_differences():
    comparison = saracura.compare(THESIS, sample("diabetes"))
    classical = words.classical_table(comparison, 0, "two-sided").to_frame().filter(Test="Paired t")
    assert classical["Finding"].str.starts_with("claims").sum() == 8
    assert sum(pair.estimate.p <= 0.05 for pair in comparison.pairs) == 2


def test_equally_good_schemes_are_told_apart_no_more_often_than_the_level_allows():
    # Each scheme sees one of two attributes that are equally telling.
    schemes = [f'FilteredClassifier -F "Remove -R {j}" -W NaiveBayes' for j in (1, 2)]
    random, claims = np.random.default_rng(0), 0
    for _ in range(60):
        y = random.integers(2, size=60)
        data = saracura.Dataset.from_numpy(random.normal(y[:, None], size=(60, 2)), y)
        claims += saracura.compare(schemes, data, runs=3, folds=5).pairs[0].winner is not None
    assert claims <= 0.05 * 60


@pytest.mark.parametrize(
    ("schemes", "settings", "said"),
    [
        (["J48", "J48"], {"runs": 2}, "the same in every test"),
        (["J48", "OneR"], {"runs": 1, "percent": 50}, "one split is too little"),
        (["J48", "ZeroR"], {"runs": 1}, "J48 is better than ZeroR"),
        (["J48", "Id3"], {"runs": 1}, "Id3 failed on iris: Id3 needs nominal attributes"),
    ],
)
def test_odd_experiments_get_words_and_never_nan(schemes, settings, said):
    text = words.comparison_report(saracura.compare(schemes, sample("iris"), **settings), "two-sided")
    assert said in text
    assert not re.search(r"\bnan\b|infinity", text, re.IGNORECASE)


@pytest.mark.parametrize("measure", [name for name in MEASURES if name != "time"])
def test_every_measure_knows_which_way_is_better(measure):
    numeric = MEASURES[measure].needs != "nominal"
    data, scheme = (sample("cpu"), "IBk") if numeric else (sample("iris"), "NaiveBayes")
    assert saracura.compare(["ZeroR", scheme], data, runs=1, measure=measure).pairs[0].winner == 1


def test_steps_are_fitted_inside_the_folds_as_in_classify():
    document = Document(sample("glass")).apply(Filter.parse("Resample"))
    folds = saracura.compare(["IBk"], document, runs=1).experiment.fold_results(0, 0)[0]
    assert folds[:, 0] @ folds[:, 3] == pytest.approx(saracura.cross_validate("IBk", document).figures()["incorrect"])


def test_finished_runs_are_not_done_again():
    kept = {Task(0, 0, 1): Run(np.array([[0.75, 0.75, 7, 7]] * 2))}
    experiment = run_comparison(["OneR"], [sample("tempo")], Design(runs=2, folds=2), kept).experiment
    assert experiment.run_means(0, 0)[0] == 75
    assert experiment.finished(0, 0) == [1, 2]


def test_several_tables_give_wins_and_ranks():
    comparison = saracura.compare(["J48", "ZeroR"], [sample(name) for name in ("iris", "vote", "glass")], runs=1)
    assert words.wins_table(comparison).to_frame().row(0) == ("J48", "", "3 / 0 / 0", 1)


def test_names_stay_text_in_every_typeset_table():
    table = tabulate({"<b>": ["a|b & 5%_x"], "n": [1.5]})
    assert as_markdown(table, {}).splitlines() == [r"| \<b\> | n |", "| --- | ---: |", r"| a\|b \& 5%\_x | 1.5 |"]
    assert r"a\textbar{}b \& 5\%\_x & 1.50 \\" in as_latex(table, {"n": 2})
    assert "<th>&lt;b&gt;</th>" in as_html(table, {})


def test_intervals_stop_at_the_bounds_of_the_measure():
    comparison = saracura.compare(["J48", "OneR"], sample("tempo"), runs=2, folds=2, level=1e-5)
    assert (comparison.means[0, 0].low, comparison.means[0, 0].high) == (0, 100)
    assert (comparison.pairs[0].estimate.low, comparison.pairs[0].estimate.high) == (-100, 100)
    ends = re.findall(r"(-?[\d.]+) to (-?[\d.]+)", as_markdown(words.means_table(comparison, 0), {}))
    assert len(ends) == 9 and all(0 <= float(low) <= float(high) <= 100 for low, high in ends)


def test_a_lone_scheme_is_compared_and_a_refusal_keeps_its_cure():
    assert saracura.compare("OneR", sample("tempo"), runs=1).experiment.titles == ["OneR", "Baseline"]
    with pytest.raises(saracura.SaracuraError) as refusal:
        saracura.compare("J48", sample("cpu"), runs=1)
    assert "Discretize" in refusal.value.fix.filter


def test_a_table_with_no_columns_is_not_exported(tmp_path):
    with pytest.raises(SaracuraError, match="nothing to export"):
        write_table(tabulate({}), tmp_path / "t.tex", {})
