"""Cluster centres as text, in Weka's layout."""

from saracura.data import Attribute, Kind
from saracura.distance.space import FeatureSpace
from saracura.formats.arff.syntax import quote_text
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_like_java, format_rounded
from saracura.text.dates import format_date


def format_value(attribute: Attribute, value: float, decimals: int = 4) -> str:
    """A mean, or the label with this index, as text."""
    if value != value or (attribute.is_nominal and not attribute.labels):
        return "?"
    if attribute.kind is Kind.NUMERIC:
        return format_rounded(value, decimals)
    return attribute.labels[int(value)] if attribute.is_nominal else format_date(value)


def format_row(space: FeatureSpace, values: Floats) -> str:
    pairs = zip(space.header.attributes, values, strict=True)
    return ",".join(quote_text(format_value(attribute, value, 6)) for attribute, value in pairs)


def format_centroids(space: FeatureSpace, centres: Floats, sizes: Floats) -> str:
    """A line for each attribute, with a column for all the rows and one for each cluster."""
    attributes = space.header.attributes
    lines = [
        ["Attribute", "Full Data", *map(str, range(len(sizes)))],
        ["", *(f"({format_like_java(round(size, 4))})" for size in (sizes.sum(), *sizes))],
        *(
            [attribute.name, *(format_value(attribute, value) for value in (overall, *line))]
            for attribute, overall, line in zip(attributes, space.imputed_values, centres, strict=True)
        ),
    ]
    longest_label = max((len(label) for attribute in attributes for label in attribute.labels), default=0)
    first = max(longest_label + 3, *(len(line[0]) + 2 for line in lines))
    width = max(10, longest_label, *(len(cell) for line in lines for cell in line[1:])) + 1
    head, counts, *body = (name.ljust(first) + "".join(cell.rjust(width) for cell in cells) for name, *cells in lines)
    return "\n".join(["Cluster#".rjust(first + 2 * width), head, counts, "=" * len(head), *body])
