"""Text for the user, kept as a value until it is shown, and then put into the user's language."""

import numbers
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Self

from saracura.runtime.locales import Locale, current_locale
from saracura.runtime.stored import require, stored

# Files hold messages, so a field may only name an argument and round it. `str.format` would do far more.
_FIELD = re.compile(r"\{(\w+)(?::([nt]|\+?,?(?:\.\d\d?)?[efg%]?))?\}")
_ENGLISH = Locale()
_MAX_STORED_SIZE = 10**7


@stored("message")
class Message(str):
    """A sentence or caption with its arguments. As a string it is English, and `translate` gives the user's language.

        Message("'{name}' is empty.", name=attribute.name)
        Message("{count:,} row was read.", "{count:,} rows were read.", count=len(data))

    Of two texts, `count` picks one, by the language's own rule. An argument is a number, which gets the locale's marks,
    another message, or a user's text, which stays as it is. Adding strings together gives a plain string that can no
    longer be translated: use `join_messages`.
    """

    text: str
    plural: str
    arguments: dict[str, Any]
    _stored_size: int

    def __new__(cls, text: str, plural: str = "", /, **arguments: object) -> Self:
        values = {name: _simplify(value) for name, value in arguments.items()}
        message = super().__new__(cls, _render(text, plural, values, _ENGLISH))
        message.text, message.plural, message.arguments = text, plural, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.text, self.plural, **self.arguments), ()

    def to_state(self) -> dict[str, Any]:
        return {"text": self.text, "plural": self.plural, "arguments": self.arguments}

    @classmethod
    def from_state(cls, text: str, plural: str, arguments: Mapping[str, str | int | float]) -> Self:
        # Messages that each repeat the one before would otherwise grow without bound.
        used = (arguments.get(name) for name, _ in _FIELD.findall(text + plural))
        size = len(text + plural) + sum(getattr(each, "_stored_size", len(str(each))) for each in used)
        require(size <= _MAX_STORED_SIZE)
        message = cls(text, plural, **arguments)
        message._stored_size = size
        return message


def translate(text: str) -> str:
    """A message in the user's language. Any other text is a user's own, and stays as it is."""
    return _translate(text, current_locale())


def tr(text: str, plural: str = "", /, **arguments: object) -> str:
    """Make a `Message` and translate it, for text that is shown at once."""
    return translate(Message(text, plural, **arguments))


def join_messages(parts: Iterable[object], separator: str = " ") -> Message:
    """One message of several whole sentences, or of the items of a list. Empty ones are left out."""
    arguments = {str(index): part for index, part in enumerate(parts) if part != ""}
    return Message(separator.join(f"{{{name}}}" for name in arguments), **arguments)


def numeral(text: str) -> Message:
    """A number that has been written the English way, as a message that gives it the locale's marks."""
    return Message("{number:n}", number=text)


def date_text(text: str) -> Message:
    """A date that has been written as 2024-12-31, with or without a time, as a message that follows the locale."""
    return Message("{date:t}", date=text)


def declared(text: str) -> Message:
    """Mark a text that a scheme declares, such as its help. Catalogues get these by going through the schemes."""
    return text if isinstance(text, Message) else Message(text)


def format_number(value: float, spec: str = "") -> str:
    """Like `format`, with the locale's marks. With no `spec`, the shortest text that reads back as the same number."""
    return _format_argument(_simplify(value), spec, current_locale())


def _simplify(value: object) -> str | int | float:
    """An argument as something that can be pickled and stored."""
    if type(value) in (str, int, float, Message):
        return value  # type: ignore[return-value]
    if isinstance(value, BaseException) and len(value.args) == 1:
        value = value.args[0]
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value if isinstance(value, Message) else str(value)


def _translate(text: str, locale: Locale) -> str:
    return _render(text.text, text.plural, text.arguments, locale) if isinstance(text, Message) else text


def _render(text: str, plural: str, arguments: Mapping[str, Any], locale: Locale) -> str:
    if plural:
        # Weighted counts have fractions, which gettext does not take.
        count = arguments["count"]
        text = locale.catalogue.ngettext(text, plural, int(count) if count % 1 == 0 else 2)
    elif text:
        text = locale.catalogue.gettext(text)
    if not arguments:
        return text
    return _FIELD.sub(lambda field: _format_argument(arguments.get(field[1], field[0]), field[2], locale), text)


def _format_argument(value: str | int | float, spec: str | None, locale: Locale) -> str:
    if not isinstance(value, str):
        written = format(value, spec or "")
        return locale.write_numeral(written if spec not in (None, "", ",") else written.removesuffix(".0"))
    if locale is _ENGLISH:
        return value
    if spec == "n":
        return locale.write_numeral(value)
    return locale.write_date(value) if spec == "t" else _translate(value, locale)
