"""Users' own texts inside a message."""


def quote_briefly(text: str, length: int = 40) -> str:
    """A user's text, quoted and cut short for a message."""
    text = " ".join(text.splitlines())
    return f"'{text if len(text) <= length else text[:length] + '…'}'"


def quote_names(names: list[str], limit: int = 4) -> str:
    """Quote the first few names for a message, and say how many more there are."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quote_briefly, names[:limit])) + more
