"""How a table came to be as it is: its steps, undo, and which steps an evaluation must fit again in each fold."""

from saracura.history.document import Document
from saracura.history.steps import Applied, Step, Transform

__all__ = ["Applied", "Document", "Step", "Transform"]
