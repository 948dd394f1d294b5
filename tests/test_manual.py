"""The manual's commands and code run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import saracura
from saracura.schemes import registry
from saracura_app.main import main
from saracura_app.shell.manual import open_manual

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def folder(desktop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "survey.csv").write_text("day,age,score\n1/2/2024,30,NA\n2/2/2024,40,-999\n3/2/2024,30,7\n")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.stem)
def test_commands_run(page, folder):
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    assert all(main(words[1:]) == 0 for words in lines if words[:1] == ["saracura"])


# The example of a new algorithm would stay among the schemes that later tests find.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_code_runs(page, folder, monkeypatch):
    saracura.Classifier.available()
    monkeypatch.setattr(registry, "SCHEMES", dict(registry.SCHEMES))
    names = {"saracura": saracura, "__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(block, names)
    assert len(names) > 3
    if "Shares" in names:
        assert saracura.cross_validate("Shares -E 2", saracura.read("tempo")).figures()["correct"] == 9


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_generated_pages_are_current():
    for name, page in runpy.run_path(str(ROOT / "scripts/write_reference.py"))["FILES"].items():
        assert (ROOT / name).read_text("utf-8") == "\n".join(page()), "run scripts/write_reference.py"


def test_the_help_menu_offers_every_page(desktop):
    manual = open_manual()
    assert manual.pages.count() == len(PAGES) - 1
    manual.turn_to("files")
    assert manual.text.toPlainText().startswith("Files")
