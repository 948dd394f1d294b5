"""The roles that Saracura found, each with its reverse, and the role that it offers to free text."""

from collections.abc import Iterator

from saracura.data import Dataset, Role
from saracura.history.role_finding import is_free_text, list_candidates
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.tasks.checks.finding import Finding, Remedy, Topic, offer


def report_roles(data: Dataset) -> Iterator[Finding]:
    for role in (Role.GROUP, Role.TIME, Role.IGNORED, Role.ID, Role.TEXT):
        if names := [name for name in data.names_with_role(role) if data.roles.assigned[name].reason]:
            yield Finding(Topic(role), _explain(data, role, names), tuple(names), _reverse(data, role, names))


def offer_texts(data: Dataset) -> Iterator[Finding]:
    chosen = {name for name, each in data.roles.assigned.items() if not each.reason}
    names = [
        data.attributes[j].name
        for j in list_candidates(data)
        if data.role(j) in (Role.ID, Role.INPUT) and data.attributes[j].name not in chosen and is_free_text(data, j)
    ]
    if names:
        text = Message(
            "{names} holds free text, whose words are not learned from.",
            "{names} hold free text, whose words are not learned from.",
            names=quote_names(names),
            count=len(names),
        )
        parts = (
            Remedy.of_roles(Message("Use the words of {name}", name=quote_briefly(name)), [name], Role.TEXT)
            for name in names
        )
        whole = Remedy.of_roles(Message("Use the words"), names, Role.TEXT)
        yield Finding(Topic.FREE_TEXT, text, tuple(names), offer(whole, parts))


def _explain(data: Dataset, role: Role, names: list[str]) -> str:
    if len(names) > 1 and role is Role.ID:
        return Message("{names} name or count the rows, so they are not learned from.", names=quote_names(names))
    if len(names) > 2 and role is Role.IGNORED:
        return Message(
            "{names} are not learned from: they are the class in another form, or made from an attribute that is "
            "left out.",
            names=quote_names(names),
        )
    return join_messages(data.roles.assigned[name].reason for name in names)


def _reverse(data: Dataset, role: Role, names: list[str]) -> tuple[Remedy, ...]:
    if role is Role.TEXT:
        return (Remedy.of_roles(Message("Do not use the words"), names, Role.ID),)
    if role is Role.TIME:
        return (Remedy.of_roles(Message("Not a series"), names, Role.INPUT),)
    # A string cannot be learned from as it is.
    inputs = [name for name in names if not data.attributes[data.index(name)].is_string]
    if not inputs:
        return (Remedy.of_roles(Message("Do not group"), names, Role.ID),) if role is Role.GROUP else ()
    whole = Remedy.of_roles(Message("Learn from it", "Learn from them", count=len(inputs)), inputs, Role.INPUT)
    parts = (
        Remedy.of_roles(Message("Learn from {name}", name=quote_briefly(name)), [name], Role.INPUT) for name in inputs
    )
    return offer(whole, parts)
