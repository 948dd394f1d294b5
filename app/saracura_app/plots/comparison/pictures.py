"""The pictures of a comparison. Each function draws one and gives its caption."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from PySide6.QtGui import QColor

from saracura.comparison.analysis import Comparison, classical_estimate
from saracura.comparison.estimates import deviation
from saracura.data import Attribute
from saracura.data.tabulate import tabulate
from saracura.reports.comparison import classical_levels, confidence
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, tr, translate
from saracura.stats.histogram import histogram
from saracura_app import theme
from saracura_app.plots.axis import CountTitle
from saracura_app.plots.histogram import sides
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points


@dataclass(frozen=True)
class Subject:
    """What a picture is about: a table and, for some pictures, one scheme or two."""

    comparison: Comparison
    table: int
    a: int = 0
    b: int = 0

    @cached_property
    def titles(self) -> list[str]:
        return list(map(translate, self.comparison.experiment.titles))

    @property
    def label(self) -> str:
        return translate(self.comparison.experiment.measure(self.table).label)

    @property
    def schemes(self) -> list[int]:
        """Those under test that have results."""
        return [k for k in range(self.comparison.experiment.baseline) if (self.table, k) in self.comparison.means]

    def key(self, scheme: int) -> Key:
        return Key(self.titles[scheme], theme.series_colour(scheme), theme.marker(scheme))

    def runs(self, *schemes: int) -> list[Floats]:
        """The numbers of the runs that these schemes share, and then each one's mean in them."""
        experiment = self.comparison.experiment
        runs = experiment.finished(self.table, *schemes)
        return [np.array(runs, float), *(experiment.run_means(self.table, scheme, runs) for scheme in schemes)]


def intervals(plot: Plot, subject: Subject) -> str:
    comparison, schemes, colours = subject.comparison, subject.schemes, theme.current()
    level, (narrow, wide) = comparison.experiment.design.level, classical_levels(comparison)
    keys = [
        Key(tr("{confidence} corrected", confidence=confidence(level)), QColor(colours.accent), "-"),
        Key(tr("{confidence} classical", confidence=confidence(narrow)), theme.series_colour(1), "s"),
        Key(tr("{confidence} classical", confidence=confidence(wide)), theme.faded(theme.series_colour(1), 0.4), "s"),
    ]
    plot.reset(Attribute.nominal(tr("Scheme"), (subject.titles[k] for k in schemes)), subject.label, keys)
    plot.set_range((-0.6, len(schemes) - 0.4))
    for x, scheme in enumerate(schemes):
        for each, key in ((wide, keys[2]), (narrow, keys[1])):
            if (classical := classical_estimate(comparison.experiment, subject.table, scheme, each)).count > 1:
                plot.bars(x - 0.12, x + 0.12, classical.low, classical.high, key.colour)
        if (estimate := comparison.means[subject.table, scheme]).count > 1:
            across = [x - 0.06, x + 0.06, np.nan, x, x, np.nan, x - 0.06, x + 0.06]
            plot.line(across, [estimate.low] * 4 + [estimate.high] * 4, keys[0].colour)
    means = np.array([comparison.means[subject.table, scheme].mean for scheme in schemes])
    marks = [subject.key(k)._replace(colour=QColor(colours.text), symbol="o") for k in schemes]
    _points(plot, [np.array([float(x)]) for x in range(len(schemes))], list(means[:, None]), marks)
    return tr("Means with their confidence intervals")


def run_by_run(plot: Plot, subject: Subject) -> str:
    keys, series = [subject.key(k) for k in subject.schemes], [subject.runs(k) for k in subject.schemes]
    plot.reset(CountTitle(tr("Run")), subject.label, keys)
    for key, (runs, means) in zip(keys, series, strict=True):
        plot.line(runs, means, key.colour, 1.5)
    _points(plot, [runs for runs, _ in series], [means for _, means in series], keys)
    return tr("The mean of each run")


def distributions(plot: Plot, subject: Subject) -> str:
    keys, series = [subject.key(k) for k in subject.schemes], [np.sort(subject.runs(k)[1]) for k in subject.schemes]
    shares = [np.arange(1, len(means) + 1) / len(means) for means in series]
    plot.reset(subject.label, tr("Share of the runs"), keys)
    for key, means, heights in zip(keys, series, shares, strict=True):
        plot.line(np.repeat(means, 2), np.append(0, np.repeat(heights, 2)[:-1]), key.colour)
        if (spread := deviation(means)) > 0:
            normal = NormalDist(float(np.nanmean(means)), spread)
            x = np.linspace(-3, 3, 61) * spread + normal.mean
            plot.line(x, [normal.cdf(value) for value in x], key.colour, 1, dashed=True)
    _points(plot, series, shares, keys, size=6)
    return tr("Distribution functions of the run means, with fitted normals dashed")


