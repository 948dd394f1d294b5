"""The thesis's design: five schemes, ten runs of ten folds, on the yeast sample."""

import saracura
from benchmarks.harness import Case, Weka, command
from saracura.comparison.design import THESIS

PACKAGES = {"J48": "trees", "PART": "rules", "NaiveBayes": "bayes", "IBk": "lazy"}


def cases(large):
    name = "yeast-cell-cycle" if large else "iris"
    data = saracura.read(name)
    weka = Weka("compare", data, [10, *(f"weka.classifiers.{PACKAGES[each.split()[0]]}.{each}" for each in THESIS)])

    def ours():
        experiment = saracura.compare(THESIS, data).experiment
        folds = [experiment.fold_results(0, scheme) for scheme in range(len(THESIS))]
        return round(sum((each[..., 0] * each[..., 3]).sum() for each in folds))

    yield Case(f"Compare 5 schemes, 10 x 10, {name}", ours, {"Weka": weka}, "10x" if large else "")
    words = [word for each in THESIS for word in ("-s", each)]
    yield Case(f"The same as a whole command, {name}", lambda: command("compare", name, *words))
