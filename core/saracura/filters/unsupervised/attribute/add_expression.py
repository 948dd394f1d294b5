"""An attribute worked out from the others."""

from dataclasses import dataclass
from typing import Annotated

from saracura.data import Attribute, Dataset
from saracura.filters.shared.expressions import Formula
from saracura.history import Applied, Transform
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Option


@stored("transform.add_expression")
@dataclass(frozen=True)
class Compute(Transform):
    expression: str
    name: str

    def apply(self, data: Dataset) -> Dataset:
        formula = Formula(self.expression, data)
        after = data.insert_column(len(data.attributes), Attribute(self.name), formula.values)
        return after.with_roles(data.roles.inherit({self.name: formula.uses}))

    def formulas(self, before: Dataset) -> dict[str, set[str]]:
        return {self.name: set(Formula(self.expression, before).uses)}

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return (names - {self.name}) | Formula(self.expression, before).uses if self.name in names else names


@dataclass(frozen=True)
class AddExpression(Filter):
    """Add a numeric attribute that is worked out from the others, such as a1 * a2.

    Write a1, a2 and so on for the attributes, or their names, in square brackets if they have spaces: `[body mass] /
    height^2`. There are + - * / ^ and the functions abs, sqrt, log, exp, sin, cos, tan, rint, floor, ceil and pow.
    `ifelse(a1 > 2 and a5 is 'yes', 1, 0)` chooses by a condition, which may also use = != or not regexp and
    ismissing(a1). A row that needs a missing value, or has no finite result, gets a missing value.
    """

    group = "unsupervised attribute"

    expression: Annotated[str, Option("The formula, such as a1 * a2 or log(price).", flag="-E")] = "0.0"
    new_name: Annotated[
        str, Option("The new attribute's name. Left empty, it is the formula.", flag="-N", label="Name")
    ] = ""

    def _fit(self, data: Dataset) -> Applied:
        # Weka's default name stands for the formula too.
        name = self.expression if self.new_name in ("", "expression") else self.new_name
        return Applied.of(Compute(self.expression, name), data)
