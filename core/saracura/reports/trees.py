"""The working of trees and of OneR as tables and sentences."""

from collections.abc import Iterable

import numpy as np

from saracura.data import Dataset
from saracura.data.tabulate import distinct_names, tabulate
from saracura.evaluation.result import Evaluation
from saracura.models.one_attribute import OneAttributeLearner
from saracura.models.pipeline import Pipeline
from saracura.models.trees.learner import TreeLearner
from saracura.models.trees.tree import EACH_LABEL, EPSILON, TreeModel, threshold_text
from saracura.models.trees.working import NodeWorking, ScoredSplit, entropy
from saracura.runtime.messages import Message, numeral
from saracura.runtime.numbers import fixed_numeral, format_fixed, format_rounded
from saracura.runtime.phrases import count_rows

ENTROPY_AFTER, GAIN, COST_OF_CUT = Message("Entropy after"), Message("Gain"), Message("Cost of cut")
SPLIT_INFORMATION, GAIN_RATIO = Message("Split information"), Message("Gain ratio")
HELP: dict[str, str] = {
    ENTROPY_AFTER: Message(
        "The entropies of the branches, each weighted by its share of the rows whose value is known."
    ),
    GAIN: Message("The entropy before less the entropy after. Rows that lack the value gain nothing."),
    COST_OF_CUT: Message("What is taken from the gain for having tried many cuts: log₂(cuts) / rows."),
    SPLIT_INFORMATION: Message("The entropy of the branches' sizes. It is high when there are many branches."),
    GAIN_RATIO: Message("The gain, less any cost of the cut, divided by the split information."),
}
DECIMALS = dict.fromkeys(HELP, 3)
MAX_TERMS = 8


def rows_at(result: Evaluation, node: int) -> Dataset:
    """The training rows that reach a node of the result's tree."""
    model, data = result.model, result.training
    # The training rows have passed the document's steps, but not those that are part of the scheme.
    if isinstance(model, Pipeline):
        model = model.model
    while model.inner:
        model, data = model.inner, model.transform_rows(data)
    assert isinstance(model, TreeModel)
    return model.rows_at(node, data)


def candidate_table(working: NodeWorking) -> Dataset:
    candidates = working.candidates

    def numbers(values: Iterable[float]) -> list[float]:
        return [value if each.branches else np.nan for each, value in zip(candidates, values, strict=True)]

    charges = [each.split.mdl_penalty for each in candidates]
    return tabulate(
        {
            Message("Test"): [_test_text(each) for each in candidates],
            ENTROPY_AFTER: numbers(each.conditional_entropy for each in candidates),
            GAIN: numbers(each.gain for each in candidates),
            **({COST_OF_CUT: numbers(charges)} if any(charges) else {}),
            SPLIT_INFORMATION: numbers(each.split_information for each in candidates),
            GAIN_RATIO: numbers(each.gain_ratio for each in candidates),
            Message("Outcome"): [
                Message("✓ Best") if each.split.wins else each.split.rejection_reason for each in candidates
            ],
        }
    )


def node_sums(working: NodeWorking) -> str:
    """`Entropy here: −5/14 × log₂(5/14) − 9/14 × log₂(9/14) = 0.940 bits`."""
    shares = [_share(count, working.counts.sum()) for count in working.counts if count > EPSILON]
    terms = _sum([f"{share} × log₂({share})" for share in shares], "−")
    entropy_here = fixed_numeral(working.entropy, 3)
    return (
        Message("Entropy here: −{terms} = {entropy} bits", terms=numeral(terms), entropy=entropy_here) if shares else ""
    )


