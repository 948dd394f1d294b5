"""Rules as lines of Weka's text."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from saracura.association.associator import METRICS, RuleSet
from saracura.compute.jobs import progress
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded

SHORT_NAMES = ("conf", "lift", "lev", "conv")


def metric_texts(rules: RuleSet, limit: int | None) -> list[list[str]]:
    """For each metric, every rule's `conf:(0.92)`."""
    return [_texts(short, rules.metrics[name][:limit]) for name, short in zip(METRICS, SHORT_NAMES, strict=True)]


def format_rules(
    rules: RuleSet, highest: int, pattern: str, between: str, metrics: Sequence[Sequence[object]]
) -> Iterator[str]:
    """Fill a pattern with each rule's premise and its count, consequent and count, and metrics. There may be fewer."""
    # Weka's logarithm makes 1000 a number of three digits.
    digits = int(math.log(highest) / math.log(10) + 1)
    listed = zip(rules.premise_count.tolist(), rules.count.tolist(), *metrics, strict=False)
    for rule, (premise_count, *rest) in enumerate(listed):
        if rule % 50_000 == 49_999:
            progress(Message("Writing the report"), rule, len(metrics[0]))
        premise, consequent = map(between.join, rules.sides(rule))
        yield f"{rule + 1:{digits}}. " + pattern.format(premise, premise_count, consequent, *rest)
    yield from left_out(len(rules), len(metrics[0]))


def left_out(count: int, listed: int) -> list[str]:
    return [f"[{count - listed:,} more are left out here. Export the table to get them all.]"] * (count > listed)


def _texts(name: str, values: Floats) -> list[str]:
    distinct, decimals = np.unique(values, return_inverse=True)
    texts = np.array([f"{name}:({format_rounded(value, 2)})" for value in distinct.tolist()], object)
    return list(texts[decimals])
