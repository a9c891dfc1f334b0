import math
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel
from shiboken6 import delete

from gtodesk.model.events import Event
from gtodesk.model.preferences import MoneyFormat, Preferences, Units, add_recent, preferences, recent_paths
from gtosolver.files import data_folder

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("money", "amount", "text"),
    [
        (MoneyFormat(Units.CHIPS, 2, 20), 100, "100"),
        (MoneyFormat(Units.CHIPS, 2, 20), -0.001, "0"),
        (MoneyFormat(Units.CHIPS, 0.02, 0.11), 0.0574, "0.057"),
        (MoneyFormat(Units.BIG_BLINDS, 2, 20), 12.5, "6.25 bb"),
        (MoneyFormat(Units.BIG_BLINDS, None, 20), 12.5, "12.5"),
        (MoneyFormat(Units.POT, 2, 20), 12.5, "62.5%"),
        (MoneyFormat(Units.POT, 2, 20), math.nan, "–"),
    ],
)
def test_amounts_in_each_unit(money, amount, text):
    assert money.text(amount) == text


@pytest.mark.parametrize(
    "stored", [b"{", b"[1]", b"\xff\xfe\x00", b'{"units": 3, "target": "x", "dark": null}']
)
def test_damaged_settings_mean_the_defaults(stored):
    data_folder().mkdir()
    (data_folder() / "preferences.json").write_bytes(stored)
    preferences.load()
    assert (preferences.units, preferences.target, preferences.dark) == (Units.BIG_BLINDS, 0.3, True)


def test_saving_settings_keeps_a_damaged_file_and_leaves_a_newer_one():
    data_folder().mkdir()
    (path := data_folder() / "preferences.json").write_text(damaged := '{"recent": ["a.gto"')
    preferences.dark = False
    preferences.save()
    assert path.with_stem("preferences-damaged").read_text() == damaged
    preferences.load()
    assert not preferences.dark
    path.write_text(newer := '{"version": 2, "dark": "dusk"}')
    add_recent(Path("b.gto"))
    assert path.read_text() == newer


def test_two_windows_keep_each_others_settings_and_recent_files():
    preferences.dark = False
    preferences.save()
    other = Preferences()
    other.load()
    other.dark, other.units = True, Units.POT
    other.remember("recent", ["theirs.gto"])
    other.save()
    preferences.remember("target", 0.1)
    add_recent(Path("ours.gto"))
    other.save()
    preferences.save()
    preferences.load()
    assert (preferences.dark, preferences.units, preferences.target) == (True, Units.POT, 0.1)
    assert recent_paths() == [Path("ours.gto"), Path("theirs.gto")]


def test_a_destroyed_widget_stops_listening():
    class Listener(QLabel):
        def hear(self, text):
            heard.append(text)

    event, widget, heard = Event(), Listener(), []
    event.connect(widget.hear)
    event.emit("first")
    delete(widget)
    event.emit("second")
    assert heard == ["first"]
