"""What every algorithm is: a frozen set of options, with a name, a help text and a statement of what it handles."""

from saracura.schemes.classifier import Classifier, Model, Trainer
from saracura.schemes.filter import Filter
from saracura.schemes.handles import Handles
from saracura.schemes.options import Option
from saracura.schemes.scheme import Scheme

__all__ = ["Classifier", "Filter", "Handles", "Model", "Option", "Scheme", "Trainer"]
