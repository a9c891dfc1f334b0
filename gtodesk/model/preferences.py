"""Preferences: the user's settings, units and recent files, kept between runs in one JSON file.

Amounts are shown as chips, big blinds, a percentage of the pot or, in a tournament, money.
"""

import contextlib
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gtodesk.model.events import Event
from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.files import data_folder, file_lock, unused_path
from gtosolver.game import Spot, rounded_text
from gtosolver.stored_json import DamagedError, JsonFormat

DASH = "–"
"""Stands for a value that is undefined."""

_FORMAT = JsonFormat(dict[str, Any], version=1)
_MAX_NUMBER = 100_000  # Settings end up in Qt's 32-bit integers, some after scaling by a width.
_MAX_RECENT_FILES = 12
_MAX_MONEY_DECIMALS = 6
_LEAST_WORTH = 1e-3  # of a pot. A share of one that is worth less would be noise.

_Amount = TypeVar("_Amount", float, Floats)
_Value = TypeVar("_Value")


class Units(Enum):
    CHIPS = "chips"
    BIG_BLINDS = "bb"
    POT = "% of pot"
    MONEY = "$"


class PlayerPot(NamedTuple):
    """A player, and what a pot is worth to them in the units of their EVs."""

    player: int
    worth: float


@dataclass(frozen=True, slots=True)
class MoneyFormat:
    """Converts and formats amounts given in the user's chips. Units that the spot lacks are chips.

    A tournament's EVs are chips of equal worth, which are marked so that they never pass for real ones.

    >>> MoneyFormat(Units.BIG_BLINDS, big_blind=2, pot=20).text(12.5)
    '6.25 bb'
    >>> [MoneyFormat(units, 2, 20, True, 25, 0.1).text(12.5) for units in Units]
    ['12.5 eq', '6.25 bb eq', '50.0%', '$1.25']
    """

    units: Units
    big_blind: float | None
    pot: float
    is_equal_worth: bool = False
    pot_worth: float | None = None
    """The pot in chips of equal worth. Without it, those cannot be shown as a share of the pot."""
    chip_worth: float | None = None
    """The money for one chip. Each player has their own."""

    @classmethod
    def of(
        cls, spot: Spot, units: Units, pot: float | None = None, hands: PlayerPot | None = None
    ) -> "MoneyFormat":
        """Percentages are of `pot`, or else of the starting pot. Money needs to know whose EVs they are."""
        start, payoffs = spot.money(spot.pot), spot.tournament_payoffs
        plain = cls(units, spot.money(spot.big_blind) if spot.big_blind else None, pot or start)
        if payoffs is None:  # With no prize money, EVs go as pots and bets do.
            return replace(plain, units=Units.BIG_BLINDS) if units is Units.MONEY else plain
        plain = replace(plain, is_equal_worth=not payoffs.is_constant_sum)
        if hands is None:
            return replace(plain, pot_worth=start if plain.pot == start else None)
        return replace(
            plain,
            pot_worth=hands.worth if hands.worth >= _LEAST_WORTH * plain.pot else None,
            chip_worth=payoffs.chip_worth(hands.player) / spot.money(1),
        )

    @property
    def for_real_chips(self) -> "MoneyFormat":
        """For pots, stacks and bets."""
        return MoneyFormat(self.units, self.big_blind, self.pot)

    @property
    def name(self) -> str:
        """The units really shown, for a column or an axis."""
        return self._shown.value + self._mark

    @property
    def decimals(self) -> int:
        """Micro stakes need more than two for an EV to say anything."""
        pot = self.value(self.pot)
        if self._shown is Units.MONEY:
            return min(max(2, 3 - math.floor(math.log10(pot))), _MAX_MONEY_DECIMALS)
        return 3 if pot < 2 else 2

    def value(self, amount: _Amount) -> _Amount:
        if self._shown is Units.POT:
            return amount * 100 / (self.pot_worth or self.pot)
        if self._shown is Units.MONEY and self.chip_worth:
            return amount * self.chip_worth
        if self._shown is Units.BIG_BLINDS and self.big_blind:
            return amount / self.big_blind
        return amount

    def text(self, amount: float, signed: bool = False, aligned: bool = False) -> str:
        """`aligned` keeps trailing zeros, so that a column's points line up."""
        if not math.isfinite(amount):
            return DASH
        value, sign = self.value(float(amount)), "+" if signed else ""
        if self._shown is Units.POT:
            return f"{value:{sign}z.1f}%"
        decimals = self.decimals
        number = f"{value:{sign}z.{decimals}f}" if aligned else rounded_text(value, decimals, signed)
        return self.with_unit(number)

    def with_unit(self, number: str) -> str:
        """A number that is already in the units shown. Real chips go without one."""
        if self._shown is Units.MONEY:
            digits = number.lstrip("+-")
            return f"{number.removesuffix(digits)}${digits}"
        return number + {Units.POT: "%", Units.BIG_BLINDS: " bb"}.get(self._shown, "") + self._mark

    @property
    def _mark(self) -> str:
        return " eq" if self.is_equal_worth and self._shown in (Units.CHIPS, Units.BIG_BLINDS) else ""

    @property
    def _shown(self) -> Units:
        if self.units is Units.POT:
            return Units.CHIPS if self.is_equal_worth and not self.pot_worth else Units.POT
        scale = self.chip_worth if self.units is Units.MONEY else self.big_blind
        return self.units if scale else Units.CHIPS


