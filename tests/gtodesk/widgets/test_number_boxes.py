import pytest
from PySide6.QtCore import Qt

from gtodesk.pages.exploit.rule_editor import PointsBox
from gtodesk.widgets.number_boxes import DecimalBox, PercentBox, TargetBox, number_box

BOXES = {
    "plain": lambda: DecimalBox(0, 1e6),
    "percent": PercentBox,
    "target": lambda: TargetBox(0.3),
    "points": lambda: PointsBox("fold"),
    "lab": lambda: number_box("Lead", 0, 100, 0, lambda: None, decimals=2),
}


@pytest.mark.parametrize("text", ["1,5", "1.5"])
@pytest.mark.parametrize("kind", BOXES)
def test_a_decimal_comma_is_a_point(qtbot, kind, text):
    box = BOXES[kind]()
    qtbot.addWidget(box)
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert box.value() == 1.5
