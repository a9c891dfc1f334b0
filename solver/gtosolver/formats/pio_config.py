"""The `#Key#Value` settings of PioSOLVER's tree builder."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from gtosolver.errors import InputError
from gtosolver.formats.pio_script import rake_table
from gtosolver.poker.cards import cards_text, parse_cards
from gtosolver.poker.ranges import read_range
from gtosolver.spot.amounts import parse_number, percent_text
from gtosolver.spot.deck_tables import read_count
from gtosolver.spot.fields import Table, as_choice
from gtosolver.spot.sizes import STREET_KEYS, Size, SizeKind, Sizes, parse_tool_sizes, sizes_text

_Value = TypeVar("_Value")
_HARMLESS = {"type": "nolimit", "capmode": "nolimit", "treebuilding": "v2"}


class Config:
    """Each setting is taken once, so that those left over can be reported."""

    def __init__(self, settings: dict[str, str]) -> None:
        self._left = {key.lower(): (key, value.strip()) for key, value in settings.items()}
        self.warnings: list[str] = []

    def take(self, key: str, read: Callable[[str], _Value]) -> _Value | None:
        _, value = self._left.pop(key.lower(), (key, ""))
        try:
            return read(value) if value else None
        except InputError as error:
            raise InputError(f"#{key}: {error}") from None

    def flag(self, key: str) -> bool:
        return self.take(key, lambda value: as_choice(value, ("true", "false"))) == "true"

    def percent(self, key: str) -> Fraction | None:
        return self.take(key, lambda value: parse_number(value.removesuffix("%")) / 100)

    def sizes(self, key: str, *, raising: bool = False) -> Sizes:
        return self.take(key, lambda value: parse_tool_sizes(value, raising=raising)) or ()

    def unsupported(self) -> list[str]:
        """A warning for each setting that was not taken and is not at its default."""
        uses_icm = self._left.get("icm.enabled", ("", "true"))[1].lower() == "true"
        return [
            f"#{key}#{value[:60]} is not supported and was left out, so the game may differ from PioSOLVER's."
            for name, (key, value) in self._left.items()
            if value.lower() not in ("", "false", "0", _HARMLESS.get(name))
            and (uses_icm or not name.startswith("icm."))
        ]


def start_table(config: Config) -> Table:
    """The cards, the chips and the rake."""

    def range_text(text: str) -> str:
        hands, warnings = read_range(text)
        config.warnings += warnings
        return hands.text()

    table = {
        "board": config.take("Board", lambda text: cards_text(parse_cards(text))),
        "pot": config.take("Pot", read_count),
        "stack": config.take("EffectiveStacks", read_count),
        "chip": 1,
        "oop": config.take("Range0", range_text),
        "ip": config.take("Range1", range_text),
    }
    rate, cap = (config.take(f"Rake.{key}", parse_number) or Fraction(0) for key in ("Fraction", "Cap"))
    rake = {"rake": rake_table(rate, cap)} if config.flag("Rake.Enabled") and rate else {}
    return {key: value for key, value in table.items() if value is not None} | rake


def betting_table(config: Config, first_street: int) -> Table:
    """The sizes and rules, and the checks that are forbidden."""
    limit = config.percent("AddAllinOnlyIfLessThanThisTimesThePot")
    all_in = () if limit == 0 else (Size(SizeKind.ALL_IN, limit=limit),)
    table: Table = {}
    for street, (name, cap) in enumerate(zip(STREET_KEYS, _caps(config), strict=True)):
        sizes = _street_table(config, name.capitalize(), all_in, cap)
        if street == first_street:
            del sizes["donk"]
        if street >= first_street:
            table[name] = sizes
    table["rules"] = _rules_table(config)
    oop_must_bet, ip_must_bet = config.flag("ForceOOPBet"), config.flag("ForceIPBet")
    if first_street and (oop_must_bet or ip_must_bet):
        config.warnings.append("ForceOOPBet and ForceIPBet are for the flop, so they were left out.")
    elif oop_must_bet or ip_must_bet:
        table["edits"] = {"remove": ["x" if oop_must_bet else "x x"]}
    return table


def _caps(config: Config) -> list[int]:
    """For each street, which bet can only be all-in. 0 is none."""
    each = config.take("CapPerStreet", lambda text: [read_count(cap) for cap in re.split(r"\\+n", text)])
    every = config.take("Cap", read_count) or 0
    if not config.flag("CapEnabled"):
        return [0, 0, 0]
    if each is not None:
        return [*each, 0, 0][:3]
    if every:
        config.warnings.append(f"#Cap#{every} is read as: bet number {every} of each street is all-in.")
    return [every] * 3


def _street_table(config: Config, street: str, all_in: Sizes, cap: int) -> Table:
    lists: dict[str, Sizes] = {}
    for player, section in (("oop", f"{street}Config"), ("ip", f"{street}ConfigIP")):
        own = {
            f"{player}_bet": config.sizes(f"{section}.BetSize"),
            f"{player}_raise": config.sizes(f"{section}.RaiseSize", raising=True),
        }
        if player == "oop":
            own["donk"] = config.sizes(f"{section}.DonkBetSize")
        extra = all_in if config.flag(f"{section}.AddAllin") else ()
        lists |= {key: sizes and sizes + extra for key, sizes in own.items()}
    if config.flag(f"{street}ConfigIP.Dont3bet"):
        lists["ip_raise"] = tuple(replace(size, max_raises=1) for size in lists["ip_raise"])
        config.warnings.append(f"Dont3bet is read as: IP never re-raises on the {street.lower()}.")
    if cap == 1:
        lists = {key: sizes and (Size(SizeKind.ALL_IN),) for key, sizes in lists.items()}
    table: Table = {key: sizes_text(sizes) for key, sizes in lists.items()}
    return table | {"max_raises": cap - 2} if cap > 1 else table


def _rules_table(config: Config) -> Table:
    table: Table = {"sizing": "pio"}
    threshold, merge = config.percent("AllinThreshold"), config.percent("MergeSimilarBetsThreshold")
    if threshold and threshold < 1:
        table["all_in_above"] = percent_text(threshold)
    if config.flag("MergeSimilarBets") and merge:
        table["merge"] = percent_text(merge)
    for kind in ("Bet", "Raise"):
        sizes = config.sizes(f"Unified{kind}AfterRaise", raising=kind == "Raise")
        if config.flag(f"UseUnified{kind}AfterRaise"):
            table[f"{kind.lower()}_after_raise"] = sizes_text(sizes)
            config.warnings.append(
                f"Unified{kind}AfterRaise is read as: the only {kind.lower()} sizes once anyone has raised, "
                "without an added all-in."
            )
    return table
