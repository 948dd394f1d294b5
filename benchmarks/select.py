"""Attribute selection beside Weka's: the rankers on a wide table, and the rest on tables that suit them."""

from collections.abc import Iterator

from benchmarks.harness import Case, Weka, table
from saracura.data import Dataset
from saracura.tasks.selection import select_attributes

RANKERS = ("InfoGainAttributeEval", "GainRatioAttributeEval", "CorrelationAttributeEval", "ReliefFAttributeEval")
PACKAGE = "weka.attributeSelection."


def cases(large: bool) -> Iterator[Case]:
    wide = table(200, numeric=20_000 if large else 500)
    yield from (case(name, "Ranker", wide, "5x") for name in RANKERS)
    yield case("CfsSubsetEval", "BestFirst", table(1000, numeric=500 if large else 50, nominal=20))
    yield case("ReliefFAttributeEval", "Ranker", table(5000 if large else 500, numeric=15, nominal=5, missing=0.02))
    wrapper = "WrapperSubsetEval -B weka.classifiers.bayes.NaiveBayes"
    yield case(wrapper, "GreedyStepwise", table(5000 if large else 200, numeric=10))
    yield case("PrincipalComponents", "Ranker", table(10_000 if large else 500, numeric=100))


def case(evaluator: str, search: str, data: Dataset, goal: str = "2x") -> Case:
    def ours() -> float:
        choice = select_attributes(evaluator, data, search).search_result
        return float((choice.merits if search == "Ranker" else choice.selected[:10] ** 0.5).sum())

    name = f"{evaluator.split()[0]} with {search}, {len(data):,} x {len(data.inputs):,}"
    return Case(name, ours, {"Weka": Weka("select", data, [PACKAGE + evaluator, PACKAGE + search])}, goal, 1e-6)
