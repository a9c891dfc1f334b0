"""Uses any control that a user could reach, knowing nothing of what it is for."""

from functools import cache

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

_TEXTS = ("", "AhKh", "KdQd", "KQ, 99", "50%", "33, 75", "2", "40", "x", "x b50", "Ks9h5d4c2h", "<b>&", "-1")
_KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in (
        "Left",
        "Right",
        "Up",
        "Down",
        "Home",
        "End",
        "Space",
        "Return",
        "Delete",
        "Escape",
        "1",
        "2",
    )
]
_LEFT = Qt.MouseButton.LeftButton


def controls_of(parent, spared=()):
    return [
        widget
        for widget in parent.findChildren(QWidget)
        if _use_of(type(widget)) and widget.isVisible() and widget.isEnabled() and widget not in spared
        if not isinstance(widget.parentWidget(), QAbstractSpinBox)
    ]


def describe(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else widget.accessibleName()
    return f"{type(widget).__name__} {text[:30]!r} in {type(widget.parentWidget()).__name__}"


def use(widget, chance):
    _use_of(type(widget))(widget, chance)


def choose_in(menu, chance):
    """Any entry of a menu or of its submenus."""
    menu.aboutToShow.emit()
    if folded := menu.findChildren(QLineEdit):  # the fields under Advanced
        field = chance.choice(folded)
        use(field.parentWidget() if isinstance(field.parentWidget(), QAbstractSpinBox) else field, chance)
    entries = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]
    entry = chance.choice(entries) if entries else None
    menu.close()
    if entry is not None and entry.menu():
        choose_in(entry.menu(), chance)
    elif entry is not None:
        entry.trigger()


@cache
def _use_of(kind):
    known = next((use for base, use in _USES if issubclass(kind, base)), None)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("gtodesk")]
    return known or (_point if any("mousePressEvent" in vars(base) for base in ours) else None)


def _click(button, chance):
    if menu := hasattr(button, "menu") and button.menu():
        choose_in(menu, chance)
    else:
        button.click()


def _choose(box, chance):
    if box.count():
        box.setCurrentIndex(chance.randrange(box.count()))
        box.activated.emit(box.currentIndex())


def _spin(box, chance):
    box.stepBy(chance.choice((-10, -1, 1)))
    box.editingFinished.emit()


def _slide(slider, chance):
    slider.setValue(chance.randint(slider.minimum(), slider.maximum()))


def _type(field, chance):
    field.setFocus()
    field.selectAll()
    text = chance.choice(_TEXTS)
    field.insert(text) if isinstance(field, QLineEdit) else field.insertPlainText(text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def _turn_tab(bar, chance):
    if tabs := [index for index in range(bar.count()) if bar.isTabVisible(index) and bar.isTabEnabled(index)]:
        bar.setCurrentIndex(chance.choice(tabs))


def _point(widget, chance):
    surface = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
    first, second = (
        QPoint(chance.randint(0, surface.width()), chance.randint(0, surface.height())) for _ in range(2)
    )
    if surface is not widget:
        first.setY(first.y() // chance.choice((1, 4)))  # where a short list has its rows
    gesture = chance.choice(("click", "click", "click", "twice", "drag", "key", "tip", "menu"))
    if gesture == "key":
        QTest.keyClick(widget, chance.choice(_KEYS))
    elif gesture == "tip":
        QApplication.sendEvent(surface, QHelpEvent(QEvent.Type.ToolTip, first, surface.mapToGlobal(first)))
    elif gesture == "menu":
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(surface, QContextMenuEvent(reason, first, surface.mapToGlobal(first)))
    else:
        QTest.mousePress(surface, _LEFT, pos=first)
        if gesture == "drag":
            QTest.mouseMove(surface, second)
        QTest.mouseRelease(surface, _LEFT, pos=second if gesture == "drag" else first)
        if gesture == "twice":
            QTest.mouseDClick(surface, _LEFT, pos=first)


_USES = (
    (QAbstractButton, _click),
    (QComboBox, _choose),
    (QAbstractSpinBox, _spin),
    (QAbstractSlider, _slide),
    (QLineEdit | QPlainTextEdit, _type),
    (QTabBar, _turn_tab),
    (QAbstractItemView, _point),
)
