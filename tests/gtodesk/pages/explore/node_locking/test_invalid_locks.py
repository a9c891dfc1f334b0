import pytest
from PySide6.QtCore import Qt

from gtodesk.model.draft import Draft
from gtodesk.pages.setup.page import ValidationNotice
from gtodesk.widgets.lock_list import LockEditor, LocksDialog
from tests.support.solved import RIVER
from tests.support.window import click, type_into

GOOD = {"line": "x", "hands": "99", "play": {"b50": 1.0}}


@pytest.fixture
def mend(qtbot):
    """Opens the list from the notice on the Set up page."""

    def start(locks, **changes):
        draft = Draft({**RIVER, **changes, "lock": locks})
        notice = ValidationNotice(draft, set)
        qtbot.addWidget(notice)
        click(qtbot, notice.buttons[0])
        return draft, notice.findChild(LocksDialog).list, notice

    return start


@pytest.mark.parametrize(
    ("lock", "named", "field", "text"),
    [
        ({"line": "c", "play": {"f": 0.5, "c": 0.5}}, 'no "c"', "line", "b50"),
        ({"line": "b50", "play": {"f": 0.5, "x": 0.5}}, 'no "x"', "play", "f 50%, c 50%"),
        ({"line": "b50", "play": {"f": 0.5, "c": 0.4}}, "sum to 0.9", "play", "f = 0.5, c = 0.5"),
        ({"line": "b50", "hands": "AA", "play": {"f": 0.5, "c": 0.5}}, 'none of "AA"', "hands", " "),
    ],
)
def test_a_misfit_is_named_kept_and_mended(qtbot, mend, lock, named, field, text):
    draft, locks, _ = mend([GOOD, lock])
    assert named in locks.notice.text()
    assert (locks.rows.topLevelItem(0).text(1), draft.get("lock")) == ("Misfit", [GOOD, lock])
    click(qtbot, locks.notice.buttons[0])
    editor = locks.findChild(LockEditor)
    assert named in editor.problem.text()
    assert not editor.save_button.isEnabled()
    type_into(qtbot, getattr(editor, field), text)
    qtbot.keyClick(editor.play, Qt.Key.Key_Return)
    assert draft.get("lock") == [GOOD, {"line": "b50", "play": {"f": 0.5, "c": 0.5}}]
    assert draft.spot is not None
    assert not locks.notice.isVisible()


def test_misfits_with_one_cause_are_named_once(mend):
    gone = [{"line": "b75", "play": {"f": share, "c": 1 - share}} for share in (0.25, 0.5, 0.75)]
    draft, locks, notice = mend([*gone, {"line": "b80", "play": {"f": 1}}])
    assert [str(error).partition(" does")[0] for error in draft.errors] == [
        'The lock on "b75"',
        'The lock on "b80"',
    ]
    assert notice.text().endswith("(And 1 more.)")
    assert locks.notice.text().endswith("(And 1 more.)")


def test_a_decimal_comma_in_a_play_is_named(qtbot, mend):
    _, locks, _ = mend([{"line": "b50", "play": {"f": 0.5}}])
    click(qtbot, locks.notice.buttons[0])
    editor = locks.findChild(LockEditor)
    type_into(qtbot, editor.play, "f 0,25, c 0,75")
    assert "write 0.25 in place of 0,25" in editor.problem.text()
    editor.reject()


def test_orphans_move_to_the_nearest_sizes(qtbot, mend):
    orphan = {"line": "b50", "play": {"f": 0.25, "a300": 0.75}}
    draft, locks, _ = mend([GOOD, orphan], stack=400, river={"bet": "60%, 150%", "raise": "allin"})
    click(qtbot, locks.notice.buttons[0])
    assert draft.get("lock") == [
        GOOD | {"play": {"b60": 1}},
        {"line": "b60", "play": {"f": 0.25, "a400": 0.75}},
    ]
    draft.undo()
    assert draft.get("lock") == [GOOD, orphan]


@pytest.mark.parametrize("rubbish", ["<b>fold", {"line": 3}, {"line": "", "play": {"x": "often"}}])
def test_a_table_that_makes_no_sense_can_be_removed(qtbot, mend, rubbish):
    draft, locks, _ = mend([GOOD, rubbish])
    row = locks.rows.visualItemRect(locks.rows.topLevelItem(0))
    qtbot.mouseClick(locks.rows.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
    click(qtbot, locks.remove_button)
    assert draft.get("lock") == [GOOD]
