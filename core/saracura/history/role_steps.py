"""The steps that change roles."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from saracura.data.attribute import Attribute
from saracura.data.columns import known_values
from saracura.data.dataset import Dataset
from saracura.data.matching import match
from saracura.data.roles import Assignment, Role
from saracura.history.steps import Applied, SetClass, Step, Transform
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.numbers import format_exact
from saracura.runtime.phrases import quote_names
from saracura.runtime.stored import stored


@stored("step.set_roles")
@dataclass(frozen=True, eq=False)
class SetRoles(Step, Transform):
    """Give attributes any role but that of the class. A table has one group and one time at most."""

    changes: Mapping[str, Assignment]

    def fit_transform(self, data: Dataset) -> Applied:
        for name, (role, _) in self.changes.items():
            _check_role(data, data.index(name), role)
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        single = {role for role, _ in self.changes.values()} & {Role.GROUP, Role.TIME}
        # An earlier group is still nothing to learn from.
        displaced = {
            name: Assignment(Role.IGNORED if role is Role.GROUP else Role.INPUT)
            for name, (role, _) in data.roles.assigned.items()
            if role in single
        }
        data = data.with_roles(data.roles.assign(displaced | dict(self.changes)))
        return data.with_class(None) if data.class_index in map(data.positions.get, self.changes) else data

    def describe(self) -> str:
        parts = [Message("{name}: {role}", name=name, role=role.heading) for name, (role, _) in self.changes.items()]
        return Message("Role of {roles}", roles=join_messages(parts, ", "))


@stored("step.obey_roles")
class ObeyRoles(SetRoles):
    """The roles that an evaluation finds, or sets aside, by itself."""

    is_automatic = True

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        # In a fold, an earlier step may have left out some of these attributes.
        return data.with_roles(data.roles.assign(self.changes))


@stored("step.set_coded_class")
@dataclass(frozen=True)
class SetCodedClass(SetClass):
    """Choose the class, and turn attributes with two numbers into nominal ones, or back."""

    retyped: tuple[Attribute, ...]

    def apply(self, data: Dataset) -> Dataset:
        header = Dataset.build(self.retyped, [[] for _ in self.retyped]).with_class(None)
        converted = match(data.select(header.positions), header, ())[0]
        pairs = zip(self.retyped, converted.stored, strict=True)
        return data.replace_columns({data.index(pair[0].name): pair for pair in pairs}).with_class(self.name)


@stored("step.suit_class")
class SuitClass(SetCodedClass):
    """The same, when an evaluation gives a class with two numbers the type that its scheme needs."""

    is_automatic = True


@stored("step.set_positive")
@dataclass(frozen=True)
class SetPositive(Step, Transform):
    """Choose the label of an attribute that counts as the event when that attribute is the class."""

    name: str
    label: str

    def fit_transform(self, data: Dataset) -> Applied:
        labels = (retype_two_valued(data, self.name, nominal=True) or data.attributes[data.index(self.name)]).labels
        if len(labels) != 2:
            raise SaracuraError(
                Message("'{name}' does not have two labels, so neither can be the positive one.", name=self.name)
            )
        if self.label not in labels:
            raise SaracuraError(
                Message(
                    "'{name}' has no label '{label}'. Its labels are {labels}.",
                    name=self.name,
                    label=self.label,
                    labels=quote_names(list(labels)),
                )
            )
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        return data.with_roles(data.roles._replace(positive={**data.roles.positive, self.name: self.label}))

    def describe(self) -> str:
        return Message("Positive label of {name}: {label}", name=self.name, label=self.label)


def set_role(name: str, role: Role | str) -> Step:
    """The step by which the user gives an attribute a role."""
    if role not in list(Role):
        roles = ", ".join(Role)
        raise SaracuraError(Message("There is no role '{role}'. The roles are: {roles}.", role=role, roles=roles))
    return SetClass(name) if role == Role.CLASS else SetRoles({name: Assignment(Role(role))})


def choose_class(data: Dataset, name: str | None) -> SetClass:
    """The step that makes an attribute the class. Its two numbers become labels, and the old class's numbers again."""
    old = None if data.class_index is None else data.class_attribute.name
    changes = (retype_two_valued(data, each, nominal=each == name) for each in dict.fromkeys((name, old)) if each)
    retyped = tuple(filter(None, changes))
    return SetCodedClass(name, retyped) if retyped else SetClass(name)


def retype_two_valued(data: Dataset, name: str, nominal: bool) -> Attribute | None:
    """An attribute that was read as two numbers, as a nominal or a numeric one. None if it cannot change."""
    attribute = data.attributes[j := data.index(name)]
    if name not in data.roles.two_valued or attribute.is_string or attribute.is_nominal == nominal:
        return None
    if not nominal:
        return Attribute(name) if all(re.fullmatch(r"-?\d+", label) for label in attribute.labels) else None
    values = known_values(data, j)[0]
    ends = (values.min(), values.max()) if len(values) else (0, 0)
    if ends[0] == ends[1] or ((values > ends[0]) & (values < ends[1])).any():
        return None
    return Attribute.nominal(name, map(format_exact, ends))


def _check_role(data: Dataset, j: int, role: Role) -> None:
    attribute = data.attributes[j]
    if role is Role.TIME and not attribute.is_numeric:
        raise SaracuraError(
            Message("'{name}' cannot order the rows: it holds neither dates nor numbers.", name=attribute.name)
        )
    if role is Role.TEXT and attribute.is_numeric:
        raise SaracuraError(Message("'{name}' has no words to count.", name=attribute.name))
    if role is Role.INPUT and attribute.is_string:
        raise SaracuraError(
            Message(
                "'{name}' is a string attribute. To learn from it, make it nominal, or give it the role of text.",
                name=attribute.name,
            ),
            Fix(Message("Convert '{target}' to nominal", target=attribute.name), f"StringToNominal -R {j + 1}"),
        )
