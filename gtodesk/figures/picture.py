"""Pictures: a figure with its annotations, sized and written as PNG, SVG or PDF, or for the clipboard.

Drawing and encoding may run on any thread. The SVG that Qt writes is adjusted for readers who have neither Qt
nor our font.
"""

import atexit
import enum
import functools
import html
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QMimeData, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gtodesk.figures.annotations import (
    BLOCK_GAP,
    ActionLine,
    Annotation,
    BoardAndStacks,
    Footer,
    Headline,
    HighlightedHand,
    Paragraph,
    UserNote,
    accuracy_text,
    departure_blocks,
    departures,
    node_warnings,
    paint_stack,
    stack_height,
    tournament_facts,
)
from gtodesk.figures.charts import Chart
from gtodesk.figures.drawing import Figure, text_width, zoomed
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.node_reports import BlockerGrid, ComparisonFigure, RunoutChart
from gtodesk.figures.tables import HEADING_HEIGHT, ROW_HEIGHT, TableFigure, column_width
from gtodesk.figures.theme import Theme
from gtodesk.model.labels import Labels, labels_of
from gtodesk.model.preferences import Units
from gtodesk.model.preflop_texts import accuracy_facts, limit_text
from gtosolver.cards import PLAYERS
from gtosolver.errors import InputError
from gtosolver.files import atomic_write
from gtosolver.game import Spot
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports import AnyView, PerAction, category_table, hand_table, range_holds, remarks
from gtosolver.solution import NodeView

PRODUCT = "GTO Desk"
MIN_PIXELS, MAX_PIXELS = 200, 8000

Subject = AnyView | Spot
"""What a figure is about: a node, or the spot that its results come from."""

_MARGIN = 20
_SIDE_GAP = 24
_GRID_WIDTH = 600
_MIN_ROWS, _MAX_ROWS = 24, 60
_MAX_SIDE_ZOOM = 1.3
_MIN_SIDE_WIDTH = 340
_SIDE_FRACTION = 0.44

_DEFAULT_ZOOM = 2
_SQUEEZE, _STRETCH = 1.07, 1.18  # how far a layout may depart from its natural size
_DOTS_PER_INCH, _POINTS_PER_INCH = 96, 72

# Qt's own reader would take a list of fonts for one name, but it skips what is inside @media.
_SVG_FONTS = "<style>@media all { text { font-family: Inter, Helvetica, Arial, sans-serif } }</style>"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EMPTY_GROUP = re.compile(r"<g [^>]*>\s*</g>\s*")
_SVG_TEXT = re.compile(r'(<text [^>]*font-size="([\d.]+)" font-weight="(\d+)"[^>]*?)\s*>([^<]*)')
_SVG_SIZE = re.compile(r'<svg width="[^"]*" height="[^"]*"')
_FALLBACK_FONTS = re.compile(r'(font-family="[^",<>]*),[^"<>]*')
_NORMAL_WEIGHT = 400


class PictureFormat(enum.Enum):
    PNG = "png"
    SVG = "svg"
    PDF = "pdf"

    @classmethod
    def of(cls, path: Path) -> "PictureFormat":
        try:
            return cls(path.suffix[1:].lower())
        except ValueError:
            raise InputError(f"Cannot tell the format of {path}: end it in .png, .svg or .pdf.") from None


_MIME_TYPES = {PictureFormat.SVG: "image/svg+xml", PictureFormat.PDF: "application/pdf"}
_OWN_MIME_TYPE = "application/x-gtodesk-picture"


class PicturePage(Protocol):
    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None: ...


def labels_in(view: NodeView, units: Units, player: int | None = None) -> Labels:
    return Labels.of(view, player, units)


def side_width(width: float) -> int:
    """Of the column beside a grid, in a picture that is this wide inside its margins."""
    return round(_SIDE_FRACTION * width)


