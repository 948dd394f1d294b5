"""Users' regular expressions, which mean what they do in Python's `re` but cannot run for ever.

`re` has no time limit, so the `regex` library does the matching. It reads braces, sets, classes such as \\w and the
case of some letters in its own way, so each of these is first replaced by the characters that `re` would accept.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

# The texts share some spare seconds, and each brings time of its own, so that a long column is not refused for that.
SPARE_SECONDS = 2.0
SECONDS_PER_CHARACTER = 5e-5
MAX_REPEATS = 500_000
"""`regex` writes out each obligatory repeat in memory, before its time limit starts."""

_TOKEN = re.compile(
    r"""(?P<comment>\(\?\#(?:\\.|[^\\)])*\))
    |(?P<flags>\(\?(?P<on>[a-z]*)(?:-(?P<off>[a-z]+))?[:)])
    |(?P<reference>\(\?P=[^)]*\)|\\(?![0-7]{3})[1-9][0-9]?)
    |(?P<open>\((?:\?(?:P<[^>]*>|\([^)]*\)|<?[=!]|>))?)
    |(?P<repeat>\{(?!\})(?P<min>[0-9]*)(?P<max>,[0-9]*)?\})
    |(?P<boundary>\\[bB])
    |(?P<operator>[.^$|)*+?]|\\[AZz])
    |\[\^?+\]?+(?:\\.|[^\\\]])*\]|\\(?:N\{[^}]*\}|x..|u.{4}|U.{8}|[0-7]{1,3}|.)|.""",
    re.VERBOSE | re.DOTALL,
)
_IGNORED_IF_VERBOSE = re.compile(r"(?:[ \t\n\r\v\f]|#(?:\\.|[^\\\n])*)*", re.DOTALL)


class PatternError(SaracuraError):
    """A pattern that cannot be used."""


@dataclass
class _Group:
    flags: frozenset[str]
    size: int = 0
    """How many items it has once its obligatory repeats are written out."""


def match_texts(pattern: str, texts: Sequence[str]) -> list[bool]:
    """Whether each text matches the pattern from start to end."""
    import regex

    distinct = dict.fromkeys(texts, False)
    try:
        re.compile(pattern)
        compiled = regex.compile(_translate(pattern, list(distinct)), regex.VERSION0, cache_pattern=False)
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        raise PatternError(Message("The pattern is faulty: {error}.", error=error)) from None
    spare, before = SPARE_SECONDS, time.process_time()
    for text in distinct:
        limit = spare + SECONDS_PER_CHARACTER * (len(text) + 1)
        try:
            distinct[text] = compiled.fullmatch(text, timeout=limit) is not None
        except (TimeoutError, MemoryError):
            raise PatternError(
                Message(
                    "The pattern takes too long on the text '{text}'. The usual cause is a repeat inside a repeat, "
                    "as in (a+)+.",
                    text=text[:60],
                )
            ) from None
        now = time.process_time()
        spare, before = min(max(limit - (now - before), 0), SPARE_SECONDS), now
    return [distinct[text] for text in texts]


def _translate(pattern: str, texts: Sequence[str]) -> str:
    """A pattern for `regex` that matches the same of these texts as a valid pattern for `re` does."""
    alphabet, longest = "".join(sorted(set("".join(texts)))), max(map(len, texts), default=0)

    def spell_out(item: str) -> str:
        flags = "".join(groups[-1].flags & {"a", "i"})
        found = "".join(filter(re.compile(f"(?{flags}:{item})").fullmatch, alphabet))
        # A set cannot be empty, so one that nothing matches names a character that no text has.
        members = re.escape(found or min({*map(chr, range(len(alphabet) + 1))} - {*alphabet}))
        return f"[{members}]"

    parts: list[str] = []
    groups, at, last_size = [_Group(frozenset())], 0, 1
    while True:
        if "x" in groups[-1].flags and (ignored := _IGNORED_IF_VERBOSE.match(pattern, at)):
            at = ignored.end()
        if not (token := _TOKEN.match(pattern, at)):
            return "".join(parts)
        at, part, flags, size = token.end(), token[0], groups[-1].flags, 1
        if token["comment"]:
            continue
        if token["flags"]:
            on, off = set(token["on"]), set(token["off"] or "")
            flags = (flags - {"a"} if "u" in on else flags).union(on) - off
            if part.endswith(")"):
                groups[-1].flags = flags
                continue
            groups.append(_Group(flags))
            part = "(?:"
        elif token["open"]:
            groups.append(_Group(flags))
        elif token["repeat"]:
            # More repeats than a text has characters are all alike.
            low = min(int(token["min"] or 0), longest + 1)
            part, size = f"{{{low}{token['max'] or ''}}}", last_size * max(low - 1, 0)
        elif token["boundary"]:
            word = spell_out(r"\w")
            edge = f"(?<={word})(?!{word})|(?<!{word})(?={word})"
            # Versions of Python differ on whether an empty text has a place that is no boundary.
            not_empty = "" if re.match(part, "") else r"(?!\A\Z)"
            part = f"(?:{edge})" if part == r"\b" else f"(?!{edge}){not_empty}"
        elif part == ")":
            size = groups.pop().size
        elif token["reference"] or part in (".", "^", "$"):
            part = f"(?{''.join(flags & {*'aims'})}:{part})"
        elif not token["operator"]:
            part = spell_out(part)
        parts.append(part)
        groups[-1].size, last_size = groups[-1].size + size, size
        if groups[-1].size > MAX_REPEATS:
            raise PatternError(Message("The pattern asks for more than {limit:,} repeats in all.", limit=MAX_REPEATS))
