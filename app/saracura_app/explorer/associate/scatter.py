"""Each rule as a point: support across, confidence up, and lift as colour."""

from saracura.association.scatter import RuleScatter
from saracura.compute.jobs import Job
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_count
from saracura_app.explorer.associate.rule_filter import FilteredRulesPage
from saracura_app.widgets.basics import column
from saracura_app.workspace.session import Session

MAX_NAMED = 6


def _span(shares: Floats) -> tuple[float, float]:
    """A range with a margin. Where all values are one, it must not suggest shares above 1."""
    low, high = float(shares.min()), float(shares.max())
    low = low if low < high else 0.9 * low
    return low - 0.02 * (high - low), high + 0.02 * (high - low)


class ScatterPage(FilteredRulesPage):
    title, order = "Plot", 10

    def __init__(self, session: Session) -> None:
        from saracura_app.plots.plot import Plot

        super().__init__(session)
        self.plot = Plot("Rules by support and confidence")
        column(self.bar, (self.plot, 1), parent=self)

    def show_rules(self, shown: Ints, heading: str) -> None:
        from saracura_app.plots.scatter.points import Points, colour_scale

        def draw(spots: RuleScatter) -> None:
            def describe(x: float, y: float) -> str:
                if (spot := points.nearest(x, y)) is None:
                    return ""
                rules = spots.rules_at(spot)
                lines = [
                    f"{result.rule_text(i)}  (lift {result.rules.metrics['lift'][i]:.2f})" for i in rules[:MAX_NAMED]
                ]
                more = [f"and {format_count(len(rules) - MAX_NAMED, 'more rule')}"] * (len(rules) > MAX_NAMED)
                place = f"Support {spots.support[spot]:.3g}, confidence {spots.confidence[spot]:.3g}"
                return "\n".join([place, *lines, *more])

            keys, kinds, legend = colour_scale(spots.lift)
            named = [key._replace(text=f"Lift {key.text}") for key in legend]
            self.plot.reset("Support", "Confidence", named if len(shown) else [])
            points = Points(self.plot, spots.support, spots.confidence, keys, kinds, size=12 if len(kinds) < 200 else 8)
            if len(shown):
                self.plot.set_range(_span(spots.support), _span(spots.confidence))
            self.plot.describe = describe
            merged = f", at {format_count(len(kinds), 'point')} coloured by the highest lift" * (
                len(kinds) < len(shown)
            )
            self.plot.heading.setText(heading + merged)

        result = self.result
        self.soon(Job(RuleScatter.of, result.rules, shown), draw)
