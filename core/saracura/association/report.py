"""Rules as Weka's report, and what a user should be told about them."""

from collections.abc import Iterator

from saracura.association.associator import RuleSet
from saracura.association.items import NO_ITEM
from saracura.association.rule_table import RuleTable
from saracura.data.baskets import find_present_values, marks_absence
from saracura.runtime.numbers import format_count, format_exact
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
    return f"support {rules.sets.min_count / max(len(rules.data), 1):.3g} ({format_count(rules.sets.min_count, 'row')})"


def notes(rules: RuleSet) -> list[str]:
    """Why the list is empty or cut short, and whether absent items fill it."""
    ended, said = rules.search, []
    if not len(rules):
        said.append(_why_none(rules))
    elif ended.found > len(rules) or not ended.is_lowest:
        found = ("" if ended.is_counted else "more than ") + f"{ended.found:,}"
        cut = f"the best of {found}" if ended.found > len(rules) else "all there are"
        lower = "" if ended.is_lowest else ", and a lower support may have more"
        said.append(
            f"The list was cut at {format_count(len(rules), 'rule')}: {cut} at {support_text(rules)}{lower}. "
            "Raise the number of rules (-N) to see more."
        )
    if _is_about_absence(rules):
        said.append("Some rules are about absent items. 'Ignore absent items' (-ignore-absent) leaves those out.")
    return said


def _why_none(rules: RuleSet) -> str:
    ended, levels = rules.search, len(rules.sets.level_sizes)
    if not len(rules.data) or len({item.attribute for item in rules.items}) < 2:
        return "No rules were found: a rule needs rows, and items of at least two nominal attributes."
    if ended.max_items < 2:
        return "No rules were found: a rule has at least two items. Raise the most items (-I)."
    if levels < 2 and rules.sets.min_count == 1:
        return "No rules were found: no row holds two items that count. See which labels are items, in the options."
    if levels < 2:
        return (
            f"No rules were found: no two items are together at {support_text(rules)}. Lower the lowest support (-M)."
        )
    if ended.max_count < rules.sets.min_count:
        return (
            "No rules were found: the highest support (-U) is below the lowest (-M). Raise the one or lower the other."
        )
    support = " or the lowest support (-M)" if rules.sets.min_count > 1 else ""
    upper = ", or raise the highest support (-U)" if ended.max_count < len(rules.data) else ""
    return (
        f"No rules were found: none at {support_text(rules)} reaches a {ended.metric} of "
        f"{format_exact(ended.min_metric)}. Lower the minimum metric (-C){support}{upper}."
    )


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
