"""Whole commands, with their start-up and their reading, beside Weka's command line and a scikit-learn script."""

import subprocess
import sys

from benchmarks.harness import ENVIRONMENT, Case, command, saved, table, weka_command
from saracura_data import SAMPLES

SCRIPT = """
import sys, polars, joblib
from sklearn.model_selection import cross_val_predict
from sklearn.{0} import {1}
frame = polars.read_csv(sys.argv[1])
x, y = frame.drop("class").to_numpy(order="c"), frame["class"].rank("dense").to_numpy()
x = x if "{0}" in ("tree", "naive_bayes") else (x - x.min(0)) / (x.max(0) - x.min(0))
{1}({2}).fit(x, y)
with joblib.parallel_config("threading"):
    cross_val_predict({1}({2}), x, y, cv=10, n_jobs=-1)
"""


def weka(*words):
    def run():
        weka_command(*words)

    return run


def scikit(data, *estimator):
    def run():
        subprocess.run([sys.executable, "-c", SCRIPT.format(*estimator), path], check=True, env=ENVIRONMENT)

    path = saved(data, ".csv")
    return run


def classify(name, path, scheme, goal, **peers):
    """`scheme` has its Weka package, and Weka is a peer unless it is given as None."""
    words = ["weka.classifiers." + scheme[0], "-t", path, "-v", *scheme[1:]]
    ours = " ".join([scheme[0].partition(".")[2], *(f'"{word}"' if " " in word else word for word in scheme[1:])])
    peers = {name.replace("_", "-"): peer for name, peer in {"Weka": weka(*words), **peers}.items() if peer}
    return Case(f"`classify`, {name}", lambda: command("classify", path, "-s", ours), peers, goal)


def cases(large):
    if not large:
        for name in ("iris", "credit-g"):
            yield classify(f"J48, {name}", SAMPLES[name].path, ["trees.J48"], "1x")
        return
    data = table(60_000)
    tree = scikit(data, "tree", "DecisionTreeClassifier", "criterion='entropy', min_samples_leaf=2")
    yield classify("J48, 60,000 x 20", saved(data, ".csv"), ["trees.J48"], "5x", Weka=None, scikit_learn=tree)
    mixed = table(50_000, 10, 10, missing=0.05)
    yield classify("J48, 50,000 x 20, mixed", saved(mixed), ["trees.J48"], "2x")
    yield classify("PART, 12,000 x 20", saved(table(12_000)), ["rules.PART"], "5x")
    data = table(2_000_000)
    bayes = scikit(data, "naive_bayes", "GaussianNB", "")
    yield classify(
        "NaiveBayes, 2,000,000 x 20", saved(data, ".csv"), ["bayes.NaiveBayes"], "2x", Weka=None, scikit_learn=bayes
    )
    data = table(100_000)
    near = scikit(data, "neighbors", "KNeighborsClassifier", "1, algorithm='brute'")
    yield classify("IBk, 100,000 x 20", saved(data, ".csv"), ["lazy.IBk"], "2x", Weka=None, scikit_learn=near)
    data = table(12_000)
    svc = scikit(data, "svm", "SVC", "gamma=0.01")
    rbf = ["functions.SMO", "-K", "RBFKernel -G 0.01"]
    yield classify("SMO with RBF, 12,000 x 20", saved(data, ".csv"), rbf, "3x", Weka=None, scikit_learn=svc)
    path = saved(table(2_000_000))
    yield Case(
        "`info`, 2,000,000 x 20", lambda: command("info", path), {"Weka": weka("weka.core.Instances", path)}, "3x"
    )
