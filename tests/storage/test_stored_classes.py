"""An archive names its objects' classes, and a program that has only just started must be able to find each."""

import subprocess
import sys

SCRIPT = """
import importlib, pkgutil
from saracura.data import Step, Transform
from saracura.formats import archive_model, archive_values as values
from saracura.schemes import Model

def stored(*bases):
    return {kind for base in bases for kind in values.descendants(base) if values.stored_name(kind)}

values._load_all()
found = stored(Step, Transform, Model)
for package in map(importlib.import_module, ["saracura", "saracura_app"]):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
print([kind.__name__ for kind in stored(Step, Transform, Model) - found])
print(all(len({kind.__name__ for kind in stored(base)}) == len(stored(base)) > 10 for base in (Step, Transform, Model)))
"""


def test_every_step_and_model_is_found_by_a_name_of_its_own():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    # A Plane is a step only while the Boundary Visualizer estimates its error, and is never stored.
    assert done.stdout.split() == ["['Plane']", "True"], done.stderr
