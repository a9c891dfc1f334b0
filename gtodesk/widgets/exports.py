"""Exporting a figure: the Export menu, CSV, and the dialog that previews, saves or copies a picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLocale, QPoint, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from gtodesk.figures.drawing import Figure
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.picture import (
    MAX_PIXELS,
    MIN_PIXELS,
    Canvas,
    ClipboardPicture,
    Picture,
    PictureFormat,
    PicturePage,
    PictureSize,
    Subject,
    render_image,
    save_picture,
)
from gtodesk.figures.theme import Theme, make_theme
from gtodesk.model.preferences import preferences
from gtodesk.tasks import LatestTask, Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    Label,
    LayoutPart,
    button,
    captioned,
    container,
    escape_ampersands,
    hbox,
    lazy_menu,
    vbox,
)
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.job_bar import ProgressDialog
from gtodesk.widgets.style import current_theme, set_property
from gtosolver.cards import card_name
from gtosolver.errors import InputError
from gtosolver.files import write_csv
from gtosolver.game import Spot
from gtosolver.progress import ProgressToken
from gtosolver.reports import AnyView, board_of, find_hand, node_csv, range_holds

_OPTIONS_WIDTH = 340
_MAX_CAPTION_LENGTH = 600
_ZOOMS = {"Small": 1, "Medium": 2, "Large": 3}
_SLIDE, _CUSTOM = "16:9", "Custom"
_SLIDE_SIZE = PictureSize(1920, 1080)

_PageFactory = Callable[[], tuple[PicturePage, Canvas]]


class ExportButton(QPushButton):
    """`figures` is asked each time the menu opens, for what is on show and the node that each is about."""

    def __init__(self, figures: Callable[[], Sequence[tuple[Figure, Subject | None]]]) -> None:
        super().__init__("Export  ")
        self._figures = figures
        self.setMenu(lazy_menu(QMenu(self), self._fill))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _fill(self, menu: QMenu) -> None:
        figures = self._figures()
        if len(figures) == 1:
            fill_export_menu(menu, self, *figures[0])
        elif figures:
            add_figures(menu, self, figures)
        else:
            menu.addAction("Nothing to export yet").setEnabled(False)


def strategy_first(figures: Sequence[tuple[Figure, Subject | None]]) -> list[tuple[Figure, Subject | None]]:
    return sorted(figures, key=lambda each: not isinstance(each[0], HandGrid))


def add_figures(menu: QMenu, parent: QWidget, figures: Sequence[tuple[Figure, Subject | None]]) -> None:
    """The strategy's picture, which is what is mostly wanted, and then a submenu for each figure."""
    figures = strategy_first(figures)
    if figures and isinstance(figures[0][0], HandGrid):
        grid, node = figures[0]
        title = escape_ampersands(grid.title)
        menu.addAction(f"Save picture of {title}…", lambda: PictureDialog(parent, grid, node).open())
        menu.addAction(f"Copy picture of {title}", lambda: copy_as_last_time(parent, grid, node))
        menu.addSeparator()
    for figure, view in figures:
        fill_export_menu(menu.addMenu(escape_ampersands(figure.title)), parent, figure, view)


def fill_export_menu(menu: QMenu, parent: QWidget, figure: Figure, view: Subject | None) -> None:
    """`view` is the node or the spot that the figure is about, if there is one."""
    menu.addAction("Save picture…", lambda: PictureDialog(parent, figure, view).open())
    menu.addAction("Copy picture", lambda: copy_as_last_time(parent, figure, view))
    menu.addAction("Save as CSV…", lambda: save_csv(parent, figure, view))
    menu.addAction("Copy for a spreadsheet", lambda: copy_text(node_csv(figure.table(), _node(view), "\t")))


def show_export_menu(parent: QWidget, point: QPoint, figure: Figure, view: Subject | None) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_export_menu(menu, parent, figure, view)
    menu.popup(point)


def save_csv(parent: QWidget, figure: Figure, view: Subject | None) -> None:
    name = f"{file_stem(figure.title)}.csv"
    if path := dialogs.save_path(parent, "Save as CSV", name, "CSV tables (*.csv)"):
        table = figure.table()
        Task(parent, lambda _: write_csv(path, node_csv(table, _node(view))))


def _node(subject: Subject | None) -> AnyView | None:
    return None if isinstance(subject, Spot) else subject


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


def file_stem(title: str) -> str:
    """A title without the characters that some system forbids in a file's name."""
    return " ".join("".join(each if each.isalnum() or each == "." else " " for each in title).split())[:80]


def _picture_name(figure: Figure, view: Subject | None) -> str:
    """With the board and the line, so that pictures of different nodes do not replace one another."""
    if view is None or isinstance(view, Spot):
        return file_stem(figure.title)
    return file_stem(f"{''.join(map(card_name, board_of(view)))} {view.line} {figure.title}")


