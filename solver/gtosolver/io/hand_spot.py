"""From a hand history's heads-up pot to a spot to review, with the ranges of a solved preflop game."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from statistics import median_low

from gtosolver.cards.cards import cards_text
from gtosolver.cards.decks import IP, PLAYER_KEYS
from gtosolver.errors import InputError
from gtosolver.game.actions import ActionKind
from gtosolver.game.bet_sizes import number_text
from gtosolver.game.spot_file import SpotTable, spot_from_table, spot_to_table
from gtosolver.game.table_fields import plain_number
from gtosolver.game.usual_sizes import default_sizes
from gtosolver.histories.hand import HistoryVerb
from gtosolver.histories.heads_up import HeadsUpPot
from gtosolver.histories.replay import BettingRound, HandReplay
from gtosolver.io.common_spots import shipped_solution
from gtosolver.io.imported import ImportedSpot
from gtosolver.io.solved_games import nearest_common_game
from gtosolver.preflop.game import MIN_STACK, PreflopGame
from gtosolver.preflop.played import PlayedAction, PlayedPreflop, own_game
from gtosolver.preflop.played_ranges import played_ranges
from gtosolver.preflop.postflop import pot_type_text
from gtosolver.preflop.situations import RangeSlot, range_slot
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.preflop.solver import solve_preflop
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.hand_review import add_played_hand

_ANY_TWO = "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"
_KINDS = {
    HistoryVerb.FOLD: ActionKind.FOLD,
    HistoryVerb.CHECK: ActionKind.CHECK,
    HistoryVerb.CALL: ActionKind.CALL,
}

OwnRanges = Mapping[RangeSlot, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportedHand(ImportedSpot):
    """A spot from a hand history. It keeps the hand, so that other ranges can take the place of its own.

    `range_notes` are those of the warnings that say where the ranges come from. `can_solve` is whether a
    solve of the hand's own game could change them.
    """

    range_notes: list[str]
    can_solve: bool
    source: tuple[HeadsUpPot, str, Sequence[str]] = field(compare=False, repr=False)
    own: OwnRanges = field(compare=False, repr=False)

    def with_ranges(self, own: OwnRanges) -> "ImportedHand":
        return import_hand(*self.source, own)

    def with_note(self, note: str) -> "ImportedHand":
        pot, number, notes = self.source
        return import_hand(pot, number, [note, *notes], self.own)

    def with_own_game(
        self, threads: int | None = None, progress: ProgressToken = NO_PROGRESS
    ) -> "ImportedHand":
        """Solve the hand's own preflop game, and take the ranges from that."""
        if not self.can_solve:
            return self
        pot = self.source[0]
        game = own_game(played_preflop(pot.replay, pot.preflop))
        solution = solve_preflop(game, threads=threads, progress=progress, deals=0)
        return import_hand(*self.source, self.own, solution)


def played_preflop(replay: HandReplay, betting: BettingRound) -> PlayedPreflop:
    """Any hand's first round, in big blinds."""
    hand, order = replay.hand, preflop_order(replay)

    def blinds(amount: Decimal) -> float:
        return float(amount / replay.big_blind)

    stacks = {name: min(hand.seats[name].stack, hand.cap or hand.seats[name].stack) for name in order}
    unbet, small, other = dict.fromkeys(order, Decimal(0)), Decimal(0), hand.bonus
    straddle, straddler = Decimal(0), order[0]
    for _, name, verb, amount, *_ in hand.posts:
        if verb is HistoryVerb.DEAD_POST:
            unbet[name] += amount
        elif verb is HistoryVerb.STRADDLE:
            straddle, straddler = max((straddle, straddler), (amount, name))
        elif verb is HistoryVerb.SMALL_BLIND and name == replay.blinds[0]:
            small = amount
        elif name != order[-1]:
            other += amount
    ante = median_low(unbet.values())
    last_ante = max(unbet[order[-1]] - ante, Decimal(0))
    other += sum(max(unbet[name] - ante, Decimal(0)) for name in order[:-1])
    limits, actions = {name: stacks[name] - unbet[name] for name in order}, []
    for _, name, verb, total, *_ in betting.actions:
        most = min(limits[name], max(limit for each, limit in limits.items() if each != name))
        kind = _KINDS.get(verb, ActionKind.RAISE)
        actions.append(PlayedAction(order.index(name), kind, blinds(total), total >= most))
        if kind is ActionKind.FOLD:
            limits[name] = Decimal(0)
    return PlayedPreflop(
        stacks=tuple(map(blinds, stacks.values())),
        actions=tuple(actions),
        small_blind=blinds(small) if len(replay.blinds) == 2 else None,
        ante=blinds(ante),
        big_blind_ante=blinds(last_ante),
        straddle=blinds(straddle) if straddle > replay.big_blind else 0,
        straddler=order.index(straddler),
        dead=blinds(other),
        rake=blinds(hand.rake or Decimal(0)),
        final_pot=blinds(replay.pot),
    )


