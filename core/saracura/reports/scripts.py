"""A result as the command, or the Python, that gives it again."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from saracura.association.rule_table import RuleTable, receipts_fix
from saracura.data import Dataset
from saracura.data.ranges import write_range
from saracura.evaluation.modes import CrossValidation, InTimeOrder, LeaveOneOut, Mode, PercentageSplit, SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.formats import Reading, ReadOptions
from saracura.history import Step
from saracura.history.edits.attributes import DeleteAttributes, MoveAttribute
from saracura.history.recipe import FittedStep
from saracura.history.role_steps import SetPositive, SetRoles
from saracura.history.steps import SetClass
from saracura.models.costs import format_costs
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact
from saracura.schemes import Filter
from saracura_data import SAMPLES

_CURE = Message("Save the data, open the saved file, and start again.")


def as_command(result: Evaluation | RuleTable, reading: Reading | None) -> str:
    if isinstance(result, RuleTable):
        rules = result.rules
        words = [*_data_words(reading, _fitted_steps(result), rules.data), "-s", str(rules.scheme)]
        # The window makes baskets of receipts only when it is told to.
        return shlex.join(["saracura", "associate", *words, *["--as-table"] * bool(receipts_fix(rules.data))])
    words = _data_words(reading, result.recipe.fitted_steps, result.training)
    words += ["-s", str(result.scheme), *_flags(result.mode), *["--as-shown"] * result.recipe.as_shown]
    words += [] if result.costs is None else ["--costs", format_costs(result.costs)]
    return shlex.join(["saracura", "classify", *words])


def as_python(result: Evaluation | RuleTable, reading: Reading | None) -> str:
    if isinstance(result, RuleTable):
        return _program(_data_lines(reading, _fitted_steps(result)), f"associate({str(result.rules.scheme)!r}, data)")
    lines = _data_lines(reading, result.recipe.fitted_steps)
    if reading and isinstance(result.mode, SuppliedSet):
        settled = {name: value for name in ("decimal", "date_order") if (value := getattr(reading.options, name))}
        lines.insert(1, f"test = saracura.read({result.mode.path!r}, like=data{_keywords(settled)})")
    if result.recipe.as_shown:
        document = "data" if _steps(result.recipe.fitted_steps) else "saracura.Document(data)"
        lines.append(f"data = {document}.recipe(as_shown=True)")
    function, arguments = _call(result.mode)
    costs = "" if result.costs is None else f".with_costs({format_costs(result.costs)!r})"
    return _program(lines, f"{function}({', '.join([repr(str(result.scheme)), 'data', *arguments])}){costs}")


def _fitted_steps(result: RuleTable) -> tuple[FittedStep, ...]:
    if result.fitted_steps is None:
        raise SaracuraError(Message("This result does not record the steps that led to its rows. Start it again."))
    return result.fitted_steps


def _data_words(reading: Reading | None, fitted_steps: Sequence[FittedStep], shown: Dataset) -> list[str]:
    """The part of a command that leads from the file to the table as shown."""
    source, asked = _source(reading)
    steps = _steps(fitted_steps)
    words = [source, *asked.flags()]
    if any(isinstance(step, SetClass) for step, _ in steps):
        name = _class_name(shown)
        # A command chooses the class before all its filters or, if one of them makes it, after them all.
        wanted = name if name is None or name in steps[0][1].positions else _class_name(steps[0][1])
        if any(isinstance(step, Filter) and _class_name(before) != wanted for step, before in steps):
            raise SaracuraError(
                Message("A command cannot change the class after a filter. Copy this result as Python.")
            )
        words.append(f"--class={'none' if name is None else name}")
    return words + [word for step, _ in steps for word in _step_words(step)]


def _step_words(step: Step) -> list[str]:
    if isinstance(step, SetRoles):
        return [f"--role={name}={role}" for name, (role, _) in step.changes.items()]
    if isinstance(step, SetPositive):
        return [f"--positive={step.label}"]
    return ["-f", str(step)] if isinstance(step, Filter) else []


def _step_calls(step: Step) -> list[str]:
    if isinstance(step, SetRoles):
        return [f"set_role({name!r}, {role.value!r})" for name, (role, _) in step.changes.items()]
    if isinstance(step, SetPositive):
        return [f"SetPositive({step.name!r}, {step.label!r})"]
    return [f"SetClass({step.name!r})" if isinstance(step, SetClass) else f"Filter.parse({str(step)!r})"]


def _data_lines(reading: Reading | None, fitted_steps: Sequence[FittedStep]) -> list[str]:
    """The lines of Python that lead from the file to the table as shown."""
    source, asked = _source(reading)
    lines = [f"data = saracura.read({source!r}{_keywords(asked.keywords())})"]
    if steps := _steps(fitted_steps):
        lines.append("data = saracura.Document(data)")
    return lines + [f"data = data.apply(saracura.{call})" for step, _ in steps for call in _step_calls(step)]


def _program(lines: list[str], call: str) -> str:
    return "\n".join(["import saracura", "", *lines, f"result = saracura.{call}", "print(saracura.report(result))", ""])


def _class_name(data: Dataset) -> str | None:
    return None if data.class_index is None else data.class_attribute.name


def _keywords(values: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _source(reading: Reading | None) -> tuple[str, ReadOptions]:
    if not reading or not reading.path:
        raise SaracuraError(Message("These rows came from no file. {cure}", cure=_CURE))
    sample = next((each.name for each in SAMPLES.values() if each.path == reading.path), None)
    return sample or str(Path(reading.path).absolute()), reading.asked


def _steps(fitted_steps: Sequence[FittedStep]) -> list[tuple[Step, Dataset]]:
    """The user's steps, each with the header before it. An evaluation adds its own again by itself."""
    own = (fitted for fitted in fitted_steps if not fitted.step.is_automatic)
    return [(_as_typable_step(fitted.step, fitted.before), fitted.before) for fitted in own]


