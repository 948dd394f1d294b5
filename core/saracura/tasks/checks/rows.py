"""Duplicated rows, and classes with few rows."""

from collections.abc import Iterator

import numpy as np

from saracura.data import Dataset
from saracura.data.columns import label_weights
from saracura.data.positive import find_rare_label
from saracura.evaluation.copies import find_duplicated, fingerprints, list_row_names
from saracura.history.edits.rows import DeleteRows
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.tasks.checks.finding import Finding, Remedy, Topic, write_attributes

MIN_ROWS = 30


def find_duplicates(data: Dataset) -> Iterator[Finding]:
    if (keys := find_duplicated([data])) is None:
        return
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    copies = np.flatnonzero(firsts[kinds] != np.arange(len(data)))
    originals = firsts[kinds[copies]]
    differing = [j for j in list_row_names(data) if ((own := fingerprints(data, [j]))[copies] != own[originals]).any()]
    names = tuple(data.attributes[j].name for j in differing)
    label = Message("Remove the copy", "Remove the copies", count=len(copies))
    if differing:
        text = Message(
            "{count:,} row repeats an earlier one in all but {names}, which flatters any test.",
            "{count:,} rows repeat earlier ones in all but {names}, which flatters any test.",
            count=len(copies),
            names=quote_names(names),
        )
        filters = Remedy.of_filters(label, ["Remove", "-R", write_attributes(data, differing)], ["RemoveDuplicates"])
        remedy = Remedy(label, filters.flags, (DeleteRows(copies),))
    else:
        text = Message(
            "{count:,} row is a copy of an earlier one, which flatters any test.",
            "{count:,} rows are copies of earlier ones, which flatters any test.",
            count=len(copies),
        )
        remedy = Remedy.of_filters(label, ["RemoveDuplicates"])
    yield Finding(Topic.DUPLICATES, text, names, (remedy,))


def find_rare_class(data: Dataset) -> Iterator[Finding]:
    if len(data) < MIN_ROWS or (rare := find_rare_label(data)) is None:
        return
    weights, target = label_weights(data, data.class_position), data.class_attribute
    text = Message(
        "Only {share:.1%} of the rows have {label} as their {name}, so a model can look accurate and miss them all.",
        share=weights[rare] / weights.sum(),
        label=quote_briefly(target.labels[rare]),
        name=quote_briefly(target.name),
    )
    remedy = Remedy.of_filters(Message("Balance the classes"), ["ClassBalancer"])
    yield Finding(Topic.RARE_CLASS, text, (target.name,), (remedy,))
