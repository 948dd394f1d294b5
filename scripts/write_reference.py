"""Write the files that come from the code: the manual's schemes and samples, and the stub of the public names."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from saracura.data.tabulate import tabulate
from saracura.reports.schemes import explanation, usage
from saracura.reports.tables import as_markdown
from saracura.schemes import Scheme
from saracura.schemes.scheme import read_paragraphs
from saracura_data import SAMPLES

ROOT = Path(__file__).parent.parent
STUB = "core/saracura/__init__.pyi"
STUB_MARK = "# The schemes, listed by scripts/write_reference.py.\n"
ORDER = ("classifier", "kernel", "optimizer", "filter", "associator", "clusterer", "detector", "evaluator", "search")


def list_schemes() -> list[type[Scheme]]:
    # Tests define schemes of their own.
    return [scheme for scheme in Scheme.available() if scheme.__module__.startswith("saracura.")]


def schemes_page() -> Iterator[str]:
    yield "# Schemes\n\n`saracura schemes NAME` prints the same. In Python, an option has the name in brackets.\n"
    ours = list_schemes()
    ours.sort(key=lambda scheme: ((*ORDER, scheme.family).index(scheme.family), scheme.name.lower()))
    for family, schemes in groupby(ours, lambda scheme: scheme.family):
        yield f"## {family.capitalize()}{'es' if family.endswith('ch') else 's'}\n"
        for scheme in schemes:
            paragraphs = (textwrap.fill(each, 120, break_on_hyphens=False) for each in read_paragraphs(scheme))
            yield "\n\n".join([f"### {scheme.name}", *paragraphs]) + "\n"
            if fields := scheme.fields():
                names = [f"{field.label} ({field.name})" for field in fields]
                columns = {"Flag": list(map(usage, fields)), "Option": names, "Meaning": list(map(explanation, fields))}
                yield as_markdown(tabulate(columns), {})


def samples_page() -> Iterator[str]:
    yield "# Samples\n\nA sample's name works wherever a file's does. Keep its credit wherever it goes.\n"
    columns = dict(zip(("Name", "What", "Credit"), zip(*SAMPLES.values(), strict=True), strict=False))
    yield as_markdown(tabulate(columns), {})


def stub() -> Iterator[str]:
    yield (ROOT / STUB).read_text("utf-8").partition(STUB_MARK)[0] + STUB_MARK + "# isort: off"
    for module, name in sorted((scheme.__module__, scheme.__name__) for scheme in list_schemes()):
        yield f"from {module.removeprefix('saracura')} import {name} as {name}"
    yield "\n__version__: str\n"


FILES = {"docs/schemes.md": schemes_page, "docs/samples.md": samples_page, STUB: stub}

if __name__ == "__main__":
    for name, lines in FILES.items():
        (ROOT / name).write_text("\n".join(lines()), "utf-8")
