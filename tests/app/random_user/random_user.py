"""What a seeded user does. Errands lead to results, and whatever has been tried least is tried next."""

import os
import random
from collections import Counter
from contextlib import suppress

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QMenu,
    QMenuBar,
    QPushButton,
    QRadioButton,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from app.random_user.controls import CONTROLS, caption, commands_of, dialog_on_top, name_of, use, use_mouse
from app.random_user.onlooker import MARK
from saracura.comparison.design import Design
from saracura.runtime.errors import SaracuraError
from saracura_app.boundary.window import BoundaryWindow, open_boundary
from saracura_app.explorer.compare.design_options import DesignOptions
from saracura_app.explorer.pages import ResultView
from saracura_app.explorer.result_list import ResultList
from saracura_app.explorer.tabs import TITLES
from saracura_app.explorer.window import Explorer, open_explorer
from saracura_app.shell.manual import open_manual
from saracura_app.shell.window import Window
from saracura_app.viewer.window import Viewer, open_viewer
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.forms.value_edit import ValueEdit
from saracura_app.widgets.run_bar import RunBar
from saracura_data import SAMPLES

WORK_TABS = ["Classify", "Cluster", "Associate", "Select attributes", "Anomalies", "Compare"]
LONGEST_STAY, MAX_WINDOWS = 25, 2
CONFIRMING = {"OK", "Import", "Generate", "Keep", "Discard", "Open"}

# Each step is a method of User, with any argument after a colon. After a "!" the next follows before any work ends.
BROWSE = ", page, study, study, study" * 4
ERRANDS = [
    *(f"tab:{title}, suit, choose, start{BROWSE}, touch, touch, start" for title in WORK_TABS),
    *[f"tab:Classify, switch, suit, choose, start, choose, start{BROWSE}{BROWSE}, press:Actions"] * 2,
    f"work_tab, suit, choose, start!, switch{BROWSE}, suit, start{BROWSE}",
    "tab:Classify, switch:flat, choose:J48, start!, stop, start!, switch, switch:flat, start!, close",
    "work_tab, suit, start!, stop, touch, start!, command:Undo!, tab:Preprocess!, choose!, start, press:Actions",
    "tab:Preprocess, switch, choose, start, touch, touch, choose, start, command:Undo, command:Redo" + ", touch" * 8,
    "tab:Preprocess, choose, start!, switch, choose, touch, start!, command:Undo, press:Edit…",
    "tab:Visualize, switch" + ", touch" * 12 + ", switch" + ", touch" * 6,
    "explorer" + ", command, touch" * 4,
    *["explorer, command:Import images…, command:Generate faces…, command:Import images…, tab:Preprocess, touch"] * 2,
    f"tab:Classify, switch:nominal, choose:PART, start{BROWSE}, choose:J48, start{BROWSE * 2}, together, page, study",
    "tab:Classify, switch:flat, choose:NaiveBayes, start, result:Save the model…, switch, press:Load model…",
    f"tab:Cluster, switch, choose:HierarchicalClusterer, suit, start{BROWSE}",
    f"tab:Select attributes, switch, choose:PrincipalComponents, suit, start{BROWSE}",
    "tab:Compare, suit, start!, switch, start, result:Export an HTML report…, start!, stop",
    "boundary, switch:flat" + ", choose, draw!, draw, touch, draw, touch" * 5 + ", switch, choose, draw, command:Undo",
    "work_tab, suit, start, command:Save project as…!, start!, close, explorer, command:Open project…, work_tab"
    + BROWSE,
    "boundary, choose" + ", touch, draw, draw" * 4 + ", switch" + ", command, touch, draw" * 3 + ", choose!, close",
    "viewer, switch" + ", draw, command, touch" * 8 + ", command:Undo, switch" + ", draw, command" * 6,
    "viewer" + ", draw, command" * 8 + ", command:Save as…!, close",
    "manual, touch, touch, touch, touch, close",
]


