"""A classifier's result, in the layout of Weka's Classify tab."""

from collections.abc import Iterator, Sequence

import numpy as np

from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.evaluation.curves import ratio
from saracura.evaluation.headline import TITLES, format_figure
from saracura.evaluation.measures import average_cost, total_cost
from saracura.evaluation.metrics import PER_CLASS, ScoredPredictions
from saracura.evaluation.modes import CrossValidation, InTimeOrder, PercentageSplit, SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import class_letters
from saracura.models.pipeline import final_model
from saracura.reports.headline import headline_section
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.runtime.numbers import format_fixed, format_rounded, rounded_numeral
from saracura.text.layout import align_decimals, run_information, section

SUMMARY = {
    "correct": Message("Correctly Classified Instances"),
    "incorrect": Message("Incorrectly Classified Instances"),
    "correlation": Message("Correlation coefficient"),
    "kappa": Message("Kappa statistic"),
    "mae": Message("Mean absolute error"),
    "rmse": Message("Root mean squared error"),
    "rae": Message("Relative absolute error"),
    "rrse": Message("Root relative squared error"),
    "unclassified": Message("UnClassified Instances"),
    "total": Message("Total Number of Instances"),
    "ignored": Message("Ignored Class Unknown Instances"),
}
COUNTS = ("correct", "incorrect", "unclassified")
PERCENTAGES = ("rae", "rrse")

# A matrix has the square of this many cells.
SCHEME, TEST, CORRECT = Message("Scheme"), Message("Test"), Message("Correct %")
KAPPA, CORRELATION = Message("Kappa"), Message("Correlation")
MAE, RMSE = Message("Mean abs. error"), Message("RMS error")
RAE, RRSE = Message("Relative abs. error"), Message("Relative RMS error")
MAX_CLASSES = 200
_WIDTHS = {"precision": 11, "f_measure": 11, "roc_area": 10, "prc_area": 10, "specificity": 13}


def report(result: Evaluation, predictions: bool = False) -> str:
    """The whole report as text. With `predictions` it lists every test row."""
    scored, is_full = result.scored, not result.has_plain_report
    model_text, coefficients = result.model_text, ""
    if is_full and final_model(result.model).has_coefficients:
        from saracura.reports.coefficients import checked_model_text, coefficient_report

        model_text, coefficients = checked_model_text(result), coefficient_report(result)
    parts = [
        headline_section(result) if is_full and result.estimates else "",
        run_information(result.scheme, result.training, test_mode=result.mode.describe()),
        section("Classifier model (full training set)", model_text),
        coefficients,
        f"Time taken to build model: {format_rounded(result.seconds, 2)} seconds\n",
        "" if result.costs is None else section("Evaluation Cost Matrix", _cost_matrix(result.costs)),
    ]
    if predictions:
        parts.append(section("Predictions", _predictions(result)))
    parts.append(f"=== {_heading(result)} ===\n" + section("Summary", _summary(scored, result.costs)))
    if scored.has_classes:
        weka_metrics = [name for name in PER_CLASS if name != "specificity"]
        parts += [
            section("Detailed Accuracy By Class", _by_class(scored, weka_metrics)),
            section("Confusion Matrix", _confusion(scored)),
            section("Sensitivity (TP Rate) and Specificity", _by_class(scored, ["tp_rate", "specificity"])),
        ]
    if result.notes:
        parts.append(section("Notes", result.notes))
    return "\n".join(filter(None, parts))


def summary_names(scored: ScoredPredictions) -> list[str]:
    """The metrics of the summary that apply, in Weka's order."""
    metrics = scored.summary
    if not metrics["total"]:
        return ["total", "ignored"]
    return [name for name in SUMMARY if name in metrics and (metrics[name] or name not in ("unclassified", "ignored"))]


def percent(scored: ScoredPredictions, count: str) -> float:
    """One of the `COUNTS` as a percentage of the test rows."""
    return float(ratio(100 * scored.summary[count], scored.summary["total"]))


def headline(result: Evaluation) -> str:
    """The one figure that a list of results shows."""
    if not (measure := result.headline.measure):
        return ""
    figure = format_figure(measure, result.estimates[measure].value)
    return {
        "balanced_accuracy": Message("{figure} bal.", figure=figure),
        "average_cost": Message("cost {figure}", figure=figure),
        "rmse": Message("RMSE {figure}", figure=figure),
    }.get(measure, figure)


def key_metrics(scored: ScoredPredictions, relative: bool = True) -> list[tuple[str, str]]:
    """The summary as short texts, each with its caption."""
    metrics = scored.summary
    if not metrics["total"]:
        return [
            (
                numeral(f"{len(scored.actual):,}"),
                Message("rows were labelled, and none has a known class. See Predictions."),
            )
        ]
    errors = [
        (rounded_numeral(metrics["mae"], 4), MAE),
        (rounded_numeral(metrics["rmse"], 4), RMSE),
    ]
    if relative:
        errors += [(numeral(f"{format_rounded(metrics['rae'], 2)}%"), RAE)]
        errors += [(numeral(f"{format_rounded(metrics['rrse'], 2)}%"), RRSE)]
    total = rounded_numeral(metrics["total"], 2)
    if not scored.attribute.is_nominal:
        return [(rounded_numeral(metrics["correlation"], 4), CORRELATION), *errors, (total, Message("Rows"))]
    correct = Message("{part} of {total}", part=rounded_numeral(metrics["correct"], 2), total=total)
    captions = [Message("{percent}% correct", percent=rounded_numeral(percent(scored, "correct"), 2))]
    if count := round(metrics["unclassified"], 2):
        captions.append(Message("{count:,} unclassified", "{count:,} unclassified", count=count))
    return [(correct, join_messages(captions, ", ")), (rounded_numeral(metrics["kappa"], 4), KAPPA), *errors]


