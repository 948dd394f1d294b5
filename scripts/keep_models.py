"""Add sample model files to the tests, which every later release must open: python scripts/keep_models.py

Add a line to MODELS for a new kind of model, filter or edit, and run this. A file that exists is never written again,
because it stands for those that users already have. A new format version gets a folder of its own.
"""

import json
import sys
from pathlib import Path

import saracura
from saracura.data import Attribute, Document, Kind
from saracura.data.edit import Several
from saracura.data.edit_attributes import (
    AddLabels,
    DeleteAttributes,
    InsertAttributes,
    MergeLabels,
    MoveAttribute,
    RenameAttribute,
    RenameLabel,
)
from saracura.data.steps import SetClass
from saracura.formats.archive import VERSION
from saracura.formats.archive_model import save_model
from saracura.formats.edit_types import Retype

TESTS = Path(__file__).parent.parent / "tests"
FOLDER = TESTS / "formats" / f"models_{VERSION}"

NOMINAL = ("ReplaceMissingValues", "Discretize -B 3")
NUMERIC_CLASS = (SetClass("x0"),)
EDITS = (
    RenameAttribute("x0", "length"),
    DeleteAttributes(("x1",)),
    MoveAttribute("x2", 0),
    RenameLabel("n0", "a", "first"),
    MergeLabels("n1", ("a", "b"), "ab"),
)
# Each file's name, its classifier, and the steps before that.
MODELS = {
    "zero_r": ("ZeroR",),
    "one_r": ("OneR",),
    "j48": ("J48",),
    "part": ("PART",),
    "decision_stump": ("DecisionStump",),
    "id3": ("Id3", *NOMINAL),
    "prism": ("Prism", *NOMINAL),
    "naive_bayes": ("NaiveBayes",),
    "ibk": ("IBk -K 3",),
    "smo": ("SMO",),
    "smo_rbf": ("SMO -M -K RBFKernel",),
    "linear_regression": ("LinearRegression", *NUMERIC_CLASS),
    "logistic": ("Logistic",),
    "perceptron": ("Perceptron",),
    "multilayer_perceptron": ("MultilayerPerceptron -N 20",),
    "random_forest": ("RandomForest -I 2",),
    "rep_tree": ("REPTree -P", *NUMERIC_CLASS),
    "smo_reg": ("SMOreg -K Puk", *NUMERIC_CLASS),
    "bagging": ("Bagging -I 2 -W OneR",),
    "ada_boost_m1": ("AdaBoostM1 -I 2 -W NaiveBayes",),
    "vote": ("Vote -B OneR -B NaiveBayes",),
    "cost_sensitive": ('CostSensitiveClassifier -M -cost-matrix "[0 1 1; 5 0 1; 1 2 0]" -W NaiveBayes',),
    "cv_parameter_selection": ('CVParameterSelection -P "B 2 6 2" -W OneR',),
    "filtered": ("FilteredClassifier",),
    "filters": ("NaiveBayes", "AddExpression -E a1*a2", "Remove -R 1", "Standardize", "NominalToBinary", "Resample"),
    "more_filters": ("NaiveBayes", "AddID", "NumericToNominal -R 2", "NominalToString -C 5", "StringToNominal -R 5"),
    "retyped": ("NaiveBayes", Retype("n0", Kind.STRING)),
    "pasted": ("OneR", Several("Paste", (AddLabels((("n0", ("z",)),)), InsertAttributes(0, (Attribute("new"),))))),
    "edits": ("NaiveBayes", *EDITS),
}


def main() -> None:
    sys.path.append(str(TESTS))
    from support import random_table

    FOLDER.mkdir(exist_ok=True)
    if not (FOLDER / "rows.arff").exists():
        saracura.write(random_table(1, rows=5, missing=0.1), FOLDER / "rows.arff")
    rows, listed = saracura.read(FOLDER / "rows.arff"), FOLDER / "answers.json"
    answers = json.loads(listed.read_text()) if listed.exists() else {}
    for name in MODELS.keys() - answers.keys():
        scheme, *steps = MODELS[name]
        document = Document(random_table(0, rows=40, missing=0.1))
        for step in steps:
            document = document.apply(saracura.Filter.parse(step) if isinstance(step, str) else step)
        model = saracura.train(scheme, document)
        save_model(model, FOLDER / f"{name}.model", scheme)
        answers[name] = model.predict(rows).scores.round(12).tolist()
    lines = (f"{json.dumps(name)}: {json.dumps(scores)}" for name, scores in sorted(answers.items()))
    listed.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
