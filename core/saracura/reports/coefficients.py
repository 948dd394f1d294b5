"""The coefficients of a linear or logistic model as plain values, as a table and as text.

A text report takes its model from `checked_model_text`, in place of `result.model_text`, and adds `coefficient_report`.
"""

import math
from collections.abc import Iterator
from typing import Any

from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.evaluation.coefficients.table import (
    Coefficient,
    Coefficients,
    estimate_coefficients,
    find_regression,
)
from saracura.evaluation.result import Evaluation
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.text.layout import format_table, one_line, section

CLASS, TERM, REFERENCE, PROBLEM = Message("Class"), Message("Term"), Message("Against"), Message("Not estimable")
ESTIMATE, ERROR, LOW, HIGH = Message("Estimate"), Message("Std. error"), Message("95% low"), Message("95% high")
ODDS_RATIO, ODDS_LOW, ODDS_HIGH = Message("Odds ratio"), Message("OR 95% low"), Message("OR 95% high")
T, Z, P = Message("t"), Message("z"), Message("p")
FIGURES = {
    "r_squared": Message("R²"),
    "adjusted_r_squared": Message("Adjusted R²"),
    "mcfadden_r_squared": Message("McFadden's R²"),
    "residual_error": Message("Residual standard error"),
    "log_likelihood": Message("Log-likelihood"),
    "f": Message("F"),
    "f_p": Message("p of F"),
    "rows": Message("Rows"),
}
SMALLEST_P = 0.0001


def coefficient_values(result: Evaluation) -> dict[str, Any]:
    """The table for JSON, in which None is what cannot be estimated. Empty for a model with no coefficients."""
    if (found := estimate_coefficients(result)) is None:
        return {}

    def to_plain(values: dict[str, Any]) -> dict[str, Any]:
        return {
            key: (str(value) or None) if isinstance(value, str) else value if math.isfinite(value) else None
            for key, value in values.items()
        }

    def values_of(line: Coefficient) -> dict[str, Any]:
        keys = ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
        return line._asdict() | (dict(zip(keys, _odds_ratios(line), strict=True)) if found.labels else {})

    about = {"errors": found.errors, "degrees_of_freedom": found.freedom, "reference_class": "".join(found.labels[-1:])}
    return {
        "coefficients": [to_plain(values_of(line)) for line in found.lines],
        "regression": to_plain(found.figures | about) | {"notes": list(map(str, found.notes))},
    }


def coefficient_table(result: Evaluation) -> Dataset:
    """The coefficients of a LinearRegression or Logistic result, with standard errors, 95% intervals and p-values."""
    if (found := estimate_coefficients(result)) is None:
        raise SaracuraError(Message("Only LinearRegression and Logistic have a table of coefficients."))
    if not found.lines:
        raise SaracuraError(found.notes[0])
    return tabulate_coefficients(found)


def tabulate_coefficients(found: Coefficients) -> Dataset:
    return tabulate(_list_columns(found), "coefficients")


def coefficient_report(result: Evaluation) -> str:
    """A section for the text report. Empty for a model with no coefficients."""
    found = estimate_coefficients(result)
    return section("Coefficients", _report_lines(found)) if found else ""


def checked_model_text(result: Evaluation) -> str:
    """The model's text, without the odds ratios that separation makes meaningless, unless it is to be as Weka's."""
    model, text = find_regression(result), result.model_text
    if model is None or result.recipe.as_shown or not model.class_attribute.is_nominal:
        return text
    found = estimate_coefficients(result)
    return (
        text.replace(model.describe(), model.describe_without(found.separated)) if found and found.separated else text
    )


def describe_scale(found: Coefficients) -> Message:
    """What the estimates are."""
    if not found.labels:
        return Message(
            "Change in '{name}' for one unit of each term, with the others held fixed.", name=found.class_name
        )
    if len(found.labels) > 2:
        return Message(
            "Log odds of each class against {name} = {other}.", name=found.class_name, other=found.labels[-1]
        )
    return Message(
        "Log odds of {name} = {label} against {other}.",
        name=found.class_name,
        label=found.labels[0],
        other=found.labels[1],
    )


def describe_fit(found: Coefficients) -> str:
    """The figures of the whole fit, on one line."""
    texts = {key: format_p(value) if key == "f_p" else _format_figure(value) for key, value in found.figures.items()}
    pairs = [Message("{name}: {value}", name=name, value=texts[key]) for key, name in FIGURES.items() if key in texts]
    return join_messages(pairs, "; ")


def _format_cell(heading: str, value: Any) -> str:
    return one_line(value) if isinstance(value, str) else format_p(value) if heading == P else _format_figure(value)


def _format_figure(value: float) -> str:
    """A number with four decimals or, if it is small or huge, four significant digits."""
    if not math.isfinite(value):
        return ""
    if value == round(value) and abs(value) < 1e9:
        return numeral(f"{value + 0:.0f}")
    return numeral(f"{value:.4f}" if 0.01 <= abs(value) < 1e9 else f"{value:.4g}")


def format_p(p: float) -> str:
    if p < SMALLEST_P:
        return Message("<{p}", p=numeral(f"{SMALLEST_P:.4f}"))
    return "" if math.isnan(p) else numeral(f"{p:.4f}")


def _odds_ratios(line: Coefficient) -> list[float]:
    """The odds ratio and its interval. The intercept has none, as it compares nothing."""
    logs = line.estimate, line.low, line.high
    return [math.exp(value) if line.attribute and value < 700 else math.nan for value in logs]


def _list_columns(found: Coefficients) -> dict[Message, list[Any]]:
    """The columns that have anything to say."""
    lines = found.lines
    columns: dict[Message, list[Any]] = {CLASS: [line.label for line in lines]} if len(found.labels) > 2 else {}
    columns[TERM] = [line.term for line in lines]
    if any(line.reference for line in lines):
        columns[REFERENCE] = [line.reference for line in lines]
    if any(line.problem for line in lines):
        columns[PROBLEM] = [line.problem for line in lines]
    p = {P: [line.p for line in lines]}
    if found.labels:
        # Odds ratios are what is quoted, so they come first.
        ratios = [_odds_ratios(line) for line in lines]
        columns |= {name: [each[i] for each in ratios] for i, name in enumerate((ODDS_RATIO, ODDS_LOW, ODDS_HIGH))} | p
    fields = {ESTIMATE: "estimate", ERROR: "error", LOW: "low", HIGH: "high"}
    fields[Z if math.isinf(found.freedom) else T] = "statistic"
    return columns | {heading: [getattr(line, name) for line in lines] for heading, name in fields.items()} | p


def _report_lines(found: Coefficients) -> Iterator[str]:
    if found.lines:
        columns = _list_columns(found)
        cells = [[heading, *(_format_cell(heading, value) for value in values)] for heading, values in columns.items()]
        yield from (describe_scale(found), "")
        yield from (line.rstrip() for line in format_table(zip(*cells, strict=True)).split("\n"))
        yield from ("", describe_fit(found).replace("²", "^2"), "")
    yield from found.notes
