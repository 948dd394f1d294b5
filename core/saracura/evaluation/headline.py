"""What a result comes to, in a few sentences: its main figure, the interval, and whether it beats guessing."""

import math
from dataclasses import dataclass

from saracura.evaluation.estimates import Estimate
from saracura.evaluation.measures import total_cost
from saracura.evaluation.modes import TrainingSet
from saracura.evaluation.result import Evaluation
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.runtime.numbers import fixed_numeral, rounded_numeral

TITLES = {
    "accuracy": Message("Accuracy"),
    "balanced_accuracy": Message("Balanced accuracy"),
    "sensitivity": Message("Sensitivity"),
    "specificity": Message("Specificity"),
    "precision": Message("Precision"),
    "roc_area": Message("ROC area"),
    "f_measure": Message("F-measure"),
    "mcc": Message("MCC"),
    "prc_area": Message("PRC area"),
    "average_cost": Message("Average cost"),
    "rmse": Message("RMS error"),
    "mae": Message("Mean abs. error"),
    "relative_error": Message("Share of the baseline's error"),
}
# Of the way from guessing to perfection, a model that goes less than this is hardly of use.
SLIGHT = 0.1
_PERCENTAGES = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "precision", "relative_error")
_LOSSES = ("average_cost", "rmse", "mae", "relative_error")


@dataclass(frozen=True)
class Headline:
    measure: str
    """The name of the main figure among the result's estimates; empty if no test row's class is known."""
    sentences: tuple[str, ...] = ()
    beats_guessing: bool | None = None
    """Whether the whole interval is on the good side of the baseline. None if that cannot be told."""
    is_poor: bool = False
    """Whether the model is no better than guessing, or hardly so."""

    @property
    def text(self) -> str:
        return join_messages(self.sentences)

    def __str__(self) -> str:
        return str(self.text)


def format_figure(name: str, value: float) -> str:
    """A value of one of the `TITLES`, with the digits that are worth reading."""
    if not math.isfinite(value):
        return numeral("?")
    if name in _PERCENTAGES:
        # Short of perfect must not read as perfect.
        return Message("{percent:.1f}%", percent=min(100 * value, 99.9) if value < 1 else 100 * value)
    if name not in _LOSSES:
        return fixed_numeral(value, 3)
    if value and not 1e-6 < abs(value) < 1e12:
        return numeral(f"{value:.2e}")
    return numeral(f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0}f}")


def format_interval(name: str, found: Estimate) -> str:
    """The ends of an interval; empty if there is none."""
    if not found.has_interval:
        return ""
    return Message("{low} to {high}", low=format_figure(name, found.low), high=format_figure(name, found.high))


def write_headline(result: Evaluation) -> Headline:
    if not (estimates := result.estimates):
        return Headline("")
    measure = _choose_measure(result)
    judged = "relative_error" if measure == "rmse" else measure
    beats, verdict = _judge(result, judged)
    is_slight = bool(beats) and _is_slight(judged, estimates[judged])
    if is_slight:
        verdict = Message("So the model is only a little better than guessing.")
    sentences = [*_state_figures(result, measure), verdict]
    ranks_well = "roc_area" in estimates and estimates["roc_area"].low > 0.5
    if ranks_well and (beats is False or (measure == "balanced_accuracy" and _finds_few(result))):
        sentences.append(Message("Its probabilities do tell the labels apart, so another threshold may serve better."))
    return Headline(measure, tuple(filter(None, sentences)), beats, is_slight or beats is False)


def _choose_measure(result: Evaluation) -> str:
    if not result.scored.attribute.is_nominal:
        return "rmse"
    if result.costs is not None:
        return "average_cost"
    is_testable = (rare := result.rare_label) is not None and result.scored.class_sizes[rare] > 0
    return "balanced_accuracy" if is_testable and not result.recipe.as_shown else "accuracy"


def _is_slight(name: str, found: Estimate) -> bool:
    perfect = 0 if name in _LOSSES else 1
    return abs(found.value - found.baseline) < SLIGHT * abs(perfect - found.baseline)


def _finds_few(result: Evaluation) -> bool:
    rare, scored = result.rare_label, result.scored
    return rare is not None and bool(scored.confusion[rare, rare] < scored.class_sizes[rare] / 2)


def _with_interval(name: str, found: Estimate) -> str:
    value = format_figure(name, found.value)
    if not found.has_interval:
        return value
    return Message("{value} (95% interval {interval})", value=value, interval=format_interval(name, found))


def _state_figures(result: Evaluation, measure: str) -> list[str]:
    scored, found = result.scored, result.estimates[measure]
    figure, baseline = _with_interval(measure, found), format_figure(measure, found.baseline)
    if measure == "rmse":
        if math.isnan(found.value):
            return [Message("The model predicted none of the test rows.")]
        relative = _with_interval("relative_error", result.estimates["relative_error"])
        return [
            Message("The RMS error is {figure}.", figure=figure),
            Message("Repeating the last known value has an error of {baseline}.", baseline=baseline)
            if result.estimated.repeats_last_value
            else Message("Always answering the mean has an error of {baseline}.", baseline=baseline),
            Message("The model's error is {share} of that.", share=relative) if found.baseline > 0 else "",
        ]
    guess = scored.attribute.labels[result.estimated.guess or 0]
    if result.costs is not None:
        total = rounded_numeral(total_cost(scored, result.costs), 2)
        first = Message("The average cost is {figure}, and the total {total}.", figure=figure, total=total)
        second = Message("Always answering '{label}' costs {baseline} a row.", label=guess, baseline=baseline)
    elif measure == "balanced_accuracy":
        first = Message("Balanced accuracy is {figure}.", figure=figure)
        second = Message("Guessing gets {baseline}.", baseline=baseline)
    else:
        first = Message("{figure} of the test rows were classified correctly.", figure=figure)
        second = Message("Always answering '{label}' gets {baseline}.", label=guess, baseline=baseline)
    return [first, second, _describe_rare_label(result)]


def _describe_rare_label(result: Evaluation) -> str:
    scored = result.scored
    if (rare := result.rare_label) is None:
        return ""
    label = scored.attribute.labels[rare]
    if not scored.class_sizes[rare]:
        return Message("No test row has the rare label '{label}', so this says nothing about finding it.", label=label)
    return Message(
        "The label '{label}' is rare, and the model found {found} of {total}.",
        label=label,
        found=rounded_numeral(scored.confusion[rare, rare], 1),
        total=rounded_numeral(scored.class_sizes[rare], 1),
    )


def _judge(result: Evaluation, name: str) -> tuple[bool | None, str]:
    found, scored = result.estimates[name], result.scored
    sign = -1 if name in _LOSSES else 1
    gain = sign * (found.value - found.baseline)
    if scored.attribute.is_nominal and (scored.class_sizes > 0).sum() < 2:
        return None, Message("All the test rows have one label, so they cannot show whether the model beats guessing.")
    if math.isnan(gain):
        return None, ""
    if gain <= 1e-9:
        return False, Message("So the model is no better than guessing.")
    if isinstance(result.mode, TrainingSet):
        return None, Message(
            "These are the rows that the model learned from, so the figure flatters it and has no interval. "
            "Cross-validate for a fair one."
        )
    if not found.has_interval:
        return None, Message("There are too few independent test rows to tell whether the model beats guessing.")
    worst = found.high if name in _LOSSES else found.low
    # The words must agree with the figures as they are printed.
    if sign * (worst - found.baseline) > 0 and format_figure(name, worst) != format_figure(name, found.baseline):
        return True, ""
    return False, Message("So the model is no better than guessing, as far as these rows can tell.")
