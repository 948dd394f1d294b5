"""Weka's formulas over the attributes of a row, read by precedence climbing and worked out a column at a time."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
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

Type = Literal["a number", "a condition", "a text"]


@dataclass(frozen=True)
class Value:
    """What a part of a formula comes to in every row."""

    type: Type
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
        numbers = self._as("a number", result, "The result")
        known = np.isfinite(numbers) & ~result.unknown
        self.values = np.broadcast_to(np.where(known, numbers, np.nan), len(data)).copy()

    def _expression(self, weakest: int) -> Value:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(f"it is nested more than {MAX_DEPTH} deep")
        left = self._operand()
        while (binding := _BINDING.get(self._tokens[-1], 0)) > weakest:
            operator = self._tokens.pop()
            # A power binds to the right: 2^3^2 is 2^9.
            left = self._combined(operator, left, self._expression(binding - (operator == "^")))
        self._depth -= 1
        return left

    def _operand(self) -> Value:
        if not (token := self._tokens.pop()):
            raise self._error("it ends too soon")
        if token == "(":
            inner = self._expression(0)
            self._expect(")")
            return inner
        if token in ("-", "+"):
            return self._combined(token, Value("a number", 0.0), self._expression(_SIGN))
        if token == "not":
            inner = self._expression(_NOT)
            return Value("a condition", ~self._as("a condition", inner, "What follows 'not'"), inner.unknown)
        if token in ("true", "false"):
            return Value("a condition", np.bool_(token == "true"))
        if len(token) > 1 and token[0] in "'\"":
            return Value("a text", 0, texts=(token[1:-1],))
        if re.fullmatch(r"[\d.]*\d[\d.]*([eE][-+]?\d+)?", token):
            return Value("a number", float(token))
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
                f"'{name[:200]}' is not one of the attributes a1 to a{len(data.attributes)}, nor a name of one"
            )
        attribute, column, missing = data.attributes[j], data.column(j), data.missing(j)
        self.uses.add(attribute.name)
        if attribute.is_numeric:
            return Value("a number", column, missing)
        if attribute.is_nominal:
            return Value("a text", column, missing, (*attribute.labels, ""))
        return Value("a text", np.arange(len(data)), missing, tuple(text or "" for text in column.tolist()))

    def _combined(self, operator: str, left: Value, right: Value) -> Value:
        side = f"Each side of '{operator}'"
        if operator in ("and", "or"):
            first, second = self._as("a condition", left, side), self._as("a condition", right, side)
            both, needed = (first & second, first) if operator == "and" else (first | second, ~first)
            return Value("a condition", both, left.unknown | (needed & right.unknown))
        unknown = left.unknown | right.unknown
        if operator in ("is", "regexp") or (operator in ("=", "!=") and left.type == "a text"):
            codes, others = self._as("a text", left, side), self._as("a text", right, side)
            if operator == "regexp":
                same = np.array(self._match(right, left.texts), bool)[codes]
            else:
                same = np.asarray(np.array(left.texts, object)[codes] == np.array(right.texts, object)[others])
            return Value("a condition", same != (operator == "!="), unknown)
        numbers = self._as("a number", left, side), self._as("a number", right, side)
        if operator in _COMPARISONS:
            return Value("a condition", _COMPARISONS[operator](*numbers), unknown)
        return Value("a number", _ARITHMETIC[operator](*numbers), unknown)

    def _call(self, name: str, arguments: list[Value]) -> Value:
        counts = {**dict.fromkeys(_FUNCTIONS, 1), "pow": 2, "ifelse": 3, "ismissing": 1}
        if name not in counts:
            raise self._error(f"there is no function '{name}'. The functions are {', '.join(counts)}")
        if len(arguments) != counts[name]:
            raise self._error(f"'{name}' takes {counts[name]} in its brackets, not {len(arguments)}")
        first, last = arguments[0], arguments[-1]
        if name == "ismissing":
            return Value("a condition", first.unknown)
        if name == "ifelse":
            test = self._as("a condition", first, "The first part of 'ifelse'")
            kind: Type = "a condition" if last.type == "a condition" else "a number"
            choices = (self._as(kind, each, "Each choice of 'ifelse'") for each in arguments[1:])
            unknown = first.unknown | np.where(test, arguments[1].unknown, last.unknown)
            return Value(kind, np.where(test, *choices), unknown)
        numbers = (self._as("a number", each, f"What '{name}' is given") for each in arguments)
        return Value("a number", _FUNCTIONS[name](*numbers), first.unknown | last.unknown)

    def _match(self, pattern: Value, texts: tuple[str, ...]) -> list[bool]:
        if np.ndim(pattern.rows):
            raise self._error("'regexp' must be followed by a pattern in quotes")
        try:
            return match_texts(pattern.texts[0], texts)
        except PatternError as error:
            raise self._error(f"its pattern {error}") from None

    def _as(self, wanted: Type, value: Value, what: str) -> Any:
        if value.type != wanted:
            hint = ". ifelse(condition, 1, 0) makes a number of it" if value.type == "a condition" else ""
            raise self._error(f"{what[0].lower()}{what[1:]} must be {wanted}, not {value.type}{hint}")
        return value.rows

    def _expect(self, wanted: str) -> None:
        if (found := self._tokens.pop()) != wanted:
            raise self._error(f"'{found}' is out of place" if found else f"a '{wanted}' is lacking")

    def _error(self, cause: str) -> SaracuraError:
        return SaracuraError(f"The expression {self._text[:200]} cannot be worked out: {cause}.")
