"""The bundled line icons. Their grey reads on the dark theme and on the light one."""

from PySide6.QtGui import QIcon

from gtosolver.paths import resource_path


def icon(name: str) -> QIcon:
    return QIcon(str(resource_path("icons", f"{name}.svg")))
