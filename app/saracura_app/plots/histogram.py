"""An attribute's histogram, with its bars stacked by class."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import MISSING, Attribute, Dataset
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import join_messages, tr, translate
from saracura.runtime.numbers import rounded_numeral
from saracura.runtime.phrases import count_rows
from saracura.stats.histogram import Histogram
from saracura_app import theme
from saracura_app.plots.axis import CountTitle
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot

# With more bars than this, the counts above them would run into each other.
MAX_COUNTS = 20


class HistogramPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Histogram"), zoom=False)

    def show_histogram(self, bars: Histogram, data: Dataset) -> None:
        keys, totals = keys_of(bars, data), bars.heights.sum(axis=1)
        is_coloured = bars.classes != (MISSING,)
        axis = Attribute.nominal(bars.attribute.name, bars.bars) if bars.edges is None else bars.attribute
        self.reset(axis, tr("Weight") if data.is_weighted else CountTitle(tr("Rows")), keys if is_coloured else ())
        heading = (
            tr("Histogram, coloured by {name}", name=data.class_attribute.name) if is_coloured else tr("Histogram")
        )
        if bars.left_out:
            heading = tr(
                "{heading} ({count:,} rarer value not shown)",
                "{heading} ({count:,} rarer values not shown)",
                count=bars.left_out,
                heading=heading,
            )
        self.heading.setText(heading)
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
                self.text(centre, total, rounded_numeral(total, 1) if total else "", anchor=(0.5, 0.9))
        margin = (rights[0] - lefts[0]) * 0.2
        self.set_range((lefts[0] - margin, rights[-1] + margin), (totals.max() / 50, totals.max() * 1.1))
        self.describe = lambda x, _: describe_bar(bars, keys, x)


def keys_of(bars: Histogram, data: Dataset) -> list[Key]:
    """The name and colour of each part of the bars."""
    if bars.classes == (MISSING,):
        return [Key("", QColor(theme.current().accent))]
    labels, colours = data.class_attribute.labels, theme.class_colours(data.class_attribute)
    rest = Key(
        tr("other or missing") if len(labels) >= len(bars.classes) else tr("missing"), QColor(theme.current().faint)
    )
    return [rest if k == MISSING else Key(labels[k], colours[k]) for k in bars.classes]


def why_empty(bars: Histogram) -> str:
    return tr("Strings only name the rows") if bars.attribute.is_string else tr("No known values")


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
        tr(
            "{label}: {weight} ({share:.0%})",
            label=key.text,
            weight=rounded_numeral(height, 2),
            share=height / heights.sum(),
        )
        for key, height in zip(keys, heights, strict=True)
        if height and key.text
    ]
    title = join_messages([bars.attribute.name, bars.bars[hits[0]]], ": ")
    return join_messages([title, translate(count_rows(round(heights.sum(), 2))), *parts], "\n")
