"""File > Import images: choose a folder and its features, look them over, and open the table."""

from collections import defaultdict
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QStackedWidget, QWidget

from saracura.compute.jobs import Job
from saracura.data.tabulate import tabulate
from saracura.images import views
from saracura.images.features import KINDS, Features, Markers, Shapes
from saracura.images.folder import TISSUES, Folder, Labelling, scan
from saracura.images.table import ImportResult, class_remarks, first_few, import_folder
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, format_number, join_messages, tr, translate
from saracura.runtime.phrases import count_attributes
from saracura.schemes.scheme import read_paragraphs
from saracura_app import settings
from saracura_app.images.form import SettingsForm
from saracura_app.images.image_list import ImageList
from saracura_app.images.outlines import History, OutlineView
from saracura_app.widgets.basics import (
    MARGIN,
    STRETCH,
    ElidedLabel,
    button,
    card,
    column,
    combo,
    label,
    row,
    splitter,
    tab_bar,
    tip,
)
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import Activity
from saracura_app.widgets.tables import thumbnails
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.widgets.tables.table import Table
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

LABELLINGS: dict[Labelling, str] = {
    "automatic": Message("Automatic"),
    "subfolder": Message("Subfolder"),
    "name": Message("Start of the name"),
}
FEATURES = {"pixels": Message("Pixels"), "histogram": Message("Histogram"), "shapes": Message("Shapes")}
ROWS, OUTLINES, SKIPPED = range(3)
FEW_NOTES = 4
SYNTHETIC = Message("These are the sample tissues. They are synthetic: drawn by a program, not photographed.")


