"""The viewer's table, long and wide: each job is timed from the key or click to the painted cells."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from benchmarks.harness import Case, Timed, table
from saracura.data import Dataset
from saracura.history import Document
from saracura_app.shell import application


def cases(large: bool) -> Iterator[Case]:
    application.start(offscreen=True)
    yield from on_table(table(1_000_000 if large else 10_000, numeric=15, nominal=4, missing=0.02))
    yield from on_table(table(200, numeric=19_999 if large else 499, missing=0.02))


def on_table(data: Dataset) -> Iterator[Case]:
    from PySide6.QtTest import QTest

    from saracura_app.viewer.dialog import EditDialog

    def timed(work: Callable[[], Any], before: Callable[[], Any] | None = None) -> Timed:
        if before:
            timed(before)
        start = time.perf_counter()
        work()
        while dialog.sheet.runner.is_busy:
            QTest.qWait(1)
        application.start().processEvents()
        return Timed(time.perf_counter() - start)

    def type_in() -> None:
        grid.begin_editing(f"{next(numbers)}.5")
        grid.finish_editing()

    def scroll(bar: Any) -> None:
        bar.setValue((bar.value() + bar.maximum() // 7 + 1) % (bar.maximum() + 1))

    numbers = count()
    dialog = EditDialog(Document(data))
    dialog.show()
    dialog.resize(1280, 720)
    grid, do = dialog.sheet.grid, {name: each.trigger for name, each in dialog.commands.actions.items()}
    grid.go_to(len(data) // 2, 2)
    jobs = {
        "Edit a cell": (type_in, None, "50 ms"),
        "Undo a cell": (do["undo"], type_in, "50 ms"),
        "Insert a row": (do["insert_rows"], None, "50 ms"),
        "Delete a row": (do["delete_rows"], None, "50 ms"),
        "Undo a deleted row": (do["undo"], do["delete_rows"], "50 ms"),
        "Delete an attribute": (do["delete"], do["undo"], "50 ms"),
        "Sort the view": (do["sort_up"], do["unsort"], ""),
        "Scroll down, sorted": (partial(scroll, grid.verticalScrollBar()), None, "16 ms"),
        "Scroll across": (partial(scroll, grid.horizontalScrollBar()), None, "16 ms"),
    }
    for name, (work, before, goal) in jobs.items():
        yield Case(f"{name}, {len(data):,} x {len(data.attributes):,}", partial(timed, work, before), goal=goal)
    dialog.accept()
