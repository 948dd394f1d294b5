"""A result as the command, or the Python, that gives it again."""

import shlex
from pathlib import Path

from saracura.data import Dataset, Step
from saracura.data.edit_attributes import DeleteAttributes, MoveAttribute
from saracura.data.ranges import write_range
from saracura.data.steps import SetClass
from saracura.evaluation.modes import CrossValidation, LeaveOneOut, Mode, PercentageSplit, SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.formats import Reading
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import exact
from saracura.schemes import Filter
from saracura_data import SAMPLES

_CURE = "Save the data, open the saved file, and start again."


def as_command(result: Evaluation, reading: Reading | None) -> str:
    source, reading = _source(reading)
    steps = _steps(result)
    words = ["saracura", "classify", source, *reading.asked.flags()]
    if any(isinstance(step, SetClass) for step in steps):
        name = result.training.class_attribute.name
        # The command line has one class for all its filters.
        headers = (stage.before for stage in result.recipe.stages if isinstance(stage.step, Filter))
        if any(header.class_index is None or header.class_attribute.name != name for header in headers):
            raise SaracuraError("A command cannot change the class after a filter. Copy this result as Python.")
        words += ["--class", name]
    words += [word for step in steps if isinstance(step, Filter) for word in ("-f", str(step))]
    words += ["-s", str(result.scheme), *_flags(result.mode), *["--as-shown"] * result.recipe.leaky]
    return shlex.join(words)


def as_python(result: Evaluation, reading: Reading | None) -> str:
    source, reading = _source(reading)
    lines = ["import saracura", "", f"data = saracura.read({source!r}{_keywords(reading.asked.keywords())})"]
    if isinstance(result.mode, SuppliedSet):
        settled = {name: value for name in ("decimal", "date_order") if (value := getattr(reading.options, name))}
        lines.append(f"test = saracura.read({result.mode.path!r}, like=data{_keywords(settled)})")
    if steps := _steps(result):
        lines.append("data = saracura.Document(data)")
    for step in steps:
        made = f"SetClass({step.name!r})" if isinstance(step, SetClass) else f"Filter.parse({str(step)!r})"
        lines.append(f"data = data.apply(saracura.{made})")
    function, arguments = _call(result.mode)
    data = "data.recipe(as_shown=True)" if result.recipe.leaky else "data"
    lines.append(f"result = saracura.{function}({', '.join([repr(str(result.scheme)), data, *arguments])})")
    return "\n".join([*lines, "print(saracura.report(result))", ""])


def _keywords(values: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _source(reading: Reading | None) -> tuple[str, Reading]:
    if not reading or not reading.path:
        raise SaracuraError(f"These rows came from no file. {_CURE}")
    sample = next((each.name for each in SAMPLES.values() if each.path == reading.path), None)
    return sample or str(Path(reading.path).absolute()), reading


def _steps(result: Evaluation) -> list[Filter | SetClass]:
    return [_written(stage.step, stage.before) for stage in result.recipe.stages]


def _written(step: Step, before: Dataset) -> Filter | SetClass:
    """A step in a form that can be typed. Removing and moving attributes by hand are filters too."""
    if isinstance(step, DeleteAttributes):
        return Filter.parse(f"Remove -R {write_range(sorted(map(before.index, step.names)))}")
    if isinstance(step, MoveAttribute):
        return Filter.parse(f"Reorder -R {write_range(map(before.index, step.apply(before).positions))}")
    if not isinstance(step, Filter | SetClass):
        raise SaracuraError(f"The edit '{step.describe()}' cannot be written as a command. {_CURE}")
    return step


def _flags(mode: Mode) -> list[str]:
    if isinstance(mode, SuppliedSet):
        return ["--test", mode.path]
    if isinstance(mode, PercentageSplit):
        words = ["--split", exact(mode.percent), *["--keep-order"] * mode.keep_order]
    elif isinstance(mode, CrossValidation):
        words = ["--leave-one-out"] if isinstance(mode, LeaveOneOut) else ["--cv", str(mode.folds)]
    else:
        return ["--training-set"]
    return [*words, "--seed", str(mode.seed), *([] if mode.group is None else ["--group", mode.group or "none"])]


def _call(mode: Mode) -> tuple[str, list[str]]:
    if isinstance(mode, SuppliedSet):
        return "evaluate_on", ["test"]
    if not isinstance(mode, PercentageSplit | CrossValidation):
        return "evaluate_on_training", []
    shared = [f"seed={mode.seed}", *([] if mode.group is None else [f"group={mode.group!r}"])]
    if isinstance(mode, PercentageSplit):
        return "percentage_split", [f"percent={exact(mode.percent)}", *shared, *["keep_order=True"] * mode.keep_order]
    return (
        ("leave_one_out", shared)
        if isinstance(mode, LeaveOneOut)
        else ("cross_validate", [f"folds={mode.folds}", *shared])
    )
