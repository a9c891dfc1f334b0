"""Labels, buttons, menus, panels, notice banners and layout helpers, from which every page is built."""

import html
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from gtodesk.widgets.keys import key_sequences
from gtodesk.widgets.style import set_property

LayoutPart = QWidget | QLayout | None
NoticeLevel = Literal["info", "warning", "error"]
NoticeAction = tuple[str, Callable[[], object]]
_Box = TypeVar("_Box", bound=QBoxLayout)
_Widget = TypeVar("_Widget", bound=QWidget)

_SMALL_TYPE = 11
_PANEL_MARGINS = QMargins(10, 8, 10, 10)
_WINDOW_FRAME = QSize(0, 32)  # a title bar, whose height is known only once a window is shown


class Label(QLabel):
    """Shows its text as it is, never as markup."""

    def __init__(self, text: str = "", role: str = "body", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)


class ElidedLabel(Label):
    """One line that ends in an ellipsis rather than widen the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width() + 1)
            painter.drawText(box, self.alignment(), text)


class FittedLabel(Label):
    """One line if that fits, and otherwise two in smaller type. It asks for no room of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def lines(self) -> tuple[QFont, list[str]]:
        """As they are painted."""
        room, font = self.contentsRect().width(), self.font()
        if self.fontMetrics().horizontalAdvance(self.text()) <= room:
            return font, [self.text()]
        font.setPixelSize(_SMALL_TYPE)
        metrics, words = QFontMetrics(font), self.text().split()
        count = sum(
            metrics.horizontalAdvance(" ".join(words[: end + 1])) <= room for end in range(len(words))
        )
        lines = filter(None, (" ".join(words[:count]), " ".join(words[count:])))
        return font, [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room + 1) for line in lines]

    def least_text_width(self) -> int:
        """In which the two lines hold all the text."""
        font = self.font()
        font.setPixelSize(_SMALL_TYPE)
        advance, words = QFontMetrics(font).horizontalAdvance, self.text().split()
        return min(
            max(advance(" ".join(words[:count])), advance(" ".join(words[count:])))
            for count in range(len(words) + 1)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        font, lines = self.lines()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.contentsRect(), self.alignment(), "\n".join(lines))


class ErrorLabel(Label):
    """A message beside a field. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(role="error", wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def show_text(self, error: str | None, note: str | None = None) -> None:
        """Show the error if there is one, or else the milder note."""
        set_property(self, "role", "error" if error else "warning")
        self.setText(error or note or "")
        self.setVisible(bool(self.text()))


class StatTile(QWidget):
    """One headline number, with its name above and any remark below."""

    def __init__(self, name: str, meaning: str = "") -> None:
        super().__init__()
        self.name, self.value = ElidedLabel(name, "caption"), ElidedLabel(role="title")
        self.remark = ElidedLabel(role="caption")
        for label in (self.name, self.value, self.remark):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setToolTip(plain_tooltip(meaning))
        self.setLayout(vbox(self.name, self.value, self.remark, spacing=0))
        self.remark.hide()

    def set_text(self, value: str, remark: str = "") -> None:
        self.value.setText(value)
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))


class StatRow(QFrame):
    """Stat tiles of one width, side by side on a card."""

    def __init__(self, *tiles: StatTile) -> None:
        super().__init__()
        self.tiles = {tile.name.text(): tile for tile in tiles}
        self.setLayout(layout := hbox(*tiles, grow=tiles))
        layout.setContentsMargins(4, 7, 4, 10)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_values(self, *values: str) -> None:
        for tile, value in zip(self.tiles.values(), values, strict=True):
            tile.set_text(value)


class Panel(QFrame):
    """A card on the page, with an optional title, and room for controls beside it."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = Label(title, "heading")
        self.header = hbox(self.title, None) if title else hbox()
        self.body = vbox()
        self.setLayout(layout := vbox(self.header, self.body, grow=[self.body]))
        self._frame_layout = layout
        layout.setContentsMargins(_PANEL_MARGINS)

    def set_flat(self, is_flat: bool) -> None:
        """Without a card of its own, to hold other panels."""
        set_property(self, "flat", is_flat)
        self._frame_layout.setContentsMargins(QMargins() if is_flat else _PANEL_MARGINS)


class EmptyState(QWidget):
    """Stands in the middle of a page that has nothing to show yet, and says what to do."""

    def __init__(self, title: str = "", text: str = "") -> None:
        super().__init__()
        self._title, self._text = Label(title, "title"), Label(text, "muted", wrap=True)
        for label in (self._title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = hbox()
        layout = vbox(None, self._title, self._text, hbox(None, self.buttons, None), None, spacing=10)
        layout.setContentsMargins(40, 10, 40, 10)
        self.setLayout(layout)

    def set_text(self, title: str, text: str) -> None:
        self._title.setText(title)
        self._text.setText(text)


class Notice(QFrame):
    """A banner with a message and buttons to act on it. It is hidden while it has no message."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._actions: Sequence[NoticeAction] = ()
        self._label = Label(wrap=True)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(10, 4, 5, 4)
        self._layout.addWidget(self._label, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def show_message(
        self, text: str, level: NoticeLevel = "info", actions: Sequence[NoticeAction] = ()
    ) -> None:
        self._label.setText(text)
        set_property(self, "level", level)
        # A message repeated during a live solve must not replace a button under the pointer.
        if [label for label, _ in actions] != [label for label, _ in self._actions]:
            self._make_buttons(actions)
        self._actions = actions
        self.setVisible(bool(text))

    def stack(self) -> None:
        """Put the buttons below the message, for a narrow place."""
        self._layout.setDirection(QHBoxLayout.Direction.TopToBottom)
        self._layout.setContentsMargins(10, 6, 10, 6)

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    def _make_buttons(self, actions: Sequence[NoticeAction]) -> None:
        for old in self.buttons:
            discard(old)
        self.buttons = [self._button(label, index) for index, (label, _) in enumerate(actions)]
        for new in self.buttons:
            self._layout.addWidget(new)

    def _button(self, label: str, index: int) -> QPushButton:
        return button(label, lambda: self._actions[index][1]())


def plain_tooltip(text: str) -> str:
    """A tooltip that shows `text` as it is, wrapped."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def escape_ampersands(text: str) -> str:
    """Text for a button, tab or menu, in which Qt would take & to mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: _Widget, name: str, tip: str = "") -> _Widget:
    """Give a control its name for screen readers, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tooltip(tip))
    return widget


