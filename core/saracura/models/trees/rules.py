"""A tree in words: as rules, one for each leaf or for each class, and node by node."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from saracura.models.trees.tree import BELOW, CUT, EPSILON, ONE_LABEL, Condition, TreeModel
from saracura.runtime.messages import Message, join_messages, tr
from saracura.runtime.numbers import rounded_numeral

MAX_CLASSES = 12


@dataclass(frozen=True)
class LeafRule:
    node: int
    conditions: tuple[Condition, ...]
    verdict: str
    weight: float
    errors: float

    @property
    def premise(self) -> str:
        return _all_of(self.conditions) or tr("always")


def leaf_rules(model: TreeModel) -> list[LeafRule]:
    """A rule for each leaf that predicts something, from left to right."""
    tree, rules = model.tree, []
    premises: list[tuple[Condition, ...]] = [()]
    for node, depth in tree.walk():
        if node:
            premises[depth:] = [_add_condition(premises[depth - 1], model.condition(node))]
        if not tree.n_children[node] and (tree.output[node].any() or not model.class_attribute.is_nominal):
            errors = model.errors(node)
            weight = float(tree.weights[node])
            rules.append(
                LeafRule(
                    node, premises[depth], model.prediction_text(node), weight, errors if errors > EPSILON else 0.0
                )
            )
    return rules


def class_rules(model: TreeModel) -> dict[str, list[LeafRule]]:
    """For each class that the tree predicts, the rules of which any one is enough."""
    found: dict[str, list[LeafRule]] = {label: [] for label in model.class_attribute.labels}
    for rule in leaf_rules(model):
        found.setdefault(rule.verdict, []).append(rule)
    return {label: rules for label, rules in found.items() if rules}


def rules_text(model: TreeModel, by_class: bool = False) -> str:
    """The tree as rules, in the user's language."""
    name = model.class_attribute.name
    if not model.tree.n_children[0]:
        return tr("Always {name} = {verdict}", name=name, verdict=model.prediction_text(0))
    if not by_class:
        return "\n".join(
            tr(
                "If {premise} then {name} = {verdict}  ({counts})",
                premise=rule.premise,
                name=name,
                verdict=rule.verdict,
                counts=format_counts(rule.weight, rule.errors),
            )
            for rule in leaf_rules(model)
        )
    either = f"\n{tr('or')} "
    return "\n\n".join(
        tr(
            "If {premise}\nthen {name} = {verdict}",
            premise=either.join(f"({rule.premise})" for rule in rules),
            name=name,
            verdict=label,
        )
        for label, rules in class_rules(model).items()
    )


def format_counts(weight: float, errors: float = 0, decimals: int = 2) -> str:
    """A leaf's weight and errors in words: `48 rows, 1 wrong`."""
    weight, errors = round(weight, decimals), round(errors, decimals)
    rows = Message("{count:,} row", "{count:,} rows", count=weight)
    return join_messages([rows, Message("{count:,} wrong", "{count:,} wrong", count=errors)], ", ") if errors else rows


def size_text(model: TreeModel) -> str:
    tree = model.tree
    sizes = [
        Message("{count:,} leaf", "{count:,} leaves", count=tree.leaves),
        Message("{count:,} node", "{count:,} nodes", count=len(tree)),
    ]
    if model.class_attribute.is_nominal:
        leaves = tree.counts[tree.n_children == 0]
        sizes.append(
            Message(
                "{count:,} training error",
                "{count:,} training errors",
                count=round(leaves.sum() - leaves.max(axis=1).sum(), 2),
            )
        )
    return join_messages(sizes, ", ")


def path_text(model: TreeModel, node: int) -> str:
    """What the rows at a node have in common."""
    conditions = reduce(_add_condition, map(model.condition, model.tree.path(node)), tuple[Condition, ...]())
    return _all_of(conditions) or tr("At the root")


def node_text(model: TreeModel, node: int) -> str:
    """The way to a node, its classes and its prediction, a line each."""
    counts, weight, labels = model.tree.counts[node], model.tree.weights[node], model.class_attribute.labels
    largest = [k for k in np.argsort(-counts, kind="stable")[: min(len(labels), MAX_CLASSES)] if counts[k] > EPSILON]
    shares = [
        Message(
            "    {label}: {weight} ({share:.0%})",
            label=labels[k],
            weight=rounded_numeral(counts[k], 2),
            share=counts[k] / weight,
        )
        for k in largest
    ]
    verdict = model.prediction_text(node)
    outcome = (
        Message("As a leaf it would predict: {verdict}", verdict=verdict)
        if model.tree.n_children[node]
        else Message("Predicts: {verdict}", verdict=verdict)
    )
    return join_messages([path_text(model, node), format_counts(weight), *shares, outcome], "\n")


def _all_of(conditions: tuple[Condition, ...]) -> str:
    return f" {tr('and')} ".join(condition.caption for condition in conditions)


def _add_condition(earlier: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """The conditions with one more, less any that it makes needless: `x <= 3` replaces `x <= 5`."""
    same = [old for old in earlier if old.attribute is new.attribute]
    if new.test in (CUT, BELOW) and new.branch < 2:
        same = [old for old in same if old.branch == new.branch]
        if any((old.value > new.value) == bool(new.branch) for old in same):
            return earlier
    elif new.test != ONE_LABEL or new.branch:
        same = []
    return (*(old for old in earlier if old not in same), new)
