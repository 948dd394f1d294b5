"""Bring the catalogues of translations up to date: python scripts/catalogues.py [NEW_LANGUAGE]

Each language's saracura.po gains the new messages and loses the old ones, and is compiled into the saracura.mo that the
program reads. Name a language, such as pt_BR, to start its catalogue.
"""

import ast
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from babel.messages import Catalog, mofile, pofile

from saracura.images.features import Settings
from saracura.runtime.locales import DOMAIN
from saracura.schemes import Scheme
from saracura.schemes.scheme import read_paragraphs
from saracura_app.cli.dispatch import COMMANDS
from saracura_data import SAMPLES
from saracura_resources import CATALOGUES

ROOT = Path(__file__).parent.parent
MARKERS = ("Message", "tr")


def list_calls(*names: str) -> Iterator[tuple[str, ast.Call]]:
    """Each call in the program to a function of one of these names, with its file."""
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("app/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names:
                yield path.relative_to(ROOT).as_posix(), node


def list_declared() -> Iterator[tuple[str, str]]:
    """The texts that reach the user through `declared`, each with whose it is."""
    import_module("saracura.images.faces")
    schemes = Scheme.available()
    for owner in (*schemes, *_list_subclasses(Settings)):
        texts = list(read_paragraphs(owner))
        texts += (owner.family, owner.group) if owner in schemes else ()
        for field in owner.fields():
            texts += (field.label, field.help, *field.choices, *[field.label.lower()] * (field.default is True))
        yield from ((owner.__name__, text) for text in texts)
    for command in COMMANDS:
        yield f"saracura {command}", import_module(f"saracura_app.cli.{command}").__doc__
    yield from (("sample", sample.about) for sample in SAMPLES.values())


def extract() -> Catalog:
    """Every message that has words, with no translations."""
    template = Catalog(project="Saracura", domain=DOMAIN)
    for path, call in list_calls(*MARKERS):
        texts = tuple(each.value for each in call.args if isinstance(each, ast.Constant))
        if texts and re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", texts[0])):
            _add(template, texts, locations=[(path, None)])
    for owner, text in list_declared():
        _add(template, (str(text),), auto_comments=[owner])
    return template


def compile_catalogue(catalogue: Catalog, folder: Path) -> None:
    path = _locate(folder, str(catalogue.locale)).with_suffix(".mo")
    with path.open("wb") as file:
        mofile.write_mo(file, catalogue)


def update(language: str, template: Catalog, folder: Path = CATALOGUES) -> None:
    path, catalogue = _locate(folder, language), Catalog(language, DOMAIN, project="Saracura", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file, language)
    catalogue.update(template, update_creation_date=False)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True)
    compile_catalogue(catalogue, folder)


def _add(template: Catalog, texts: tuple[str, ...], **about: object) -> None:
    known = template.get(texts[0])
    if known and known.pluralizable != (len(texts) == 2):
        raise ValueError(f"'{texts[0]}' is used both with and without a plural, which a catalogue cannot hold.")
    message = template.add(texts if texts[1:] else texts[0], **about)
    message.flags.discard("python-format")


def _list_subclasses(base: type) -> Iterator[type]:
    for each in base.__subclasses__():
        yield from [each] * ("__doc__" in vars(each) and not getattr(each, "__abstractmethods__", ()))
        yield from _list_subclasses(each)


def _locate(folder: Path, language: str) -> Path:
    (folder := folder / language / "LC_MESSAGES").mkdir(parents=True, exist_ok=True)
    return folder / f"{DOMAIN}.po"


if __name__ == "__main__":
    messages = extract()
    for each in {*sys.argv[1:], *(path.parts[-3] for path in CATALOGUES.glob("*/*/*.po"))}:
        update(each, messages)
