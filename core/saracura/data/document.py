"""A table with its history."""

from dataclasses import dataclass, replace

from saracura.data.dataset import Dataset
from saracura.data.recipe import Recipe, Stage
from saracura.data.steps import Applied, Step


@dataclass(frozen=True, eq=False)
class Document:
    """A source table, the steps applied to it, and an undo cursor. Each change gives a new Document."""

    source: Dataset
    history: tuple[tuple[Step, Applied], ...] = ()
    cursor: int = 0

    @property
    def data(self) -> Dataset:
        """The table as it stands."""
        return self._table(self.cursor)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for step, _ in self.history[: self.cursor])

    @property
    def can_undo(self) -> bool:
        return self.cursor > 0

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.history)

    def apply(self, step: Step, outcome: Applied | None = None) -> "Document":
        """Add a step. Its `outcome` is given when a worker has already fitted it on `data`."""
        entry = (step, outcome or step.fit(self.data))
        return Document(self.source, (*self.history[: self.cursor], entry), self.cursor + 1)

    def undo(self) -> "Document":
        return self.at(self.cursor - 1)

    def redo(self) -> "Document":
        return self.at(self.cursor + 1)

    def at(self, cursor: int) -> "Document":
        """The document after this many of its steps."""
        return replace(self, cursor=max(0, min(cursor, len(self.history))))

    def recipe(self, as_shown: bool = False) -> Recipe:
        """What evaluation needs of this document. With `as_shown` no step is fitted again in the folds."""
        steps = self.steps
        leak = next((i for i, step in enumerate(steps) if step.leaks), len(steps))
        split = len(steps) if as_shown else leak
        stages = tuple(
            Stage(step, self._table(i).header, outcome.transform)
            for i, (step, outcome) in enumerate(self.history[: self.cursor])
        )
        return Recipe(self._table(split), self.data, stages[:split], stages[split:], leaky=split > leak)

    def _table(self, steps: int) -> Dataset:
        return self.history[steps - 1][1].data if steps else self.source
