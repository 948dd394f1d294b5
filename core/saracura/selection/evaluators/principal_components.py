"""Principal components as an evaluator, which shows how much of the variance each explains."""

from dataclasses import dataclass

from saracura.filters.unsupervised.attribute.principal_components import ComponentOptions, PrincipalComponents
from saracura.runtime.messages import Message
from saracura.schemes import Filter
from saracura.schemes.families.selection import ComponentEvaluator


@dataclass(frozen=True)
class PrincipalComponentsEval(ComponentOptions, ComponentEvaluator):
    """Find the few weighted sums of the attributes that keep most of the variance.

    It needs no class. Missing values are filled, and labels become zeros and ones, first. A component may point the
    other way than in Weka: here its largest weight is always positive. The filter of the same name puts the components
    in the place of the attributes.
    """

    name = "PrincipalComponents"
    measure = Message("Variance left")

    def as_filter(self, count: int) -> Filter:
        return PrincipalComponents(1.0, count, self.standardize, self.terms)