def run_histogram(plot: Plot, subject: Subject) -> str:
    key, bars = subject.key(subject.a), histogram(tabulate({"mean": subject.runs(subject.a)[1]}), 0)
    plot.reset(subject.label, CountTitle(tr("Runs")), [key._replace(symbol="s")])
    if bars.bars:
        (lefts, rights), counts = sides(bars), bars.heights.sum(axis=1)
        plot.bars(lefts, rights, 0, counts, key.colour)
        texts = list(zip(lefts, rights, bars.bars, counts, strict=True))
        plot.describe = lambda x, _: next(
            (f"{translate(text)}: {n:.0f}" for low, high, text, n in texts if low <= x < high), ""
        )
    return tr("Histogram of the run means of {scheme}", scheme=key.text)


def differences(plot: Plot, subject: Subject) -> str:
    runs, a, b = subject.runs(subject.a, subject.b)
    key = Key(f"{subject.titles[subject.a]} − {subject.titles[subject.b]}", theme.series_colour(subject.a), "o")
    plot.reset(CountTitle(tr("Run")), tr("Difference in {measure}", measure=subject.label), [key])
    plot.bars(runs - 0.3, runs + 0.3, 0, np.nan_to_num(a - b), theme.faded(key.colour, 0.5))
    plot.rule(0, vertical=False)
    _points(plot, [runs], [a - b], [key])
    return tr("{difference}, run by run", difference=key.text)


def one_against_other(plot: Plot, subject: Subject) -> str:
    _, a, b = subject.runs(subject.a, subject.b)
    names = subject.titles[subject.a], subject.titles[subject.b]
    keys = [Key(tr("a run"), theme.series_colour(subject.a), "o"), Key("y = x", QColor(theme.current().faint), "-")]
    plot.reset(f"{names[0]}: {subject.label}", f"{names[1]}: {subject.label}", keys)
    if np.isfinite(a + b).any():
        span = [np.nanmin([a, b]), np.nanmax([a, b])]
        plot.line(span, span, keys[1].colour, 1, dashed=True)
    _points(plot, [a], [b], keys[:1])
    return tr("{one} against {other}", one=names[1], other=names[0])


def critical_difference(plot: Plot, comparison: Comparison) -> str:
    colours, titles = theme.current(), comparison.experiment.titles
    if not (ranking := comparison.ranking):
        plot.reset()
        return ""
    order, cliques = np.argsort(-ranking.mean_ranks).tolist(), ranking.cliques()
    reach = Key(tr("critical difference"), QColor(colours.accent), "-")
    joined = Key(tr("cannot be told apart"), QColor(colours.text), "-")
    plot.reset(
        tr("Mean rank (1 is the best)"), Attribute.nominal(tr("Scheme"), (titles[k] for k in order)), [reach, joined]
    )
    plot.set_range(
        (0.8, max(len(order), 1 + ranking.critical_difference) + 0.2), (-0.8 - 0.3 * len(cliques), len(order))
    )
    plot.line([1, 1 + ranking.critical_difference], [len(order) - 0.3] * 2, reach.colour, 3)
    ranks = ranking.mean_ranks[order]
    for y, mean in enumerate(ranks):
        plot.line([0.8, mean, mean], [y, y, -0.6 - 0.3 * len(cliques)], colours.faint, 1)
    for i, (low, high) in enumerate(cliques):
        plot.line([low - 0.04, high + 0.04], [-0.5 - 0.3 * i] * 2, joined.colour, 4)
    keys = [Key(titles[k], theme.series_colour(k), theme.marker(k)) for k in order]
    _points(plot, list(ranks[:, None]), list(np.arange(len(order), dtype=float)[:, None]), keys, size=11)
    return tr("Critical-difference diagram")


def _points(plot: Plot, xs: list[Floats], ys: list[Floats], keys: list[Key], size: float = 9) -> None:
    """A series of points for each key, with tooltips."""
    if not keys:
        return
    x, y, kinds = np.concatenate(xs), np.concatenate(ys), np.repeat(np.arange(len(xs)), [len(each) for each in xs])
    points = Points(plot, x, y, keys, kinds, size)

    def describe(at_x: float, at_y: float) -> str:
        i = points.nearest(at_x, at_y)
        return "" if i is None else tr("{name}: {x:.4g}; {y:.4g}", name=keys[kinds[i]].text, x=x[i], y=y[i])

    plot.describe = describe


PICTURES: dict[str, tuple[Callable[..., str], int]] = {
    Message("Intervals"): (intervals, 0),
    Message("Run by run"): (run_by_run, 0),
    Message("Distribution functions"): (distributions, 0),
    Message("Histogram"): (run_histogram, 1),
    Message("Differences of a pair"): (differences, 2),
    Message("One against the other"): (one_against_other, 2),
}
"""Each picture about one table, and how many schemes must be chosen for it."""
