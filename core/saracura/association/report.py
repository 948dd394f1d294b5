"""Rules as Weka's report, and what a user should be told about them."""

from collections.abc import Iterator

from saracura.association.associator import RuleSet
from saracura.association.items import NO_ITEM
from saracura.association.rule_table import RuleTable
from saracura.data.baskets import find_present_values, marks_absence
from saracura.runtime.messages import Message, declared, join_messages
from saracura.text.layout import run_information, section

MAX_LINES = 100_000
"""How many lines of each list a window's report shows."""


def report_lines(rules: RuleSet, limit: int | None = None) -> Iterator[str]:
    """Yield the report line by line, since it can be longer than memory."""
    yield run_information(rules.scheme, rules.data)
    yield "=== Associator model (full training set) ===\n"
    yield from rules.scheme.report_lines(rules, limit)
    if said := notes(rules):
        yield "\n" + section("Notes", said)


def window_report(table: RuleTable) -> str:
    return "\n".join(report_lines(table.rules, MAX_LINES))


def support_text(rules: RuleSet) -> str:
    return Message(
        "support {support:.3g} ({count:,} row)",
        "support {support:.3g} ({count:,} rows)",
        count=rules.sets.min_count,
        support=rules.sets.min_count / max(len(rules.data), 1),
    )


def notes(rules: RuleSet) -> list[str]:
    """Why the list is empty or cut short, and whether absent items fill it."""
    ended, said = rules.search, []
    if not len(rules):
        said.append(_why_none(rules))
    elif ended.found > len(rules) or not ended.is_lowest:
        said.append(_why_cut(rules))
    if _is_about_absence(rules):
        said.append(
            Message("Some rules are about absent items. 'Ignore absent items' (-ignore-absent) leaves those out.")
        )
    return said


def _why_cut(rules: RuleSet) -> str:
    ended, support = rules.search, support_text(rules)
    cut = Message("The list was cut at {count:,} rule.", "The list was cut at {count:,} rules.", count=len(rules))
    if ended.found <= len(rules):
        among = Message("These are all there are at {support}.", support=support)
    elif ended.is_counted:
        among = Message("These are the best of {found:,} at {support}.", found=ended.found, support=support)
    else:
        among = Message("These are the best of more than {found:,} at {support}.", found=ended.found, support=support)
    lower = "" if ended.is_lowest else Message("A lower support may have more.")
    return join_messages([cut, among, lower, Message("Raise the number of rules (-N) to see more.")])


def _why_none(rules: RuleSet) -> str:
    ended, levels = rules.search, len(rules.sets.level_sizes)
    if not len(rules.data) or len({item.attribute for item in rules.items}) < 2:
        return Message("No rules were found: a rule needs rows, and items of at least two nominal attributes.")
    if ended.max_items < 2:
        return Message("No rules were found: a rule has at least two items. Raise the most items (-I).")
    if levels < 2 and rules.sets.min_count == 1:
        return Message(
            "No rules were found: no row holds two items that count. See which labels are items, in the options."
        )
    if levels < 2:
        return Message(
            "No rules were found: no two items are together at {support}. Lower the lowest support (-M).",
            support=support_text(rules),
        )
    if ended.max_count < rules.sets.min_count:
        return Message(
            "No rules were found: the highest support (-U) is below the lowest (-M). Raise the one or lower the other."
        )
    cause = Message(
        "No rules were found: none at {support} reaches a {metric} of {minimum}.",
        support=support_text(rules),
        metric=declared(ended.metric),
        minimum=ended.min_metric,
    )
    lower = (
        Message("Lower the minimum metric (-C) or the lowest support (-M).")
        if rules.sets.min_count > 1
        else Message("Lower the minimum metric (-C).")
    )
    upper = Message("Or raise the highest support (-U).") if ended.max_count < len(rules.data) else ""
    return join_messages([cause, lower, upper])


def _is_about_absence(rules: RuleSet) -> bool:
    if rules.scheme.ignore_absent or not marks_absence(rules.data):
        return False
    used = (rules.items[i] for i in set(rules.members[:10_000].ravel().tolist()) - {NO_ITEM})
    answers = (
        (item, find_present_values(rules.data, item.attribute))
        for item in used
        if item.attribute != rules.search.class_index
    )
    return any(yes is not None and item.values[0] not in yes for item, yes in answers)
