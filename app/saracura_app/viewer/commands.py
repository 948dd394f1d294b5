"""The editing commands, as the menus, the context menus and the toolbar that the window and the dialog share."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from saracura.data import Kind
from saracura.runtime.messages import Message, tr, translate
from saracura_app.shell.undo_actions import update_undo_actions
from saracura_app.viewer import attribute_commands as attributes
from saracura_app.viewer import cell_commands as cells
from saracura_app.viewer.labels import edit_labels
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets.basics import action, as_displayed, tip

# By name: the text, the shortcuts, and what to do to a sheet.
COMMANDS: dict[str, tuple[str, str, Callable[[Sheet], object]]] = {
    "undo": (Message("&Undo"), "Ctrl+Z", Sheet.undo),
    "redo": (Message("&Redo"), "Ctrl+Y; Ctrl+Shift+Z", Sheet.redo),
    "cut": (Message("Cu&t"), "Ctrl+X", partial(cells.copy, cut=True)),
    "copy": (Message("&Copy"), "Ctrl+C; Ctrl+Ins", cells.copy),
    "copy_names": (Message("Copy with attribute &names"), "Ctrl+Shift+C", partial(cells.copy, names=True)),
    "paste": (Message("&Paste"), "Ctrl+V; Shift+Ins", cells.paste),
    "clear": (Message("Make &missing"), Message("Del"), cells.clear),
    "fill": (Message("F&ill…"), "Ctrl+Shift+D", cells.fill),
    "fill_down": (Message("Fill &down"), "Ctrl+D", cells.fill_selection_down),
    "find": (Message("&Find…"), "Ctrl+F", lambda sheet: sheet.find_bar.begin()),
    "find_next": (Message("Find ne&xt"), "F3", lambda sheet: sheet.find_bar.search(1)),
    "go_to": (Message("&Go to attribute…"), "Ctrl+G", lambda sheet: sheet.find_bar.begin(attributes=True)),
    "replace": (Message("R&eplace a value…"), "Ctrl+H", cells.replace),
    "insert_rows": (Message("&Insert row above"), "Ctrl++; Ctrl+=", cells.insert_rows),
    "insert_below": (Message("Insert row &below"), "Ctrl+Return", partial(cells.insert_rows, below=True)),
    "delete_rows": (Message("&Delete rows"), "Ctrl+-", cells.delete_rows),
    "weigh": (Message("&Weight…"), "", cells.weigh_rows),
    "reorder_up": (Message("Reorder the data, &ascending"), "", attributes.reorder),
    "reorder_down": (Message("Reorder the data, d&escending"), "", partial(attributes.reorder, descending=True)),
    "insert": (Message("&Insert attribute…"), "Ctrl+I", attributes.insert),
    "delete": (Message("&Delete attributes"), "", attributes.delete),
    "rename": (Message("&Rename…"), "Shift+F2", attributes.rename),
    **{kind.value: (kind.heading, "", partial(attributes.retype, kind=kind)) for kind in Kind},
    "labels": (Message("&Labels…"), "Ctrl+L", edit_labels),
    "class": (Message("Make it the &class"), "", attributes.make_class),
    "left": (Message("Move le&ft"), "Alt+Left", partial(attributes.move, by=-1)),
    "right": (Message("Move ri&ght"), "Alt+Right", partial(attributes.move, by=1)),
    "set_all": (Message("Set all &values…"), "", partial(cells.fill, whole=True)),
    "fill_missing": (Message("Fill &missing values…"), "", partial(cells.replace, missing=True)),
    "sort_up": (Message("Sort the view, &ascending"), "", attributes.sort_view),
    "sort_down": (Message("Sort the view, de&scending"), "", partial(attributes.sort_view, descending=True)),
    "unsort": (Message("Show the data's &own order"), "", lambda sheet: sheet.sort(None)),
    "fit": (Message("&Fit all columns"), "", lambda sheet: sheet.grid.fit_columns()),
    "properties": (Message("&Properties…"), "", attributes.properties),
}
WITHOUT_ATTRIBUTES = {"undo", "redo", "paste", "insert", "properties"}
# A dash is a separator, and "type" is the menu of kinds.
MENUS = (
    (Message("&Edit"), "undo redo - cut copy copy_names paste clear - fill fill_down - find find_next replace"),
    (Message("&Rows"), "insert_rows insert_below delete_rows - weigh - reorder_up reorder_down"),
    (Message("&Attribute"), "insert delete - rename type labels class left right - set_all fill_missing replace"),
    (Message("&View"), "sort_up sort_down unsort - go_to fit"),
)
CONTEXT_MENUS = {
    "cell": "cut copy paste clear - fill fill_down replace - insert_rows insert_below delete_rows weigh - undo redo",
    "row": "insert_rows insert_below delete_rows - weigh - cut copy paste",
    "column": "rename type labels class - insert delete left right - set_all fill_missing replace - "
    "sort_up sort_down reorder_up reorder_down - copy_names fit",
}
TOOLS = {
    "undo": Message("Undo"),
    "redo": Message("Redo"),
    "insert_rows": Message("Insert row"),
    "delete_rows": Message("Delete rows"),
    "insert": Message("Insert attribute"),
    "find": Message("Find"),
}


class Commands(QObject):
    """They act on `sheet`, which is the one on show."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.sheet: Sheet | None = None
        self.actions: dict[str, QAction] = {}
        for name, (text, keys, command) in COMMANDS.items():
            self.actions[name] = action(window, text, partial(self.run, command))
            self.actions[name].setShortcuts(QKeySequence.listFromString(keys))
        for kind in Kind:
            self.actions[kind].setCheckable(True)
        self.actions["type"] = self.menu(tr("Change &type"), " ".join(Kind)).menuAction()
        self._context = {what: self.menu("", names) for what, names in CONTEXT_MENUS.items()}
        self._enable()

    def attach(self, sheet: Sheet) -> None:
        """Serve a new sheet's mouse."""
        sheet.grid.menu_asked.connect(self._pop_up)
        sheet.grid.columns.sort_asked.connect(lambda j: self.run(partial(_sort_on_click, j=j)))
        sheet.grid.moved.connect(self._enable)
        sheet.session.changed.connect(self._enable)

    def turn_to(self, sheet: Sheet | None) -> None:
        self.sheet = sheet
        self._enable()

    def menu(self, title: str, names: str) -> QMenu:
        menu = QMenu(translate(title), self._window)
        for name in names.split():
            menu.addSeparator() if name == "-" else menu.addAction(self.actions[name])
        return menu

    def menus(self) -> list[QMenu]:
        return [self.menu(title, names) for title, names in MENUS]

    def tools(self) -> Iterable[QToolButton]:
        for name, text in TOOLS.items():
            yield tool(self.actions[name], text)

    def run(self, command: Callable[[Sheet], object]) -> None:
        if self.sheet and self.sheet.is_ready():
            command(self.sheet)
        self._enable()

    def _pop_up(self, what: str, point: QPoint) -> None:
        self._context[what].popup(point)

    def _enable(self) -> None:
        sheet = self.sheet
        has_cells = bool(sheet and sheet.grid.view.data.attributes)
        for name, each in self.actions.items():
            each.setEnabled(has_cells or (bool(sheet) and name in WITHOUT_ATTRIBUTES))
        update_undo_actions(self.actions["undo"], self.actions["redo"], sheet.session.undo_stack if sheet else None)
        if sheet:
            for kind in Kind:
                self.actions[kind].setChecked(has_cells and sheet.grid.attribute.kind is kind)


def tool(command: QAction, text: str) -> QToolButton:
    """A toolbar's button. It leaves the focus in the cells, and the keyboard has the menus."""

    def update_tip() -> None:
        keys = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        command.setToolTip(tip(as_displayed(command.text()).rstrip("…") + (f"  ({keys})" if keys else "")))

    command.setIconText(translate(text))
    # Undo and Redo name the change that is next.
    command.changed.connect(update_tip)
    update_tip()
    widget = QToolButton()
    widget.setDefaultAction(command)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


def _sort_on_click(sheet: Sheet, j: int) -> None:
    """Ascending, then descending, then the data's own order."""
    view = sheet.grid.view
    again = view.sorted_by == j
    sheet.sort(None if again and view.descending else j, descending=again)
