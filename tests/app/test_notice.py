from PySide6.QtWidgets import QPushButton

from saracura_app.widgets.notice import Notice


def test_a_narrow_notice_does_not_clip_its_buttons(qtbot):
    qtbot.addWidget(notice := Notice(narrow=True))
    notice.setFixedWidth(240)
    notice.say("Say which.", "error", {"The rows are raw": print, "The rows are filtered already": print})
    notice.layout().activate()
    assert [each.width() >= each.sizeHint().width() for each in notice.findChildren(QPushButton)] == [True, True]