def _as_typable_step(step: Step, before: Dataset) -> Step:
    """A step in a form that can be typed. Removing and moving attributes by hand are filters too."""
    if isinstance(step, DeleteAttributes):
        return Filter.parse(f"Remove -R {write_range(sorted(map(before.index, step.names)))}")
    if isinstance(step, MoveAttribute):
        return Filter.parse(f"Reorder -R {write_range(map(before.index, step.apply(before).positions))}")
    if not isinstance(step, Filter | SetClass | SetRoles | SetPositive):
        raise SaracuraError(
            Message("The edit '{step}' cannot be written as a command. {cure}", step=step.describe(), cure=_CURE)
        )
    return step


def _flags(mode: Mode) -> list[str]:
    if isinstance(mode, SuppliedSet):
        words = [f"--test={mode.path}", *{None: [], True: ["--filtered"], False: ["--raw"]}[mode.filtered]]
    elif isinstance(mode, PercentageSplit):
        words = ["--split", format_exact(mode.percent), *["--keep-order"] * mode.keep_order, "--seed", str(mode.seed)]
    elif isinstance(mode, CrossValidation):
        words = ["--leave-one-out"] if isinstance(mode, LeaveOneOut) else ["--cv", str(mode.folds)]
        words += ["--seed", str(mode.seed)]
    elif isinstance(mode, InTimeOrder):
        words = ["--in-time-order"]
    else:
        words = ["--training-set"]
    return words if mode.group is None else [*words, f"--group={mode.group or 'none'}"]


def _call(mode: Mode) -> tuple[str, list[str]]:
    group = [] if mode.group is None else [f"group={mode.group!r}"]
    if isinstance(mode, SuppliedSet):
        return "evaluate_on", ["test", *group, *([] if mode.filtered is None else [f"filtered={mode.filtered}"])]
    if isinstance(mode, InTimeOrder):
        return "in_time_order", [f"folds={mode.folds}", *group]
    if not isinstance(mode, PercentageSplit | CrossValidation):
        return "evaluate_on_training", group
    shared = [f"seed={mode.seed}", *group]
    if isinstance(mode, PercentageSplit):
        return "percentage_split", [
            f"percent={format_exact(mode.percent)}",
            *shared,
            *["keep_order=True"] * mode.keep_order,
        ]
    if isinstance(mode, LeaveOneOut):
        return "leave_one_out", shared
    return "cross_validate", [f"folds={mode.folds}", *shared]
