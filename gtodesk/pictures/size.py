"""How large a picture is in pixels, and how much its drawing is enlarged to fill them."""

import math
import re
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from gtodesk.pictures.picture import Picture
from gtosolver.errors import InputError

SMALLEST, LARGEST = 200, 8000
_USUAL_ZOOM = 2
_SQUEEZE, _STRETCH = 1.07, 1.18  # how far a layout may depart from its natural size


@dataclass(frozen=True, slots=True)
class Size:
    """What the user asks for. Whatever is left out follows from the picture."""

    width: int | None = None
    height: int | None = None

    def __post_init__(self) -> None:
        for side in (self.width, self.height):
            if side is not None and not SMALLEST <= side <= LARGEST:
                raise InputError(f"A picture's sides are {SMALLEST} to {LARGEST} pixels long, not {side}.")

    @classmethod
    def parse(cls, text: str) -> "Size":
        """
        >>> Size.parse("1920x1080")
        Size(width=1920, height=1080)
        """
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", text)
        if found is None:
            raise InputError(f'"{text[:40]}" is not a size. Write a width, like 1200, or 1920x1080.')
        return cls(int(found[1]), None if found[2] is None else int(found[2]))


@dataclass(frozen=True, slots=True)
class Canvas:
    width: int
    height: int
    zoom: float

    @classmethod
    def of(cls, picture: Picture, size: Size) -> "Canvas":
        natural = picture.natural_size
        width = size.width or min(LARGEST, round(_USUAL_ZOOM * natural.width()))
        height = size.height
        if height is None:
            zoom = _even(width / natural.width())
            height = math.ceil(zoom * picture.height_at(width / zoom))
            if height <= LARGEST:
                return cls(width, height, zoom)
            height = LARGEST
        return cls(width, height, _even(min(width / natural.width(), height / picture.least_height)))

    @property
    def box(self) -> QRectF:
        """What the picture is laid out in."""
        return QRectF(0, 0, self.width / self.zoom, self.height / self.zoom)


def _even(zoom: float) -> float:
    """A whole zoom if one is near, since it keeps all the lines of a grid equally thick."""
    whole = math.floor(zoom * _SQUEEZE)
    return whole if whole >= zoom / _STRETCH else zoom
