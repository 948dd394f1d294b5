"""Weka's formulas over the attributes of a row, read by precedence climbing and worked out a column at a time."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.patterns import PatternError, match_texts

_TOKEN = re.compile(r"""(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\w+|'[^']*'|"[^"]*"|\[[^\]]*\]?|[<>!=]=|\S""")
_SPELLINGS = {"|": "or", "&": "and", "!": "not", "==": "="}
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARISONS |= {"=": np.equal, "!=": np.not_equal}
_FUNCTIONS = {name: getattr(np, name) for name in "abs sqrt log exp sin cos tan rint floor ceil pow".split()}  # noqa: SIM905
_BINDING = {
    "or": 1,
    "and": 2,
    **dict.fromkeys([*_COMPARISONS, "is", "regexp"], 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "^": 8,
}
_NOT, _SIGN = 3, 7
MAX_DEPTH = 100

NUMBER, CONDITION, TEXT = Message("a number"), Message("a condition"), Message("a text")


@dataclass(frozen=True)
class Value:
    """What a part of a formula comes to in every row."""

    type: Message
    rows: Any
    """An array, or one value for all rows. For a text, its position in `texts`."""
    unknown: Any = np.False_
    """The rows in which the value depends on a missing one."""
    texts: tuple[str, ...] = ()


class Formula:
    """A formula worked out on a table: `values` for each row, and the names of the attributes that it `uses`."""

    def __init__(self, text: str, data: Dataset) -> None:
        self._text, self._data, self._depth = text, data, 0
        self._tokens = ["", *(_SPELLINGS.get(token, token) for token in reversed(_TOKEN.findall(text)))]
        self.uses: set[str] = set()
        with np.errstate(all="ignore"):
            result = self._expression(0)
        self._expect("")
        numbers = self._as(NUMBER, result, Message("the result"))
        known = np.isfinite(numbers) & ~result.unknown
        self.values = np.broadcast_to(np.where(known, numbers, np.nan), len(data)).copy()

    def _expression(self, weakest: int) -> Value:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(Message("it is nested more than {limit} deep.", limit=MAX_DEPTH))
        left = self._operand()
        while (binding := _BINDING.get(self._tokens[-1], 0)) > weakest:
            operator = self._tokens.pop()
            # A power binds to the right: 2^3^2 is 2^9.
            left = self._combined(operator, left, self._expression(binding - (operator == "^")))
        self._depth -= 1
        return left

    def _operand(self) -> Value:
        if not (token := self._tokens.pop()):
            raise self._error(Message("it ends too soon."))
        if token == "(":
            inner = self._expression(0)
            self._expect(")")
            return inner
        if token in ("-", "+"):
            return self._combined(token, Value(NUMBER, 0.0), self._expression(_SIGN))
        if token == "not":
            inner = self._expression(_NOT)
            return Value(CONDITION, ~self._as(CONDITION, inner, Message("what follows 'not'")), inner.unknown)
        if token in ("true", "false"):
            return Value(CONDITION, np.bool_(token == "true"))
        if len(token) > 1 and token[0] in "'\"":
            return Value(TEXT, 0, texts=(token[1:-1],))
        if re.fullmatch(r"[\d.]*\d[\d.]*([eE][-+]?\d+)?", token):
            return Value(NUMBER, float(token))
        return self._call(token.lower(), self._arguments()) if self._tokens[-1] == "(" else self._attribute(token)

    def _arguments(self) -> list[Value]:
        self._expect("(")
        arguments = [self._expression(0)]
        while self._tokens[-1] == ",":
            self._tokens.pop()
            arguments.append(self._expression(0))
        self._expect(")")
        return arguments

    def _attribute(self, token: str) -> Value:
        data = self._data
        if re.fullmatch(r"[aA][1-9]\d{0,8}", token) and int(token[1:]) <= len(data.attributes):
            j = int(token[1:]) - 1
        elif (name := token[1:-1] if token[0] + token[-1] == "[]" else token) in data.positions:
            j = data.positions[name]
        else:
            raise self._error(
                Message(
                    "'{name}' is not one of the attributes a1 to a{last}, nor a name of one.",
                    name=name[:200],
                    last=len(data.attributes),
                )
            )
        attribute, column, missing = data.attributes[j], data.column(j), data.missing(j)
        self.uses.add(attribute.name)
        if attribute.is_numeric:
            return Value(NUMBER, column, missing)
        if attribute.is_nominal:
            return Value(TEXT, column, missing, (*attribute.labels, ""))
        return Value(TEXT, np.arange(len(data)), missing, tuple(text or "" for text in column.tolist()))

    def _combined(self, operator: str, left: Value, right: Value) -> Value:
        side = Message("each side of '{operator}'", operator=operator)
        if operator in ("and", "or"):
            first, second = self._as(CONDITION, left, side), self._as(CONDITION, right, side)
            both, needed = (first & second, first) if operator == "and" else (first | second, ~first)
            return Value(CONDITION, both, left.unknown | (needed & right.unknown))
        unknown = left.unknown | right.unknown
        if operator in ("is", "regexp") or (operator in ("=", "!=") and left.type == TEXT):
            codes, others = self._as(TEXT, left, side), self._as(TEXT, right, side)
            if operator == "regexp":
                same = np.array(self._match(right, left.texts), bool)[codes]
            else:
                same = np.asarray(np.array(left.texts, object)[codes] == np.array(right.texts, object)[others])
            return Value(CONDITION, same != (operator == "!="), unknown)
        numbers = self._as(NUMBER, left, side), self._as(NUMBER, right, side)
        if operator in _COMPARISONS:
            return Value(CONDITION, _COMPARISONS[operator](*numbers), unknown)
        return Value(NUMBER, _ARITHMETIC[operator](*numbers), unknown)

    def _call(self, name: str, arguments: list[Value]) -> Value:
        counts = {**dict.fromkeys(_FUNCTIONS, 1), "pow": 2, "ifelse": 3, "ismissing": 1}
        if name not in counts:
            raise self._error(
                Message("there is no function '{name}'. The functions are {names}.", name=name, names=", ".join(counts))
            )
        if len(arguments) != counts[name]:
            raise self._error(
                Message(
                    "'{name}' takes {wanted} in its brackets, not {given}.",
                    name=name,
                    wanted=counts[name],
                    given=len(arguments),
                )
            )
        first, last = arguments[0], arguments[-1]
        if name == "ismissing":
            return Value(CONDITION, first.unknown)
        if name == "ifelse":
            test = self._as(CONDITION, first, Message("the first part of 'ifelse'"))
            kind = CONDITION if last.type == CONDITION else NUMBER
            choices = (self._as(kind, each, Message("each choice of 'ifelse'")) for each in arguments[1:])
            unknown = first.unknown | np.where(test, arguments[1].unknown, last.unknown)
            return Value(kind, np.where(test, *choices), unknown)
        numbers = (self._as(NUMBER, each, Message("what '{name}' is given", name=name)) for each in arguments)
        return Value(NUMBER, _FUNCTIONS[name](*numbers), first.unknown | last.unknown)

    def _match(self, pattern: Value, texts: tuple[str, ...]) -> list[bool]:
        if np.ndim(pattern.rows):
            raise self._error(Message("'regexp' must be followed by a pattern in quotes."))
        try:
            return match_texts(pattern.texts[0], texts)
        except PatternError as error:
            raise self._error(error.message) from None

    def _as(self, wanted: Message, value: Value, what: str) -> Any:
        if value.type != wanted:
            cause = Message("{what} must be {wanted}, not {found}.", what=what, wanted=wanted, found=value.type)
            hint = Message("ifelse(condition, 1, 0) makes a number of it.") if value.type == CONDITION else ""
            raise self._error(join_messages([cause, hint]))
        return value.rows

    def _expect(self, wanted: str) -> None:
        if (found := self._tokens.pop()) != wanted:
            raise self._error(
                Message("'{found}' is out of place.", found=found)
                if found
                else Message("a '{wanted}' is lacking.", wanted=wanted)
            )

    def _error(self, cause: str) -> SaracuraError:
        return SaracuraError(
            Message("The expression {text} cannot be worked out: {cause}", text=self._text[:200], cause=cause)
        )
