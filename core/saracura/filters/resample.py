"""Random samples of the rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Applied, Dataset
from saracura.data.room import need_room
from saracura.filters.common import Seed, class_groups
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.java_random import JavaRandom
from saracura.schemes import Filter, Handles, Option

# More copies teach a learner nothing, and a slip of the finger must not make everything after it take hours.
MOST_COPIES = 100
ALWAYS_ALLOWED = 100_000


@dataclass(frozen=True)
class _Sampler(Filter):
    percent: Annotated[
        float, Option("The size of the sample, as a percentage of the rows.", flag="-Z", low=0, label="Sample size, %")
    ] = 100.0
    with_replacement: Annotated[bool, Option("Let a row be drawn more than once.", flag="-no-replacement")] = True
    invert: Annotated[
        bool, Option("Keep the rows that were not drawn. Only without replacement.", flag="-V", label="Keep the others")
    ] = False
    seed: Seed = 1

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.with_replacement and self.invert:
            raise SaracuraError("Resample can keep the other rows (-V) only without replacement (-no-replacement).")
        if not self.with_replacement and self.percent > 100:
            raise SaracuraError("Without replacement, a sample cannot be more than 100% of the rows.")
        if self.percent > 100:
            rows = int(len(data) * min(self.percent, 1e15) / 100)
            if rows > max(MOST_COPIES * len(data), ALWAYS_ALLOWED):
                raise SaracuraError(
                    f"A sample of over {ALWAYS_ALLOWED:,} rows can be at most {100 * MOST_COPIES:,}% of the table."
                )
            need_room(rows, len(data.attributes), "Take a smaller sample.")

    def _draw(self, rows: Ints, size: int, random: JavaRandom) -> Ints:
        if self.with_replacement:
            return rows[random.below(len(rows), size)]
        size = min(size, len(rows))
        others, sample = np.split(random.shuffled(rows, size), [len(rows) - size])
        return others if self.invert else sample


@dataclass(frozen=True)
class Resample(_Sampler):
    """Draw a random sample of the rows, by default with replacement.

    With replacement some rows come twice and about a third not at all, so this is no shuffle: Randomize is. Classify
    then draws the sample again inside each training fold, so that no copy of a test row is trained on.
    """

    group = "unsupervised instance"

    @property
    def leaks(self) -> bool:
        return self.with_replacement

    def _fit(self, data: Dataset) -> Applied:
        size = int(len(data) * self.percent / 100)
        return Applied(data.take(self._draw(np.arange(len(data)), size, JavaRandom(self.seed))))


@dataclass(frozen=True)
class SupervisedResample(_Sampler):
    """Draw a random sample of each class, keeping the classes' shares or evening them out.

    The rows come out grouped by class. Rows with no class are left out.
    """

    name = "supervised.Resample"
    group = "supervised instance"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS

    bias: Annotated[
        float,
        Option("0 keeps the classes' shares, and 1 makes them equal.", flag="-B", low=0, high=1, label="Even out by"),
    ] = 0.0

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        groups = [rows for rows in class_groups(data) if len(rows)]
        total, random = sum(map(len, groups)), JavaRandom(self.seed)
        drawn = [np.empty(0, np.int64)]
        for rows in groups:
            size = self.percent / 100 * ((1 - self.bias) * len(rows) + self.bias * total / len(groups))
            drawn.append(self._draw(rows, int(size), random))
        return Applied(data.take(np.concatenate(drawn)))