@dataclass(frozen=True, eq=False)
class Picture:
    """A figure with its annotations. For a node, they give its place in the hand and the accuracy."""

    figure: Figure
    view: Subject | None = None
    units: Units = Units.CHIPS
    caption: str = ""
    note: str | None = None
    """Keeps a column beside the grid, which otherwise only a wide picture has, and stands in it."""
    mark: str = PRODUCT

    @property
    def title(self) -> str:
        return self.figure.title

    @cached_property
    def natural_size(self) -> QSizeF:
        """The size, in screen pixels, at which the figure has its best shape and its text is easy to read."""
        figure = self.figure
        if isinstance(figure, TableFigure):
            width = max(_GRID_WIDTH, _table_width(figure))
            height = _table_height(figure, _MAX_ROWS)
        else:
            width = int(20 * round(_GRID_WIDTH * max(1, figure.aspect) ** 0.7 / 20))
            height = round(width / figure.aspect)
        around = stack_height([*self._above, *self._highlight, *self._below], width)
        return QSizeF(width + 2 * _MARGIN, height + around + 2 * _MARGIN)

    @property
    def min_height(self) -> float:
        """At the natural width. A long table would rather show fewer rows than shrink them."""
        figure, natural = self.figure, self.natural_size.height()
        if isinstance(figure, TableFigure):
            return natural - _table_height(figure, _MAX_ROWS) + _table_height(figure, _MIN_ROWS)
        return natural

    def height_at(self, width: float) -> float:
        """For a width near the natural one."""
        blocks, natural = [*self._above, *self._highlight, *self._below], self.natural_size
        inner, natural_inner = width - 2 * _MARGIN, natural.width() - 2 * _MARGIN
        body = natural.height() - 2 * _MARGIN - stack_height(blocks, natural_inner)
        stretch = 1 if isinstance(self.figure, TableFigure) else inner / natural_inner
        return body * stretch + stack_height(blocks, inner) + 2 * _MARGIN

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        body = self.paint_frame(painter, box, theme)
        if isinstance(self.figure, HandGrid) and self._has_side(body):
            side = body.adjusted(body.width() - side_width(body.width()), 0, 0, 0)
            self._paint_side(painter, side, self.figure, theme)
            body.setRight(side.left() - _SIDE_GAP)
        else:
            body.setHeight(body.height() - stack_height(self._highlight, body.width()))
            paint_stack(painter, self._highlight, body.translated(0, body.height() + BLOCK_GAP), theme)
        body.setHeight(min(body.height(), self._max_height(body.width())))
        painter.save()
        self.figure.paint(painter, body, theme)
        painter.restore()

    def paint_frame(self, painter: QPainter, box: QRectF, theme: Theme) -> QRectF:
        """Draw what stands above and below the figure, and return the room between."""
        inner, body = box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN), self.room(box)
        paint_stack(painter, self._above, inner, theme)
        paint_stack(painter, self._below, body.translated(0, body.height() + BLOCK_GAP), theme)
        return body

    def room(self, box: QRectF) -> QRectF:
        inner = box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        above, below = (stack_height(blocks, inner.width()) for blocks in (self._above, self._below))
        return inner.adjusted(0, above, 0, -below)

    def _has_side(self, body: QRectF) -> bool:
        is_wide = body.width() > 1.3 * self.figure.aspect * body.height()
        return (is_wide or self.note is not None) and side_width(body.width()) >= _MIN_SIDE_WIDTH

    def _max_height(self, width: float) -> float:
        return float("inf") if isinstance(self.figure, TableFigure) else 1.5 * width / self.figure.aspect

    def _paint_side(self, painter: QPainter, box: QRectF, grid: HandGrid, theme: Theme) -> None:
        blocks = [*self._highlight, *([UserNote(self.note)] if self.note else [])]
        paint_stack(painter, blocks, box, theme)
        view, player, per_action = grid.view, grid.player, [PerAction.FREQUENCY]
        if isinstance(view, NodeView) and grid.labels.has_cards:
            rows = category_table(view, player, per_action, grid.chosen)
        else:
            rows = hand_table(view, player, grid.chosen, per_action)
            rows = rows if isinstance(view, NodeView) else rows.take(rows.order(None))
        columns = tuple(each for each in rows.columns if each.name not in ("Combos", "EQR"))
        rest = box.adjusted(0, stack_height(blocks, box.width()), 0, 0)
        _paint_enlarged(painter, rest, TableFigure("", replace(rows, columns=columns), grid.labels), theme)

    @cached_property
    def _views(self) -> list[tuple[str, AnyView]]:
        """Each solve in the picture, with its name if there are two."""
        if isinstance(self.figure, ComparisonFigure):
            return list(zip(self.figure.names, self.figure.comparison.views, strict=True))
        if self.view is None or isinstance(self.view, Spot):
            return []
        # A grid may show locks that its node was not solved with.
        return [("", self.figure.view if isinstance(self.figure, HandGrid) else self.view)]

    @cached_property
    def _above(self) -> list[Annotation]:
        spot_name = _game_name(self.view) if self.view else ""
        if isinstance(self.figure, Chart | RunoutChart | BlockerGrid):  # these write their own titles
            headlines = [Headline(spot_name)] if spot_name else []
        else:
            headlines = [Headline(self.title, spot_name)]
        return [*headlines, *departure_blocks(self._departures()), *self._situations()]

    def _departures(self) -> Iterator[str]:
        if isinstance(self.view, Spot):
            yield " ".join(departures(self.view))
        for name, view in self._views:
            if found := departures(view):
                yield f"{name}: " * bool(name) + " ".join(found)

    def _situations(self) -> Iterator[Annotation]:
        situations = {_situation_key(view): (name, view) for name, view in self._views}
        for name, view in situations.values():
            if len(situations) > 1:
                yield Headline(name, pixels=13)
            if isinstance(view, NodeView):
                yield BoardAndStacks(view, labels_in(view, self.units))
            yield ActionLine(view, labels_of(view, None, self.units))

    @cached_property
    def _highlight(self) -> list[Annotation]:
        grid = self.figure
        if not isinstance(grid, HandGrid) or not range_holds(grid.view, grid.player, grid.highlight):
            return []
        return [HighlightedHand(grid, grid.highlight or "")]

    @cached_property
    def _below(self) -> list[Annotation]:
        warnings, facts = [], []
        for name, view in self._views:
            whose = f"{name}: " if name else ""
            if not isinstance(view, NodeView):
                texts = (*(remark.full for remark in remarks(view)), limit_text(view))
                warnings += [whose + text for text in texts if text]
                facts += [whose + text for text in accuracy_facts(view)]
                continue
            shown = self.figure.report if isinstance(self.figure, RunoutChart) else view
            warnings += [whose + text for text in node_warnings(view, shown)]
            facts += [whose + text for text in (accuracy_text(view), *tournament_facts(view))]
        if isinstance(self.figure, HandGrid) and self.figure.chosen is not None:
            facts.append("A filter dims some hands. The legend counts the whole range.")
        paragraphs = [
            Paragraph(self.caption),
            Paragraph("\n".join(warnings), 12, lambda theme: theme.warning),
        ]
        return [*(each for each in paragraphs if each.text.strip()), Footer("\n".join(facts), self.mark)]


