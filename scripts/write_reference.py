"""Write the manual's pages that come from the code: the schemes and the samples."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from saracura.data.tabulate import tabulate
from saracura.reports.schemes import explanation, usage
from saracura.reports.tables import as_markdown
from saracura.schemes import Scheme
from saracura_data import SAMPLES

DOCS = Path(__file__).parent.parent / "docs"
ORDER = ("classifier", "kernel", "optimizer", "filter", "associator", "clusterer", "detector", "evaluator", "search")


def schemes_page() -> Iterator[str]:
    yield "# Schemes\n\n`saracura schemes NAME` prints the same. In Python, an option has the name in brackets.\n"
    # Tests define schemes of their own.
    ours = [scheme for scheme in Scheme.available() if scheme.__module__.startswith("saracura.")]
    ours.sort(key=lambda scheme: ((*ORDER, scheme.family).index(scheme.family), scheme.name.lower()))
    for family, schemes in groupby(ours, lambda scheme: scheme.family):
        yield f"## {family.capitalize()}{'es' if family.endswith('ch') else 's'}\n"
        for scheme in schemes:
            yield f"### {scheme.name}\n\n{scheme.help()}\n"
            if fields := scheme.fields():
                names = [f"{field.label} ({field.name})" for field in fields]
                columns = {"Flag": list(map(usage, fields)), "Option": names, "Meaning": list(map(explanation, fields))}
                yield as_markdown(tabulate(columns), {})


def samples_page() -> Iterator[str]:
    yield "# Samples\n\nA sample's name works wherever a file's does. Keep its credit wherever it goes.\n"
    columns = dict(zip(("Name", "What", "Credit"), zip(*SAMPLES.values(), strict=True), strict=True))
    yield as_markdown(tabulate(columns), {})


PAGES = {"schemes.md": schemes_page, "samples.md": samples_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text("\n".join(page()), "utf-8")
