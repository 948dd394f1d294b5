"""From a folder of images to a table."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.data import MISSING, Attribute, Dataset, Kind
from saracura.data.limits import check_dense_size
from saracura.data.pictures import BOX, IMAGE, Box, box_text, folder_comment
from saracura.images.features import KINDS, Features, Histogram, Markers
from saracura.images.folder import TISSUES, Folder, Labelling, scan
from saracura.images.levels import RangeError
from saracura.images.reading import read_image
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages


@dataclass(frozen=True)
class ImportResult:
    data: Dataset
    images: int
    skipped: tuple[tuple[str, str], ...]
    """The name of each file that gave no row, and the reason."""
    remarks: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return (
            *self.remarks,
            *(Message("Skipped {name}: {reason}.", name=name, reason=reason) for name, reason in self.skipped),
        )


@dataclass(frozen=True)
class _ImageRows:
    rows: Floats = field(default_factory=lambda: np.empty((0, 0)))
    boxes: Sequence[Box] = ()
    pixels: int = 0
    is_stack: bool = False
    extrema: Any = None
    """The minimum and max of the scaled levels, for an image of more than 8 bits."""
    problem: str = ""


def read_images(
    folder: Path | str, features: str = "histogram", labels: Labelling = "automatic", **options: Any
) -> Dataset:
    """A table of a folder's `pixels`, `histogram` or `shapes`. Skipped files surface as warnings."""
    imported = import_folder(scan(folder, labels), features_named(features, options))
    for note in imported.notes:
        warnings.warn(note, stacklevel=2)
    return imported.data


def features_named(name: str, options: Mapping[str, Any]) -> Features:
    if name not in KINDS:
        raise SaracuraError(
            Message("The features must be one of {kinds}, not '{name}'.", kinds=", ".join(KINDS), name=name)
        )
    known = [each.name for each in KINDS[name].fields()]
    if unknown := [option for option in options if option not in known]:
        raise SaracuraError(
            Message(
                "'{unknown}' is not an option of {name}. Its options are: {known}.",
                unknown=unknown[0],
                name=name,
                known=", ".join(known),
            )
        )
    return KINDS[name](**options)


def import_folder(folder: Folder, features: Features, markers: Mapping[str, Markers] | None = None) -> ImportResult:
    """Measure every image, holding only one for each core. `markers` replace the automatic ones, by image."""

    def measure(name: str) -> _ImageRows:
        try:
            image = read_image(folder.path / name, features.max_pixels, choose_range=features.choose_range)
            rows, boxes = features.measure(image, (markers or {}).get(name))
        except RangeError as error:
            # To skip only the bright images would bias the table.
            raise SaracuraError(Message("{name} cannot be measured: {error}.", name=name, error=error)) from None
        except SaracuraError as error:
            return _ImageRows(problem=error.message)
        extrema = image.getextrema() if image.mode == "F" else None
        return _ImageRows(rows, boxes, image.width * image.height, image.info["is_stack"], extrema)

    names, total = features.names(), len(folder.names)
    check_dense_size(total, len(names), Message("Choose a smaller size."))
    columns = np.empty((len(names), total))
    sources: list[int] = []
    boxes: list[str] = []
    skipped, sizes, stacks, extrema = [], set(), [], {}
    for i, found in enumerate(parallel_map(measure, folder.names, Message("Measuring the images"), total)):
        if found.problem:
            skipped.append((folder.names[i], found.problem))
            continue
        start, end = len(sources), len(sources) + len(found.rows)
        if end > columns.shape[1]:
            columns = np.pad(columns, ((0, 0), (0, end)))
        columns[:, start:end] = found.rows.T
        sources += [i] * len(found.rows)
        boxes += map(box_text, found.boxes)
        sizes.add(found.pixels)
        stacks += [folder.names[i]] * found.is_stack
        if found.extrema:
            extrema[folder.names[i]] = found.extrema
    if not sources:
        reasons = [
            *(Message("{name}: {reason}.", name=name, reason=reason) for name, reason in skipped[:10]),
            "…" if skipped[10:] else "",
        ]
        raise SaracuraError(join_messages([Message("No image in {path} gave a row.", path=folder.path), *reasons]))
    data = _table(folder, sources, boxes, dict(zip(names, columns[:, : len(sources)], strict=True)))
    remarks = class_remarks(folder)
    if stacks:
        remarks.append(
            Message(
                "Only the first page was read of {count:,} TIFF stack, such as {example}.",
                "Only the first page was read of {count:,} TIFF stacks, such as {example}.",
                count=len(stacks),
                example=stacks[0],
            )
        )
    if isinstance(features, Histogram) and not features.shares and len(sizes) > 1:
        remarks.append(Message("The images differ in size, and so do their counts. Shares leave the size out."))
    if isinstance(features, Histogram) and not features.has_range and extrema:
        remarks += _range_remarks(extrema)
    name = f"{'synthetic-' * (folder.path == TISSUES.resolve())}{folder.path.name}-{type(features).__name__.lower()}"
    data = replace(data, name=name.encode(errors="replace").decode())
    return ImportResult(data, total - len(skipped), (*skipped, *folder.skipped), tuple(remarks))


