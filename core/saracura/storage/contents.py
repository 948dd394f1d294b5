"""What an archive holds, as JSON values and arrays. Migrations work on this, before any object is built."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from saracura.runtime.arrays import Array

Entry: TypeAlias = dict[str, Any]
"""One object: `tag` and `fields`; or `array`, the name of a member; or `texts`."""
Reference: TypeAlias = dict[str, int]
"""`{"object": index}`, which stands for an entry wherever its object is used."""

SCHEME_TAG = "scheme"
SCHEME_VERSION = 1
"""Schemes are stored as option strings. This goes up when an old string must be rewritten to keep its meaning."""


class NewerRelease(Exception):
    """The file holds something that this release does not have. The argument names it."""


@dataclass
class Contents:
    root: Any = None
    objects: list[Entry] = field(default_factory=list)
    versions: dict[str, int] = field(default_factory=dict)
    """The version in which the objects of each tag are stored."""
    arrays: dict[str, Array] = field(default_factory=dict)

    def add(self, entry: Entry) -> Reference:
        self.objects.append(entry)
        return {"object": len(self.objects) - 1}

    def add_array(self, array: Array) -> Reference:
        self.arrays[name := f"arrays/{len(self.arrays)}.npy"] = array
        return self.add({"array": name, "read_only": not array.flags.writeable})

    def get_array(self, reference: Reference) -> Array:
        return self.arrays[self.objects[reference["object"]]["array"]]

    def get_fields(self, reference: Reference) -> dict[str, Any]:
        fields: dict[str, Any] = self.objects[reference["object"]]["fields"]
        return fields

    def find(self, tag: str) -> Iterator[dict[str, Any]]:
        """The fields of each object with this tag, to be changed in place."""
        return (entry["fields"] for entry in list(self.objects) if entry.get("tag") == tag)
