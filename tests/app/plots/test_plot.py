import re

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import saracura
from clicks import export
from saracura.data import Attribute
from saracura_app import theme
from saracura_app.plots.axis import Axis, CountTitle
from saracura_app.plots.dendrogram import DendrogramPlot
from saracura_app.plots.items import Curve
from saracura_app.plots.legend import class_keys
from saracura_app.plots.plot import BORDER, Plot
from support import sample


def ticks(title, low, high):
    axis = Axis("bottom")
    axis.show_attribute(title)
    return [text for step, values in axis.tickValues(low, high, 300) for text in axis.tickStrings(values, 1, step)]


@pytest.mark.parametrize(
    ("title", "low", "high", "expected"),
    [
        ("x", -0.6, 1.1, ["-0.5", "0.0", "0.5", "1.0"]),
        (CountTitle("Runs"), 0, 2.2, ["0", "1", "2"]),
        ("x", 1999.5, 2003, ["2000", "2001", "2002", "2003"]),
        ("x", 0, 2.1e6, ["0", "1,000,000", "2,000,000"]),
        ("x", 1234567, 1234568, ["1234567.0", "1234567.5", "1234568.0"]),
        ("x", 0, 2.1e200, ["0", "1e+200", "2e+200"]),
        ("x", 1, 1, []),
        ("x", -1e308, 1e308, []),
    ],
)
def test_the_numbers_along_an_axis_are_alike_and_distinct(desktop, title, low, high, expected):
    assert ticks(title, low, high) == expected


def test_the_keys_zoom_and_an_export_has_every_key_and_a_font_that_others_know(desktop, qtbot, tmp_path):
    plot = Plot("Plot")
    qtbot.addWidget(plot)
    plot.reset("across", "up", class_keys(Attribute.nominal("class", (f"label {k}" for k in range(60)))))
    plot.set_range((0, 10), (0, 10))
    plot.show()
    QTest.keyClick(plot.canvas, Qt.Key.Key_Plus)
    assert plot.pointer.isVisible() and plot.zoomed_range().width() < 9
    svg = export(qtbot, plot, tmp_path / "plot.svg").decode()
    assert "across" in svg and "Arrows" not in svg
    assert svg.count("label ") == 60 and " more" not in svg
    assert all(family.endswith("sans-serif") for family in re.findall('font-family="(.*?)"', svg))


def test_an_svg_gives_places_on_the_page_so_that_large_numbers_keep_their_shapes(desktop, qtbot):
    plot, start = Plot("Plot"), 1.7e12
    qtbot.addWidget(plot)
    plot.set_range((start, start + 1e4), (0, 10))
    plot.bars(start + 1000, start + 4000, 0, 10, "red")
    plot.line([start + 6000, start + 9000], [5, 5], "blue", 4)
    image = QImage.fromData(svg := plot.picture(".svg")).scaled(plot.on_paper()[0])
    assert b"e+12" not in svg
    for x, colour in ((2500, "#ff0000"), (7500, "#0000ff")):
        at = plot.item.vb.mapViewToScene(QPointF(start + x, 5)).toPoint() + QPoint(BORDER, BORDER)
        assert image.pixelColor(at).name() == colour


def test_a_dendrograms_branches_have_the_colours_of_its_legend(desktop, qtbot):
    result, plot = saracura.cluster("HierarchicalClusterer -N 40", sample("iris")), DendrogramPlot()
    qtbot.addWidget(plot)
    plot.show_tree(result.model.tree, result.data, 40)
    drawn = {item.opts["pen"].color().name() for item in plot.item.items if isinstance(item, Curve)}
    assert drawn - {theme.current().faint} == {key.colour.name() for key in plot.legend.keys}
