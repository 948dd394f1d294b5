"""Users' own texts inside a message."""


def brief(text: str, length: int = 40) -> str:
    """A user's text, quoted and cut short for a message."""
    text = " ".join(text.splitlines())
    return f"'{text if len(text) <= length else text[:length] + '…'}'"


def listed(names: list[str], most: int = 4) -> str:
    """A few of these names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(brief, names[:most])) + more
