"""Finding English on a screen that should be all in the made-up language."""

import re
from functools import lru_cache

from PySide6.QtWidgets import QColorDialog, QPlainTextEdit, QTextEdit

from awkward import TYPED
from saracura.boundary.presets import PRESETS
from saracura.images.folder import TISSUES
from saracura.schemes import Scheme
from saracura_app.shell.manual import Manual
from saracura_app.shell.window import Window
from saracura_app.workspace.session import Session
from saracura_data import SAMPLES

WORD = re.compile("[A-Za-z]{3,}")
NOT_PROSE = re.compile(
    r"""
    (?<![^\s(=])'.*?(?:'(?!\w)|$)              # a user's text, in quotes
    | \S*/\S* | \S*\.(?!\s|$)\w+               # a path, or a file's name
    | (?<![^\s("])--?[A-Za-z][\w-]*(?:\ \S+)?  # a flag, with its value
    | Ctrl\S* | \w*…\w*                        # keys, and a word that is cut short
    | :[a-z\ ,]+\ at\ position                 # what Python says of a faulty pattern
    """,
    re.VERBOSE | re.MULTILINE,
)
QTS_OWN = {"Cancel", "Close Tab", "Scroll Left", "Scroll Right", "Copy Link Location", "Delete"}
NAMES = "Saracura ARFF CSV Parquet untitled attribute weight first last synthetic files grey red green blue Infinity"


class Proofreader:
    """A word in plain letters has to come from a table, a scheme's name or a file's."""

    def __init__(self, folder):
        paths = (path.name for each in (folder, TISSUES) for path in each.rglob("*"))
        samples = (f"{each.name} {each.credit}" for each in SAMPLES.values())
        schemes = (str(each()) for each in Scheme.available())
        self._known = words_in(NAMES, *TYPED, *paths, *samples, *schemes, *map(str.lower, PRESETS))
        self.found = {}
        """Where each untranslated text was first seen."""

    def learn_open_tables(self):
        for session in (each for window in Window.open_windows for each in window.findChildren(Session)):
            self._known |= words_of(session.document.source) | words_of(session.data) | words_in(session.name)

    def read(self, widget, text, where):
        # Text reports stay in English, and the manual and Qt's own dialogs are no part of the catalogue.
        if isinstance(widget, QTextEdit | QPlainTextEdit) or isinstance(widget.window(), Manual | QColorDialog):
            return
        if text not in QTS_OWN and "\tCtrl" not in text and words_in(NOT_PROSE.sub(" ", text)) - self._known:
            self.found.setdefault(text, where)

    def list_untranslated(self):
        """A table may be previewed before it is opened, so the words are judged once more, at the end."""
        texts = ((where, words_in(NOT_PROSE.sub(" ", text)) - self._known, text) for text, where in self.found.items())
        return [f"{where}: {sorted(words)} in {text[:200]!r}" for where, words, text in texts if words]


def words_in(*texts):
    return set(WORD.findall(" ".join(texts)))


@lru_cache(32)
def words_of(data):
    strings = (str(text) for j, each in enumerate(data.attributes) if each.is_string for text in data.column(j))
    return words_in(data.name, *(text for each in data.attributes for text in (each.name, *each.labels)), *strings)
