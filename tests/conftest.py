import os
from contextlib import nullcontext

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Commands follow the system's locale, and the tests expect English.
os.environ.update(LANGUAGE="en_US", LC_NUMERIC="C")
os.environ.pop("LC_ALL", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=["small", "large"])
def either_path(request):
    """Runs a test twice: as it is, and with its small tables taking the code paths of large ones."""
    from thresholds import lowered

    with lowered() if request.param == "large" else nullcontext():
        yield


@pytest.fixture
def pseudo_language(tmp_path_factory):
    from pseudo_locale import pseudo_locale

    with pseudo_locale(tmp_path_factory.mktemp("catalogues")):
        yield


@pytest.fixture
def desktop(qapp, tmp_path, monkeypatch):
    """Our theme, settings that start empty, and no window or worker left afterwards."""
    from PySide6.QtCore import QSettings

    from saracura_app.shell import application
    from saracura_app.shell.window import Window

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr("saracura_app.workspace.recovery.home", lambda: tmp_path / "unsaved")
    application.start()
    yield qapp
    for window in list(Window.open_windows):
        window.may_close = lambda: True
        window.close()


@pytest.fixture
def explorer(desktop, qtbot):
    """Opens the Explorer on a sample's name, a path or a Dataset."""
    from saracura.data import Dataset
    from saracura_app.explorer.window import open_explorer

    def open_on(source):
        window = open_explorer()
        with qtbot.waitSignal(window.session.opened, timeout=30_000):
            (window.session.open_data if isinstance(source, Dataset) else window.session.open)(source)
        return window

    return open_on
