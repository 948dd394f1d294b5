"""A made-up language, English in circled letters, in which whatever was not translated stands out.

Its numbers are French, 1 200,5, so a point between digits stands out too.
"""

import re
import runpy
import unicodedata
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import ascii_letters

import pytest
from babel.messages import Catalog

from saracura.runtime.locales import Locale, find_system_locale, use_locale

LANGUAGE = "fr_FR"
_CIRCLED = {ord(each): unicodedata.lookup(f"CIRCLED {unicodedata.name(each)}") for each in ascii_letters}
_PLAIN = {ord(circled): plain for plain, circled in _CIRCLED.items()}


@cache
def load_script():
    return runpy.run_path(str(Path(__file__).parents[1] / "scripts/catalogues.py"))


@cache
def extract_template():
    return load_script()["extract"]()


def to_pseudo(text):
    return re.sub(r"(\{[^{}]*\})|[^{]+", lambda part: part[1] or part[0].translate(_CIRCLED), text)


def to_english(text):
    return text.translate(_PLAIN)


@contextmanager
def pseudo_locale(folder):
    """Inside, the program runs as it would for a user of that language. Its catalogue goes into the folder."""
    catalogue = Catalog(LANGUAGE)
    for message in list(extract_template())[1:]:
        if message.pluralizable:
            one, many = map(to_pseudo, message.id)
            catalogue.add(message.id, (one, *[many] * (catalogue.num_plurals - 1)))
        else:
            catalogue.add(message.id, to_pseudo(message.id))
    load_script()["compile_catalogue"](catalogue, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", LANGUAGE)
        patch.setattr("saracura_app.main.CATALOGUES", folder)
        use_locale(find_system_locale(folder))
        try:
            yield
        finally:
            use_locale(Locale())