def _game_name(subject: Subject) -> str:
    if isinstance(subject, NodeView):
        subject = subject.spot
    return (subject.title or " vs ".join(subject.names)) if isinstance(subject, Spot) else subject.game.title


def _situation_key(view: AnyView) -> tuple[object, ...]:
    if not isinstance(view, NodeView):
        return view.line, view.stacks
    spot = view.spot
    stacks = tuple(spot.money(view.node.behind(player)) for player in PLAYERS)
    return view.position.board, view.line, view.pot, stacks, spot.names


def _table_width(table: TableFigure) -> int:
    return round(sum(column_width(table.rows, column, table.labels) + 8 for column in table.rows.columns))


def _table_height(table: TableFigure, max_rows: int) -> int:
    """With a pixel to spare, so that no rounding loses the last row."""
    return HEADING_HEIGHT + ROW_HEIGHT * min(len(table.rows), max_rows) + 1


def _paint_enlarged(painter: QPainter, box: QRectF, table: TableFigure, theme: Theme) -> None:
    """As large as still shows every row."""
    fits = min(box.width() / _table_width(table), box.height() / _table_height(table, len(table.rows)))
    with zoomed(painter, box, max(1, min(fits, _MAX_SIDE_ZOOM))) as inner:
        table.paint(painter, inner, theme)


