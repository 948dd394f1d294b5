"""A tree in words: as rules, one for each leaf or for each class, and node by node."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from saracura.models.trees.tree import CUT, EPSILON, ONE_LABEL, Condition, TreeModel
from saracura.runtime.numbers import format_count, format_rounded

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
        return " and ".join(condition.text() for condition in self.conditions) or "always"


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
    name = model.class_attribute.name
    if not model.tree.n_children[0]:
        return f"Always {name} = {model.prediction_text(0)}"
    if not by_class:
        return "\n".join(
            f"If {rule.premise} then {name} = {rule.verdict}  ({format_counts(rule.weight, rule.errors)})"
            for rule in leaf_rules(model)
        )
    return "\n\n".join(
        "If " + "\nor ".join(f"({rule.premise})" for rule in rules) + f"\nthen {name} = {label}"
        for label, rules in class_rules(model).items()
    )


def format_counts(weight: float, errors: float = 0, decimals: int = 2) -> str:
    """A leaf's weight and errors in words: `48 rows, 1 wrong`."""
    weight, errors = round(weight, decimals), round(errors, decimals)
    return format_count(weight, "row") + (f", {format_rounded(errors, decimals)} wrong" if errors else "")


def size_text(model: TreeModel) -> str:
    tree = model.tree
    text = f"{format_count(tree.leaves, 'leaf', 'leaves')}, {format_count(len(tree), 'node')}"
    if not model.class_attribute.is_nominal:
        return text
    leaves = tree.counts[tree.n_children == 0]
    return f"{text}, {format_count(round(leaves.sum() - leaves.max(axis=1).sum(), 2), 'training error')}"


def path_text(model: TreeModel, node: int) -> str:
    """What the rows at a node have in common."""
    conditions = reduce(_add_condition, map(model.condition, model.tree.path(node)), tuple[Condition, ...]())
    return " and ".join(condition.text() for condition in conditions) or "At the root"


def node_text(model: TreeModel, node: int) -> str:
    """The way to a node, its classes and its prediction, a line each."""
    counts, weight, labels = model.tree.counts[node], model.tree.weights[node], model.class_attribute.labels
    largest = [k for k in np.argsort(-counts, kind="stable")[: min(len(labels), MAX_CLASSES)] if counts[k] > EPSILON]
    shares = [f"    {labels[k]}: {format_rounded(counts[k], 2)} ({counts[k] / weight:.0%})" for k in largest]
    verb = "As a leaf it would predict" if model.tree.n_children[node] else "Predicts"
    return "\n".join([path_text(model, node), format_counts(weight), *shares, f"{verb}: {model.prediction_text(node)}"])


def _add_condition(earlier: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """The conditions with one more, less any that it makes needless: `x <= 3` replaces `x <= 5`."""
    same = [old for old in earlier if old.attribute is new.attribute]
    if new.test == CUT and new.branch < 2:
        same = [old for old in same if old.branch == new.branch]
        if any((old.value > new.value) == bool(new.branch) for old in same):
            return earlier
    elif new.test != ONE_LABEL or new.branch:
        same = []
    return (*(old for old in earlier if old not in same), new)
