"""The options and the drawing that the two Resample filters share."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.data.limits import check_dense_size
from saracura.filters.shared.common import Seed
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Filter, Option

# More copies teach a learner nothing, and a slip of the finger must not make everything after it take hours.
MAX_COPIES = 100
ALWAYS_ALLOWED = 100_000


@dataclass(frozen=True)
class Sampler(Filter):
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
            raise SaracuraError(
                Message("Resample can keep the other rows (-V) only without replacement (-no-replacement).")
            )
        if not self.with_replacement and self.percent > 100:
            raise SaracuraError(Message("Without replacement, a sample cannot be more than 100% of the rows."))
        if self.percent > 100:
            rows = int(len(data) * min(self.percent, 1e15) / 100)
            if rows > max(MAX_COPIES * len(data), ALWAYS_ALLOWED):
                raise SaracuraError(
                    Message(
                        "A sample of over {rows:,} rows can be at most {limit:,}% of the table.",
                        rows=ALWAYS_ALLOWED,
                        limit=100 * MAX_COPIES,
                    )
                )
            check_dense_size(rows, len(data.attributes), Message("Take a smaller sample."))

    def _draw(self, rows: Ints, size: int, random: JavaRandom) -> Ints:
        if self.with_replacement:
            return rows[random.draw_below(len(rows), size)]
        size = min(size, len(rows))
        others, sample = np.split(random.shuffle(rows, size), [len(rows) - size])
        return others if self.invert else sample
