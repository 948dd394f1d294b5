"""Starting Qt, or saying what stands in the way."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message, tr

QT_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)
_INSTALL = Message(
    "On Debian or Ubuntu, install Qt's libraries with:\n  sudo apt-get install {packages}", packages=QT_PACKAGES
)


@contextmanager
def launch() -> Iterator[None]:
    """Start Qt, let the caller open windows, then run until the last of them closes."""
    application = start()
    from saracura_app.shell import faults
    from saracura_app.workspace.runner import compile_when_idle

    faults.catch_unexpected()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    yield
    compile_when_idle(application)
    application.exec()


def start(offscreen: bool = False) -> Any:
    """The one QApplication, in our theme. `offscreen` draws pictures with no display."""
    try:
        from PySide6.QtCore import QLocale, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication

        from saracura_app import theme
        from saracura_app.shell.keyboard import Keyboard
    except ImportError as error:
        raise SaracuraError(Message("Qt cannot be loaded ({error}).\n{advice}", error=error, advice=_INSTALL)) from None
    # The window's thread waits this long for a busy one after each call to Qt, and one click makes dozens of calls.
    sys.setswitchinterval(0.0005)
    application = QApplication.instance()
    if application is None:
        # Qt aborts when it cannot open a window, and this handler is the last of our code to run.
        qInstallMessageHandler(_explain_abort)
        application = QApplication(["saracura", *(["-platform", "offscreen"] if offscreen else [])])
        qInstallMessageHandler(None)
    if isinstance(application, QApplication) and not application.findChild(Keyboard):
        QLocale.setDefault(QLocale(current_locale().formats))
        Keyboard(application)
        theme.install()
    return application


def _explain_abort(kind: Any, _context: Any, _text: str) -> None:
    if kind.name != "QtFatalMsg":
        return
    if display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        cause = tr(
            "No window can be opened: the display {display} does not answer, or a library is missing.\n{advice}",
            display=display,
            advice=_INSTALL,
        )
    else:
        cause = tr(
            "There is no display to open a window on. Run Saracura from a desktop or through `ssh -X`, or use "
            "its commands: see `saracura --help`."
        )
    print(f"saracura: {cause}", file=sys.stderr, flush=True)
    os._exit(1)
