"""An attribute's histogram, with its bars stacked by class."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import MISSING, Attribute, Dataset
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_count, format_rounded
from saracura.stats.histogram import Histogram
from saracura_app import theme
from saracura_app.plots.axis import CountTitle
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot

# With more bars than this, the counts above them would run into each other.
MAX_COUNTS = 20


class HistogramPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Histogram", zoom=False)

    def show_histogram(self, bars: Histogram, data: Dataset) -> None:
        keys, totals = keys_of(bars, data), bars.heights.sum(axis=1)
        is_coloured = bars.classes != (MISSING,)
        axis = Attribute.nominal(bars.attribute.name, bars.bars) if bars.edges is None else bars.attribute
        self.reset(axis, "Weight" if data.is_weighted else CountTitle("Rows"), keys if is_coloured else ())
        self.heading.setText(
            "Histogram"
            + (f", coloured by {data.class_attribute.name}" if is_coloured else "")
            + (f" ({format_count(bars.left_out, 'rarer value')} not shown)" if bars.left_out else "")
        )
        if not totals.any():
            self.say(why_empty(bars))
            return
        lefts, rights = sides(bars)
        tops = bars.heights.cumsum(axis=1)
        for k, key in enumerate(keys):
            if (some := bars.heights[:, k] > 0).any():
                self.bars(lefts[some], rights[some], (tops - bars.heights)[some, k], tops[some, k], key.colour)
        if len(totals) <= MAX_COUNTS and totals.max() < (1e6 if len(totals) < 10 else 1e3):
            for centre, total in zip((lefts + rights) / 2, totals, strict=True):
                self.text(centre, total, format_rounded(total, 1) if total else "", anchor=(0.5, 0.9))
        margin = (rights[0] - lefts[0]) * 0.2
        self.set_range((lefts[0] - margin, rights[-1] + margin), (totals.max() / 50, totals.max() * 1.1))
        self.describe = lambda x, _: describe_bar(bars, keys, x)


def keys_of(bars: Histogram, data: Dataset) -> list[Key]:
    """The name and colour of each part of the bars."""
    if bars.classes == (MISSING,):
        return [Key("", QColor(theme.current().accent))]
    labels, colours = data.class_attribute.labels, theme.class_colours(data.class_attribute)
    rest = Key("other or missing" if len(labels) >= len(bars.classes) else "missing", QColor(theme.current().faint))
    return [rest if k == MISSING else Key(labels[k], colours[k]) for k in bars.classes]


def why_empty(bars: Histogram) -> str:
    return "Strings only name the rows" if bars.attribute.is_string else "No known values"


def sides(bars: Histogram) -> tuple[Floats, Floats]:
    """Where each bar starts and ends. Ranges of numbers touch, and labels stand apart."""
    if bars.edges is not None:
        return bars.edges[:-1], bars.edges[1:]
    positions = np.arange(len(bars.bars), dtype=np.float64)
    return positions - 0.36, positions + 0.36


def describe_bar(bars: Histogram, keys: list[Key], x: float) -> str:
    lefts, rights = sides(bars)
    hits = np.flatnonzero((lefts <= x) & (x < rights))
    if not len(hits):
        return ""
    heights = bars.heights[hits[0]]
    parts = [
        f"{key.text}: {format_rounded(height, 2)} ({height / heights.sum():.0%})"
        for key, height in zip(keys, heights, strict=True)
        if height and key.text
    ]
    return "\n".join([f"{bars.attribute.name}: {bars.bars[hits[0]]}", format_count(heights.sum(), "row"), *parts])