def candidate_sums(working: NodeWorking, index: int) -> str:
    """`After Vento: 8/14 × 0.811 + 6/14 × 1.000 = 0.892. Gain: 0.940 − 0.892 = 0.048`."""
    each = working.candidates[index]
    if not each.branches:
        return Message("{attribute} offers no test here.", attribute=each.attribute.name)
    sizes, after = each.counts.sum(axis=1), format_fixed(each.conditional_entropy, 3)
    pairs = zip(sizes, each.entropies, strict=True)
    terms = _sum(
        [f"{_share(size, sizes.sum())} × {format_fixed(bits, 3)}" for size, bits in pairs if size > EPSILON], "+"
    )
    gain = numeral(f"{format_fixed(float(entropy(each.counts.sum(axis=0))), 3)} − {after}")
    if each.missing_weight > EPSILON:
        gain = Message(
            "{share} known × ({gain})", share=numeral(_share(sizes.sum(), sizes.sum() + each.missing_weight)), gain=gain
        )
    return Message(
        "After {test}: {terms}.   Gain: {gain} = {bits}",
        test=_test_text(each),
        terms=numeral(f"{terms} = {after}"),
        gain=gain,
        bits=fixed_numeral(each.gain, 3),
    )


def verdict_on(working: NodeWorking, scheme: TreeLearner, model: TreeModel) -> str:
    """Why the node is as it is."""
    best = next((each for each in working.candidates if each.split.wins), None)
    tree, node = model.tree, working.node
    if tree.n_children[node]:
        if best and best.split.position == tree.attribute[node]:
            return Message(
                "{scheme} tests {attribute} here, the best by {criterion}.",
                scheme=scheme.name,
                attribute=best.attribute.name,
                criterion=scheme.criterion,
            )
        return Message("This test was chosen further down, on fewer rows, and pruning raised it here.")
    if not working.candidates:
        return Message("No training row comes here.")
    if working.entropy < EPSILON:
        return Message("All the rows here are of one class, so this is a leaf.")
    if best and scheme.prunes:
        return Message(
            "{attribute} would be the best test, but it mends too few errors to be kept.", attribute=best.attribute.name
        )
    return (
        Message("{scheme} goes no deeper, so this is a leaf.", scheme=scheme.name)
        if best
        else Message("No test is worth making, so this is a leaf.")
    )


def error_table(scheme: OneAttributeLearner, data: Dataset) -> tuple[Dataset, str]:
    """A table with a row for each value of each attribute, and a sentence on the winner."""
    rules, labels = scheme.attribute_rules(data), data.class_attribute.labels
    lines = [
        (rule.attribute.name, case, *counts, labels[verdict], counts.sum() - counts[verdict], rule.errors)
        for rule in rules
        for case, counts, verdict in zip(
            rule.cases(lambda cut: numeral(threshold_text(cut))), rule.counts, rule.verdicts, strict=False
        )
    ]
    names = distinct_names(
        [
            Message("Attribute"),
            Message("Value"),
            *labels,
            Message("Predicts"),
            Message("Errors"),
            Message("Errors of the attribute"),
        ]
    )
    best = min(rules, key=lambda rule: rule.errors)
    tied = sum(rule.errors == best.errors for rule in rules) > 1
    name, errors, rows = best.attribute.name, best.errors, count_rows(int(best.counts.sum()))
    if tied:
        verdict = Message(
            "{scheme} keeps {name}, the first of those with the fewest errors: {errors:,} in {rows}.",
            scheme=scheme.name,
            name=name,
            errors=errors,
            rows=rows,
        )
    else:
        verdict = Message(
            "{scheme} keeps {name}, the attribute with the fewest errors: {errors:,} in {rows}.",
            scheme=scheme.name,
            name=name,
            errors=errors,
            rows=rows,
        )
    return tabulate(dict(zip(names, zip(*lines, strict=True), strict=True))), verdict


def _test_text(candidate: ScoredSplit) -> str:
    if candidate.split.test in (None, EACH_LABEL):
        return candidate.attribute.name
    return candidate.branches[0].caption


def _share(part: float, whole: float) -> str:
    return f"{format_rounded(part, 2)}/{format_rounded(whole, 2)}"


def _sum(terms: list[str], sign: str) -> str:
    return f" {sign} ".join(terms if len(terms) <= MAX_TERMS else [*terms[: MAX_TERMS - 1], "…"])
