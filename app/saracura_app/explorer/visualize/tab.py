"""The Visualize tab."""

from dataclasses import replace

from PySide6.QtWidgets import QStackedWidget, QWidget

from saracura.data.ranges import parse_range, write_range
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.explorer.tab import Tab
from saracura_app.explorer.visualize.boxes import BoxView
from saracura_app.explorer.visualize.lines import LineView
from saracura_app.explorer.visualize.matrix import MatrixView
from saracura_app.explorer.visualize.scatter import ScatterView
from saracura_app.explorer.visualize.view import AttributeMenu, PlotView
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import MARGIN, STRETCH, button, card, column, label, panel, row, slider, tab_bar
from saracura_app.widgets.forms.editors import attributes as editor_attributes
from saracura_app.workspace.session import Session


class VisualizeTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrix, self.scatter, self.boxes, self.lines = MatrixView(), ScatterView(session), BoxView(), LineView()
        self._views: list[PlotView] = [self.matrix, self.scatter, self.boxes, self.lines]
        self._hidden: set[str] = set()
        self._class = ""
        self.bar, self._stack = tab_bar(tr("Kind of picture"), (view.title for view in self._views)), QStackedWidget()
        for view, key in zip(self._views, ("matrix", "scatter", "boxes", "lines"), strict=True):
            self.bar.setTabData(self._stack.addWidget(view), key)
        self.colour = AttributeMenu(tr("Colour"), self._recolour)
        self.colour.widget.setMinimumWidth(150)
        self.point_size, self.jitter = (
            slider(tr("Point size"), 2, 16, 6, self._draw),
            slider(tr("Jitter"), 0, 20, 0, self._draw),
        )
        self._tools: dict[str, QWidget] = {
            "size": panel(row(label(tr("Point size")), self.point_size)),
            "jitter": panel(row(label(tr("Jitter")), self.jitter)),
            "attributes": button(tr("Select attributes…"), self._ask_attributes),
        }
        for each in (self.point_size, self.jitter):
            each.setFixedWidth(110)
        tools = row(self.bar, STRETCH, *self._tools.values(), label(tr("Colour")), self.colour.widget, gap=12)
        column(card(tools, (self._stack, 1)), parent=self, margin=MARGIN - 2)
        self.controls = {"picture": self.bar, "colour": self.colour, "hidden": self}
        self.controls |= {"point_size": self.point_size, "jitter": self.jitter, "plot_size": self.matrix.plot_size}
        self.controls |= {"x": self.scatter.across, "y": self.scatter.up, "box": self.boxes.attribute}
        self.bar.currentChanged.connect(self._draw)
        self.matrix.matrix.opened.connect(self._open)
        session.opened.connect(self._hide_left_out)
        self._hide_left_out()
        theme.events.changed.connect(self._data_changed)

    @property
    def setting(self) -> tuple[str, ...]:
        """The attributes that are left out."""
        return tuple(sorted(self._hidden))

    @setting.setter
    def setting(self, names: tuple[str, ...]) -> None:
        self._hidden = set(names)
        # Each view fills its menus when it is drawn, and their settings come next.
        for view in (self.scatter, self.boxes):
            view.draw(self._styling, self._shown())
        self._draw()

    def refresh(self) -> None:
        data = self.session.data
        self.colour.offer(data, [None, *self._plottable()], data.class_index)
        name = "" if data.class_index is None else data.class_attribute.name
        if name != self._class:
            self._class = name
            self.colour.choose(data.class_index)
        self._recolour()

    def show_only(self, attributes: list[int]) -> None:
        self._hidden.clear()
        self._hidden.update(
            self.session.data.positions.keys() - {self.session.data.attributes[j].name for j in attributes}
        )
        self._draw()

    def _hide_left_out(self) -> None:
        """IDs and the like are plotted only if the user asks for them."""
        data = self.session.data
        self._hidden = (
            {name for name, j in data.positions.items() if j in left_out} if (left_out := data.left_out) else set()
        )

    def _plottable(self) -> list[int]:
        return [j for j, attribute in enumerate(self.session.data.attributes) if not attribute.is_string]

    def _shown(self) -> list[int]:
        return [j for j in self._plottable() if self.session.data.attributes[j].name not in self._hidden]

    def _recolour(self) -> None:
        self._styling = Styling.of(self.session.data, self.colour.chosen)
        self._draw()

    def _draw(self) -> None:
        view = self._views[self.bar.currentIndex()]
        self._stack.setCurrentWidget(view)
        for name, control in self._tools.items():
            control.setVisible(name in view.controls)
        view.draw(replace(self._styling, size=self.point_size.value(), jitter=self.jitter.value() / 100), self._shown())

    def _open(self, across: int, up: int) -> None:
        self.bar.setCurrentIndex(self._views.index(self.scatter))
        self.scatter.open(across, up)

    def _ask_attributes(self) -> None:
        data = self.session.data
        if (text := editor_attributes.edit(write_range(self._shown()), data, None, self)) is not None:
            self.show_only(parse_range(text, data.positions))
