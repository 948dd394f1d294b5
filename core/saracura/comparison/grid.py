"""The grid of Weka's Experimenter: tables by schemes, each tested against a base scheme."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from saracura.comparison.estimates import estimate_mean, fold_deviation
from saracura.comparison.experiment import Experiment
from saracura.data import Dataset
from saracura.data.tabulate import distinct_names, tabulate
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import fixed_numeral

HIGHER, LOWER = "v", "*"
BLANK = "–"


class Cell(NamedTuple):
    mean: float
    deviation: float
    """Over all the folds."""
    mark: str | None
    """`HIGHER` or `LOWER` than the base, or empty for a tie. None if there was no test."""


@dataclass(frozen=True)
class Grid:
    experiment: Experiment
    base: int
    cells: Mapping[tuple[int, int], Cell]
    """By table and scheme. A scheme with no results on a table has no cell."""

    @property
    def schemes(self) -> list[int]:
        """In the order of the columns: the base first."""
        return [self.base, *(k for k in range(len(self.experiment.schemes)) if k != self.base)]

    def outcome(self, table: int, scheme: int) -> int | None:
        """1 for a win over the base, 0 for a tie and -1 for a loss. None if there was no test."""
        if (cell := self.cells.get((table, scheme))) is None or cell.mark is None:
            return None
        if not cell.mark:
            return 0
        return 1 if (cell.mark == LOWER) == self.experiment.measure(table).lower_is_better else -1

    def record(self, scheme: int) -> tuple[int, int, int]:
        """A scheme's wins, ties and losses against the base."""
        outcomes = [self.outcome(table, scheme) for table in range(len(self.experiment.tables))]
        return outcomes.count(1), outcomes.count(0), outcomes.count(-1)

    def to_table(self, deviations: bool = False) -> Dataset:
        """The grid as people read it: a row for each table, and then the counts."""
        experiment, titles, tables = self.experiment, self.experiment.titles, range(len(self.experiment.tables))
        measures = [experiment.measure(table) for table in tables]
        # Where less is better, a v is a loss, so Weka's count of the marks runs the other way.
        counts = {Message("(v/ /*)"): -1} if all(each.lower_is_better for each in measures) else {}
        counts[Message("Wins/ties/losses")] = 1
        columns: list[tuple[str, list[str]]] = [(Message("Table"), [*experiment.tables, *counts])]
        if len({each.label for each in measures}) > 1:
            columns.append((Message("Measure"), [*(each.label for each in measures), *[BLANK] * len(counts)]))
        for k in self.schemes:
            records = [
                BLANK if k == self.base else "({}/{}/{})".format(*self.record(k)[::way]) for way in counts.values()
            ]
            columns.append((titles[k], [*(self._write_cell(table, k, deviations) for table in tables), *records]))
        names = distinct_names(name for name, _ in columns)
        return tabulate(dict(zip(names, (cells for _, cells in columns), strict=True)), "grid")

    def _write_cell(self, table: int, scheme: int, deviations: bool) -> str:
        if (cell := self.cells.get((table, scheme))) is None:
            return Message("failed") if self.experiment.failure(table, scheme) else BLANK
        decimals = self.experiment.measure(table).decimals
        text = fixed_numeral(cell.mean, decimals)
        if deviations and not math.isnan(cell.deviation):
            text = Message("{mean} ({deviation})", mean=text, deviation=fixed_numeral(cell.deviation, decimals))
        return Message("{figure} {mark}", figure=text, mark=cell.mark) if cell.mark else text


def make_grid(experiment: Experiment, base: int | None = None) -> Grid:
    """Test every scheme against the base, which is the design's unless given. As in Weka, each test stands alone."""
    base = (experiment.design.base or 0) if base is None else base
    check_base(base, len(experiment.schemes))

    def find_mark(table: int, scheme: int) -> str | None:
        if scheme == base or (difference := estimate_mean(experiment, table, scheme, base)).count < 2:
            return None
        return "" if difference.p > experiment.design.level else HIGHER if difference.mean > 0 else LOWER

    cells = {
        (table, k): Cell(estimate.mean, fold_deviation(experiment, table, k), find_mark(table, k))
        for table in range(len(experiment.tables))
        for k in range(len(experiment.schemes))
        if (estimate := estimate_mean(experiment, table, k)).count
    }
    return Grid(experiment, base, cells)


def check_base(base: int, schemes: int) -> None:
    if not 0 <= base < schemes:
        raise SaracuraError(
            Message("The base must be one of the {schemes:,} schemes, of which the baseline is last.", schemes=schemes)
        )
