"""The migration of format 1, which stored objects under the names that their classes and fields had in Python."""

import json
import re
from importlib.resources import files
from typing import Any

import numpy as np

from saracura.storage.contents import SCHEME_TAG, Contents, Entry, NewerRelease

_PAGES = {
    "Selected attribute": "attribute",
    "All histograms": "histograms",
    "Scatter matrix": "matrix",
    "Plot": "scatter",
    "Box plots": "boxes",
    "Lines": "lines",
}


def migrate_format_1(contents: Contents) -> None:
    """Rewrite the contents as format 2, with every tag at version 1."""
    table = json.loads(files(__package__).joinpath("format_1.json").read_bytes())
    for entry in contents.objects:
        if "scheme" in entry or "type" in entry:
            _rename(entry, table)
    for tag, convert in _CONVERSIONS.items():
        for fields in contents.find(tag):
            convert(fields, contents)
    contents.objects[:] = ({} if entry.get("tag") == "" else entry for entry in contents.objects)
    contents.versions = {entry["tag"]: 1 for entry in contents.objects if "tag" in entry}


def _rename(entry: Entry, table: dict[str, Any]) -> None:
    """The table gives each class's tag, new keys (null for a field that goes), and values for fields that it lacks."""
    if "scheme" in entry:
        entry.update(tag=SCHEME_TAG, fields={"family": entry.pop("family"), "options": entry.pop("scheme")})
        return
    name, old = entry.pop("type"), entry["fields"]
    # Two classes had the same name.
    name += " edit" if name == "Fill" and "names" in old else ""
    if name not in table:
        raise NewerRelease(name)
    keys = table[name].get("keys", {})
    renamed = {keys.get(key, key): value for key, value in old.items() if keys.get(key, key)}
    entry.update(tag=table[name]["tag"], fields=table[name].get("defaults", {}) | renamed)


def _split_columns(fields: dict[str, Any], contents: Contents, key: str, columns: dict[str, Any]) -> dict[str, Any]:
    """Take a matrix out of the fields, and store some of its columns as arrays of their own."""
    matrix = contents.get_array(fields.pop(key))
    return {name: contents.add_array(matrix[:, j].astype(dtype)) for name, (j, dtype) in columns.items()}


def _convert_naive_bayes(fields: dict[str, Any], contents: Contents) -> None:
    header, table = contents.get_fields(fields["header"]), contents.get_array(fields.pop("table"))
    attributes = [
        contents.get_fields(each) for j, each in enumerate(header["attributes"]) if j != header["class_index"]
    ]
    is_nominal = np.array([each["kind"] == "nominal" for each in attributes if each["kind"] != "string"], bool)
    starts = contents.get_array(fields.pop("starts"))
    is_count, totals = np.repeat(is_nominal, np.diff(starts).clip(0, len(table))), starts[1:][is_nominal] - 1
    is_count[totals] = False
    parts = {"label_counts": table[is_count], "label_totals": table[totals]}
    for offset, name in enumerate(("means", "deviations", "weight_sums", "precisions")):
        parts[name] = table[starts[:-1][~is_nominal] + offset]
    fields |= {name: contents.add_array(part) for name, part in parts.items()}


def _convert_ibk(fields: dict[str, Any], contents: Contents) -> None:
    fields["points"] = contents.get_fields(fields.pop("search"))["points"]
    fields["weighting"] = ("equal", "inverse", "similarity")[fields["weighting"]]


def _convert_rule_list(fields: dict[str, Any], contents: Contents) -> None:
    types = {"attributes": np.int64, "tests": np.int64, "values": float, "branches": np.int64, "shares": float}
    columns = {name: (j, dtype) for j, (name, dtype) in enumerate(types.items())}
    conditions = _split_columns(fields, contents, "conditions", columns)
    fields["conditions"] = contents.add({"tag": "rule_conditions", "fields": conditions})


def _convert_isolation_forest(fields: dict[str, Any], contents: Contents) -> None:
    links = {"features": (0, np.int64), "children": (slice(2, 4), np.int64)}
    figures = {"thresholds": (0, float), "path_lengths": (1, float), "surprisals": (slice(2, 4), float)}
    fields |= _split_columns(fields, contents, "links", links) | _split_columns(fields, contents, "figures", figures)


def _convert_recipe(fields: dict[str, Any], contents: Contents) -> None:
    fields["as_shown"] = fields["as_shown"] or fields["may_leak"]


def _convert_tab(fields: dict[str, Any], contents: Contents) -> None:
    """Pages, and the menu's entry for no attribute, were stored by their captions."""
    for pair in fields["settings"]["pairs"]:
        if pair[0] in ("page", "picture"):
            pair[1] = _PAGES.get(pair[1], "")
        elif pair == ["colour", "(none)"]:
            pair[1] = None


def _convert_scheme(fields: dict[str, Any], contents: Contents) -> None:
    """Ranges to try and cost matrices are kept as they were typed, and there 1,500 meant one and a half."""
    fields["options"] = re.sub(
        r"""-P \\*"[^"]*|-cost-matrix \\*"[^"]*""", lambda found: _pad_decimals(found[0]), fields["options"]
    )


def _convert_tuned_model(fields: dict[str, Any], contents: Contents) -> None:
    fields["ranges"] = [_pad_decimals(text) for text in fields["ranges"]]


def _pad_decimals(text: str) -> str:
    """Add a 0 after three decimals, so that they cannot be taken for thousands."""
    return re.sub(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])", lambda number: number[0] + "0", text)


_CONVERSIONS = {
    "model.naive_bayes": _convert_naive_bayes,
    "model.ibk": _convert_ibk,
    "model.part": _convert_rule_list,
    "model.prism": _convert_rule_list,
    "model.isolation_forest": _convert_isolation_forest,
    "model.cv_parameter_selection": _convert_tuned_model,
    "recipe": _convert_recipe,
    "project.tab": _convert_tab,
    SCHEME_TAG: _convert_scheme,
}