class Preferences:
    """`changed` announces what alters how things are shown: the units and the theme.

    `edited` announces any new value that is yet to be saved. `save` may run on another thread.
    """

    def __init__(self) -> None:
        self.changed, self.edited = Event(), Event()
        self._values: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}

    @property
    def units(self) -> Units:
        return Units.__members__.get(self.recall("units", ""), Units.BIG_BLINDS)

    @units.setter
    def units(self, units: Units) -> None:
        self._change("units", units.name)

    @property
    def dark(self) -> bool:
        return self.recall("dark", True)

    @dark.setter
    def dark(self, dark: bool) -> None:
        self._change("dark", dark)

    @property
    def colour_blind(self) -> bool:
        return self.recall("colour_blind", False)

    @colour_blind.setter
    def colour_blind(self, colour_blind: bool) -> None:
        self._change("colour_blind", colour_blind)

    @property
    def target(self) -> float:
        """The exploitability to solve to, in percent of the pot."""
        return max(0.0, self.recall("target", 0.3))

    @property
    def threads(self) -> int | None:
        """None means every core."""
        return max(0, self.recall("threads", 0)) or None

    def money(self, spot: Spot, pot: float | None = None) -> MoneyFormat:
        """The formatter for a spot's amounts. Percentages are of `pot`, or else of the starting pot."""
        return MoneyFormat.of(spot, self.units, pot)

    def recall(self, key: str, default: _Value) -> _Value:
        """What was remembered under `key`, if it is of the same type as `default`."""
        value: _Value = self._values.get(key, default)
        return value if default is None or type(value) is type(default) else default

    def remember(self, key: str, value: object) -> None:
        is_new = self._values.get(key) != value
        self._values[key] = self._unsaved[key] = value
        if is_new:
            self.edited.emit()

    def load(self) -> None:
        self._values, self._unsaved = _read_settings(), {}
        self.changed.emit()

    def save(self) -> None:
        """Only what was set here is written, so that another window's settings stay."""
        with file_lock(_path()):
            self._write()

    def revise(self, key: str, change: Callable[[], object]) -> None:
        """Save a value that `change` works out from the one that any window saved last."""
        with file_lock(_path()):
            if key not in self._unsaved:
                self._values[key] = _read_settings().get(key)
            self._values[key] = self._unsaved[key] = change()
            self._write()

    def _write(self) -> None:
        """A newer version's file is left as it is, and a damaged one is kept under another name."""
        with contextlib.suppress(InputError, OSError):
            try:
                stored = _read_file()
            except DamagedError:
                _path().rename(unused_path(_path().with_stem("preferences-damaged")))
                stored = {}
            saving, self._unsaved = self._unsaved, {}  # What is set from now on waits for the next save.
            try:
                _FORMAT.write(_path(), stored | saving)
            except BaseException:
                for key, value in saving.items():
                    self._unsaved.setdefault(key, value)
                raise

    def _change(self, key: str, value: object) -> None:
        if self._values.get(key) != value:
            self.remember(key, value)
            self.changed.emit()


preferences = Preferences()


def recent_paths() -> list[Path]:
    names: list[object] = preferences.recall("recent", [])
    return [Path(name) for name in names if isinstance(name, str)]


def add_recent(path: Path) -> None:
    def with_path() -> list[str]:
        return [str(each) for each in dict.fromkeys([path, *recent_paths()])][:_MAX_RECENT_FILES]

    preferences.revise("recent", with_path)


def clear_recent() -> None:
    preferences.remember("recent", [])
    preferences.save()


def _read_settings() -> dict[str, Any]:
    """Settings are a convenience: a file that cannot be read means the defaults."""
    try:
        return _read_file()
    except InputError:
        return {}


def _read_file() -> dict[str, Any]:
    stored = _FORMAT.read(_path()) if os.path.exists(_path()) else {}
    return {key: value for key, value in stored.items() if key != "version" and _is_in_range(value)}


def _is_in_range(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_in_range, value))
    return not isinstance(value, int | float) or abs(value) <= _MAX_NUMBER


def _path() -> Path:
    return data_folder() / "preferences.json"
