"""The check of the data: what in a table could mislead, worst first, each with its fix."""

from saracura.formats import Reading
from saracura.history.arguments import Table, as_document
from saracura.history.role_steps import choose_class
from saracura.tasks.checks import codes, columns, giveaways, labels, roles, rows
from saracura.tasks.checks.finding import Finding, Findings, Remedy, Topic
from saracura.tasks.checks.profile import Profile
from saracura.tasks.checks.reading import report_reading

__all__ = ["Finding", "Findings", "Remedy", "Topic", "check"]


def check(data: Table, reading: Reading | None = None) -> Findings:
    """What in a table could mislead, worst first. A clean table has no findings.

    Each finding has `remedies`, and a remedy's `step` can be applied to a `Document`. With the `reading` of the
    table's file, the findings include what was assumed in reading it.
    """
    document = as_document(data)
    table = document.settled
    # Such a step may repeat rows on purpose, and is fitted again in each fold.
    is_resampled = any(step.leaks and not change.transform for step, change in document.history[: document.cursor])
    found = [*roles.report_roles(table)]
    if len(table) and table.attributes:
        if table.class_index is not None:
            # As every evaluation does, take a class of two numbers for one of two labels.
            table = choose_class(table, table.class_attribute.name).apply(table)
        profile = Profile.of(table)
        found += [
            *giveaways.find_giveaways(table),
            *(() if is_resampled else rows.find_duplicates(table)),
            *codes.find_missing_codes(table, profile),
            *labels.find_misspellings(table),
            *codes.find_coded_numbers(table, profile),
            *rows.find_rare_class(table),
            *roles.offer_texts(table),
            *columns.find_empty(table, profile),
            *columns.find_constant(table, profile),
        ]
    found += report_reading(reading, table) if reading else ()
    return Findings(sorted(found, key=lambda finding: list(Topic).index(finding.topic)))