class Importer(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import images"))
        room = self.screen().availableGeometry()
        self.resize(min(1200, room.width() - 40), min(720, room.height() - 70))
        self._session, self._path = session, TISSUES
        self.folder: Folder | None = None
        # Markers suit one side of the threshold, so each choice of objects has its own.
        self._histories: dict[tuple[Path, str], dict[str, History]] = defaultdict(lambda: defaultdict(History))
        self.runner, self.preview_runner = (Runner(self, warm=views.get_ready) for _ in range(2))
        self.notice, self._sides = (
            Notice(),
            splitter(self._settings(), self._list(), self._views(), sizes=(1, 260, 640)),
        )
        self.import_button, self._stop = (
            button(tr("Import"), self._import, "primary"),
            button(tr("Stop"), self._stop_all),
        )
        activities = (Activity(self.runner), 1), (Activity(self.preview_runner), 1)
        buttons = row(*activities, STRETCH, self._stop, self.import_button, button(tr("Close"), self.reject))
        column(self.notice, (self._sides, 1), buttons, parent=self, margin=MARGIN)
        for runner in (self.runner, self.preview_runner):
            runner.failed.connect(self._fail)
            runner.busy_changed.connect(self._enable)
            self.finished.connect(runner.close)

    @property
    def form(self) -> SettingsForm[Features]:
        return self._forms[self.kinds.currentIndex()]

    def open_folder(self, path: Path | None = None) -> None:
        """List another folder, or the same one afresh."""
        self._path = path or self._path
        self._where.setText(tr("Sample tissues (synthetic)") if self._path == TISSUES else self._path.name)
        self._where.setToolTip(tip(str(self._path)))
        self._show_folder(None)
        labelling = list(LABELLINGS)[self.labelling.currentIndex()]
        self.preview_runner.start(Job(scan, self._path, labelling), self._show_folder, key="scan")

    def choose_features(self, name: str) -> None:
        self.kinds.setCurrentIndex(list(KINDS).index(name))
        self._about.setText(join_messages(read_paragraphs(KINDS[name])))
        for form in self._forms:
            form.setVisible(form is self.form)
        self.pages.setTabVisible(OUTLINES, name == "shapes")
        self.pages.setCurrentIndex(OUTLINES if name == "shapes" else ROWS)
        self._preview()

    # Layout

    def _settings(self) -> QWidget:
        self._where, self._classes = ElidedLabel(role="subtitle"), label(role="muted", wrap=True)
        self.labelling = combo(tr("Class from"), LABELLINGS.values(), self.open_folder)
        self.kinds = combo(
            tr("Features"),
            map(FEATURES.__getitem__, KINDS),
            lambda: self.choose_features(list(KINDS)[self.kinds.currentIndex()]),
        )
        self._about = label(role="muted", wrap=True)
        self._forms = [SettingsForm(kind()) for kind in KINDS.values()]
        for form in self._forms:
            form.changed.connect(self._preview)
        sample = button(tr("Use the sample"), lambda: self.open_folder(TISSUES), "link")
        choices = row(button(tr("Choose folder…"), self._ask_folder), sample, STRETCH)
        source = card(self._where, choices, label(tr("Class from"), "heading"), self.labelling, self._classes)
        features = card(label(tr("Features"), "heading"), self.kinds, self._about, *self._forms, STRETCH)
        side = QWidget()
        side.setFixedWidth(290)
        column(source, (features, 1), parent=side)
        return side

    def _list(self) -> QWidget:
        self.images, self._count = ImageList(), label(role="heading")
        self.images.selectionModel().currentChanged.connect(self._picked)
        return card(self._count, (self.images, 1))

    def _views(self) -> QWidget:
        self.rows, self.outlines, self.skipped = (
            RowsTable(tr("First rows")),
            OutlineView(self.preview_runner),
            Table(tr("Skipped")),
        )
        self.outlines.edited.connect(self._mark_edited)
        self.pages, stack = tab_bar(tr("Preview"), (tr("First rows"), tr("Outlines"), tr("Skipped"))), QStackedWidget()
        for page in (self.rows, self.outlines, self.skipped):
            stack.addWidget(page)
        self.pages.currentChanged.connect(stack.setCurrentIndex)
        self.pages.currentChanged.connect(self._preview)
        return card(self.pages, (stack, 1))

    # The preview

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, tr("A folder of images"), settings.recall("images/folder", "")
        ):
            settings.remember("images/folder", name)
            self.open_folder(Path(name))

    def _show_folder(self, folder: Folder | None) -> None:
        self.folder = folder
        self._count.setText(
            tr("{count:,} image", "{count:,} images", count=len(folder.names)) if folder else tr("No images")
        )
        classes = [f"{name}: {format_number(count, ',')}" for name, count in folder.classes.items()] if folder else []
        self._classes.setText(", ".join(name[-40:] for name in classes[:8]) + (", …" if classes[8:] else ""))
        self.labelling.setItemText(0, tr("Automatic"))
        if folder and not self.labelling.currentIndex():
            self.labelling.setItemText(0, tr("{choice} (automatic)", choice=LABELLINGS[folder.labelling]))
        self._list_skipped(folder.skipped if folder else ())
        self.images.show_folder(folder)
        self._preview()

    def _picked(self) -> None:
        if self.pages.currentIndex() == OUTLINES:
            self._preview()

    def _preview(self) -> None:
        self._enable()
        self._mark_edited()
        self.preview_runner.drop("preview")
        self.rows.show_rows(tabulate({}))
        folder, features, name = self.folder, self.form.value, self.images.current_name
        self.outlines.setVisible(bool(folder) and self.pages.currentIndex() == OUTLINES)
        if self.form.problem or not folder:
            self.notice.say(self.form.problem, "error")
            return
        remarks = class_remarks(folder)
        self.notice.say(SYNTHETIC if self._path == TISSUES and not remarks else join_messages(remarks))
        if self.pages.currentIndex() == ROWS:
            few = first_few(folder, 2 if isinstance(features, Shapes) and features.per == "object" else 8)
            job = Job(import_folder, few, features, self._markers())
            self.preview_runner.start(job, self._show_rows, key="preview")
        elif self.pages.currentIndex() == OUTLINES and isinstance(features, Shapes) and name:
            history = self._histories[folder.path, features.objects][name]
            self.outlines.show_image(folder.path / name, features, history)

    def _show_rows(self, imported: ImportResult) -> None:
        data = imported.data
        first = [j for j, each in enumerate(data.attributes) if each.is_string] + [data.class_position]
        self.rows.show_rows(data.select(dict.fromkeys([*first, *range(len(data.attributes))])))
        width = translate(count_attributes(len(data.attributes)))
        self.rows.heading.setText(
            tr(
                "From {count:,} image: {attributes}",
                "From {count:,} images: {attributes}",
                count=imported.images,
                attributes=width,
            )
        )
        self._list_skipped(imported.skipped)

    def _list_skipped(self, skipped: tuple[tuple[str, str], ...]) -> None:
        self.skipped.set_table(
            tabulate({tr("File"): [name for name, _ in skipped], tr("Why"): [why for _, why in skipped]})
        )
        self.pages.setTabText(SKIPPED, tr("Skipped ({skipped:,})", skipped=len(skipped)))
        self.pages.setTabVisible(SKIPPED, bool(skipped))

    def _markers(self) -> dict[str, Markers]:
        """The markers of the images that the user has changed."""
        if not (self.folder and isinstance(features := self.form.value, Shapes)):
            return {}
        histories = self._histories[self.folder.path, features.objects]
        return {name: markers for name, history in histories.items() if (markers := history.past[-1]) is not None}

    def _mark_edited(self) -> None:
        self.images.images.edited = self._markers()
        self.images.viewport().update()

    # Importing

    def _enable(self) -> None:
        self._sides.setEnabled(not self.runner.is_busy)
        self._stop.setEnabled(self.runner.is_busy or self.preview_runner.is_busy)
        self.import_button.setEnabled(bool(self.folder) and not self.form.problem and not self.runner.is_busy)

    def _stop_all(self) -> None:
        self.runner.stop()
        self.preview_runner.stop()

    def _fail(self, error: SaracuraError) -> None:
        self.notice.say(error.message, "error")

    def _import(self) -> None:
        assert self.folder
        self.preview_runner.drop("preview")
        self.runner.start(Job(import_folder, self.folder, self.form.value, self._markers()), self._open)

    def _open(self, imported: ImportResult) -> None:
        assert self.folder
        thumbnails.remember_home(thumbnails.home_key(imported.data), self.folder.path)
        self._session.open_data(imported.data)
        if self._session.document.source is not imported.data:
            return
        if self.folder.path == TISSUES and not self._markers():
            # Like any other sample, it needs no saving.
            self._session.mark_saved(imported.data)
        if len(imported.notes) <= FEW_NOTES:
            self.accept()
            if imported.notes:
                self._session.warned.emit(translate(join_messages(imported.notes)))
            return
        # Too many for the Explorer's bar, so the dialog stays to list them all.
        self._list_skipped(imported.skipped)
        self.pages.setCurrentIndex(SKIPPED if imported.skipped else ROWS)
        summary = tr(
            "The table is open in the Explorer, with {count:,} file skipped.",
            "The table is open in the Explorer, with {count:,} files skipped.",
            count=len(imported.skipped),
        )
        self.notice.say(join_messages((summary, *imported.remarks)), "warning")


def import_images(session: Session, window: QWidget, folder: Path | None = None) -> Importer:
    """The dialog is kept, so that markers set by hand are still there for the next import."""
    dialog = window.findChild(Importer, options=Qt.FindChildOption.FindDirectChildrenOnly)
    if dialog is None:
        dialog = Importer(session, window)
        dialog.choose_features("histogram")
    dialog.open_folder(folder)
    dialog.open()
    dialog.runner.warm_up()
    return dialog
