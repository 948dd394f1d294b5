"""Each rule as a point: support across, confidence up, and lift as colour."""

from saracura.association.scatter import RuleScatter
from saracura.compute.jobs import Job
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message, tr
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
    title, order = Message("Plot"), 10

    def __init__(self, session: Session) -> None:
        from saracura_app.plots.plot import Plot

        super().__init__(session)
        self.plot = Plot(tr("Rules by support and confidence"))
        column(self.bar, (self.plot, 1), parent=self)

    def show_rules(self, shown: Ints, heading: str) -> None:
        from saracura_app.plots.scatter.points import Points, colour_scale

        def draw(spots: RuleScatter) -> None:
            def describe(x: float, y: float) -> str:
                if (spot := points.nearest(x, y)) is None:
                    return ""
                rules = spots.rules_at(spot)
                lines = [
                    tr("{rule}  (lift {lift:.2f})", rule=result.rule_text(i), lift=result.rules.metrics["lift"][i])
                    for i in rules[:MAX_NAMED]
                ]
                more = [tr("and {count:,} more rule", "and {count:,} more rules", count=len(rules) - MAX_NAMED)] * (
                    len(rules) > MAX_NAMED
                )
                place = tr(
                    "Support {support:.3g}, confidence {confidence:.3g}",
                    support=spots.support[spot],
                    confidence=spots.confidence[spot],
                )
                return "\n".join([place, *lines, *more])

            keys, kinds, legend = colour_scale(spots.lift)
            named = [key._replace(text=tr("Lift {value}", value=key.text)) for key in legend]
            self.plot.reset(tr("Support"), tr("Confidence"), named if len(shown) else [])
            points = Points(self.plot, spots.support, spots.confidence, keys, kinds, size=12 if len(kinds) < 200 else 8)
            if len(shown):
                self.plot.set_range(_span(spots.support), _span(spots.confidence))
            self.plot.describe = describe
            merged = tr(
                "{rules}, at {count:,} point coloured by the highest lift",
                "{rules}, at {count:,} points coloured by the highest lift",
                count=len(kinds),
                rules=heading,
            )
            self.plot.heading.setText(merged if len(kinds) < len(shown) else heading)

        result = self.result
        self.soon(Job(RuleScatter.of, result.rules, shown), draw)
