"""Names, lists and counts that many messages have as arguments."""

from collections.abc import Sequence

from saracura.runtime.messages import Message, join_messages


def quote_briefly(text: str, length: int = 40) -> str:
    """A user's text, quoted and cut short for a message."""
    text = " ".join(text.splitlines())
    return f"'{text if len(text) <= length else text[:length] + '…'}'"


def quote_names(names: Sequence[str], limit: int = 4) -> str:
    """Quote the first few names for a message, and say how many more there are."""
    quoted = ", ".join(map(quote_briefly, names[:limit]))
    if len(names) <= limit:
        return quoted
    return Message("{names} and {count:,} more", "{names} and {count:,} more", names=quoted, count=len(names) - limit)


def list_all(items: Sequence[str]) -> str:
    """The items as in "a, b and c"."""
    *others, last = items
    return Message("{others} and {last}", others=join_messages(others, ", "), last=last) if others else last


def list_either(items: Sequence[str]) -> str:
    """The items as in "a, b or c"."""
    *others, last = items
    return Message("{others} or {last}", others=join_messages(others, ", "), last=last) if others else last


def count_rows(count: int) -> Message:
    return Message("{count:,} row", "{count:,} rows", count=count)


def count_attributes(count: int) -> Message:
    return Message("{count:,} attribute", "{count:,} attributes", count=count)


YES, NO = Message("yes"), Message("no")
