"""The options that Apriori and FPGrowth share."""

from typing import Annotated

from saracura.association.associator import Metric
from saracura.schemes import Option

Best = Annotated[
    int,
    Option(
        "How many rules to list. The support falls until there are this many, or it reaches its lowest.",
        flag="-N",
        low=1,
        label="Number of rules",
    ),
]
Ranking = Annotated[
    Metric,
    Option(
        "What ranks the rules. Confidence is the share of the premise's rows that also hold the consequent. Lift is "
        "how many times more often the two sides meet than by chance, and leverage is the same as a difference. "
        "Conviction is how many times less often the rule fails than by chance.",
        flag="-T",
        words=("0", "1", "2", "3"),
    ),
]
Step = Annotated[
    float, Option("How much the support falls in each cycle.", flag="-D", low=1e-6, high=1, label="Support step")
]
