"""The steps that change roles."""

from collections.abc import Mapping
from dataclasses import dataclass

from saracura.data.dataset import Dataset
from saracura.data.roles import Assignment, Role
from saracura.history.steps import Applied, SetClass, Step, Transform
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, join_messages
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


@stored("step.set_positive")
@dataclass(frozen=True)
class SetPositive(Step, Transform):
    """Choose the label of an attribute that counts as the event when that attribute is the class."""

    name: str
    label: str

    def fit_transform(self, data: Dataset) -> Applied:
        attribute = data.attributes[data.index(self.name)]
        labels = attribute.labels
        if self.name in data.roles.two_valued and attribute.is_numeric:
            labels = tuple(sorted(filter(None, map(attribute.text, set(data.column(self.name).tolist())))))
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
