"""Cluster centres as text, in Weka's layout."""

from saracura.data import Attribute, Kind
from saracura.distance.space import Space
from saracura.formats.arff.syntax import quoted
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import java_text, rounded


def value_text(attribute: Attribute, value: float, decimals: int = 4) -> str:
    """A mean, or the label at a position."""
    if value != value or (attribute.is_nominal and not attribute.labels):
        return "?"
    if attribute.kind is Kind.NUMERIC:
        return rounded(value, decimals)
    return str(attribute.text(int(value) if attribute.is_nominal else value // 1000 * 1000))


def row_text(space: Space, values: Floats) -> str:
    pairs = zip(space.header.attributes, values, strict=True)
    return ",".join(quoted(value_text(attribute, value, 6)) for attribute, value in pairs)


def centroid_table(space: Space, centres: Floats, sizes: Floats) -> str:
    """A line for each attribute, with a column for all the rows and one for each cluster."""
    attributes = space.header.attributes
    lines = [
        ["Attribute", "Full Data", *map(str, range(len(sizes)))],
        ["", *(f"({java_text(round(size, 4))})" for size in (sizes.sum(), *sizes))],
        *(
            [attribute.name, *(value_text(attribute, value) for value in (overall, *line))]
            for attribute, overall, line in zip(attributes, space.fills, centres, strict=True)
        ),
    ]
    longest_label = max((len(label) for attribute in attributes for label in attribute.labels), default=0)
    first = max(longest_label + 3, *(len(line[0]) + 2 for line in lines))
    width = max(10, longest_label, *(len(cell) for line in lines for cell in line[1:])) + 1
    head, counts, *body = (name.ljust(first) + "".join(cell.rjust(width) for cell in cells) for name, *cells in lines)
    return "\n".join(["Cluster#".rjust(first + 2 * width), head, counts, "=" * len(head), *body])
