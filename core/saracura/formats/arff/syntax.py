"""ARFF's words: splitting a line as Weka does, and the normal form that both Weka and liac-arff read."""

import re
from functools import lru_cache

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

# An apostrophe inside a word is part of it. A lone quote is one that was never closed.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{},'"]|%.*|[^\x00-\x20{},%]+""", re.DOTALL)
_BARE = re.compile(r"""[^\s\x00-\x20{},%'"\\]+""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "a": "\a", "v": "\v"}
ESCAPES = {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\0": r"\000"}
"""What is escaped in writing."""
_ESCAPING = str.maketrans(ESCAPES)


def tokenize(line: str) -> list[str]:
    """The words, braces and commas of a line, without its comment."""
    found: list[str] = _TOKEN.findall(line)
    if found and found[-1].startswith("%"):
        found.pop()
    if "'" in found or '"' in found:
        raise SaracuraError(Message("a quote is opened and never closed"))
    return found


def fields(words: list[str]) -> list[list[str]]:
    """The words between commas."""
    groups: list[list[str]] = [[]]
    for word in words:
        if word == ",":
            groups.append([])
        else:
            groups[-1].append(word)
    return groups


def unquote(word: str) -> str:
    return _ESCAPE.sub(_unescaped, word[1:-1]) if word[0] in "'\"" else word


def quote_text(text: str) -> str:
    return text if text != "?" and _BARE.fullmatch(text) else f"'{text.translate(_ESCAPING)}'"


@lru_cache(4096)
def normalize_word(word: str) -> str:
    return word if _BARE.fullmatch(word) else quote_text(unquote(word))


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)