def discard(widget: QWidget) -> None:
    """Hide a widget at once, since it is deleted only by the event loop."""
    widget.hide()
    widget.deleteLater()


def button(text: str, on_click: Callable[[], object], role: str | None = None, tip: str = "") -> QPushButton:
    result = QPushButton(escape_ampersands(text))
    result.setProperty("role", role)
    result.setToolTip(plain_tooltip(tip))
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click())
    return result


def menu_button(text: str, menu: QMenu, role: str | None = None, tip: str = "") -> QPushButton:
    result = button(f"{text}  ", lambda: None, role, tip)
    result.setMenu(menu)
    return result


def lazy_menu(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    """Have `menu` filled afresh each time it opens."""

    def refill() -> None:
        for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def lazy_menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "") -> QToolButton:
    result = QToolButton()
    result.setText(f"{text} ▾")
    result.setToolTip(plain_tooltip(tip))
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setMenu(lazy_menu(QMenu(result), fill))
    return result


def popup_button(text: str, content: QWidget, tip: str = "") -> QToolButton:
    """Folds controls away. They show under the button, until a click elsewhere."""
    result = named(QToolButton(), text, tip)
    result.setText(f"{text} ▾")
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setMenu(menu := QMenu(result))
    action = QWidgetAction(menu)
    action.setDefaultWidget(content)
    menu.addAction(action)
    return result


def screen_room(window: QWidget) -> QSize:
    """The largest size at which a window is all on its screen."""
    return window.screen().availableSize() - _WINDOW_FRAME


def add_shortcut(target: QWidget, text: str, keys: str, work: Callable[[], object]) -> QAction:
    """An action whose keys work while `target`, or a part of it, has the focus."""
    action = QAction(text, target)
    action.setShortcuts(key_sequences(keys))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: work())
    target.addAction(action)
    return action


def divider(width: int, height: int) -> QFrame:
    """A dividing line."""
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedSize(width, height)
    return line


def hbox(*parts: LayoutPart, spacing: int = 6, grow: Collection[LayoutPart] = ()) -> QHBoxLayout:
    """Parts side by side, without margins. None is a stretch, and those in `grow` share the spare room."""
    return _fill(QHBoxLayout(), parts, spacing, grow)


def vbox(*parts: LayoutPart, spacing: int = 6, grow: Collection[LayoutPart] = ()) -> QVBoxLayout:
    """As `hbox`, one above another."""
    return _fill(QVBoxLayout(), parts, spacing, grow)


def captioned(caption: str, *controls: LayoutPart) -> QVBoxLayout:
    """Controls under their caption, which names the first for screen readers unless it has a name."""
    label, first = Label(caption, "caption"), controls[0]
    if isinstance(first, QWidget):
        first.setAccessibleName(first.accessibleName() or caption)
        label.setToolTip(first.toolTip())
    return vbox(label, hbox(*controls), spacing=1)


def container(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be hidden, stacked or scrolled."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def framed(content: QWidget, margin: int = 8) -> Panel:
    panel = Panel()
    panel.body.addWidget(content)
    if layout := panel.layout():
        layout.setContentsMargins(margin, margin, margin, margin)
        layout.setSpacing(0)
    return panel


def stacked(*parts: QWidget) -> QStackedWidget:
    """Shows one of its parts at a time, to begin with the first."""
    stack = QStackedWidget()
    for part in parts:
        stack.addWidget(part)
    return stack


def tabbed(parts: Mapping[str, QWidget], flat: bool = True) -> QTabWidget:
    """A tab for each part, by its title."""
    tabs = QTabWidget(documentMode=flat)
    for title, part in parts.items():
        tabs.addTab(part, title)
    return tabs


def splitter(parts: Mapping[QWidget, int], way: Qt.Orientation = Qt.Orientation.Horizontal) -> QSplitter:
    """Parts that the user can resize, each with the size that it starts from."""
    result = QSplitter(way, childrenCollapsible=False)
    for part in parts:
        result.addWidget(part)
    result.setSizes(list(parts.values()))
    return result


def scrolled(content: QWidget) -> QScrollArea:
    """Lets `content` scroll where the screen is too small for it."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def _fill(layout: _Box, parts: Sequence[LayoutPart], spacing: int, grow: Collection[LayoutPart]) -> _Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part in grow)
        else:
            layout.addWidget(part, part in grow)
    return layout