def side_by_side(results: Sequence[Evaluation]) -> Dataset:
    """A table of the main metrics, with a row for each result."""

    def metrics_of(result: Evaluation) -> dict[Message, float]:
        scored = result.scored
        errors = {MAE: scored.summary["mae"], RMSE: scored.summary["rmse"]}
        if not scored.attribute.is_nominal:
            return {CORRELATION: scored.summary["correlation"], **errors}
        averages = {PER_CLASS[name]: scored.average(scored.per_class[name]) for name in ("f_measure", "roc_area")}
        names = ["average_cost"]
        if result.rare_label is not None:
            # Averages by size would hide the rare label.
            names, averages = [*names, "balanced_accuracy", "f_measure", "mcc", "roc_area", "prc_area"], {}
        return {
            **{TITLES[name]: result.estimates[name].value for name in names if name in result.estimates},
            CORRECT: percent(scored, "correct"),
            KAPPA: scored.summary["kappa"],
            **averages,
            **errors,
        }

    lines = [metrics_of(result) for result in results]
    columns = {name: [line.get(name, np.nan) for line in lines] for each in lines for name in each}
    about = {
        Message("Data"): [each.training.name for each in results],
        TEST: [each.mode.describe() for each in results],
    }
    return tabulate({SCHEME: [str(result.scheme) for result in results], **columns, **about})


def _heading(result: Evaluation) -> str:
    if isinstance(result.mode, CrossValidation):
        return "Stratified cross-validation" if result.scored.attribute.is_nominal else "Cross-validation"
    names = {PercentageSplit: "test split", SuppliedSet: "test set", InTimeOrder: "later rows"}
    return f"Evaluation on {names.get(type(result.mode), 'training set')}"


def _cost_matrix(costs: Floats) -> list[str]:
    cells = [[format_rounded(cost, 4) for cost in line] for line in costs]
    width = max(len(cell) for line in cells for cell in line)
    return ["".join(f" {cell:>{width}}" for cell in line) for line in cells]


def _summary(scored: ScoredPredictions, costs: Floats | None) -> Iterator[str]:
    for name in summary_names(scored):
        line = f"{SUMMARY[name]:<{43 if name == 'ignored' else 35}}{align_decimals(scored.summary[name], 12, 4)}"
        if name in COUNTS:
            line += f"     {align_decimals(percent(scored, name), 12, 4)}"
        yield line + " %" * (name in COUNTS + PERCENTAGES)
        if name == "kappa" and costs is not None:
            yield f"{'Total Cost':<35}{align_decimals(total_cost(scored, costs), 12, 4)}"
            yield f"{'Average Cost':<35}{align_decimals(average_cost(scored, costs), 12, 4)}"


def _by_class(scored: ScoredPredictions, names: Sequence[str]) -> Iterator[str]:
    def line(start: str, cells: Sequence[str], end: str) -> str:
        return start.ljust(17) + "".join(c.ljust(_WIDTHS.get(n, 9)) for n, c in zip(names, cells, strict=True)) + end

    yield line("", [PER_CLASS[name] for name in names], "Class")
    for k, label in enumerate(scored.attribute.labels):
        yield line("", [format_fixed(scored.per_class[name][k], 3) for name in names], label)
    yield line("Weighted Avg.", [format_fixed(scored.average(scored.per_class[name]), 3) for name in names], "")


def _confusion(scored: ScoredPredictions) -> Iterator[str]:
    matrix, labels = scored.confusion, scored.attribute.labels
    if len(labels) > MAX_CLASSES:
        yield f"Not printed, as there are more than {MAX_CLASSES} classes."
        return
    decimals = 2 if (np.abs(matrix - np.rint(matrix)) >= 0.01).any() else 0
    letters = [class_letters(k) for k in range(len(labels))]
    width = max(len(str(int(matrix.max()))) + (3 if decimals else 0), len(letters[-1]))
    heads = (each.rjust(width - 3) + "   " if decimals else each.rjust(width) for each in letters)
    yield "".join(f" {head}" for head in heads) + "   <-- classified as"
    for counts, letter, label in zip(matrix, letters, labels, strict=True):
        cells = "".join(f" {align_decimals(count, width, decimals)}" for count in counts)
        yield f"{cells} | {letter.rjust(width)} = {label}"


def _predictions(result: Evaluation) -> Iterator[str]:
    scored = result.scored
    attribute, predicted = scored.attribute, scored.predictions.values
    numbers, wrong = result.rows.row_numbers[result.positions], scored.wrong()
    yield f"{'row':>9} {'actual':>20} {'predicted':>20}      error" + " prediction" * attribute.is_nominal
    for i, pair in enumerate(zip(scored.actual, predicted, strict=True)):
        if attribute.is_nominal:
            cells = ["?" if code < 0 else f"{code + 1}:{attribute.labels[code]}" for code in pair]
            rest = f"{'+' * bool(wrong[i]):>10} {format_rounded(scored.predictions.scores[i].max(), 3):>10}"
        else:
            cells, rest = [format_rounded(value, 3) for value in pair], f"{format_rounded(pair[1] - pair[0], 3):>10}"
        yield f"{numbers[i]:>9} {cells[0]:>20} {cells[1]:>20} {rest}"
