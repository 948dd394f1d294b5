"""What a result is called where there is little room."""

from saracura.evaluation.modes import CrossValidation, LeaveOneOut, PercentageSplit, SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.runtime.numbers import format_rounded


def short_names(result: Evaluation) -> tuple[str, str]:
    """A result's scheme, and how it was tested."""
    match result.mode:
        case LeaveOneOut():
            test = "leave one out"
        case CrossValidation(folds=folds):
            test = f"{folds} folds"
        case PercentageSplit(percent=percent):
            test = f"{format_rounded(percent, 1)}% split"
        case SuppliedSet():
            test = "test set"
        case _:
            test = "training set"
    return result.scheme.short_title(), test
