"""The options that the grower's learners have in common."""

from typing import Annotated, TypeAlias

from saracura.schemes import Option

MinLeafSize: TypeAlias = Annotated[
    float, Option("A node is split only if it has twice this weight of rows.", flag="-M", low=0, label="Smallest leaf")
]
MinVariance: TypeAlias = Annotated[
    float,
    Option(
        "With a numeric class, a node is split only if it has this share of the class's variance.",
        flag="-V",
        low=0,
        label="Smallest variance",
    ),
]
