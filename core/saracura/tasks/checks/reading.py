"""What was assumed in reading a file."""

from collections.abc import Iterator

from saracura.data import Dataset, Role
from saracura.formats import Reading
from saracura.history.role_finding import is_free_text, list_candidates
from saracura.runtime.messages import Message, join_messages
from saracura.tasks.checks.finding import Finding, Topic

# The checks of labels say the same as the notes that begin so, and offer a fix.
_ABOUT_LABELS = ("In {name}, {mark} was kept as a label", "In {name}, {first} and {second} were kept as two labels")
_ABOUT_STRINGS = ("Nearly all values of {name} differ",)


def report_reading(reading: Reading, data: Dataset) -> Iterator[Finding]:
    """The finding has no remedy, since reading a file another way is no step: it gives another table."""
    strings = (j for j in list_candidates(data) if data.attributes[j].is_string)
    has_names = any(data.role(j) is Role.ID and not is_free_text(data, j) for j in strings)
    outdated = _ABOUT_LABELS if has_names else _ABOUT_LABELS + _ABOUT_STRINGS
    if notes := [note for note in reading.notes if not _begins_with(note, outdated)]:
        yield Finding(Topic.READING, join_messages(notes))


def _begins_with(note: object, texts: tuple[str, ...]) -> bool:
    """Whether a message, or the first of those that it was joined from, has one of these beginnings."""
    return isinstance(note, Message) and (note.text.startswith(texts) or _begins_with(note.arguments.get("0"), texts))
