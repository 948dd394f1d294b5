"""Turning a result that was found without the class into a step on the data."""

from typing import Any

from PySide6.QtCore import Qt

from saracura.data import Dataset
from saracura.data.space import Space
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura.schemes.ignoring import all_but
from saracura_app.session import Session


def repeat_as_step(session: Session, found_on: Dataset, space: Space, name: str, **options: Any) -> None:
    """Apply the filter with this name to the attributes that the result used, whatever has been added since."""
    try:
        options["ignored"] = all_but(space, found_on, session.data)
    except SaracuraError as error:
        session.failed.emit(error)
        return

    def tell() -> None:
        if session.document.steps[-1:] == (step,):
            session.said.emit(f"Applied {name}. It is among the steps in Preprocess, and Undo takes it back.")

    step = Filter.named(name)(**options)
    session.changed.connect(tell, Qt.ConnectionType.SingleShotConnection)
    session.apply(step)