@dataclass(frozen=True, slots=True)
class PictureSize:
    """The size that the user asks for. Whatever is left out follows from the picture."""

    width: int | None = None
    height: int | None = None

    def __post_init__(self) -> None:
        for side in (self.width, self.height):
            if side is not None and not MIN_PIXELS <= side <= MAX_PIXELS:
                raise InputError(
                    f"A picture's sides are {MIN_PIXELS} to {MAX_PIXELS} pixels long, not {side}."
                )

    @classmethod
    def parse(cls, text: str) -> "PictureSize":
        """
        >>> PictureSize.parse("1920x1080")
        PictureSize(width=1920, height=1080)
        """
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", text)
        if found is None:
            raise InputError(f'"{text[:40]}" is not a size. Write a width, like 1200, or 1920x1080.')
        return cls(int(found[1]), None if found[2] is None else int(found[2]))


@dataclass(frozen=True, slots=True)
class Canvas:
    """The pixels of an export, and how many of them stand for one pixel of the layout."""

    width: int
    height: int
    zoom: float

    @classmethod
    def of(cls, picture: Picture, size: PictureSize) -> "Canvas":
        natural = picture.natural_size
        width = size.width or min(MAX_PIXELS, round(_DEFAULT_ZOOM * natural.width()))
        height = size.height
        if height is None:
            zoom = _snap_zoom(width / natural.width())
            height = math.ceil(zoom * picture.height_at(width / zoom))
            if height <= MAX_PIXELS:
                return cls(width, height, zoom)
            height = MAX_PIXELS
        return cls(width, height, _snap_zoom(min(width / natural.width(), height / picture.min_height)))

    @property
    def box(self) -> QRectF:
        """What the picture is laid out in."""
        return QRectF(0, 0, self.width / self.zoom, self.height / self.zoom)


def _snap_zoom(zoom: float) -> float:
    """A whole zoom if one is near, since it keeps all the lines of a grid equally thick."""
    whole = math.floor(zoom * _SQUEEZE)
    return whole if whole >= zoom / _STRETCH else zoom


def save_picture(
    picture: Picture, path: Path, theme: Theme, size: PictureSize, progress: ProgressToken = NO_PROGRESS
) -> None:
    """In the format that the path's ending names."""
    data = encode_picture(picture, PictureFormat.of(path), Canvas.of(picture, size), theme)
    with atomic_write(path) as file:
        file.write(data)
        progress.report(1)


def encode_picture(picture: Picture, form: PictureFormat, canvas: Canvas, theme: Theme) -> bytes:
    if form is PictureFormat.SVG:
        return _render_svg(picture, canvas, theme)
    if form is PictureFormat.PDF:
        return render_pdf([picture], picture.title, canvas, theme)
    buffer = _buffer()
    if not render_image(picture, canvas, theme).save(buffer, "PNG"):  # type: ignore[call-overload]
        raise InputError("The picture could not be encoded as PNG. Try a smaller size.")
    return _buffer_bytes(buffer)


def render_image(page: PicturePage, canvas: Canvas, theme: Theme) -> QImage:
    result = QImage(canvas.width, canvas.height, QImage.Format.Format_RGB32)
    if result.isNull():
        raise InputError(f"There is too little memory for {canvas.width} by {canvas.height} pixels.")
    with QPainter(result) as painter:
        _paint_page(painter, page, canvas, theme)
    return result


