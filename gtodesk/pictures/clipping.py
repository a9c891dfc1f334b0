"""A picture for the clipboard."""

import atexit
import functools
from dataclasses import dataclass

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from gtodesk.pictures.output import Format, encode, image
from gtodesk.pictures.picture import Picture
from gtodesk.pictures.size import Canvas, Size
from gtodesk.theme.colours import Theme

_MIME_TYPES = {Format.SVG: "image/svg+xml", Format.PDF: "application/pdf"}
_OURS = "application/x-gtodesk-picture"


@dataclass(frozen=True)
class Clipping:
    """Pixels go along with SVG or PDF, since many programs can paste nothing else."""

    pixels: QImage
    form: Format
    vectors: bytes

    @classmethod
    def of(cls, picture: Picture, form: Format, size: Size, theme: Theme) -> "Clipping":
        canvas = Canvas.of(picture, size)
        vectors = encode(picture, form, canvas, theme) if form in _MIME_TYPES else b""
        return cls(image(picture, canvas, theme), form, vectors)

    def offer(self) -> None:
        """On the GUI thread."""
        if not self.vectors:
            QGuiApplication.clipboard().setImage(self.pixels)
            return
        data = QMimeData()
        data.setImageData(self.pixels)
        data.setData(_MIME_TYPES[self.form], self.vectors)
        data.setData(_OURS, b"1")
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
    if (data := clipboard.mimeData()) is not None and data.hasFormat(_OURS):
        clipboard.setImage(clipboard.image())
