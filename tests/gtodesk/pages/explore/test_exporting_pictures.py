import threading

import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from gtodesk.figures.picture import PictureFormat
from gtodesk.figures.theme import make_theme
from gtodesk.pages.explore.node_menu import StudySheetDialog
from gtodesk.widgets.exports import ExportButton, PictureDialog
from gtodesk.widgets.job_bar import ProgressDialog
from tests.support.pictures import after, pdf_pages, svg_texts


@pytest.fixture
def clipboard():
    QGuiApplication.clipboard().clear()  # The random walk may have copied a picture.
    yield QGuiApplication.clipboard()
    QGuiApplication.clipboard().clear()


def opened(explorer, kind, *path):
    explorer.export(*path)
    dialog = next(each for each in explorer.window.findChildren(kind) if each.isVisible())
    explorer.qtbot.waitUntil(lambda: not (dialog.preview.image.isNull() or dialog.preview._worker.running))
    return dialog


def picture_dialog(explorer):
    return opened(explorer, PictureDialog, f"Save picture of {explorer.grid.title}")


def save(qtbot, answers, dialog, path):
    answers.give(path)
    with qtbot.waitSignal(dialog.accepted):
        dialog.save_button.click()


def test_the_dialog_previews_saves_and_remembers(qtbot, turn, answers, tmp_path, clipboard):
    view = turn.go("x")
    dialog = picture_dialog(turn)
    assert dialog.preview.image.pixelColor(3, 3) == make_theme(True).panel
    dialog.look.button(False).click()
    dialog.wide.setValue(700)
    dialog.caption.setText("<i>Bet?")
    dialog.hand.setText("72o")
    assert "cannot hold" in dialog.status.text()
    assert not dialog.save_button.isEnabled()
    dialog.hand.setText("55")
    qtbot.waitUntil(lambda: not dialog.preview._worker.running)
    assert dialog.preview.image.pixelColor(3, 3) == make_theme(False).panel

    save(qtbot, answers, dialog, tmp_path / "a.svg")
    texts = svg_texts((tmp_path / "a.svg").read_bytes())
    assert answers.asked[-1][1] == "Kh8h5c3s x BTN strategy.png"
    assert {"<i>Bet?", "<b>BB (OOP) stack"} <= set(texts)
    assert after(texts, "Bet 50% (50)") == [f"{view.frequencies[1]:.1%}"]
    assert texts.count("55") == 2

    turn.export(turn.grid.title, "Copy picture")
    qtbot.waitUntil(lambda: not clipboard.image().isNull())
    assert clipboard.image().width() == 700
    assert clipboard.image().pixelColor(0, 0) == make_theme(False).panel


def test_copying_svg_and_a_failed_save_that_keeps_the_choices(qtbot, turn, answers, tmp_path, clipboard):
    dialog = picture_dialog(turn)
    dialog.format.button(PictureFormat.SVG).click()
    dialog.sizes.button("16:9").click()
    dialog.copy_button.click()
    qtbot.waitUntil(lambda: "Copied" in dialog.status.text())
    assert "<b>BB strategy" in svg_texts(clipboard.mimeData().data("image/svg+xml").data())
    answers.give(tmp_path / "missing" / "a.png")
    dialog.save_button.click()
    qtbot.waitUntil(lambda: "Cannot write" in dialog.status.text())
    save(qtbot, answers, dialog, tmp_path / "a.png")
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (1920, 1080)


def test_the_export_button_offers_what_is_on_show(qtbot, turn):
    shown = []
    export = ExportButton(lambda: shown)
    qtbot.addWidget(export)
    entries = []
    for _ in range(3):
        export.findChild(QMenu).aboutToShow.emit()
        entries.append(export.menu().actions()[0].text())
        shown.append((turn.grid, turn.view))
    assert entries == ["Nothing to export yet", "Save picture…", "Save picture of <b>BB strategy…"]


def test_a_sheet_of_chosen_nodes(qtbot, turn, answers, tmp_path):
    turn.study.set_note("b50", "Call kings.")
    turn.go("x x Ts")
    dialog = opened(turn, StudySheetDialog, "Study sheet")
    assert not dialog.preview.image.isNull()
    assert len(dialog.ticked) == 6
    dialog.pickers["None"].click()
    assert not dialog.save_button.isEnabled()
    dialog.pickers["With notes"].click()
    assert dialog.ticked == ["b50"]
    dialog.pickers["This line"].click()
    assert dialog.ticked == ["", "x", "x x Ts"]
    save(qtbot, answers, dialog, tmp_path / "sheet.pdf")
    assert len(pdf_pages(tmp_path / "sheet.pdf")) == 3


def test_a_sheet_is_made_in_the_background_and_can_be_cancelled(qtbot, turn, answers, tmp_path):
    dialog, free = opened(turn, StudySheetDialog, "Study sheet"), threading.Event()
    turn.study.solve.runner.submit(lambda _: free.wait(10))
    answers.give(tmp_path / "sheet.pdf")
    dialog.save_button.click()
    progress = dialog.findChild(ProgressDialog)
    with qtbot.waitSignal(progress.task.ended):
        progress.cancel_button.click()
        free.set()
    assert not [path for path in tmp_path.iterdir() if path.is_file()]
    assert dialog.isVisible()
