"""The Help menu of every window."""

import html
from collections.abc import Callable

from PySide6.QtWidgets import QMainWindow, QMessageBox

import saracura
from saracura.runtime.messages import tr
from saracura_app.widgets.basics import action


def add_help_menu(window: QMainWindow, page: Callable[[], str]) -> None:
    """`page` names the page of the manual that is about what the window shows, such as "boundary"."""
    menu = window.menuBar().addMenu(tr("&Help"))
    action(menu, tr("&Help on this page"), lambda: show_manual(page()), "F1")
    action(menu, tr("&Manual and lessons"), show_manual)
    action(menu, tr("&About Saracura"), lambda: _about(window))


def show_manual(page: str = "index") -> None:
    from saracura_app.shell.manual import open_manual

    open_manual().turn_to(page)


def _about(window: QMainWindow) -> None:
    paragraphs = (
        tr("A data-mining explorer that gives Weka's numbers."),
        tr("Free software under the MIT licence. It is an independent work, and contains none of Weka's code."),
    )
    text = f"<h3>Saracura {saracura.__version__}</h3>" + "".join(f"<p>{html.escape(each)}</p>" for each in paragraphs)
    QMessageBox.about(window, tr("About Saracura"), text)
