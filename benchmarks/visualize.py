"""Plots of many rows."""

from benchmarks.harness import Case, table
from saracura_app import application


def cases(large):
    qt = application.start(offscreen=True)
    from saracura_app.explorer.window import open_explorer

    rows = 1_000_000 if large else 4000
    explorer = open_explorer(table(rows, numeric=6))
    tab = explorer.tab("Visualize")

    def draw_matrix():
        tab.jitter.setValue(1 - tab.jitter.value())
        while tab.matrix.matrix.is_drawing:
            qt.processEvents()

    def pan():
        tab.scatter.plot.item.vb.translateBy(x=0.01)
        tab.scatter.plot.canvas.viewport().repaint()

    yield Case(f"Scatter matrix, {rows:,} rows", draw_matrix)
    tab.bar.setCurrentIndex(1)
    qt.processEvents()
    yield Case(f"Scatter plot, a frame of panning, {rows:,} rows", pan, goal="33 ms")
    explorer.may_close = lambda: True
    explorer.close()
