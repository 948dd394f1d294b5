"""What each attribute is for. Most misleading results come from taking every column for a measurement."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


class Role(StrEnum):
    INPUT = "input"
    CLASS = "class"
    ID = "id"
    GROUP = "group"
    TIME = "time"
    TEXT = "text"
    IGNORED = "ignored"

    @property
    def heading(self) -> Message:
        return _WORDS[self][0]

    @property
    def meaning(self) -> Message:
        return _WORDS[self][1]

    @property
    def is_learned_from(self) -> bool:
        """Whether a learner reads such an attribute as it is. A text is first turned into word counts."""
        return self in (Role.INPUT, Role.TIME)


_WORDS = {
    Role.INPUT: (Message("Input"), Message("It is learned from.")),
    Role.CLASS: (Message("Class"), Message("It is predicted.")),
    Role.ID: (Message("ID"), Message("It names the rows, and is not learned from.")),
    Role.GROUP: (Message("Group"), Message("Rows that share it stay together in tests. It is not learned from.")),
    Role.TIME: (Message("Time"), Message("It orders the rows, and models are tested on later ones.")),
    Role.TEXT: (Message("Text"), Message("Its words are counted and learned from.")),
    Role.IGNORED: (Message("Ignored"), Message("It is carried along, and is not learned from.")),
}


@stored("roles.assignment")
class Assignment(NamedTuple):
    role: Role
    reason: str = ""
    """A sentence on why Saracura gave the role. It is empty if the user chose it."""


@stored("roles")
class Roles(NamedTuple):
    """A table's roles, by attribute name. Any other attribute is an input, or an ID if it is a string."""

    assigned: Mapping[str, Assignment] = {}
    """The class keeps any role here for when another attribute takes its place."""
    positive: Mapping[str, str] = {}
    """The positive labels that the user chose."""
    two_valued: tuple[str, ...] = ()
    """The numeric attributes with two values, in a file that declares no types. As the class, one is nominal."""
    chosen_class: tuple[str, ...] = ()
    """The attribute, if any, that was made the class on purpose and not just because it stands last."""

    @property
    def names(self) -> set[str]:
        return {*self.assigned, *self.positive, *self.two_valued, *self.chosen_class}

    def assign(self, changes: Mapping[str, Assignment]) -> "Roles":
        return self._replace(assigned={**self.assigned, **changes})

    def rename(self, new_names: Mapping[str, str]) -> "Roles":
        """The roles of the attributes in `new_names`, under those names."""
        return Roles(
            {new_names[name]: each for name, each in self.assigned.items() if name in new_names},
            {new_names[name]: label for name, label in self.positive.items() if name in new_names},
            tuple(new_names[name] for name in self.two_valued if name in new_names),
            tuple(new_names[name] for name in self.chosen_class if name in new_names),
        )

    def inherit(self, made_from: Mapping[str, Collection[str]]) -> "Roles":
        """The roles with those of new attributes. What is made from something not learned from is not learned from."""
        barred = {name: each for name, each in self.assigned.items() if not each.role.is_learned_from}
        inherited = {}
        for name, sources in made_from.items() if barred else ():
            if source := next((each for each in sorted(sources) if each in barred and each != name), None):
                role = Role.ID if barred[source].role is Role.ID and len(sources) == 1 else Role.IGNORED
                inherited[name] = Assignment(role, barred[source].reason and describe_origin(name, source))
        return self.assign(inherited) if inherited else self


NO_ROLES = Roles()


def describe_origin(name: str, source: str) -> Message:
    return Message("'{name}' is made from '{source}', which must not be learned from.", name=name, source=source)
