"""From a hand that went heads-up to the flop, to a spot that is ready for its review."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.formats.hand_replay import Hand, Play, Replay, Round, Verb
from gtosolver.formats.imported import Imported
from gtosolver.poker.cards import card_name, cards_text
from gtosolver.poker.deck import IP, PLAYER_KEYS
from gtosolver.spot.amounts import number_text
from gtosolver.spot.fields import Table
from gtosolver.spot.file import spot_from_table, spot_to_table
from gtosolver.spot.review import MAX_WAGERS, review_hand
from gtosolver.spot.spot import MAX_CHIPS
from gtosolver.spot.starters import (
    STARTER_NOTICE,
    STARTING_STACK,
    PotType,
    Situation,
    StarterRange,
    default_sizes,
    table_seats,
)
from gtosolver.spot.writing import plain_number

_PASSIVE_WORDS = {Verb.FOLD: "f", Verb.CHECK: "x", Verb.CALL: "c"}
_ANY_TWO = "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"


class HeadsUpPot(NamedTuple):
    """A checked hand. `players` are OOP and IP, `stack` the effective one on the flop."""

    replay: Replay
    preflop: Round
    players: tuple[str, str]
    stack: Decimal
    chip: Decimal
    line: str

    @property
    def raisers(self) -> list[str]:
        return [play.player for play in self.preflop.plays if play.verb is Verb.RAISE]

    @property
    def is_bomb_pot(self) -> bool:
        return not self.preflop.plays


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportedHand(Imported):
    """It keeps the hand, so that the user's own ranges can take the place of the starters."""

    source: tuple[HeadsUpPot, str, Sequence[str]] = field(compare=False, repr=False)

    def with_ranges(self, own: Mapping[StarterRange, str]) -> "ImportedHand":
        return import_hand(*self.source, own)


def heads_up_pot(hand: Hand) -> HeadsUpPot:
    """Replay a hand, and refuse it unless two players with chips saw the flop."""
    replay = Replay(hand)
    rounds = replay.rounds()
    preflop = next(rounds)
    if hand.board and len(preflop.stacks) > 2:
        raise InputError(f"{len(preflop.stacks)} players saw the flop, and only heads-up pots can be solved.")
    stack = min(preflop.stacks.values())
    if len(preflop.stacks) == 2 and not stack:
        state = "all-in or at the cap" if hand.cap else "all-in"
        raise InputError(f"A player was {state} before the flop, so there is nothing to solve.")
    later = list(rounds)
    if not later:
        raise InputError("The hand ended before the flop, so there is nothing to solve.")
    plays = [play for street in later for play in street.plays]
    if sum(play.verb not in _PASSIVE_WORDS for play in plays) > MAX_WAGERS:
        raise InputError(f"The hand has too many bets and raises after the flop: the limit is {MAX_WAGERS}.")
    oop, ip = preflop.stacks
    chip = _chip(replay.big_blind, [preflop.pot, stack], plays)
    return HeadsUpPot(replay, preflop, (oop, ip), stack, chip, _line(hand, stack, later))


def _chip(big_blind: Decimal, money: list[Decimal], plays: list[Play]) -> Decimal:
    """A whole chip where the blinds are large, or else a cent, unless an amount is finer."""
    chip = Decimal(1 if big_blind >= 20 else "0.01")
    while any(amount % chip for amount in (big_blind, *money, *(play.amount for play in plays))):
        chip = min(chip / 10, Decimal("0.01"))
    if max(money) > MAX_CHIPS * chip:
        raise InputError(f"The pot or stack is too large: the limit is {number_text(MAX_CHIPS * chip)}.")
    return chip


def _line(hand: Hand, stack: Decimal, later: list[Round]) -> str:
    words: list[str] = []
    for street, betting in enumerate(later):
        words += map(card_name, hand.board[street + 2 : street + 3] if street else ())
        high = Decimal(0)
        for play in betting.plays:
            if play.verb is Verb.FOLD and not high:
                return " ".join(words)  # No tree folds when checking is free.
            if play.verb in _PASSIVE_WORDS:
                words.append(_PASSIVE_WORDS[play.verb])
            else:  # A raise over an all-in is only a call.
                words.append("c" if high >= stack else f"b{number_text(play.amount)}")
                high = play.amount
        stack -= high
    return " ".join(words)


