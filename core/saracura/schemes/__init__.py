"""What every algorithm is: a frozen set of options, with a name, a help text and a statement of what it handles."""

from saracura.schemes.capabilities import Handles
from saracura.schemes.families.classifier import Classifier, Model, Trainer
from saracura.schemes.families.filter import Filter
from saracura.schemes.options import Option
from saracura.schemes.scheme import Scheme

__all__ = ["Classifier", "Filter", "Handles", "Model", "Option", "Scheme", "Trainer"]
