"""The Help menu of every window."""

from collections.abc import Callable

from PySide6.QtWidgets import QMainWindow, QMessageBox

import saracura
from saracura_app.widgets.basics import action


def add_help_menu(window: QMainWindow, page: Callable[[], str]) -> None:
    """`page` names the page of the manual that is about what the window shows, such as "boundary"."""
    menu = window.menuBar().addMenu("&Help")
    action(menu, "&Help on this page", lambda: show_manual(page()), "F1")
    action(menu, "&Manual and lessons", show_manual)
    action(menu, "&About Saracura", lambda: _about(window))


def show_manual(page: str = "index") -> None:
    from saracura_app.shell.manual import open_manual

    open_manual().turn_to(page)


def _about(window: QMainWindow) -> None:
    QMessageBox.about(
        window,
        "About Saracura",
        f"<h3>Saracura {saracura.__version__}</h3>"
        "<p>A data-mining explorer that gives Weka's numbers.</p>"
        "<p>Free software under the MIT licence. It is an independent work, and contains none of Weka's code.</p>",
    )
