"""How models and results show themselves in a notebook."""

import saracura

MAX_LINES = 300


class Reportable:
    """A result or a model, which a notebook shows as its text report."""

    def __init_subclass__(cls) -> None:
        # A dataclass keeps a repr that is in its own class, and would otherwise write one that prints every array.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: see saracura.report>"

    def _repr_html_(self) -> str:
        from html import escape

        lines = saracura.report(self).splitlines()
        if len(lines) > MAX_LINES:
            # A report has its model in the middle and its metrics at the end.
            gap = f"[{len(lines) - MAX_LINES:,} more lines: print saracura.report of this for them all]"
            lines = [*lines[: MAX_LINES // 2], "", gap, "", *lines[-MAX_LINES // 2 :]]
        return "<pre>{}</pre>".format(escape("\n".join(lines)))