def class_remarks(folder: Folder) -> list[str]:
    remarks: list[str] = []
    if len(folder.classes) < 2:
        remarks.append(
            Message("There are not two classes. Put each class in a subfolder, or start each name with its class.")
        )
    elif unlabelled := folder.labels.count(None):
        first = folder.names[folder.labels.index(None)]
        remarks.append(
            Message(
                "The subfolder gives no class for {count:,} image, such as {example}.",
                "The subfolder gives no class for {count:,} images, such as {example}.",
                count=unlabelled,
                example=first,
            )
            if folder.labelling == "subfolder"
            else Message(
                "The start of the name gives no class for {count:,} image, such as {example}.",
                "The start of the name gives no class for {count:,} images, such as {example}.",
                count=unlabelled,
                example=first,
            )
        )
    return remarks


def _range_remarks(extrema: Mapping[str, tuple[float, float]]) -> list[str]:
    """Say when the usual range of the files' type is too narrow or far too wide for a histogram of these images."""
    if clipped := [name for name, (low, high) in extrema.items() if low < -0.5 or high > 255.5]:
        return [
            Message(
                "Levels beyond black or white were counted as black or white in {count:,} image, such as {example}. "
                "Set the black and white levels (--black, --white) to tell them apart.",
                "Levels beyond black or white were counted as black or white in {count:,} images, such as "
                "{example}. Set the black and white levels (--black, --white) to tell them apart.",
                count=len(clipped),
                example=clipped[0],
            )
        ]
    if np.ptp(list(extrema.values())) < 16:
        return [
            Message(
                "The images use less than a sixteenth of their type's range, so most bins are empty. Set the black "
                "and white levels (--black, --white), such as 0 and 4095 for a 12-bit camera."
            )
        ]
    return []


def first_few(folder: Folder, count: int) -> Folder:
    """The first images of each class in turn, for a preview."""
    by_class: dict[str | None, list[int]] = {}
    for i, label in enumerate(folder.labels):
        by_class.setdefault(label, []).append(i)
    in_turn = (i for turn in zip_longest(*by_class.values()) for i in turn if i is not None)
    chosen = sorted(islice(in_turn, count))
    names, labels = tuple(folder.names[i] for i in chosen), tuple(folder.labels[i] for i in chosen)
    return replace(folder, names=names, labels=labels)


def _table(folder: Folder, sources: list[int], boxes: list[str], columns: Mapping[str, Floats]) -> Dataset:
    labels = [folder.labels[i] for i in sources]
    codes = {label: k for k, label in enumerate(dict.fromkeys(label for label in labels if label is not None))}
    texts = {IMAGE: [folder.names[i] for i in sources]} | ({BOX: boxes} if boxes else {})
    return Dataset.build(
        [
            *(Attribute(name, Kind.STRING) for name in texts),
            *map(Attribute, columns),
            Attribute.nominal("class", codes),
        ],
        [*texts.values(), *columns.values(), [MISSING if label is None else codes[label] for label in labels]],
        comment=folder_comment(folder.path),
    )
