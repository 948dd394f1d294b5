"""The user's word on whether new rows have been through a model's filters already."""

from collections.abc import Callable, Iterable
from functools import partial

from saracura.runtime.messages import Message

ANSWERS = {False: Message("The rows are raw"), True: Message("The rows are filtered already")}


def answer_buttons(
    answer: Callable[[bool], None], offered: Iterable[bool] = (False, True)
) -> dict[str, Callable[[], None]]:
    """Buttons for a notice. Each calls `answer` with whether the rows are filtered."""
    return {ANSWERS[filtered]: partial(answer, filtered) for filtered in offered}
