"""Attributes with next to nothing in them."""

from collections.abc import Iterator

from saracura.data import Dataset
from saracura.runtime.arrays import Bools
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.tasks.checks.finding import Finding, Remedy, Topic, offer, write_attributes
from saracura.tasks.checks.profile import Profile

MIN_ROWS = 10
# A small table needs what little each attribute has, so there it must be emptier.
MOSTLY, NEARLY_ALL, SMALL_TABLE = 0.7, 0.9, 100


def find_empty(data: Dataset, profile: Profile) -> Iterator[Finding]:
    is_empty = profile.missing >= (NEARLY_ALL if len(data) < SMALL_TABLE else MOSTLY) * len(data)
    # With one label, a blank is an answer: the item is not in the basket.
    found = [j for j in _list_inputs(data, profile, is_empty) if len(data.attributes[j].labels) != 1]
    if found:
        names = quote_names([data.attributes[j].name for j in found])
        text = Message("{names} is mostly empty.", "{names} are mostly empty.", names=names, count=len(found))
        yield from _offer_removal(data, Topic.EMPTY, text, found)


def find_constant(data: Dataset, profile: Profile) -> Iterator[Finding]:
    if found := _list_inputs(data, profile, (profile.low == profile.high) & (profile.missing == 0)):
        text = Message(
            "{names} has the same value in every row.",
            "{names} each have the same value in every row.",
            names=quote_names([data.attributes[j].name for j in found]),
            count=len(found),
        )
        yield from _offer_removal(data, Topic.CONSTANT, text, found)


def _list_inputs(data: Dataset, profile: Profile, chosen: Bools) -> list[int]:
    return [j for j in profile.positions[chosen].tolist() if j != data.class_index] if len(data) >= MIN_ROWS else []


def _offer_removal(data: Dataset, topic: Topic, text: str, positions: list[int]) -> Iterator[Finding]:
    def remove(label: str, positions: list[int]) -> Remedy:
        return Remedy.of_filters(label, ["Remove", "-R", write_attributes(data, positions)])

    if len(positions) < len(data.attributes):
        names = tuple(data.attributes[j].name for j in positions)
        whole = remove(Message("Remove it", "Remove them", count=len(names)), positions)
        parts = (remove(Message("Remove {name}", name=quote_briefly(data.attributes[j].name)), [j]) for j in positions)
        yield Finding(topic, text, names, offer(whole, parts))
