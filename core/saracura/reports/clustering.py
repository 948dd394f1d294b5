"""A clustering as text and as tables."""

import numpy as np

from saracura.data import Attribute, Dataset, Kind
from saracura.data.tabulate import tabulate
from saracura.distance.space import FeatureSpace
from saracura.reports.tables import as_text
from saracura.runtime.messages import Message, numeral
from saracura.runtime.numbers import fixed_numeral, format_fixed, format_rounded, rounded_numeral
from saracura.runtime.phrases import count_rows
from saracura.tasks.clustering import ClassesToClusters, Clustering, Elbow
from saracura.text.centres import format_value
from saracura.text.layout import run_information, section

SQUARED_ERROR, SILHOUETTE = Message("Squared error"), Message("Silhouette")
ELBOW_DECIMALS: dict[str, int] = {SQUARED_ERROR: 4, SILHOUETTE: 3}


def report(result: Clustering) -> str:
    head = run_information(result.scheme, result.data, **left_out(result.data, result.model.space))
    parts = [head, section("Clustering model (full training set)", result.model.describe())]
    parts.append(section("Model and evaluation on training set", [*_sizes(result), *_by_class(result)]))
    return "\n".join([*parts, *([section("Notes", lines)] if (lines := notes(result)) else [])])


def left_out(data: Dataset, space: FeatureSpace) -> dict[str, str]:
    """A line for the head of a report, if some attributes played no part."""
    names = [name for name in data.positions if name not in space.header.positions]
    return {"ignored": ", ".join(names[:30]) + ", …" * (len(names) > 30)} if names else {}


def class_note(data: Dataset) -> list[str]:
    """A note if a numeric class was left out, since it is likelier to be just the last column than something to
    predict.
    """
    if data.class_index is None or not data.class_attribute.is_numeric:
        return []
    return [
        Message(
            "'{class_attribute}' is the class, so it was left out. Choose no class to include it.",
            class_attribute=data.class_attribute.name,
        )
    ]


def notes(result: Clustering) -> list[str]:
    lines, count = class_note(result.data) + result.model.notes(), result.model.n_clusters
    if count < (asked := getattr(result.scheme, "clusters", 0)):
        lines.append(Message("Only {count} of the {asked} clusters have rows.", count=count, asked=asked))
    if single := sum(len(attribute.labels) == 1 for attribute in result.model.space.header.attributes):
        lines.append(
            Message(
                "{count:,} attribute with only one label played no part: gaps count as that label.",
                "{count:,} attributes with only one label played no part: gaps count as that label.",
                count=single,
            )
        )
    if result.silhouette_rows < len(result.data):
        lines.append(
            Message(
                "The silhouette is from a sample of {silhouette_rows:,} rows.", silhouette_rows=result.silhouette_rows
            )
        )
    return lines


def key_metrics(result: Clustering) -> list[tuple[str, str]]:
    metrics: list[tuple[str, str]] = [
        (str(result.model.n_clusters), Message("Clusters")),
        (fixed_numeral(result.silhouette, 3), SILHOUETTE),
    ]
    metrics.append((rounded_numeral(result.squared_error, 2), SQUARED_ERROR))
    if result.scheme.leaves_noise:
        metrics.append((count_rows(result.noise), Message("Noise")))
    if table := result.by_class:
        metrics.append(
            (
                numeral(f"{table.incorrect / table.total:.1%}"),
                Message("Incorrectly clustered: {incorrect:,}", incorrect=table.incorrect),
            )
        )
    return metrics


def sizes_table(result: Clustering) -> Dataset:
    labels, sizes, silhouettes = list(result.attribute.labels), result.sizes, result.silhouettes
    if result.noise:
        labels, sizes, silhouettes = (
            [*labels, Message("Noise")],
            np.append(sizes, result.noise),
            np.append(silhouettes, np.nan),
        )
    shares = 100 * sizes / len(result.data)
    return tabulate(
        {Message("Cluster"): labels, Message("Rows"): sizes, "%": shares, SILHOUETTE: silhouettes},
        "clusters",
    )


def centres_table(result: Clustering) -> Dataset:
    """A table with a row for each attribute, a column for all the data and one for each cluster."""
    space = result.model.space
    centres = {
        Message("All rows"): space.imputed_values,
        **dict(zip(result.attribute.labels, result.centres.T, strict=True)),
    }
    if all(attribute.kind is Kind.NUMERIC for attribute in space.header.attributes):
        return tabulate({Message("Attribute"): space.names, **centres}, "centres")
    texts = {name: list(map(_centre_text, space.header.attributes, centre)) for name, centre in centres.items()}
    return tabulate({Message("Attribute"): space.names, **texts}, "centres")


def _centre_text(attribute: Attribute, value: float) -> str:
    text = format_value(attribute, value)
    return numeral(text) if attribute.kind is Kind.NUMERIC else text


def class_table(result: Clustering, table: ClassesToClusters) -> Dataset:
    columns = {
        Message("Class"): result.data.class_attribute.labels,
        **dict(zip(result.attribute.labels, table.counts.T, strict=True)),
    }
    return tabulate(columns | ({Message("Noise"): table.noise} if result.noise else {}), "classes to clusters")


def elbow_report(elbow: Elbow) -> str:
    columns = {"Clusters": elbow.counts, SQUARED_ERROR: elbow.squared_errors, SILHOUETTE: elbow.silhouettes}
    return section("Elbow", as_text(tabulate(columns), ELBOW_DECIMALS))


def _sizes(result: Clustering) -> list[str]:
    rows, widths = len(result.data), (len(str(result.model.n_clusters)), len(str(len(result.data))) + 6)
    lines = ["Clustered Instances", ""]
    for k, (size, silhouette) in enumerate(zip(result.sizes, result.silhouettes, strict=True)):
        share = format_rounded(100 * size / rows, 0)
        lines.append(f"{k:>{widths[0]}}{size:>{widths[1]}} ({share:>3}%)   silhouette {format_fixed(silhouette, 3)}")
    lines += ["", f"Unclustered instances : {result.noise}"] * bool(result.noise)
    return [
        *lines,
        "",
        f"Silhouette: {format_fixed(result.silhouette, 4)}",
        f"Squared error: {format_rounded(result.squared_error, 4)}",
    ]


def _by_class(result: Clustering) -> list[str]:
    if not (table := result.by_class):
        return []
    attribute, width = (
        result.data.class_attribute,
        len(str(max(table.counts.max(initial=0), result.model.n_clusters))) + 1,
    )
    lines = ["", "", f"Class attribute: {attribute.name}", "Classes to Clusters:", ""]
    lines.append("".join(f"{k:>{width}}" for k in range(result.model.n_clusters)) + "  <-- assigned to cluster")
    for counts, label in zip(table.counts.tolist(), attribute.labels, strict=True):
        lines.append("".join(f"{count:>{width}}" for count in counts) + f" | {label}")
    lines += ["", *(f"Cluster {k} <-- {attribute.text(label) or 'No class'}" for k, label in enumerate(table.classes))]
    share = format_rounded(100 * table.incorrect / table.total, 4)
    return [*lines, "", f"Incorrectly clustered instances :\t{table.incorrect}.0\t{share:>8} %"]
