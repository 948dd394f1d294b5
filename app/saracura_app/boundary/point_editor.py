"""What each tool does to the points, from the press of a button to its release."""

from enum import Enum

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from saracura.boundary import edits
from saracura.boundary.edits import Pointer
from saracura.boundary.plane import Plane
from saracura.data import Dataset
from saracura.history import Applied
from saracura.history.edits.base import Gesture
from saracura.history.edits.rows import DeleteRows
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura_app.plots.boundary.plot import BoundaryPlot
from saracura_app.workspace.session import Session

GRIP = 12
SPRAY_MS = 35


class Tool(Enum):
    """An editing tool, with its help and the radius of its brush in pixels."""

    MOVE = Message("Move"), Message("Drag a point to move it, or the ground to pan. The wheel zooms."), 0
    ADD = Message("Add"), Message("Click to add a point of the chosen class."), 0
    SPRAY = Message("Spray"), Message("Hold the button to spray points of the chosen class."), 36
    RELABEL = Message("Relabel"), Message("Brush over points to give them the chosen class."), 14
    REMOVE = Message("Remove"), Message("Click a point to remove it. The right button does so with any tool."), 0
    ERASE = Message("Erase"), Message("Rub out the points under the ring."), 24

    def __init__(self, title: str, help: str, reach: int) -> None:
        self.title, self.help, self.reach = title, help, reach

    @property
    def keys(self) -> str:
        return f"Ctrl+{list(Tool).index(self) + 1}"


class PointEditor(QObject):
    """Holds a draft of the points during a gesture, and gives it to the session as one step at the end."""

    drafted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tool, self.label = Tool.MOVE, 0
        self._session, self._random = session, np.random.default_rng()
        self._draft: Dataset | None = None
        self._using, self._plane, self._spot, self._row = self.tool, Plane("", ""), Pointer(0, 0, 1, 1), 0
        self._kept = np.empty(0, bool)
        self._nozzle = QTimer(self, interval=SPRAY_MS)
        self._nozzle.timeout.connect(self._spray)
        # An undo or a new file in the middle of a gesture ends it.
        session.changed.connect(self._let_go)

    @property
    def data(self) -> Dataset:
        """The points as they are on screen."""
        return self._session.data if self._draft is None else self._draft

    def attach(self, plot: BoundaryPlot) -> None:
        def follow(pointer: Pointer | None) -> None:
            plot.show_brush(pointer, self.tool.reach)

        plot.pressed.connect(lambda pointer, right: self._press(plot, pointer, Tool.REMOVE if right else self.tool))
        plot.dragged.connect(self._drag)
        plot.released.connect(self._release)
        plot.dragged.connect(follow)
        plot.hovered.connect(follow)

    def _press(self, plot: BoundaryPlot, pointer: Pointer, tool: Tool) -> None:
        data, plane = self._session.data, plot.plane
        rows = edits.find_rows_under(data, plane, pointer, GRIP)
        if tool is Tool.MOVE and not (len(rows) and plot.layers.points):
            return
        plot.is_held = True
        try:
            edits.check_size(data)
            if not plot.layers.points:
                raise SaracuraError(Message("The points are hidden. Tick 'Training points' to edit them."))
            if not data.class_attribute.labels:
                raise SaracuraError(Message("There is no class yet. Add one."))
        except SaracuraError as error:
            self._session.failed.emit(error)
            return
        self._draft, self._using, self._plane, self._spot = data, tool, plane, pointer
        self._kept = np.ones(len(data), bool)
        if tool is Tool.MOVE:
            self._row = int(rows[0])
        elif tool is Tool.ADD:
            self._row = len(data)
            self._show(edits.add_point(data, plane, *pointer.around(), self.label))
        elif tool is Tool.REMOVE:
            self._remove(rows)
        elif tool is Tool.SPRAY:
            self._nozzle.start()
            self._spray()
        else:
            self._drag(pointer)

    def _drag(self, pointer: Pointer) -> None:
        data, tool, start, self._spot = self._draft, self._using, self._spot, pointer
        if data is None:
            return
        if tool in (Tool.MOVE, Tool.ADD) and pointer != start:
            self._show(edits.move_point(data, self._plane, self._row, pointer))
        elif tool is Tool.ERASE:
            self._remove(edits.find_rows_near(data, self._plane, pointer, tool.reach, start))
        elif tool is Tool.RELABEL:
            self._show(
                edits.relabel_points(
                    data, edits.find_rows_near(data, self._plane, pointer, tool.reach, start), self.label
                )
            )

    def _remove(self, rows: Ints) -> None:
        if len(rows):
            self._kept[np.flatnonzero(self._kept)[rows]] = False
            self._show(self._session.data.take(self._kept))

    def _spray(self) -> None:
        self._show(edits.spray_point(self.data, self._plane, self._spot, Tool.SPRAY.reach, self.label, self._random))

    def _show(self, draft: Dataset) -> None:
        if draft is not self._draft:
            self._draft = draft
            self.drafted.emit()

    def _release(self) -> None:
        session, draft = self._session, self.data
        self._let_go()
        if draft is not session.data:
            step = Gesture(self._using.title) if self._kept.all() else DeleteRows(np.flatnonzero(~self._kept))
            session.set_document(session.document.apply(step, Applied(draft)))

    def _let_go(self) -> None:
        self._nozzle.stop()
        self._draft = None
