"""Take the manual's pictures again. It needs no display."""

import os
import tempfile
import time
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"


def main() -> None:
    # The user's own settings must neither shape the pictures nor be changed by them.
    home = tempfile.TemporaryDirectory()
    os.environ.update(XDG_CONFIG_HOME=home.name, XDG_STATE_HOME=home.name, SARACURA_THEME="light")
    from PySide6.QtGui import QImage

    from saracura.evaluation.modes import CrossValidation, PercentageSplit, TrainingSet
    from saracura_app.boundary.window import open_boundary
    from saracura_app.explorer.window import open_explorer
    from saracura_app.shell import application
    from saracura_app.workspace.runner import Runner

    qt = application.start(offscreen=True)

    def settle(window):
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.7:
            qt.processEvents()
            time.sleep(0.005)
            if any(runner.is_busy for runner in window.findChildren(Runner)):
                quiet_since = time.monotonic()

    def take(window, name):
        window.resize(1240, 700)
        settle(window)
        picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        picture.save(str(FOLDER / f"{name}.png"), quality=0)

    def work(sample, title, scheme="", page=""):
        explorer.session.open(sample)
        settle(explorer)
        tab = explorer.tab(title)
        if scheme:
            tab.editor.enter(scheme)
        if page == "Tree":
            tab.options.set_mode(TrainingSet())
        if title == "Compare":
            tab.schemes.use_thesis()
        if hasattr(tab, "run_bar"):
            tab.start()
            settle(explorer)
        if page:
            tab.view.page(page)

    FOLDER.mkdir(exist_ok=True)
    explorer = open_explorer()
    for name, *job in (
        ("preprocess", "iris", "Preprocess"),
        ("classify", "iris", "Classify", "J48 -C 0.25 -M 2"),
        ("trees", "tempo", "Classify", "J48 -C 0.25 -M 2", "Tree"),
        ("associate", "cestas", "Associate", "Apriori -N 1000 -M 0.4"),
        ("visualize", "iris", "Visualize"),
        ("compare", "yeast-cell-cycle", "Compare"),
        ("cluster", "iris", "Cluster", "SimpleKMeans -N 3"),
        ("anomalies", "glass", "Anomalies"),
        ("select", "vote", "Select attributes"),
    ):
        work(*job)
        take(explorer, name)
    explorer.session.open("tempo")
    settle(explorer)
    tab = explorer.tab("Classify")
    tab.results.view.selectAll()
    tab.results.delete()
    for scheme in ("Prism", "OneR -B 6"):
        tab.editor.enter(scheme)
        for mode in (CrossValidation(), PercentageSplit(), TrainingSet()):
            tab.options.set_mode(mode)
            tab.start()
            settle(explorer)
    tab.view.page("Summary")
    take(explorer, "rules")
    explorer.session.open("iris.2D")
    settle(explorer)
    boundary = open_boundary(explorer.session)
    take(boundary, "boundary")
    for window in (boundary, explorer):
        window.may_close = lambda: True
        window.close()


if __name__ == "__main__":
    main()
