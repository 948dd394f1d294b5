"""The list from which a scheme is chosen, with a search box and a line about each."""

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import declared, tr, translate
from saracura.schemes import Scheme
from saracura_app import theme
from saracura_app.widgets.basics import column, search_box, tip
from saracura_app.widgets.tables.table_model import Index

JUDGED = 200
_LINE, _SUITS, _GROUP = (Qt.ItemDataRole.UserRole + i for i in range(3))


class Chooser(QFrame):
    """Schemes that cannot take the data are dimmed and say why. They can still be chosen, to be offered a cure."""

    chosen = Signal(str)

    def __init__(self, family: type[Scheme], current: str, data: Dataset | None, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = search_box(tr("Search for {noun}", noun=family.noun))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Schemes"))
        self.list.setItemDelegate(_TwoLines(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self.search, self.list, parent=self, margin=8)
        head = None if data is None else _corner(data)
        for scheme in family.available():
            self._add(scheme, _objection(scheme, head), scheme.name == current)
        self.search.textChanged.connect(self._narrow)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)

    def drop_from(self, anchor: QWidget) -> None:
        room = anchor.screen().availableGeometry()
        self.resize(540, min(480, self.list.sizeHintForRow(0) * self.list.count() + 60))
        corner = anchor.mapToGlobal(QPoint(0, anchor.height() + 2))
        self.move(min(corner.x(), room.right() - self.width()), min(corner.y(), room.bottom() - self.height()))
        self.show()
        self.search.setFocus()
        self.list.scrollToItem(self.list.currentItem(), QListWidget.ScrollHint.PositionAtCenter)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
                return QApplication.sendEvent(self.list, event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose(self.list.currentItem())
                return True
        return False

    def _add(self, scheme: type[Scheme], objection: str, is_current: bool) -> None:
        item = QListWidgetItem(scheme.name, self.list)
        item.setData(_LINE, translate(objection or scheme.summary()))
        item.setData(_SUITS, not objection)
        item.setData(_GROUP, "" if scheme.group == Scheme.group else translate(declared(scheme.group)))
        item.setToolTip(tip(scheme.help()))
        if is_current:
            self.list.setCurrentItem(item)

    def _narrow(self, text: str) -> None:
        words = text.lower().split()
        items = [self.list.item(i) for i in range(self.list.count())]
        for item in items:
            about = f"{item.text()} {item.data(_GROUP)} {item.toolTip().partition('>')[2]}".lower()
            item.setHidden(not all(word in about for word in words))
        shown = [item for item in items if not item.isHidden()]
        # A match in the name beats one in the help.
        typed = text.lower().strip()
        shown.sort(
            key=lambda item: ((name := item.text().lower()) != typed, not name.startswith(typed), typed not in name)
        )
        self.list.setCurrentRow(self.list.row(shown[0]) if shown else -1)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and self.isVisible():
            name = item.text()
            self.close()
            self.chosen.emit(name)


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area = theme.current(), option.rect.adjusted(10, 5, -10, -5)
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            selected = option.state & QStyle.StateFlag.State_Selected
            painter.fillRect(option.rect, QColor(colours.tint if selected else colours.hover))
        painter.setPen(QColor(colours.muted if index.data(_SUITS) else colours.faint))
        line = option.fontMetrics.elidedText(index.data(_LINE), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, line)
        painter.setPen(QColor(colours.faint))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, index.data(_GROUP))
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(QColor(colours.text if index.data(_SUITS) else colours.faint))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, index.data())
        painter.restore()


def _corner(data: Dataset) -> Dataset:
    """Enough of a table to tell which schemes suit it: its first rows and attributes, each kind, and the class."""
    if len(data.attributes) > JUDGED:
        of_each_kind = {each.kind: j for j, each in enumerate(data.attributes) if j != data.class_index}
        data = data.select(sorted({*range(JUDGED), *of_each_kind.values(), data.class_index or 0}))
    return data.take(range(JUDGED)) if len(data) > JUDGED else data


def _objection(scheme: type[Scheme], data: Dataset | None) -> str:
    try:
        if data is not None:
            scheme().check(data)
    except SaracuraError as error:
        return error.message
    return ""
