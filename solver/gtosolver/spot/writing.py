"""From a Spot to the table of its file, in values that JSON and TOML both hold."""

from fractions import Fraction

from gtosolver.poker.cards import cards_text
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.spot.amounts import percent_text
from gtosolver.spot.deck_tables import deck_to_table
from gtosolver.spot.fields import Table
from gtosolver.spot.lock_tables import lock_to_table, model_to_table
from gtosolver.spot.rules import SHARE_RULES, Rules, Sizing
from gtosolver.spot.sizes import STREET_KEYS, StreetSizes, sizes_text
from gtosolver.spot.spot import DEFAULT_NAMES, Spot


def spot_to_table(spot: Spot) -> Table:
    """Keys that are at their defaults are left out."""
    chip, deck = Fraction(spot.chip), deck_to_table(spot.deck)
    rake: Table = {"rate": percent_text(spot.rake.rate)} if spot.rake.rate else {}
    if spot.rake.cap is not None:
        rake["cap"] = plain_number(spot.rake.cap * chip)
    table = {
        "title": spot.title,
        "names": spot.names != DEFAULT_NAMES and list(spot.names),
        "board": deck.get("board"),
        "pot": plain_number(spot.pot * chip),
        "stack": plain_number(spot.stack * chip),
        "chip": plain_number(chip),
        "big_blind": spot.big_blind and plain_number(spot.big_blind * chip),
        **deck,
        "line": spot.line,
        "hero": spot.hero,
        "hero_player": spot.hero_player is not None and PLAYER_KEYS[spot.hero_player],
        "runout": cards_text(spot.runout),
        **{key: _street_table(sizes) for key, sizes in zip(STREET_KEYS, spot.sizes, strict=True)},
        "rules": _rules_table(spot.rules),
        "rake": rake,
        "edits": _filled({"add": list(spot.edits.add), "remove": list(spot.edits.remove)}),
        "lock": [lock_to_table(lock) for lock in spot.locks],
        "model": [model_to_table(model) for model in spot.models],
    }
    return _filled(table)


def plain_number(number: Fraction) -> int | float:
    return number.numerator if number.denominator == 1 else float(number)


def _filled(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _street_table(street: StreetSizes) -> Table:
    table: Table = {}
    for key, (oop, ip) in (("bet", street.bets), ("raise", street.raises)):
        if oop != ip:
            table |= {f"{PLAYER_KEYS[0]}_{key}": sizes_text(oop), f"{PLAYER_KEYS[1]}_{key}": sizes_text(ip)}
        elif oop:
            table[key] = sizes_text(oop)
    if street.donk is not None:
        table["donk"] = sizes_text(street.donk)
    if street.max_raises is not None:
        table["max_raises"] = street.max_raises
    return table


def _rules_table(rules: Rules) -> Table:
    shares = {key: getattr(rules, key) for key in SHARE_RULES}
    table: Table = {key: percent_text(share) for key, share in shares.items() if share is not None}
    if rules.max_raises is not None:
        table["max_raises"] = rules.max_raises
    return table | _filled(
        {
            "bet_after_raise": sizes_text(rules.bet_after_raise or ()),
            "raise_after_raise": sizes_text(rules.raise_after_raise or ()),
            "sizing": rules.sizing is not Sizing.STANDARD and rules.sizing.value,
        }
    )