def render_pdf(pages: Iterable[PicturePage], title: str, canvas: Canvas, theme: Theme) -> bytes:
    """A pixel is a 96th of an inch, as in a browser."""
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    points = QSizeF(canvas.width, canvas.height) * _POINTS_PER_INCH / _DOTS_PER_INCH
    paper = QPageSize(points.toSize(), "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer.setPageLayout(QPageLayout(paper, QPageLayout.Orientation.Portrait, QMarginsF()))
    writer.setResolution(_DOTS_PER_INCH)
    writer.setTitle(title)
    writer.setCreator(PRODUCT)
    with QPainter(writer) as painter:
        for index, page in enumerate(pages):
            if index:
                writer.newPage()
            _paint_page(painter, page, canvas, theme)
    return _buffer_bytes(buffer)


def _render_svg(picture: Picture, canvas: Canvas, theme: Theme) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(_DOTS_PER_INCH)
    generator.setSize(QSize(canvas.width, canvas.height))
    generator.setViewBox(QRect(0, 0, canvas.width, canvas.height))
    generator.setTitle(picture.title)
    generator.setDescription(picture.caption or PRODUCT)
    with QPainter(generator) as painter:
        _paint_page(painter, picture, canvas, theme)
    return portable_svg(_buffer_bytes(buffer).decode(errors="replace"), canvas.width, canvas.height).encode()


def _paint_page(painter: QPainter, page: PicturePage, canvas: Canvas, theme: Theme) -> None:
    # A little over the edge, since a PDF's page is rounded to whole points.
    painter.fillRect(QRect(0, 0, canvas.width + 1, canvas.height + 1), theme.panel)
    with zoomed(painter, QRectF(0, 0, canvas.width, canvas.height), canvas.zoom) as box:
        page.paint(painter, box, theme)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _buffer_bytes(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def portable_svg(svg: str, width: int, height: int) -> str:
    """Qt has escaped users' text, but passes on control characters, which XML forbids."""
    svg = _SVG_TEXT.sub(_with_length, _EMPTY_GROUP.sub("", _NOT_XML.sub("", svg)))
    svg = _FALLBACK_FONTS.sub(r"\1", svg)
    svg = _SVG_SIZE.sub(f'<svg width="{width}" height="{height}"', svg, count=1)
    return svg.replace("<defs>", f"<defs>{_SVG_FONTS}", 1)


def _with_length(found: re.Match[str]) -> str:
    """Whatever font stands in for ours then takes the same room."""
    tag, pixels, weight, text = found.groups()
    length = text_width(html.unescape(text), float(pixels), int(weight) > _NORMAL_WEIGHT)
    return f'{tag} textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs">{text}'


@dataclass(frozen=True)
class ClipboardPicture:
    """Pixels go along with SVG or PDF, since many programs can paste nothing else."""

    pixels: QImage
    form: PictureFormat
    vectors: bytes

    @classmethod
    def of(cls, picture: Picture, form: PictureFormat, size: PictureSize, theme: Theme) -> "ClipboardPicture":
        canvas = Canvas.of(picture, size)
        vectors = encode_picture(picture, form, canvas, theme) if form in _MIME_TYPES else b""
        return cls(render_image(picture, canvas, theme), form, vectors)

    def put_on_clipboard(self) -> None:
        """On the GUI thread."""
        if not self.vectors:
            QGuiApplication.clipboard().setImage(self.pixels)
            return
        data = QMimeData()
        data.setImageData(self.pixels)
        data.setData(_MIME_TYPES[self.form], self.vectors)
        data.setData(_OWN_MIME_TYPE, b"1")
        QGuiApplication.clipboard().setMimeData(data)
        _guard_exit()


@functools.cache
def _guard_exit() -> None:
    atexit.register(_leave_pixels_only)


def _leave_pixels_only() -> None:
    """Qt may free the clipboard's data after Python has ended, which crashes if Python made it."""
    if QGuiApplication.instance() is None:
        return
    clipboard = QGuiApplication.clipboard()
    if (data := clipboard.mimeData()) is not None and data.hasFormat(_OWN_MIME_TYPE):
        clipboard.setImage(clipboard.image())
