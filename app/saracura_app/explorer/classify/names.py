"""What a result is called where there is little room."""

from saracura.evaluation.modes import CrossValidation, InTimeOrder, LeaveOneOut, PercentageSplit, SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.runtime.messages import tr
from saracura.runtime.numbers import rounded_numeral


def short_names(result: Evaluation) -> tuple[str, str]:
    """A result's scheme, and how it was tested."""
    match result.mode:
        case LeaveOneOut():
            test = tr("leave one out")
        case CrossValidation(folds=folds):
            test = tr("{count:,} fold", "{count:,} folds", count=folds)
        case PercentageSplit(percent=percent):
            test = tr("{percent}% split", percent=rounded_numeral(percent, 1))
        case InTimeOrder():
            test = tr("in time order")
        case SuppliedSet():
            test = tr("test set")
        case _:
            test = tr("training set")
    return result.scheme.short_title(), test
