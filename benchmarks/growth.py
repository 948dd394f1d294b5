"""Run every feature on every shape of table, at one size and at ten times that, and list what grows too fast.

A job starts at a hundredth of the shape's usual size, and goes up tenfold while it is quick.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import saracura
from benchmarks.harness import SCRATCH, command, duration, megabytes, peak_memory, saved
from benchmarks.shapes import SHAPES
from saracura import formats
from saracura.association.associator import Associator
from saracura.compute.jit import compiling
from saracura.data import Dataset
from saracura.schemes import Classifier, Filter
from saracura.schemes.families.clusterer import Clusterer
from saracura.schemes.families.detector import Detector
from saracura.schemes.families.selection import Evaluator
from saracura.stats.histogram import histogram
from saracura.stats.summary import summarize_all

# A job is given a table, prepares what it needs, and returns the work to be timed.
Job = Callable[[Dataset], Callable[[], object]]

QUICK = 0.1
# Ten times the work may take twice as long again, for sorting and for the processor's caches.
FAIR_GROWTH = 20
# Below these, a ratio says more about the machine than about the job.
MIN_SECONDS, MIN_BYTES = 0.005, 5e6


@dataclass(frozen=True)
class Run:
    data: Dataset
    seconds: float
    memory: float

    def __str__(self) -> str:
        return f"{len(self.data):,} x {len(self.data.inputs):,} | {duration(self.seconds)} {megabytes(self.memory)}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.growth", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="only the jobs with one of these in their name")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this shape (repeatable)")
    parser.add_argument("--all", action="store_true", help="also list what grows fairly")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    args = parser.parse_args()
    clock, count = cpu_time if args.cpu else time.perf_counter, 0
    print("| Job | Shape | From | Takes | To | Takes | Time grows | Memory grows |\n|---|---|---|---|---|---|---|---|")
    for name, job in jobs():
        for shape in args.shape or SHAPES:
            if any(text.lower() in name.lower() for text in args.only or [""]) and (runs := climb(job, shape, clock)):
                count += 1
                ratios = growth(*runs)
                if args.all or max(ratios) > FAIR_GROWTH:
                    print(
                        f"| {name} | {shape} | {runs[0]} | {runs[1]} | {ratios[0]:.0f}x | {ratios[1]:.0f}x |",
                        flush=True,
                    )
    print(f"\n{count:,} pairs of a job and a shape were run.")


def climb(job: Job, shape: str, clock: Callable[[], float]) -> tuple[Run, Run] | None:
    """The runs at the last two sizes; None if the job does not take this shape."""

    def run(size: int) -> Run:
        work = job(data := shaped(shape, size))
        with peak_memory(commands=getattr(work, "func", None) is command) as peak:
            start = clock()
            work()
            seconds = clock() - start
        return Run(data, seconds, peak())

    usual, runs = SHAPES[shape][1], []
    sizes = [size for size in (usual // 100, usual // 10, usual, usual * 10) if size >= 20]
    try:
        with compiling(True):
            run(sizes[0])
            for size in sizes:
                if len(runs) < 2 or runs[-1].seconds < min(QUICK + 1.5 * runs[0].seconds, 1):
                    runs.append(run(size))
            # The first large run may have loaded a library or compiled a kernel.
            if max(growth(*runs[-2:])) > FAIR_GROWTH and runs[-1].seconds < 20:
                runs[-1] = run(sizes[len(runs) - 1])
    except saracura.SaracuraError:
        pass
    return (runs[-2], runs[-1]) if len(runs) > 1 else None


def cpu_time() -> float:
    """Of this process and of the commands that it has run."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def growth(small: Run, large: Run) -> tuple[float, float]:
    return large.seconds / max(small.seconds, MIN_SECONDS), large.memory / max(small.memory, MIN_BYTES)


@cache
def shaped(shape: str, size: int) -> Dataset:
    return SHAPES[shape][0](size)


def jobs() -> Iterator[tuple[str, Job]]:
    for suffix, *_ in formats.WRITE_SUFFIXES.values():
        path = Path(SCRATCH.name, f"written{suffix}")
        yield f"Write {suffix}", lambda data, path=path: partial(formats.save, data, path)
        yield f"Read {suffix}", lambda data, suffix=suffix: partial(formats.load, saved(data, suffix))
    yield "Summaries", lambda data: partial(summarize_all, data)
    yield "Histograms", lambda data: lambda: [histogram(data, j) for j in data.inputs]
    for each in Filter.available():
        yield f"Filter {each.name}", lambda data, each=each: partial(each().fit, data)
    for each in Classifier.available():
        yield f"{each.name}, fit", lambda data, each=each: partial(each().fit, data)
        yield f"{each.name}, predict", partial(predicting, each())
    tasks = {
        Associator: saracura.associate,
        Clusterer: saracura.cluster,
        Detector: saracura.find_outliers,
        Evaluator: saracura.select_attributes,
    }
    for family, task in tasks.items():
        for each in family.available():
            yield f"{each.name}, with its report", partial(reporting, partial(task, each()))
    for text in ("ZeroR", "NaiveBayes", "J48"):
        yield f"{text}, 10 folds, curves and report", partial(reporting, partial(saracura.cross_validate, text))
    yield "Compare, with its report", partial(reporting, partial(saracura.compare, ["ZeroR", "OneR"], runs=2))
    yield "Save and load a model", keeping_a_model
    for name, *words in (["info"], ["classify", "-s", "J48"], ["associate"], ["cluster"], ["outliers"], ["select"]):
        yield f"`{name}` as a command", partial(commanding, name, words)


def predicting(scheme: Classifier, data: Dataset) -> Callable[[], object]:
    """The model learns from the same few rows at each size, so only the rows to be labelled grow."""
    return partial(scheme.fit(data.take(range(min(len(data), 200)))).predict, data)


def reporting(task: Callable[[Dataset], object], data: Dataset) -> Callable[[], object]:
    return lambda: saracura.report(task(data))


def keeping_a_model(data: Dataset) -> Callable[[], object]:
    model, path = saracura.train("IBk", data), Path(SCRATCH.name, "kept.model")
    return lambda: (saracura.save_model(model, path), saracura.load_model(path))


def commanding(name: str, words: list[str], data: Dataset) -> Callable[[], object]:
    return partial(command, name, saved(data), *words)


if __name__ == "__main__":
    main()
