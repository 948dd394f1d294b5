"""Migrations of the objects of a comparison, in the form of those in migrations.py."""

from collections.abc import Callable
from typing import Any

from saracura.storage.contents import Contents

MIGRATIONS: dict[tuple[str, int], Callable[[dict[str, Any], Contents], None]] = {
    ("comparison.design", 1): lambda fields, _: fields.update(
        costs="", in_time_order=None, base=None, as_shown=False, positive=None
    ),
    ("comparison.experiment", 1): lambda fields, _: fields.update(designs=[fields["design"]] * len(fields["tables"])),
    ("result.comparison", 1): lambda fields, _: fields.update(has_adjusted_intervals=False),
}