def import_hand(
    pot: HeadsUpPot, number: str, notes: Sequence[str] = (), own: Mapping[StarterRange, str] | None = None
) -> ImportedHand:
    """`notes` lead the warnings, and `own` holds the ranges that replace starter ranges."""
    hand, situation, own = pot.replay.hand, _situation(pot), own or {}
    ranges = [_ANY_TWO if pot.is_bomb_pot else own.get(each, each.text) for each in situation.ranges]
    hero, side = _hero(pot)
    table: Table = {
        "title": f"{situation.titled(_kind(pot))}, hand #{number}",
        "names": list(situation.names),
        "board": cards_text(hand.board[:3]),
        "pot": plain_number(Fraction(pot.preflop.pot)),
        "stack": plain_number(Fraction(pot.stack)),
        "chip": plain_number(Fraction(pot.chip)),
        "big_blind": plain_number(Fraction(pot.replay.big_blind)),
        "runout": cards_text(hand.board[3:]),
        **default_sizes(oop_called=pot.raisers[-1:] == [pot.players[IP]]),
    }
    anyone = spot_from_table(table | dict.fromkeys(PLAYER_KEYS, _ANY_TWO))
    table = spot_to_table(review_hand(anyone, pot.line, hero, side).spot)
    table |= dict(zip(PLAYER_KEYS, ranges, strict=True))
    warnings = [*notes, *_range_notes(pot, situation, own)]
    with suppress(InputError):  # A range of the user's that is wrong stays in the table, to be mended.
        review = review_hand(spot_from_table(table), table.get("line", ""), hero, side)
        table, warnings = spot_to_table(review.spot), warnings + review.warnings
    if hand.rake:
        warnings.append(
            f"The site raked {number_text(hand.rake)}. A history gives no rate or cap, so set those yourself."
        )
    return ImportedHand(table, warnings, source=(pot, number, notes))


def _situation(pot: HeadsUpPot) -> Situation:
    """The nearest that Quick start has."""
    replay = pot.replay
    others = [name for name in replay.players if name not in replay.blinds]
    game, seats = table_seats(len(others), len(replay.blinds))
    oop, ip = (seats[[*others, *replay.blinds].index(name)] for name in pot.players)
    pot_type = list(PotType)[min(max(len(pot.raisers), 1), len(PotType)) - 1]
    return Situation(game, (oop, ip), pot_type)


def _kind(pot: HeadsUpPot) -> str:
    if pot.is_bomb_pot:
        return "bomb pot"
    kinds = ("limped pot", *(pot_type.value for pot_type in PotType), "five-bet pot")
    raises = len(pot.raisers)
    return kinds[raises] if raises < len(kinds) else f"{raises + 1}-bet pot"


def _range_notes(pot: HeadsUpPot, situation: Situation, own: Mapping[StarterRange, str]) -> list[str]:
    if pot.is_bomb_pot:
        return ["Nobody could fold before the flop, so both ranges hold every hand."]
    notes, replay = [], pot.replay
    opener, defender = pot.players if situation.opener == situation.names[0] else pot.players[::-1]
    if pot.raisers != [opener, defender, opener][: list(PotType).index(situation.pot_type) + 1]:
        notes.append(f"No starter ranges fit this preflop action: they are those of {situation.title}.")
    paid = max(play.amount for play in pot.preflop.plays if play.player in pot.players)
    depth = (pot.stack + paid) / replay.big_blind
    if not 0.6 < float(depth) / STARTING_STACK < 1.6:
        notes.append(f"The effective stack is {depth:,.0f} big blinds, and Quick start's ranges are for 100.")
    if yours := [seat for seat, each in zip(situation.names, situation.ranges, strict=True) if each in own]:
        notes.append(f"Your own range from Quick start is used for {' and '.join(yours)}.")
    return notes if len(yours) == len(pot.players) else [*notes, STARTER_NOTICE]


def _hero(pot: HeadsUpPot) -> tuple[str, int | None]:
    """The hero's cards and side, if the hero saw the flop."""
    holdings = pot.replay.hand.holdings
    known = [name for name in pot.players if name in holdings]
    if not known:
        return "", None
    hero = "Hero" if "Hero" in known else known[0]
    return cards_text(holdings[hero]), pot.players.index(hero)
