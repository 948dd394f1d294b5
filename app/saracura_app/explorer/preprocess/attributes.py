"""The list of attributes, with the commands that remove, rename, retype and move them, and set their roles."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QPushButton, QWidget

from saracura.data import Kind, Role
from saracura.data.positive import find_positive
from saracura.data.ranges import write_range
from saracura.data.roles import Assignment
from saracura.history.edits.attributes import DeleteAttributes, MoveAttribute, RenameAttribute
from saracura.history.edits.base import CompoundEdit, describe_attributes
from saracura.history.role_steps import SetPositive, SetRoles, choose_class
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura_app.widgets import files
from saracura_app.widgets.basics import action, button, column, literal, row, tip
from saracura_app.widgets.tables.attribute_list import AttributeList
from saracura_app.workspace.session import Session


class AttributePanel(QWidget):
    """Remove, Type and Role act on the ticked attributes or, if there are none, on the selected one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.list = AttributeList(draggable=True)
        self.remove_button = button(
            tr("Remove"), self.remove, help=tr("Remove the ticked attributes, or the selected one")
        )
        buttons = (
            self.remove_button,
            button(tr("Rename…"), self.ask_name, help=tr("Rename the selected attribute (F2)")),
            _menu_button(
                tr("Type"), self._add_types, tr("Change the type of the ticked attributes, or of the selected one")
            ),
            _menu_button(
                tr("Move"), self._add_moves, tr("Move the selected attribute. You can also drag it in the list.")
            ),
        )
        column((self.list, 1), row(*buttons, gap=5), parent=self)
        view = self.list.view
        for key, command in {"Del": self.remove, "F2": self.ask_name, "F4": self._offer_roles}.items():
            action(view, key, command, key).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up)
        self.list.dragged.connect(lambda j, before: self.move_to(before - (before > j)))
        self.list.role_clicked.connect(self._offer_roles)
        session.changed.connect(self._show_roles)
        self._show_roles()

    def give_role(self, role: Role, names: tuple[str, ...]) -> None:
        if role is Role.CLASS:
            self._session.apply_now(choose_class(self._session.data, names[0]))
        else:
            self._session.apply_now(SetRoles(dict.fromkeys(names, Assignment(role))))

    def remove(self) -> None:
        self._session.apply_now(DeleteAttributes(self._targets()))

    def ask_name(self) -> None:
        old = self._selected()
        new, accepted = QInputDialog.getText(self, tr("Rename the attribute"), tr("New name"), text=old)
        if accepted and new.strip() != old:
            self._session.apply_now(RenameAttribute(old, new.strip()))

    def retype(self, kind: Kind) -> None:
        # The readers' typing comes with it, which the window need not load at its start.
        from saracura.editing.retype import Retype, WouldDropValues

        def failed(error: SaracuraError) -> None:
            if not isinstance(error, WouldDropValues) or len(names) > 1:
                self._session.failed.emit(error)
            elif files.confirm(self, error.message, tr("Make them missing")):
                self._session.apply(Retype(names[0], kind, drop=True))

        data = self._session.data
        names = [name for name in self._targets() if data.attributes[data.index(name)].kind is not kind]
        if edits := tuple(Retype(name, kind) for name in names):
            self._session.apply(
                CompoundEdit(
                    Message("Make {attributes} {kind}", attributes=describe_attributes(names), kind=kind.caption), edits
                )
                if edits[1:]
                else edits[0],
                failed,
            )

    def move_to(self, position: int) -> None:
        if position != self.list.current and 0 <= position < len(self._session.data.attributes):
            self._session.apply_now(MoveAttribute(self._selected(), position))

    def _selected(self) -> str:
        return self._session.data.attributes[self.list.current or 0].name

    def _targets(self) -> tuple[str, ...]:
        return tuple(self._session.data.attributes[j].name for j in self.list.ticked) or (self._selected(),)

    def _add_types(self, menu: QMenu) -> None:
        data = self._session.data
        kinds = {data.attributes[data.index(name)].kind for name in self._targets()}
        for kind in Kind:
            item = action(menu, kind.heading, partial(self.retype, kind))
            item.setCheckable(True)
            item.setChecked(kinds == {kind})

    def _show_roles(self) -> None:
        self.list.show_roles(self._session.document.settled)

    def _offer_roles(self, at: QPoint | None = None) -> None:
        menu, view = QMenu(self), self.list.view
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._add_roles(menu, (self._selected(),))
        menu.popup(at or view.viewport().mapToGlobal(view.visualRect(view.currentIndex()).bottomLeft()))

    def _add_roles(self, menu: QMenu, names: tuple[str, ...]) -> None:
        data = self._session.document.settled
        roles = set(map(data.role, names))
        menu.setToolTipsVisible(True)
        for role in (Role.INPUT, Role.ID, Role.TEXT, Role.IGNORED) if names[1:] else Role:
            item = action(menu, role.heading, partial(self.give_role, role, names))
            item.setToolTip(tip(role.meaning))
            item.setCheckable(True)
            item.setChecked(roles == {role})
        if roles == {Role.CLASS} and (positive := find_positive(data)) is not None:
            menu.addSeparator()
            for k, text in enumerate(data.class_attribute.labels):
                step = SetPositive(names[0], text)
                item = action(
                    menu, literal(tr("Positive label: {label}", label=text)), partial(self._session.apply_now, step)
                )
                item.setCheckable(True)
                item.setChecked(k == positive)

    def _add_moves(self, menu: QMenu) -> None:
        now, last = self.list.current or 0, len(self._session.data.attributes) - 1
        for text, position in (
            (tr("To the top"), 0),
            (tr("Up"), now - 1),
            (tr("Down"), now + 1),
            (tr("To the end"), last),
        ):
            action(menu, text, partial(self.move_to, position))

    def _pop_up(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, tr("Make it the class"), lambda: self.give_role(Role.CLASS, (self._selected(),)))
        action(menu, tr("Rename…"), self.ask_name)
        self._add_moves(menu.addMenu(tr("Move")))
        menu.addSeparator()
        self._add_types(menu.addMenu(tr("Type of the ticked") if self.list.ticked else tr("Type")))
        self._add_roles(menu.addMenu(tr("Role of the ticked") if self.list.ticked else tr("Role")), self._targets())
        action(menu, tr("Remove the ticked") if self.list.ticked else tr("Remove"), self.remove)
        if numbers := write_range(self.list.ticked):
            action(menu, tr("Copy the numbers of the ticked"), lambda: QApplication.clipboard().setText(numbers))
        menu.popup(self.list.view.viewport().mapToGlobal(at))


def _menu_button(text: str, fill: Callable[[QMenu], None], help: str) -> QPushButton:
    def refill() -> None:
        menu.clear()
        fill(menu)

    widget = button(text, help=help)
    menu = QMenu(widget)
    menu.aboutToShow.connect(refill)
    widget.setMenu(menu)
    return widget
