"""Named values as horizontal bars, the first at the top."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import Attribute
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import join_messages, tr
from saracura.runtime.numbers import rounded_numeral
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot, Span

# A few bars keep to the top, rather than swelling to fill the plot.
MIN_PLACES = 8


def draw_bars(
    plot: Plot,
    measure: str,
    names: Sequence[str],
    values: Floats,
    colours: Sequence[QColor],
    kinds: Ints,
    keys: Sequence[Key] = (),
    span: Span | None = None,
) -> None:
    """Start a new picture. A bar's kind picks its colour, and its height is its index counted from the last."""
    names, values, kinds, positions = names[::-1], values[::-1], kinds[::-1], np.arange(len(names))
    plot.reset(measure, Attribute.nominal(tr("Attribute"), names), keys)
    for kind, colour in enumerate(colours):
        if (some := kinds == kind).any():
            plot.bars(0, values[some], positions[some] - 0.35, positions[some] + 0.35, colour)
    plot.rule(0)
    for position, value in enumerate(values.tolist()):
        plot.text(value, position, rounded_numeral(value, 3), (1 if value < 0 else 0, 0.5))
    low, high = span or (values.min(initial=0), values.max(initial=0))
    room = 0.08 * (high - low) or 1
    plot.set_range((low - room * (low < 0), high + room), (min(len(names) - MIN_PLACES, 0) - 0.6, len(names) - 0.4))

    def describe(_: float, y: float) -> str:
        at = round(y)
        return join_messages([names[at], rounded_numeral(values[at], 4)], ": ") if 0 <= at < len(names) else ""

    plot.describe = describe
