"""What a check of the data gives: findings, and the remedies for them."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from saracura.data import Dataset, Role
from saracura.data.ranges import write_names, write_range
from saracura.data.roles import Assignment
from saracura.history import Step
from saracura.history.edits.base import combine_edits
from saracura.history.role_steps import SetRoles
from saracura.runtime.messages import Message, join_messages
from saracura.schemes import Filter, option_strings

# A line names this many things at most, and offers this many a remedy of their own.
MAX_NAMED, MAX_SINGLED_OUT = 3, 12


class Topic(StrEnum):
    """What a finding is about, from the worst to the mildest."""

    GIVEAWAY = "giveaway"
    DUPLICATES = "duplicates"
    MISSING_CODES = "missing_codes"
    MISSPELT = "misspelt"
    CODES = "codes"
    READING = "reading"
    GROUP = "group"
    TIME = "time"
    IGNORED = "ignored"
    ID = "id"
    TEXT = "text"
    RARE_CLASS = "rare_class"
    FREE_TEXT = "free_text"
    EMPTY = "empty"
    CONSTANT = "constant"

    @property
    def is_warning(self) -> bool:
        """Whether results may be wrong until the user acts."""
        return list(Topic).index(self) < list(Topic).index(Topic.READING)


@dataclass(frozen=True)
class Remedy:
    """Something to do about a finding."""

    label: str
    flags: tuple[str, ...]
    """The words that do it on the command line."""
    parts: tuple[Step | str, ...]
    """Steps, or filters' option strings, so that no filter is loaded until it is wanted."""

    @property
    def step(self) -> Step:
        """The remedy as one step, which one Undo takes back."""
        return combine_edits(self.label, [Filter.parse(part) if isinstance(part, str) else part for part in self.parts])

    @classmethod
    def of_filters(cls, label: str, *filters: Sequence[str]) -> "Remedy":
        """Apply filters, each given as the words of its option string."""
        texts = tuple(map(option_strings.join, filters))
        return cls(label, tuple(word for text in texts for word in ("-f", text)), texts)

    @classmethod
    def of_roles(cls, label: str, names: Sequence[str], role: Role) -> "Remedy":
        flags = tuple(word for name in names for word in ("--role", f"{name}={role}"))
        return cls(label, flags, (SetRoles(dict.fromkeys(names, Assignment(role))),))


@dataclass(frozen=True, repr=False)
class Finding:
    topic: Topic
    text: str
    names: tuple[str, ...] = ()
    """The attributes concerned."""
    remedies: tuple[Remedy, ...] = ()
    """The first deals with the whole finding, and any others with a part each."""

    def __repr__(self) -> str:
        remedies = (f"{each.label}: {' '.join(map(quote_for_shell, each.flags))}" for each in self.remedies[:1])
        return "\n    ".join([self.text, *remedies])


class Findings(tuple[Finding, ...]):
    """A tuple of findings that prints as a list for people."""

    def __repr__(self) -> str:
        return "\n".join(f"- {finding!r}" for finding in self) or "Nothing was found."


def list_briefly(items: Sequence[str], separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    named = join_messages(items[:MAX_NAMED], separator)
    if len(items) <= MAX_NAMED:
        return named
    more = len(items) - MAX_NAMED
    return Message("{names} and {count:,} more", "{names} and {count:,} more", names=named, count=more)


def offer(whole: Remedy, parts: Iterable[Remedy]) -> tuple[Remedy, ...]:
    """A remedy for a whole finding and, if it has several parts, one for each of the first few."""
    singles = [part for part, _ in zip(parts, range(MAX_SINGLED_OUT), strict=False)]
    return (whole, *singles) if len(singles) > 1 else (whole,)


def write_attributes(data: Dataset, positions: Sequence[int]) -> str:
    """Attributes as a filter's option: by name, which outlasts other fixes, unless there are very many."""
    names = [data.attributes[j].name for j in positions]
    return write_names(names) if len(names) <= MAX_SINGLED_OUT else write_range(positions)


def quote_for_shell(word: str) -> str:
    """A word of a command line. Double quotes, where they are safe, work on Windows too."""
    if shlex.quote(word) == word or set(word) & set("$`\\!"):
        return shlex.quote(word)
    return '"' + word.replace('"', '\\"') + '"'
