"""The bundled fonts: Inter, and DejaVu Sans for the suit symbols that Inter lacks."""

import functools

from PySide6.QtGui import QFont, QFontDatabase

from gtosolver.paths import resource_path

FAMILIES = ["Inter", "DejaVu Sans"]
FILES = ("Inter-Regular.otf", "Inter-SemiBold.otf", "DejaVuSans.ttf")


@functools.cache
def load_fonts() -> None:
    for name in FILES:
        QFontDatabase.addApplicationFont(str(resource_path("fonts", name)))


def font(pixels: float = 13, bold: bool = False, tabular: bool = False) -> QFont:
    """`tabular` gives all digits one width, for columns and for figures that tick."""
    load_fonts()
    result = QFont(FAMILIES)
    result.setPixelSize(max(1, round(pixels)))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    if tabular:
        result.setFeature(QFont.Tag("tnum"), 1)
    return result
