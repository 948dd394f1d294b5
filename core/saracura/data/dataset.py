"""The table that everything works on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any, Protocol, TypeAlias, TypeGuard, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.roles import NO_ROLES, Assignment, Role, Roles
from saracura.data.sparse import SparseColumn, take_rows
from saracura.data.validation import columns_fit
from saracura.runtime.arrays import Array, Bools, Floats, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored

Column: TypeAlias = Array | SparseColumn

_OF_ATTRIBUTES = ("positions", "kinds", "inputs", "header")


class DataFrame(Protocol):
    """A pandas or polars data frame."""

    @property
    def columns(self) -> Any: ...

    @property
    def dtypes(self) -> Any: ...


def is_frame(value: object) -> TypeGuard[DataFrame]:
    return hasattr(value, "columns") and hasattr(value, "dtypes")


@stored("dataset", version=2)
@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table that never changes. A new version shares the columns that it leaves alone."""

    attributes: tuple[Attribute, ...]
    stored: tuple[Column, ...]
    """The columns as they are kept. Read them through `column`, unless you have a use for sparse ones."""
    weights: Floats
    row_numbers: Ints
    """Each row's number in its file, from 1. It stays with the row through filters and sorting."""
    class_index: int | None = None
    name: str = "data"
    comment: str = ""
    groups: Ints | None = None
    """While a scheme is evaluated: each row's group. Rows of one group stay together in every split, however deep."""
    times: Floats | None = None
    """While a scheme is tested in time order: each row's time. Every split, however deep, then tests on later rows."""
    as_shown: bool = False
    """While a scheme is evaluated: whether it must do as Weka does, even where that misleads."""
    roles: Roles = NO_ROLES

    @classmethod
    def build(
        cls,
        attributes: Iterable[Attribute],
        columns: Iterable[ArrayLike | SparseColumn],
        *,
        weights: ArrayLike | None = None,
        name: str = "data",
        comment: str = "",
    ) -> "Dataset":
        """A table whose class is its last attribute. Arrays of the right type are taken over, not copied."""
        attributes = tuple(attributes)
        stored = tuple(starmap(_to_stored_column, zip(attributes, columns, strict=True)))
        row_weights = np.ones(len(stored[0]) if stored else 0) if weights is None else np.asarray(weights, np.float64)
        last = len(attributes) - 1 if attributes else None
        numbers = frozen(np.arange(1, len(row_weights) + 1))
        return cls(attributes, stored, frozen(row_weights), numbers, last, name, comment)._check(stored)

    def validate(self) -> None:
        by_row = self.weights, self.row_numbers, *(each for each in (self.groups, self.times) if each is not None)
        require(
            self.class_index is None or 0 <= self.class_index < len(self.attributes),
            len(self.positions) == len(self.attributes),
            self.roles.names <= self.positions.keys(),
            columns_fit(self.attributes, self.stored),
            *(len(column) == len(self) for column in self.stored),
            *(each.shape == (len(self),) for each in by_row),
        )

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.attributes)} attributes>"

    def _repr_html_(self) -> str:
        from saracura.data.display import format_html

        return format_html(self)

    # Reading

    @overload
    def __getitem__(self, key: str) -> Array: ...

    @overload
    def __getitem__(self, key: list[str]) -> "Dataset": ...

    def __getitem__(self, key: str | list[str]) -> "Array | Dataset":
        """One attribute's numbers, dates or texts, in which NaN, NaT or None is missing; or a table of several."""
        if isinstance(key, list):
            return self.select(key)
        if not isinstance(key, str):
            raise TypeError("Index a Dataset with an attribute's name, or a list of names. For rows, use take.")
        return self.attributes[self.index(key)].decode(self.column(key))

    def __contains__(self, name: object) -> bool:
        return name in self.positions

    # Or Python would iterate with data[0], data[1] and so on.
    __iter__ = None

    def index(self, name: str) -> int:
        """The position of the attribute with this name."""
        if name not in self.positions:
            names = ", ".join(attribute.name for attribute in self.attributes[:20]) + ", …" * (
                len(self.attributes) > 20
            )
            raise SaracuraError(
                Message("There is no attribute named '{name}'. The attributes are: {names}.", name=name, names=names)
            )
        return self.positions[name]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {attribute.name: j for j, attribute in enumerate(self.attributes)}

    @cached_property
    def kinds(self) -> dict[Kind, Bools]:
        """Which attributes are of each kind."""
        codes = {kind: code for code, kind in enumerate(Kind)}
        found = np.array([codes[attribute.kind] for attribute in self.attributes], np.int8)
        return {kind: frozen(found == code) for kind, code in codes.items()}

    def numeric_among(self, positions: Sequence[int]) -> list[int]:
        """The numeric and date attributes among those at `positions`."""
        given = np.array(positions, np.intp)
        return given[(self.kinds[Kind.NUMERIC] | self.kinds[Kind.DATE])[given]].tolist()  # type: ignore[no-any-return]

    def column(self, j: int | str) -> Array:
        """The values of the attribute at this position or with this name: read-only, and stored as its `Kind` says."""
        column = self.stored[self.index(j) if isinstance(j, str) else j]
        return column.dense() if isinstance(column, SparseColumn) else column

    def cells(self, j: int, rows: Ints) -> Array:
        """One attribute's values in a few rows."""
        column = self.stored[j]
        return column.cells(rows) if isinstance(column, SparseColumn) else column[rows]

    def text(self, row: int, j: int) -> str | None:
        """One cell as people read it; None if it is missing."""
        return self.attributes[j].text(self.cells(j, np.array([row]))[0])

    def missing(self, j: int) -> Bools:
        return self.attributes[j].missing(self.column(j))

    def numbers(self, j: int) -> Floats:
        """A column as floats: numbers as they are, and labels as their indices. NaN is missing."""
        column = self.column(j)
        return np.where(column == MISSING, np.nan, column) if self.attributes[j].is_nominal else column

    def by_attribute(self, indices: Sequence[int]) -> Floats:
        """A new matrix of these attributes' `numbers`, of the shape (n_attributes, n_rows)."""
        matrix, stored = np.empty((len(indices), len(self))), [self.stored[j] for j in indices]
        if stored and SparseColumn not in map(type, stored) and len(self.numeric_among(indices)) == len(stored):
            np.concatenate(cast(list[Floats], stored), out=matrix.reshape(-1))
        else:
            for row, j in zip(matrix, indices, strict=True):
                row[:] = self.numbers(j)
        return matrix

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        """The positions of the attributes to learn from (the features): those with the role input or time."""
        others = self.left_out | {self.class_index}
        return tuple(j for j, each in enumerate(self.attributes) if j not in others and not each.is_string)

    @property
    def left_out(self) -> set[int | None]:
        """The positions of the attributes that have been given a role which keeps them from every scheme."""
        names = (name for name, (role, _) in self.roles.assigned.items() if not role.is_learned_from)
        return set(map(self.positions.get, names)) - {self.class_index}

    def role(self, j: int | str) -> Role:
        """The role of the attribute at this position or with this name."""
        position = self.index(j) if isinstance(j, str) else j
        attribute = self.attributes[position]
        role, _ = self.roles.assigned.get(attribute.name, Assignment(Role.INPUT))
        if position == self.class_index:
            return Role.CLASS
        return Role.ID if attribute.is_string and role.is_learned_from else role

    def names_with_role(self, role: Role) -> list[str]:
        """The attributes that have been given this role, in order."""
        names = (name for name, each in self.roles.assigned.items() if each.role is role and self.role(name) is role)
        return sorted(names, key=self.index)

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def class_position(self) -> int:
        """`class_index`, or an error if the table has no class."""
        if self.class_index is None:
            raise SaracuraError(Message("No attribute is the class. Choose one."))
        return self.class_index

    @property
    def class_attribute(self) -> Attribute:
        return self.attributes[self.class_position]

    @property
    def target(self) -> Array:
        """The class's column."""
        return self.column(self.class_position)

    @cached_property
    def header(self) -> "Dataset":
        """The same attributes and class, with no rows."""
        empty = {dtype: frozen(np.empty(0, dtype)) for dtype in (np.int32, np.int64, np.float64, object)}
        stored = tuple(empty[attribute.dtype] for attribute in self.attributes)
        return Dataset(
            self.attributes, stored, empty[np.float64], empty[np.int64], self.class_index, self.name, roles=self.roles
        )

    # New versions

    def take(self, rows: ArrayLike) -> "Dataset":
        """The rows at these positions, or those that a mask marks."""
        given = np.asarray(rows)
        if given.dtype == bool and given.shape != (len(self),):
            raise SaracuraError(Message("A mask must have one mark for each of the {rows:,} rows.", rows=len(self)))
        positions = np.flatnonzero(given) if given.dtype == bool else given.astype(np.intp, copy=False)
        return self._copy_with(
            stored=tuple(take_rows(self.stored, positions)),
            weights=frozen(self.weights.take(positions)),
            row_numbers=frozen(self.row_numbers.take(positions)),
            groups=None if self.groups is None else frozen(self.groups.take(positions)),
            times=None if self.times is None else frozen(self.times.take(positions)),
        )

    def drop_unlabelled(self) -> "Dataset":
        """The rows whose class is known."""
        unknown = self.missing(self.class_position)
        return self.take(~unknown) if unknown.any() else self

    def select(self, indices: Iterable[int | str]) -> "Dataset":
        """These attributes, by position or by name, in this order. If the class is not among them, there is none."""
        positions = range(len(self.attributes))
        kept = [self.index(j) if isinstance(j, str) else positions[j] for j in indices]
        class_index = None if self.class_index is None or self.class_index not in kept else kept.index(self.class_index)
        attributes, stored = tuple([self.attributes[j] for j in kept]), tuple([self.stored[j] for j in kept])
        return replace(self, attributes=attributes, stored=stored, class_index=class_index)._check()

    def with_columns(
        self, columns: Iterable[tuple[Attribute, ArrayLike | SparseColumn]], class_index: int | None
    ) -> "Dataset":
        """The same rows with other attributes."""
        attributes, stored = [], []
        for attribute, column in columns:
            attributes.append(attribute)
            stored.append(_to_stored_column(attribute, column))
        version = replace(self, attributes=tuple(attributes), stored=tuple(stored), class_index=class_index)
        return version._check(stored)

    def replace_columns(self, changes: Mapping[int, tuple[Attribute, ArrayLike | SparseColumn]]) -> "Dataset":
        """The table with other attributes and columns at these positions."""
        attributes, stored = list(self.attributes), list(self.stored)
        for j, (attribute, column) in changes.items():
            attributes[j], stored[j] = attribute, _to_stored_column(attribute, column)
        return replace(self, attributes=tuple(attributes), stored=tuple(stored))._check(stored[j] for j in changes)

    def with_stored(self, positions: Iterable[int], columns: Iterable[Column]) -> "Dataset":
        """The same attributes with other values. The columns are taken on trust: read-only, and of the right type."""
        stored = list(self.stored)
        for j, column in zip(positions, columns, strict=True):
            stored[j] = column
        return self._copy_with(stored=tuple(stored))

    def insert_column(self, position: int, attribute: Attribute, column: ArrayLike | SparseColumn) -> "Dataset":
        """The table with one more attribute. The class stays what it was."""
        attributes = (*self.attributes[:position], attribute, *self.attributes[position:])
        stored = (*self.stored[:position], new := _to_stored_column(attribute, column), *self.stored[position:])
        class_index = None if self.class_index is None else self.class_index + (position <= self.class_index)
        return replace(self, attributes=attributes, stored=stored, class_index=class_index)._check([new])

    def with_class(self, attribute: int | str | None) -> "Dataset":
        """The table with the class given by position or by name, or with none."""
        if isinstance(attribute, str):
            roles = self.roles._replace(chosen_class=(attribute,))
            return replace(self, class_index=self.index(attribute), roles=roles)
        if attribute is not None and not -len(self.attributes) <= attribute < len(self.attributes):
            raise SaracuraError(
                Message(
                    "There is no position {position} among {attributes:,} attributes, from 0.",
                    position=attribute,
                    attributes=len(self.attributes),
                )
            )
        return replace(self, class_index=None if attribute is None else range(len(self.attributes))[attribute])

    def with_roles(self, roles: Roles) -> "Dataset":
        return self if roles is self.roles else replace(self, roles=roles)._check()

    def with_weights(self, weights: ArrayLike) -> "Dataset":
        return self._copy_with(weights=frozen(np.array(weights, np.float64)))._check(self.stored[:1])

    # To and from other libraries

    @classmethod
    def from_numpy(cls, x: ArrayLike, y: ArrayLike | None = None, names: Sequence[str] | None = None) -> "Dataset":
        """A table from a dense or sparse matrix, (n_rows, n_features). `y` is the class: numeric if it holds floats."""
        from saracura.data import frames

        data = cls.build(*frames.from_numpy(x, y, names))
        return data.with_class(None if y is None else data.attributes[-1].name)

    def to_numpy(self) -> tuple[Floats, Array | None]:
        """The feature matrix, (n_rows, n_features), and the class. Labels become their indices; NaN is missing.

        A nominal class with no missing value comes as integers, so that `from_numpy` makes it nominal again.
        """
        x = self.by_attribute(self.inputs).T
        if self.class_index is None:
            return x, None
        y = self.numbers(self.class_index)
        return x, y.astype(np.int64) if self.class_attribute.is_nominal and not np.isnan(y).any() else y

    @classmethod
    def from_frame(cls, frame: DataFrame) -> "Dataset":
        """A table from a polars or pandas data frame. Its last column is the class."""
        from saracura.data import frames

        return cls.build(*frames.from_frame(frame))

    def to_frame(self) -> Any:
        """The table as a polars data frame."""
        from saracura.data import frames

        return frames.to_frame(self.attributes, map(self.column, range(len(self.attributes))))

    def to_pandas(self) -> Any:
        """The table as a pandas data frame, in which nominal attributes are categorical."""
        from saracura.data import frames

        return frames.to_pandas(self.attributes, map(self.column, range(len(self.attributes))))

    def _copy_with(self, **changes: Any) -> "Dataset":
        """A copy with other fields but the same attributes and class, which keeps what was cached about those."""
        version = replace(self, **changes)
        vars(version).update({name: vars(self)[name] for name in _OF_ATTRIBUTES if name in vars(self)})
        return version

    def _check(self, new: Iterable[Column] = ()) -> "Dataset":
        if len(self.positions) < len(self.attributes):
            name, _ = Counter(attribute.name for attribute in self.attributes).most_common(1)[0]
            raise SaracuraError(Message("Two attributes would have the name '{name}'.", name=name))
        if set(map(len, new)) - {len(self)}:
            raise SaracuraError(Message("The columns and the weights are not all of one length."))
        return self.drop_stale_roles()

    def drop_stale_roles(self) -> "Dataset":
        """The table without the roles of attributes that it no longer has."""
        if not (names := self.roles.names) or names <= self.positions.keys():
            return self
        return replace(self, roles=self.roles.rename({name: name for name in names if name in self.positions}))


def _to_stored_column(attribute: Attribute, column: ArrayLike | SparseColumn) -> Column:
    return column if isinstance(column, SparseColumn) else frozen(np.ascontiguousarray(column, attribute.dtype))
