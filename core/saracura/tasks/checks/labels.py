"""Labels that look like other labels, misspelt."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from saracura.data import Dataset, Kind
from saracura.data.columns import known_values
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly
from saracura.tasks.checks.finding import Finding, Remedy, Topic, list_briefly, offer, write_attributes

MAX_LABELS = 2000
# Among more labels than this, many differ by a letter, as towns and surnames do.
MAX_LABELS_FOR_TYPOS = 60
# A slip is this many times rarer than the label that was meant.
TIMES_RARER = 5
MIN_LETTERS = 4


def find_misspellings(data: Dataset) -> Iterator[Finding]:
    used = (*data.inputs, *([] if data.class_index is None else [data.class_index]))
    slips = [(j, *slip) for j in used if data.kinds[Kind.NOMINAL][j] for slip in _list_slips(data, j)]
    if not slips:
        return
    places = [
        Message(
            "{wrong} for {right} in {name}",
            wrong=quote_briefly(wrong),
            right=quote_briefly(right),
            name=quote_briefly(data.attributes[j].name),
        )
        for j, wrong, right in slips
    ]
    text = Message(
        "A label looks misspelt: {places}.",
        "{count:,} labels look misspelt: {places}.",
        places=list_briefly(places),
        count=len(slips),
    )
    filters = [
        ["ReplaceValue", "-R", write_attributes(data, [j]), "-F", wrong, "-T", right] for j, wrong, right in slips
    ]
    parts = (
        Remedy.of_filters(
            Message("Merge {wrong} into {right}", wrong=quote_briefly(wrong), right=quote_briefly(right)), words
        )
        for (_, wrong, right), words in zip(slips, filters, strict=True)
    )
    whole = Remedy.of_filters(Message("Merge the labels"), *filters)
    names = tuple(dict.fromkeys(data.attributes[j].name for j, _, _ in slips))
    yield Finding(Topic.MISSPELT, text, names, offer(whole, parts))


def _list_slips(data: Dataset, j: int) -> list[tuple[str, str]]:
    """Each label of an attribute that looks misspelt, with the one that was meant."""
    labels = data.attributes[j].labels
    if len(labels) > MAX_LABELS or not (pairs := _pair_lookalikes(labels)):
        return []
    counts = np.bincount(known_values(data, j)[0], minlength=len(labels))
    meant: dict[int, int] = {}
    for first, second, is_sure in sorted(pairs, key=lambda pair: -max(counts[pair[0]], counts[pair[1]])):
        wrong, right = (first, second) if counts[first] < counts[second] else (second, first)
        if counts[wrong] and (is_sure or TIMES_RARER * counts[wrong] <= counts[right]) and wrong not in meant.values():
            meant.setdefault(wrong, meant.get(right, right))
    return [(labels[wrong], labels[right]) for wrong, right in sorted(meant.items())]


@lru_cache(maxsize=64)
def _pair_lookalikes(labels: tuple[str, ...]) -> list[tuple[int, int, bool]]:
    """The pairs of labels that look alike, each with whether they mean the same however often each occurs."""
    plain = [_simplify(label) for label in labels]
    firsts: dict[str, list[int]] = {}
    for k, text in enumerate(plain):
        firsts.setdefault(text, []).append(k)
    # AA, Aa and aa are three genotypes, and A and a may be two answers.
    pairs = [
        (a, b, len(text) > 1 and _has_usual_case(labels[a]) and _has_usual_case(labels[b]))
        for text, alike in firsts.items()
        for a, b in combinations(alike, 2)
        if text and not _are_genotypes([labels[k] for k in alike])
    ]
    if len(labels) <= MAX_LABELS_FOR_TYPOS:
        words = [k for k, text in enumerate(plain) if len(text) >= MIN_LETTERS - 1]
        pairs += [(a, b, False) for a, b in combinations(words, 2) if _is_typo(plain[a], plain[b])]
    return pairs


def _has_usual_case(label: str) -> bool:
    """Whether no capital follows a small letter. Where one does, as in hId or mL, case may carry meaning."""
    return not re.search("[a-z][A-Z]", label)


def _are_genotypes(alike: Sequence[str]) -> bool:
    return all(re.fullmatch(r"(?i)(?:([a-z])\1)+", label) for label in alike)


def _simplify(label: str) -> str:
    """A label without its case, its accents, a final stop, and the differences between marks that part words."""
    letters = unicodedata.normalize("NFKD", label).casefold()
    bare = re.sub("[\u0300-\u036f]", "", letters)
    return " ".join(re.sub(r"(?<=[a-z])[-_](?=[a-z])", " ", bare).split()).rstrip(".")


def _is_typo(one: str, other: str) -> bool:
    """Whether two labels differ in one word, by a letter that is missing, wrong or swapped with the next."""
    if one == other or abs(len(one) - len(other)) > 1 or one[0] != other[0]:
        return False
    if one.replace(" ", "") == other.replace(" ", ""):
        return not any(map(str.isdigit, one))
    if one.count(" ") != other.count(" "):
        return False
    differing = [pair for pair in zip(one.split(), other.split(), strict=True) if pair[0] != pair[1]]
    short, long = sorted(differing[0], key=len)
    if len(differing) > 1 or len(long) < MIN_LETTERS or not (short + long).isalpha() or set(long) <= set("ivx"):
        return False
    at = next((k for k, letter in enumerate(short) if letter != long[k]), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    is_swap = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    # Short words that differ in a letter are often both real: Iran and Iraq.
    return is_swap or (len(long) > MIN_LETTERS and short[at + 1 :] == long[at + 1 :])
