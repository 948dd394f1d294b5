"""The Explorer's menu bar."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabBar

from saracura import formats
from saracura.compute.jobs import Job
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.explorer.projects import Projects
from saracura_app.explorer.tabs import Tabs
from saracura_app.shell.data_bars import DataBars
from saracura_app.shell.help_menu import add_help_menu
from saracura_app.shell.open_menus import add_open_menus
from saracura_app.shell.undo_actions import add_undo_actions
from saracura_app.widgets.basics import action
from saracura_app.workspace.session import Session

Key = QKeySequence.StandardKey


def add_menus(window: QMainWindow, session: Session, projects: Projects, bars: DataBars, tabs: Tabs) -> None:
    bar = window.menuBar()
    _file_menu(bar.addMenu(tr("&File")), window, session, projects, bars)
    add_undo_actions(bar.addMenu(tr("&Edit")), session.undo_stack)
    _view_menu(bar.addMenu(tr("&View")), tabs.bar)
    boundary = _later("boundary.window", "open_boundary")
    action(bar.addMenu(tr("V&isualization")), tr("&Boundary Visualizer"), lambda: boundary(session), "Ctrl+B")
    action(bar.addMenu(tr("&Tools")), tr("&ARFF viewer"), _later("viewer.window", "open_viewer"), "Ctrl+Shift+A")
    add_help_menu(window, lambda: tabs.current if session.is_open else "index")


def _later(module: str, function: str) -> Callable[..., Any]:
    """A function of the app whose file is imported only when it is called."""
    return lambda *arguments: getattr(import_module(f"saracura_app.{module}"), function)(*arguments)


def _file_menu(menu: QMenu, window: QMainWindow, session: Session, projects: Projects, bars: DataBars) -> None:
    def paste() -> None:
        session.load(Job(formats.load_text, QApplication.clipboard().text()))

    def update() -> None:
        for each in saves:
            each.setEnabled(session.is_open)
        reread.setEnabled(bool(session.reading and session.reading.path))

    action(menu, tr("&Open file…"), session.ask_open, Key.Open)
    add_open_menus(menu, session.open)
    action(menu, tr("Open from the clip&board"), paste, "Ctrl+Shift+V")
    reread = action(menu, tr("Read the file another &way…"), bars.change_reading)
    menu.addSeparator()
    action(menu, tr("&Import images…"), partial(_later("images.importer", "import_images"), session, window))
    action(menu, tr("&Generate faces…"), partial(_later("images.faces", "generate_faces"), session, window))
    menu.addSeparator()
    saves = [
        action(menu, tr("&Save data"), session.save, Key.Save),
        action(menu, tr("Save data &as…"), session.save_as, "Ctrl+Shift+S"),
    ]
    menu.addSeparator()
    action(menu, tr("Open pro&ject…"), projects.ask_open, "Ctrl+Shift+O")
    saves += [
        action(menu, tr("Save &project"), projects.save, "Ctrl+Alt+S"),
        action(menu, tr("Save projec&t as…"), projects.save_as),
    ]
    menu.addSeparator()
    action(menu, tr("&Quit"), QApplication.closeAllWindows, "Ctrl+Q")
    session.changed.connect(update)
    update()


def _view_menu(menu: QMenu, tabs: QTabBar) -> None:
    for i in range(tabs.count()):
        action(menu, tabs.tabText(i), partial(tabs.setCurrentIndex, i), f"Ctrl+{i + 1}")
    menu.addSeparator()
    group = QActionGroup(menu)
    for choice, text in {"system": tr("Colours of the &system"), "light": tr("&Light"), "dark": tr("&Dark")}.items():
        item = group.addAction(action(menu, text, partial(theme.prefer, choice)))
        item.setCheckable(True)
        item.setChecked(choice == theme.preference())
