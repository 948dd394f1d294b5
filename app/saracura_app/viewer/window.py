"""The ARFF viewer's window: a tab for each file."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QTabWidget, QWidget

from saracura import formats, warm_up
from saracura.data import Dataset
from saracura.formats.overwriting import is_same_file
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura_app.shell.help_menu import add_help_menu
from saracura_app.shell.open_menus import add_open_menus
from saracura_app.shell.recovery_offer import TableOffer
from saracura_app.shell.window import Window
from saracura_app.viewer.commands import Commands, tool
from saracura_app.viewer.sheet import Sheet
from saracura_app.viewer.status import Status
from saracura_app.widgets import files
from saracura_app.widgets.basics import GAP, STRETCH, action, button, label, literal, panel, row, tip
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import add_activity
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

Key = QKeySequence.StandardKey


class Viewer(Window):
    def __init__(self) -> None:
        super().__init__(1100, 700)
        self.runner = Runner(self, warm=warm_up.get_ready_to_read)
        self.commands, self.status, self.problem = Commands(self), Status(), Notice(closable=True)
        self.offer = TableOffer(self.runner, self._session)
        self.tabs = QTabWidget(tabsClosable=True, movable=True, documentMode=True)
        self.tabs.tabBar().setAccessibleName(tr("Files"))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._start_page())
        self._stack.addWidget(self.tabs)
        self._need_sheet: list[QAction] = []
        opener, saver, sender = self._add_file_menu(self.menuBar().addMenu(tr("&File")))
        for menu in self.commands.menus():
            self.menuBar().addMenu(menu)
        add_help_menu(self, lambda: "viewer")
        tools = tool(opener, tr("Open")), tool(saver, tr("Save")), *self.commands.tools()
        top = row(*tools, STRETCH, tool(sender, tr("Send to the Explorer")), gap=4)
        for position in (7, 4, 2):
            top.insertSpacing(position, GAP)
        self.setCentralWidget(panel(top, self.offer, self.problem, (self._stack, 1), margin=GAP, gap=4))
        add_activity(self.status, self.runner)
        self.setStatusBar(self.status)
        self.tabs.currentChanged.connect(self._turn)
        self.tabs.tabCloseRequested.connect(lambda i: self.close_sheet(self.sheets[i]))
        self._turn()

    @property
    def sheets(self) -> list[Sheet]:
        return [each for each in map(self.tabs.widget, range(self.tabs.count())) if isinstance(each, Sheet)]

    @property
    def sheet(self) -> Sheet | None:
        return self.commands.sheet

    def new(self) -> None:
        self._session().open_data(Dataset.build([], [], name="untitled"))

    def ask_open(self) -> None:
        if path := files.ask_open(self, tr("Open file"), formats.READ_SUFFIXES):
            self.open(path)

    def open(self, path: Path | str) -> None:
        """Open a file in a new tab, or turn to the tab that has it."""
        if sheet := self._sheet_of(Path(path)):
            self.tabs.setCurrentWidget(sheet)
        else:
            self.problem.hide()
            self._session().open(path)

    def open_dropped(self, paths: list[Path]) -> None:
        for path in paths:
            self.open(path)

    def close_sheet(self, sheet: Sheet) -> None:
        if self._may_discard(sheet):
            sheet.runner.close()
            self.runner.drop(f"open {id(sheet.session)}")
            self.tabs.removeTab(self.tabs.indexOf(sheet))
            sheet.deleteLater()
            sheet.session.autosaver.release()
            sheet.session.deleteLater()

    def close_all(self) -> None:
        for sheet in self.sheets:
            self.close_sheet(sheet)
            if sheet in self.sheets:
                break

    def may_close(self) -> bool:
        return all(map(self._may_discard, self.sheets))

    def _may_discard(self, sheet: Sheet) -> bool:
        if sheet.session.is_modified or sheet.grid.editor.is_open:
            self.tabs.setCurrentWidget(sheet)
        is_blank = not sheet.session.data.attributes
        return sheet.grid.finish_editing() and (is_blank or sheet.session.may_discard())

    def _session(self) -> Session:
        """A Session that gets its tab once it has a table."""

        def failed(error: SaracuraError) -> None:
            if not session.is_open:
                self.problem.say(f"{self.problem.text}\n{translate(error.message)}".strip(), "error")
                session.deleteLater()

        def opened() -> None:
            if sheet not in self.sheets:
                self.tabs.setCurrentIndex(self.tabs.addTab(sheet, ""))

        session = Session(self, self.runner)
        sheet = Sheet(session)
        self.commands.attach(sheet)
        self.status.attach(sheet)
        session.failed.connect(failed)
        session.opened.connect(opened)
        session.changed.connect(self._describe)
        session.saved.connect(self._describe)
        return session

    def _sheet_of(self, path: Path) -> Sheet | None:
        same = (each for each in self.sheets if each.session.path and is_same_file(each.session.path, path))
        return next(same, None)

    def _turn(self) -> None:
        shown = self.tabs.currentWidget()
        sheet = shown if isinstance(shown, Sheet) else None
        self.commands.turn_to(sheet)
        self.status.turn_to(sheet)
        self._stack.setCurrentIndex(sheet is not None)
        for each in self._need_sheet:
            each.setEnabled(sheet is not None)
        if sheet:
            sheet.setFocus()
        self._describe()

    def _describe(self) -> None:
        title = tr("ARFF viewer — Saracura")
        for i, sheet in enumerate(self.sheets):
            name = sheet.session.name[:60] + "*" * sheet.session.is_modified
            self.tabs.setTabText(i, literal(name))
            self.tabs.setTabToolTip(i, tip(str(sheet.session.path or tr("Not saved yet"))))
            title = f"{name} — {title}" if sheet is self.sheet else title
        self.setWindowTitle(title)

    def _add_file_menu(self, menu: QMenu) -> tuple[QAction, QAction, QAction]:
        def on_sheet(text: str, command: Callable[[Sheet], object], keys: Key | str = "") -> QAction:
            self._need_sheet.append(action(menu, text, partial(self.commands.run, command), keys))
            return self._need_sheet[-1]

        action(menu, tr("&New table"), self.new, Key.New)
        opener = action(menu, tr("&Open file…"), self.ask_open, Key.Open)
        add_open_menus(menu, self.open)
        menu.addSeparator()
        saver = on_sheet(tr("&Save"), lambda sheet: sheet.session.save(), Key.Save)
        on_sheet(tr("Save &as…"), lambda sheet: sheet.session.save_as(), "Ctrl+Shift+S")
        sender = on_sheet(tr("Send to the &Explorer"), _send, "Ctrl+E")
        menu.addAction(self.commands.actions["properties"])
        menu.addSeparator()
        on_sheet(tr("&Close"), self.close_sheet, "Ctrl+W")
        on_sheet(tr("Close a&ll"), lambda _: self.close_all())
        action(menu, tr("&Quit"), QApplication.closeAllWindows, "Ctrl+Q")
        return opener, saver, sender

    def _start_page(self) -> QWidget:
        buttons = button(tr("Open file…"), self.ask_open, "primary"), button(tr("New table"), self.new)
        lines = (
            label(tr("ARFF viewer"), "title"),
            label(tr("Open a table to see and edit it, or drop a file here."), "muted"),
        )
        return panel(
            STRETCH, *(row(STRETCH, *each, STRETCH) for each in (lines[:1], lines[1:], buttons)), STRETCH, role="card"
        )


def open_viewer(paths: Iterable[Path | str] = ()) -> Viewer:
    """Bring up the viewer, opening one if there is none, and give each file a tab."""
    viewer = next((each for each in Window.open_windows if isinstance(each, Viewer)), None) or Viewer()
    viewer.bring_up()
    viewer.runner.warm_up()
    for path in dict.fromkeys(paths):
        viewer.open(path)
    return viewer


def _send(sheet: Sheet) -> None:
    from saracura_app.explorer.window import open_explorer

    data = sheet.session.data
    if not data.attributes:
        sheet.session.failed.emit(SaracuraError(Message("The table has no attributes yet.")))
    else:
        open_explorer(data.with_class(-1) if data.class_index is None else data)
