"""Errors that are meant for the user's eyes."""

from dataclasses import dataclass

from saracura.runtime.stored import stored


@stored("fix")
@dataclass(frozen=True)
class Fix:
    """A cure for an error: the words on its button, and the option string of the filter that does it."""

    label: str
    filter: str


class SaracuraError(Exception):
    """Bad input. The message names the cause and is shown as it stands, with no traceback.

    `message` is a `Message`, which can be translated, where `str(error)` is English.
    """

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message)
        self.message, self.fix = message, fix


class AmbiguousRows(SaracuraError):
    """New rows may or may not have been through a model's filters already, so the user has to say."""
