"""The user's word on whether new rows have been through a model's filters already."""

from collections.abc import Callable
from functools import partial

ANSWERS = {False: "The rows are raw", True: "The rows are filtered already"}


def answer_buttons(answer: Callable[[bool], None]) -> dict[str, Callable[[], None]]:
    """Buttons for a notice. Each calls `answer` with whether the rows are filtered."""
    return {text: partial(answer, filtered) for filtered, text in ANSWERS.items()}
