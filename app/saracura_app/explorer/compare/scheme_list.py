"""The classifiers to compare, with the form of the one that is selected."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from saracura.comparison.design import THESIS
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura.schemes import Classifier
from saracura_app import settings
from saracura_app.widgets.basics import STRETCH, action, button, column, label, row
from saracura_app.widgets.forms.chooser import Chooser
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.workspace.session import Session


class SchemeList(QWidget):
    changed = Signal()
    thesis_chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.schemes: list[Classifier] = []
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Schemes"))
        self.list.setFixedHeight(5 * (self.fontMetrics().height() + 6) + 4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.editor = SchemeEditor(Classifier, "J48", lambda: session.data)
        self.editor.choose_button.setText(tr("Change"))
        more, menu = button(tr("More"), role="link"), QMenu(self)
        action(menu, tr("Duplicate"), lambda: self._add(self.editor.scheme))
        action(menu, tr("Move to the top, as the base of the grid"), self._move_to_top)
        self._take = action(menu, tr("Take the schemes of Classify's results"), self.take_results)
        action(menu, tr("The thesis's design: five schemes, 10 × 10"), self.use_thesis)
        menu.aboutToShow.connect(self._explain_take)
        more.setMenu(menu)
        links = button(tr("Add"), self._choose, "link"), button(tr("Remove"), self._remove, "link"), more
        column(row(label(tr("Schemes"), "heading"), STRETCH, *links, gap=2), self.list, self.editor, parent=self, gap=4)
        self.list.currentRowChanged.connect(self._selected)
        self.editor.changed.connect(self._edited)
        self._show(_remembered() or [Classifier.parse("J48"), Classifier.parse("NaiveBayes")])

    @property
    def problem(self) -> str:
        return self.editor.problem if self.schemes else tr("Add the schemes to compare.")

    @property
    def setting(self) -> tuple[Classifier, ...]:
        return tuple(self.schemes)

    @setting.setter
    def setting(self, schemes: tuple[Classifier, ...]) -> None:
        self.set_schemes(schemes)

    def set_schemes(self, schemes: Iterable[Classifier], current: int = 0) -> None:
        self._show(list(schemes), current)
        self._announce()

    def use_thesis(self) -> None:
        self.set_schemes(map(Classifier.parse, THESIS))
        self.thesis_chosen.emit()

    def take_results(self) -> None:
        self.set_schemes(
            [*self.schemes, *(each for each in dict.fromkeys(self._session.classifiers()) if each not in self.schemes)]
        )

    def _explain_take(self) -> None:
        has_results = bool(self._session.classifiers())
        self._take.setEnabled(has_results)
        self._take.setText(
            tr("Take the schemes of Classify's results")
            if has_results
            else tr("Take the schemes of Classify's results (it has none yet)")
        )

    def _show(self, schemes: list[Classifier], current: int = 0) -> None:
        self.schemes = schemes
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([str(scheme) for scheme in schemes])
            self.list.setCurrentRow(min(current, len(schemes) - 1))
        self.editor.setVisible(bool(schemes))
        self._selected()

    def _announce(self) -> None:
        settings.remember("compared", [str(scheme) for scheme in self.schemes])
        self.changed.emit()

    def _choose(self) -> None:
        chooser = Chooser(Classifier, "", self._session.data, self)
        chooser.chosen.connect(lambda name: self._add(Classifier.parse(name)))
        chooser.drop_from(self.list)

    def _add(self, scheme: Classifier) -> None:
        self.set_schemes([*self.schemes, scheme], len(self.schemes))

    def _remove(self) -> None:
        place = self.list.currentRow()
        self.set_schemes(self.schemes[:place] + self.schemes[place + 1 :], place)

    def _move_to_top(self) -> None:
        if (place := self.list.currentRow()) > 0:
            self.set_schemes([self.schemes[place], *self.schemes[:place], *self.schemes[place + 1 :]])

    def _selected(self) -> None:
        if self.list.currentRow() >= 0:
            self.editor.set_scheme(self.schemes[self.list.currentRow()])

    def _edited(self) -> None:
        if item := self.list.currentItem():
            self.schemes[self.list.currentRow()] = self.editor.scheme
            item.setText(str(self.editor.scheme))
        self._announce()


def _remembered() -> list[Classifier]:
    try:
        return [Classifier.parse(text) for text in settings.recall("compared", list[str]())]
    except SaracuraError:
        return []