def nearest_game(hand: PlayedPreflop, *seats: int) -> PreflopGame:
    """The common game that is most like the hand, at the effective stack between these seats."""
    players, depth = max(len(hand.turns()), min(hand.players, 3)), max(hand.depth(*seats), MIN_STACK)
    return nearest_common_game(players, depth, has_antes=hand.has_antes, is_raked=bool(hand.rake))


def import_hand(
    pot: HeadsUpPot,
    number: str,
    notes: Sequence[str] = (),
    own: OwnRanges | None = None,
    solution: PreflopSolution | None = None,
) -> ImportedHand:
    """`notes` lead the warnings. Ranges are the user's `own`, or else from `solution` or the nearest game."""
    hand, played, own = pot.replay.hand, played_preflop(pot.replay, pot.preflop), own or {}
    seats = [preflop_order(pot.replay).index(name) for name in pot.players]
    names = [played.names[seat] for seat in seats]
    ranges, range_notes, is_solved = _ranges(played, seats, own, solution)
    hero, side = _hero(pot)
    table_word = "heads-up " if played.players == 2 else "full-ring " * ("UTG" in played.names)
    pot_type = "bomb pot" if pot.is_bomb_pot else pot_type_text(len(pot.raisers))
    which = f", hand #{number}" if number else ""
    table: SpotTable = {
        "title": f"{names[0]} vs {names[1]}, {table_word}{pot_type}{which}",
        "names": names,
        "board": cards_text(hand.board[:3]),
        "pot": plain_number(Fraction(pot.preflop.pot)),
        "stack": plain_number(Fraction(pot.stack)),
        "chip": plain_number(Fraction(pot.chip)),
        "big_blind": plain_number(Fraction(pot.replay.big_blind)),
        "runout": cards_text(hand.board[3:]),
        **default_sizes(oop_called=pot.raisers[-1:] == [pot.players[IP]], one_size=True),
    }
    anyone = spot_from_table(table | dict.fromkeys(PLAYER_KEYS, _ANY_TWO))
    table = spot_to_table(add_played_hand(anyone, pot.line, hero, side).spot)
    table |= dict(zip(PLAYER_KEYS, ranges, strict=True))
    with suppress(InputError):  # A range of the user's that is wrong stays in the table, to be fixed.
        review = add_played_hand(spot_from_table(table), table.get("line", ""), hero, side)
        table, range_notes = spot_to_table(review.spot), range_notes + review.warnings
    warnings = [*notes, *range_notes]
    if hand.is_tournament:
        warnings.append(
            "This tournament hand is valued in chips until you give the prizes and the field, which a "
            "history does not state."
        )
    elif hand.rake:
        warnings.append(
            f"The site raked {number_text(hand.rake)}. A history gives no rate or cap, so set those yourself."
        )
    return ImportedHand(
        table,
        warnings,
        range_notes=range_notes,
        can_solve=is_solved and not solution,
        source=(pot, number, notes),
        own=own,
    )


def _ranges(
    played: PlayedPreflop, seats: list[int], own: OwnRanges, solution: PreflopSolution | None
) -> tuple[list[str], list[str], bool]:
    """The ranges, the notes on them, and whether any is from a solved game."""
    if not played.actions:
        return [_ANY_TWO] * 2, ["Nobody could fold before the flop, so both ranges hold every hand."], False
    entries = [
        (played.names[each.seat], each.kind) for each in played.actions if each.kind is not ActionKind.FOLD
    ]
    slots = {seat: range_slot(played.players, entries, played.names[seat]) for seat in seats}
    texts = {seat: own[slot] for seat, slot in slots.items() if slot and slot in own}
    yours = " and ".join(played.names[seat] for seat in texts)
    notes = [f"Your own range from Quick start is used for {yours}."] if yours else []
    if others := [seat for seat in seats if seat not in texts]:
        solution = solution or shipped_solution(nearest_game(played, *seats))
        found = played_ranges(played, solution, others)
        texts |= {seat: hands.text() for seat, hands in zip(others, found.ranges, strict=True)}
        notes += found.notes
    return [texts[seat] for seat in seats], notes, bool(others)


def preflop_order(replay: HandReplay) -> list[str]:
    return [*(name for name in replay.players if name not in replay.blinds), *replay.blinds]


def _hero(pot: HeadsUpPot) -> tuple[str, int | None]:
    """The hero's cards and side, if the hero saw the flop."""
    hand = pot.replay.hand
    # A history that shows everyone's cards and names no hero is seen from OOP.
    hero = hand.hero or (
        pot.players[0] if hand.holdings.keys() >= set(pot.replay.players) and len(hand.holdings) > 2 else ""
    )
    if hero not in pot.players or hero not in hand.holdings:
        return "", None
    return cards_text(hand.holdings[hero]), pot.players.index(hero)