class User:
    """A step gives what to do as a description and a function, or None if it makes no sense just now."""

    def __init__(self, seed, tables, folder):
        self.random, self.tables, self.folder = random.Random(seed), tables, folder
        self.tried = Counter()
        self.window, self._steps, self._stay = None, [], 0
        self.is_hasty = False
        """Whether the next action will follow this one before any work ends."""
        self.is_hurried = False
        """Whether this action did so."""

    def next_action(self):
        self.is_hurried = self.is_hasty
        while True:
            if dialog := dialog_on_top():
                self.is_hasty, action = False, self.answer(dialog)
            else:
                self._stay, action = 0, self._next_step()
            if action:
                return action

    def _next_step(self):
        if not self._steps and len(Window.open_windows) > MAX_WINDOWS:
            self.window, self.is_hasty = (
                next(each for each in Window.open_windows if not isinstance(each, Explorer)),
                False,
            )
            return self.close()
        self._steps = self._steps or ERRANDS[self.least_tried(range(len(ERRANDS)), "errand {}".format)].split(", ")
        step = self._steps.pop(0)
        self.is_hasty = step.endswith("!") or self.random.random() < 0.1
        name, *arguments = step.removesuffix("!").split(":")
        if self.window not in Window.open_windows and name not in ("explorer", "viewer", "manual"):
            self._steps.insert(0, step)
            return self.explorer()
        return getattr(self, name)(*arguments)

    def least_tried(self, options, describe=str):
        """One of the options that have been tried least."""
        if not (named := [(describe(each), each) for each in options]):
            return None
        fewest = min(self.tried[name] for name, _ in named)
        name, chosen = self.random.choice([pair for pair in named if self.tried[pair[0]] == fewest])
        self.tried[name] += 1
        return chosen

    def visible(self, kind, parent=None):
        parent = parent or self.window
        return [each for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]

    # Going somewhere

    def _go(self, name, open_window):
        def go():
            self.window = open_window()

        return name, go

    def explorer(self):
        def bring_up():
            window = open_explorer()
            return window if window.session.is_open else open_explorer(self._table())

        return self._go("explorer", bring_up)

    def boundary(self):
        return self._go("boundary", lambda: open_boundary(self.random.choice([None, open_explorer().session])))

    def viewer(self):
        return self._go("viewer", lambda: open_viewer([self._file([".arff"])]))

    def manual(self):
        return self._go("manual", open_manual)

    def tab(self, title):
        def turn():
            self.explorer()[1]()
            self.window.tab_bar.setCurrentIndex(list(TITLES.values()).index(title))

        return f"tab {title}", turn

    def work_tab(self):
        return self.tab(self.least_tried(WORK_TABS))

    def page(self):
        for view in self.visible(ResultView):
            if self.visible(QTabBar, view):
                tab = self.window.tabs.current
                title = self.least_tried(view.titles, f"page {tab} {{}}".format)
                return f"page {tab} {title}", lambda view=view, title=title: view.page(title)
        return None

    def close(self):
        return f"close {type(self.window).__name__}", self.window.close

    # Data and runs

    def _table(self):
        return self.tables[self.least_tried(self.tables)]

    def switch(self, name=""):
        if isinstance(self.window, Viewer):
            return "switch", lambda: self.window.open(self._file([".arff"]))
        if isinstance(self.window, Explorer | BoundaryWindow):
            return "switch", lambda: self.window.session.open_data(self.tables[name] if name else self._table())
        return None

    def suit(self):
        """Look for a scheme and a table with which Start can be pressed."""
        if self.visible(RunBar) and not any(bar.start_button.isEnabled() for bar in self.visible(RunBar)):
            if self.random.random() < 0.9:
                self._steps[:0] = ["choose", "suit"]
            return self.switch()
        return None

    def choose(self, name=""):
        for options in self.visible(DesignOptions):
            return "choose a short comparison", lambda options=options: options.set_design(Design(2, 3))
        if not (editors := [each for each in self.visible(SchemeEditor) if each.line.isVisible()]):
            return None
        editor, suitable = editors[0], []
        for kind in editor._family.available():
            with suppress(SaracuraError):
                kind().check(self.window.session.data)
                suitable.append(kind)
        suitable = [editor._family.named(name)] if name else suitable
        kind = self.least_tried(suitable or editor._family.available(), lambda kind: kind.name)
        return f"choose {kind.name}", lambda: editor.set_scheme(kind())

    def start(self):
        for options in self.visible(DesignOptions):
            if options.runs.value > 3:
                self._steps.insert(0, "start")
                return self.choose()
        if action := self.press("Start") or self.press("Apply"):
            return action
        # Earlier touches may have spoilt the test options.
        spoilt = [each for each in self.visible(ValueEdit) if each.problem]
        modes = [each for each in self.visible(QRadioButton) if caption(each) == "Cross-validation"]
        if self.random.random() < 0.1 or not (spoilt or (modes and not modes[0].isChecked())):
            return None
        self._steps.insert(0, "start!" if self.is_hasty else "start")
        return ("mend a value", lambda: spoilt[0].enter("3")) if spoilt else ("cross-validate", modes[0].click)

    def stop(self):
        return self.press("Stop")

    def press(self, text):
        found = [each for each in self.visible(QAbstractButton) if caption(each) == text]
        return (f"press {text}", found[0].click) if found else None

    def command(self, text="", parent=None):
        found = [each for bar in (parent or self.window).findChildren(QMenuBar)[:1] for each in commands_of(bar)]
        return self._trigger([each for each in found if text in ("", caption(each))])

    def result(self, text):
        """A command of the selected result."""
        found = (each for results in self.visible(ResultList) for each in commands_of(results.menu()))
        return self._trigger([each for each in found if caption(each) == text])

    def together(self):
        return next((("select every result", each.view.selectAll) for each in self.visible(ResultList)), None)

    def _trigger(self, actions):
        # Of a long list of samples, one is as good as another.
        action = self.least_tried(actions, lambda each: "sample" if caption(each) in SAMPLES else caption(each))
        return action and (f"command {caption(action)}", action.trigger)

    # Anything at all

    def study(self):
        return next((self.touch(view) for view in self.visible(ResultView)), None)

    def draw(self, parent=None):
        """Use the mouse on the largest thing in sight: the cells, or the canvas."""
        areas = self.visible(QAbstractScrollArea, parent)
        area = max(areas, key=lambda each: each.width() * each.height(), default=None)
        return area and (f"draw on {name_of(area)}", lambda: use_mouse(area, self.random))

    def touch(self, parent=None):
        # An address typed there would be dialled.
        forbidden = [each.scheduler for each in self.window.findChildren(DesignOptions)] if isValid(self.window) else []
        found = [each for each in self.visible(QWidget, parent) if isinstance(each, CONTROLS) and each not in forbidden]
        widget = self.least_tried(found, name_of)
        return widget and (f"touch {name_of(widget)}", lambda: use(widget, self.random))

    # Dialogs and menus

    def answer(self, dialog):
        self._stay += 1
        if isinstance(dialog, QMenu):
            text, trigger = self._trigger(list(commands_of(dialog))) or ("dismiss a menu", lambda: None)
            return text, lambda: (dialog.close(), trigger())
        size = len(self.visible(QWidget, dialog))
        if self._stay > LONGEST_STAY or self.random.random() < 2 / (size + 2):
            buttons = [each for each in self.visible(QPushButton, dialog) if caption(each) in CONFIRMING]
            if buttons and self.random.random() < 0.7:
                return f"press {caption(buttons[0])}", buttons[0].click
            return f"close {type(dialog).__name__}", dialog.close
        return self.random.choice([self.touch, self.touch, self.draw, lambda parent: self.command("", parent)])(dialog)

    def _file(self, suffixes):
        paths = sorted(path for path in self.folder.iterdir() if path.is_file() and not path.name.startswith("."))
        fitting = [path for path in paths if path.suffix in suffixes]
        return self.least_tried(fitting if fitting and self.random.random() < 0.9 else paths, lambda path: path.name)

    def ask_open(self, parent, title, kinds):
        return self._file([suffix for suffixes in kinds.values() for suffix in suffixes])

    def ask_save(self, parent, title, kinds, name, check_losses=True):
        suffix = self.least_tried([suffixes[0] for suffixes in kinds.values()])
        return self.folder / f"{self.random.randrange(2)}{MARK if os.name == 'posix' else ''}{suffix}"