class Preview(QWidget):
    """A picture as it will be exported, drawn on a worker. `drawn` carries the canvas of the export."""

    drawn = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self._wanted: tuple[_PageFactory, Theme] | None = None
        self._worker = LatestTask(self)
        self.setAccessibleName("Preview")
        self.setMinimumSize(280, 240)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_page(self, make: _PageFactory, theme: Theme) -> None:
        """`make` runs on the worker too."""
        self._wanted = (make, theme)
        room = self.size() * self.devicePixelRatioF()
        self._worker.run(partial(_draw_preview, make, theme, room), self._receive)

    def clear(self) -> None:
        self._worker.cancel()
        self._wanted, self.image = None, QImage()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._wanted is not None:
            self.show_page(*self._wanted)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        box = QRectF(left, top, size.width(), size.height())
        with QPainter(self) as painter:
            painter.drawImage(box, self.image)
            painter.setPen(current_theme().border)
            painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _receive(self, result: tuple[QImage, Canvas]) -> None:
        self.image, canvas = result
        self.update()
        self.drawn.emit(canvas)


def _draw_preview(
    make: _PageFactory, theme: Theme, room: QSize, progress: ProgressToken
) -> tuple[QImage, Canvas]:
    """Drawn at twice the size and then shrunk, as a browser would shrink the file."""
    page, canvas = make()
    progress.check()
    scale = 2 * min(room.width() / canvas.width, room.height() / canvas.height)
    double = Canvas(round(canvas.width * scale), round(canvas.height * scale), canvas.zoom * scale)
    modes = (Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    return render_image(page, double, theme).scaled(room, *modes), canvas


class PreviewDialog(QDialog):
    """A preview beside its options. Use `open()`, so that the solve and the timers run on behind it."""

    def __init__(self, parent: QWidget, title: str, dark: bool) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview, self.status = Preview(), Label(role="muted", wrap=True)
        self.look = Segmented([("Dark", True), ("Light", False)])
        self.look.set_value(dark)
        self.look.changed.connect(self.redraw)
        self.caption = QLineEdit(placeholderText="Optional", maxLength=_MAX_CAPTION_LENGTH)
        self.caption.textChanged.connect(self.redraw)

    @property
    def theme(self) -> Theme:
        return make_theme(self.look.value(), preferences.colour_blind)

    def redraw(self) -> None:
        raise NotImplementedError

    def arrange(self, *options: LayoutPart, buttons: QLayout) -> None:
        side = container(vbox(Label(self.windowTitle(), "title"), *options, self.status, buttons, spacing=12))
        side.setFixedWidth(_OPTIONS_WIDTH)
        layout = hbox(self.preview, side, spacing=20)
        layout.setContentsMargins(18, 18, 20, 18)
        self.setLayout(layout)
        window = self.parentWidget()
        assert window is not None
        self.resize((window.size() * 0.88).boundedTo(QSize(1400, 900)))

    def show_text(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        set_property(self.status, "role", role)

    def show_error(self, error: Exception) -> None:
        """The dialog stays, with the user's choices, for another try."""
        if not isinstance(error, InputError):
            raise error
        self.show_text(str(error), "error")


class PictureDialog(PreviewDialog):
    """Saves or copies a picture. Its format, size and theme are remembered for the next one."""

    def __init__(self, parent: QWidget, figure: Figure, view: Subject | None, name: str = "") -> None:
        super().__init__(parent, "Export a picture", _was_dark())
        self._plain = Picture(figure, view, preferences.units)
        self._name = file_stem(name) or _picture_name(figure, view)
        self.format = Segmented([(each.name, each) for each in PictureFormat])
        last_format = preferences.recall("picture.format", "")
        self.format.set_value(PictureFormat.__members__.get(last_format, PictureFormat.PNG))
        self.sizes = Segmented([(name, name) for name in (*_ZOOMS, _SLIDE, _CUSTOM)])
        self.sizes.set_value(_last_preset())
        self.wide, self.high = _pixels_box("Width"), _pixels_box("Height")
        self.fitted = QCheckBox("Fit the height to the picture")
        self.hand = QLineEdit(_highlighted(figure), placeholderText=_hand_hint(figure))
        self.save_button = button("Save…", self.save, "primary")
        self.copy_button = button("Copy", self.copy)
        self._arrange(figure)
        self._show_size(_last_size(self._plain))
        self.sizes.changed.connect(self._choose_preset)
        for changed in (self.wide.valueChanged, self.high.valueChanged, self.fitted.toggled):
            changed.connect(self._customise)
        self.hand.textChanged.connect(self.redraw)
        self.preview.drawn.connect(self._show_height)
        self.redraw()

    def redraw(self) -> None:
        try:
            picture, problem = self._picture(), None
        except InputError as error:
            picture, problem = replace(self._plain, caption=self.caption.text()), error
        set_property(self.hand, "invalid", problem is not None)
        self.show_text(str(problem or ""), "error")
        self.save_button.setEnabled(problem is None)
        self.copy_button.setEnabled(problem is None)
        size = self._size()
        self.preview.show_page(lambda: (picture, Canvas.of(picture, size)), self.theme)

    def save(self) -> None:
        form = self.format.value()
        forms = sorted(PictureFormat, key=lambda each: each is not form)
        filters = ";;".join(f"{each.name} (*.{each.value})" for each in forms)
        if path := dialogs.save_path(self, "Save the picture", f"{self._name}.{form.value}", filters):
            self._remember()
            save = partial(save_picture, self._picture(), path, self.theme, self._size())
            ProgressDialog(self, f"Saving {path.name}", save, lambda _: self.accept(), self.show_error)

    def copy(self) -> None:
        self._remember()
        draw = partial(ClipboardPicture.of, self._picture(), self.format.value(), self._size(), self.theme)
        Task(self, lambda _: draw(), self._finish_copy, self.show_error)

    def _finish_copy(self, picture: ClipboardPicture) -> None:
        picture.put_on_clipboard()
        self.show_text("Copied. Paste it into a post or a document.")

    def _arrange(self, figure: Figure) -> None:
        pixels = hbox(self.wide, Label("×", "muted"), self.high, Label("pixels", "muted"), None)
        self.arrange(
            hbox(captioned("Format", self.format), captioned("Theme", self.look), None, spacing=16),
            vbox(captioned("Size", self.sizes, None), pixels, self.fitted, spacing=8),
            captioned("Caption", self.caption),
            *([captioned("Highlighted hand", self.hand)] if isinstance(figure, HandGrid) else []),
            None,
            buttons=hbox(self.copy_button, None, button("Close", self.reject), self.save_button, spacing=8),
        )
        self.save_button.setDefault(True)
        self.caption.setFocus()

    def _picture(self) -> Picture:
        figure, text = self._plain.figure, self.hand.text().strip()
        if isinstance(figure, HandGrid):
            figure = replace(figure, highlight=find_hand(figure.view, figure.player, text) if text else None)
        return replace(self._plain, figure=figure, caption=self.caption.text())

    def _size(self) -> PictureSize:
        return PictureSize(self.wide.value(), None if self.fitted.isChecked() else self.high.value())

    def _choose_preset(self, name: str) -> None:
        if name != _CUSTOM:
            self._show_size(_preset_size(name, self._plain))
            self.redraw()

    def _customise(self) -> None:
        self.sizes.set_value(_CUSTOM)
        self.high.setEnabled(not self.fitted.isChecked())
        self.redraw()

    def _show_size(self, size: PictureSize) -> None:
        with QSignalBlocker(self.wide), QSignalBlocker(self.high), QSignalBlocker(self.fitted):
            self.wide.setValue(size.width or 0)
            self.high.setValue(size.height or self.high.value())
            self.fitted.setChecked(size.height is None)
        self.high.setEnabled(size.height is not None)

    def _show_height(self, canvas: Canvas) -> None:
        if self.fitted.isChecked():
            with QSignalBlocker(self.high):
                self.high.setValue(canvas.height)

    def _remember(self) -> None:
        size = self._size()
        sides = [str(side) for side in (size.width, size.height) if side]
        preferences.remember("picture.format", self.format.value().name)
        preferences.remember("picture.dark", self.look.value())
        preferences.remember("picture.preset", self.sizes.value())
        preferences.remember("picture.size", "x".join(sides))


def copy_as_last_time(parent: QWidget, figure: Figure, view: Subject | None) -> None:
    """Copy at once, in the size and the theme of the last picture."""
    picture = Picture(figure, view, preferences.units)
    theme = make_theme(_was_dark(), preferences.colour_blind)
    draw = partial(ClipboardPicture.of, picture, PictureFormat.PNG, _last_size(picture), theme)
    Task(parent.window(), lambda _: draw(), ClipboardPicture.put_on_clipboard)


def _was_dark() -> bool:
    return preferences.recall("picture.dark", preferences.dark)


def _last_preset() -> str:
    name = preferences.recall("picture.preset", "")
    return name if name in (*_ZOOMS, _SLIDE, _CUSTOM) else "Medium"


def _last_size(picture: Picture) -> PictureSize:
    if (name := _last_preset()) != _CUSTOM:
        return _preset_size(name, picture)
    try:
        return PictureSize.parse(preferences.recall("picture.size", ""))
    except InputError:
        return _preset_size("Medium", picture)


def _preset_size(name: str, picture: Picture) -> PictureSize:
    if name == _SLIDE:
        return _SLIDE_SIZE
    return PictureSize(min(MAX_PIXELS, round(_ZOOMS[name] * picture.natural_size.width())))


def _pixels_box(name: str) -> QSpinBox:
    box = QSpinBox(minimum=MIN_PIXELS, maximum=MAX_PIXELS, singleStep=40)
    box.setLocale(QLocale.c())
    box.setAccessibleName(name)
    box.setFixedWidth(84)
    return box


def _highlighted(figure: Figure) -> str:
    if isinstance(figure, HandGrid) and range_holds(figure.view, figure.player, figure.highlight):
        return figure.highlight or ""
    return ""


def _hand_hint(figure: Figure) -> str:
    has_cards = isinstance(figure, HandGrid) and figure.labels.has_cards
    return "Optional, like AhKh or AKs" if has_cards else "Optional"
