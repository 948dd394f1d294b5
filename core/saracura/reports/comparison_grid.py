"""The grid of tables by schemes, in words and as text."""

from saracura.comparison.grid import Grid
from saracura.reports.tables import as_text
from saracura.runtime.messages import Message


def grid_heading(grid: Grid) -> str:
    experiment, base = grid.experiment, grid.experiment.titles[grid.base]
    labels = {experiment.measure(table).label for table in range(len(experiment.tables))}
    if len(labels) > 1:
        return Message("Every scheme against {base}", base=base)
    return Message("{measure}, against {base}", measure=labels.pop(), base=base)


def grid_key(grid: Grid) -> list[str]:
    """What the marks mean."""
    experiment = grid.experiment
    base, level = experiment.titles[grid.base], experiment.design.level
    directions = {experiment.measure(table).lower_is_better for table in range(len(experiment.tables))}
    if directions == {True}:
        marks = Message("v: significantly higher than {base}, so worse. *: lower, so better.", base=base)
    elif directions == {False}:
        marks = Message("v: significantly higher than {base}, so better. *: lower, so worse.", base=base)
    else:
        marks = Message(
            "v: significantly higher than {base}. *: lower. The measure decides which is better.", base=base
        )
    test = Message("Each mark is one corrected resampled t test at level {level}, as in Weka.", level=level)
    return [marks, test, Message("The verdicts allow for the number of pairs, so they may claim less.")]


def grid_lines(grid: Grid) -> list[str]:
    return [as_text(grid.to_table(deviations=True), {}), "", "Standard deviations are in brackets.", *grid_key(grid)]
