"""The rules of preflop betting: who acts, what they may do, and the default sizes.

A move is `FOLD`, or the seat's whole bet afterwards.
"""

from fractions import Fraction
from typing import NamedTuple

from gtosolver.game.actions import Action, ActionKind, wager_code
from gtosolver.game.bet_sizes import BetSize, SizeKind, round_half_up
from gtosolver.preflop.game import BIG_BLIND, FACINGS, MAX_IN_POT, PreflopGame, RaiseKind, blinds_text

FOLD = -1
NOBODY = -1

_KINDS = tuple(RaiseKind)
_LAST_SIZED_RAISE = 4  # a five-bet; later raises are all-in
_SHORT, _MEDIUM = 35, 60  # depths in big blinds, or in straddles
_ALL_IN_POTS = 7  # All-in is a default size where it is at most this many pots, after calling.
_ICM_ALL_IN_POTS = 14  # On a bubble, a covering stack goes all-in from far deeper.
_COMMITTED = 0.36  # A default size that is more of the stack is left to the all-in.
_LATE_OPENS = {"CO": 2.3, "BTN": 2.5, "SB": 3.0, "BB": 3.0}
# In and out of position, at short, medium and deep stacks.
_THREE_BETS = ((2.5, 3.25), (3.0, 4.0), (3.25, 4.5))
_FOUR_BETS = ((2.0, 2.2), (2.0, 2.3), (2.2, 2.6))


class PreflopState(NamedTuple):
    """Sets of seats are bit masks."""

    actor: int
    """`NOBODY` once the betting is over."""
    bets: tuple[int, ...]
    high: int
    least_raise: int
    live: int
    """Those who have not folded."""
    entered: int
    """Those who have called, checked or raised."""
    raises: int = 0
    raiser: int = NOBODY
    calls: int = 0
    """Since the last raise."""

    @property
    def facing(self) -> str:
        return FACINGS[min(self.raises + 1, len(FACINGS) - 1) if self.raises else bool(self.calls)]

    @property
    def seats_in(self) -> list[int]:
        return [seat for seat in range(len(self.bets)) if self.live >> seat & 1]


def first_state(game: PreflopGame) -> PreflopState:
    high = game.straddle or BIG_BLIND
    state = PreflopState(NOBODY, game.blinds, high, high, (1 << game.players) - 1, 0)
    return state._replace(actor=_next_actor(game, state, 0 if game.straddle else game.players - 1))


def after(game: PreflopGame, state: PreflopState, move: int) -> PreflopState:
    seat, bets, high, least_raise, live, entered, raises, raiser, calls = state
    if move == FOLD:
        live &= ~(1 << seat)
    else:
        bets, entered = (*bets[:seat], move, *bets[seat + 1 :]), entered | 1 << seat
        if move > high:
            high, least_raise = move, max(least_raise, move - high)
            raises, raiser, calls = raises + 1, seat, 0
        else:
            calls += 1
    rest = bets, high, least_raise, live, entered, raises, raiser, calls
    return PreflopState(_next_actor(game, PreflopState(NOBODY, *rest), seat), *rest)


def _next_actor(game: PreflopGame, state: PreflopState, last: int) -> int:
    bets, limits, players = state.bets, game.limits, len(state.bets)
    for step in range(1, players + 1):
        seat = (last + step) % players
        has_turn = state.live >> seat & 1 and (bets[seat] < state.high or not state.entered >> seat & 1)
        if has_turn and bets[seat] < limits[seat] and bets[seat] < _largest_opposing(game, state, seat):
            return seat
    return NOBODY


def _largest_opposing(game: PreflopGame, state: PreflopState, seat: int) -> int:
    others = state.live & ~(1 << seat)
    return max([limit for other, limit in enumerate(game.limits) if others >> other & 1], default=0)


def moves(game: PreflopGame, state: PreflopState) -> list[int]:
    """From the most passive up. Only a fold is left where the pot has no room for another player."""
    seat, bets, high, limits = state.actor, state.bets, state.high, game.limits
    others = [other for other in state.seats_in if other != seat]
    all_in = sum(bets[other] == limits[other] for other in others)
    # A blind that covers this seat's whole stack may never be asked for more, so it keeps its place too.
    matched = sum(
        bets[other] in (high, limits[other]) or game.blinds[other] >= limits[seat] for other in others
    )
    is_cold, entrants = not state.entered >> seat & 1, state.entered.bit_count()
    if all_in >= MAX_IN_POT or (is_cold and entrants > MAX_IN_POT and bets[seat] < high):
        return [FOLD]
    # A third player's raise would shut out those who have matched two all-ins.
    may_raise = (is_cold or high - bets[seat] >= state.least_raise) and (all_in < 2 or matched < MAX_IN_POT)
    raises = _raises(game, state, is_cold and entrants == MAX_IN_POT) if may_raise else []
    if bets[seat] == high:
        return [high, *raises]
    can_call = matched < MAX_IN_POT and (not is_cold or not raises or _may_call_cold(game, state))
    return [FOLD, *[min(high, limits[seat])] * can_call, *raises]


def _may_call_cold(game: PreflopGame, state: PreflopState) -> bool:
    if not state.raises:
        return state.actor in game.limpers
    allowed = (game.callers, game.three_bet_callers, ())[min(state.raises, 3) - 1]
    return state.actor in allowed or state.high == game.limits[state.raiser]


def _raises(game: PreflopGame, state: PreflopState, is_crowded: bool) -> list[int]:
    seat, high = state.actor, state.high
    own = game.limits[seat]
    if (effective := min(own, _largest_opposing(game, state, seat))) <= high:
        return []
    if game.push_fold or state.raises >= _LAST_SIZED_RAISE or (is_crowded and state.raises > 1):
        return [own]
    kind = _KINDS[2 * state.raises + bool(state.calls) if state.raises < 2 else state.raises + 2]
    pot = sum(game.antes) + sum(state.bets) + high - state.bets[seat]
    if (sizes := game.sizes[_KINDS.index(kind)][seat]) is None:
        amount = _default_size(game, state, kind, effective)
        is_committed = amount > _COMMITTED * effective
        most = _ICM_ALL_IN_POTS if game.tournament and not game.tournament.is_linear else _ALL_IN_POTS
        amounts = [amount] * (not is_committed) + [own] * (is_committed or effective - high <= most * pot)
    else:
        offered = (size for size in sizes if size.limit is None or effective - high < size.limit * pot)
        amounts = [_amount(size, high, pot, own) for size in offered]
    legal = {max(amount, high + state.least_raise) for amount in amounts}
    return sorted({own if amount >= effective else amount for amount in legal})


def _amount(size: BetSize, high: int, pot: int, own: int) -> int:
    if size.kind is SizeKind.ALL_IN:
        return own
    base, unit = {SizeKind.POT: (high, pot), SizeKind.MULTIPLE: (0, high)}.get(size.kind, (0, BIG_BLIND))
    return 10 * round_half_up((base + size.value * unit) / Fraction(10))


def _default_size(game: PreflopGame, state: PreflopState, kind: RaiseKind, effective: int) -> int:
    seat, unit = state.actor, game.straddle or BIG_BLIND
    depth = (effective > _SHORT * unit) + (effective > _MEDIUM * unit)
    rivals = [other for other in state.seats_in if other != seat and state.bets[other] == state.high]
    is_oop = any(game.positions[other] > game.positions[seat] for other in rivals)
    if kind is RaiseKind.OPEN:
        name = "BTN" if game.players == 2 else game.seats[seat]
        times = _LATE_OPENS.get(name, 2.0) if depth or is_oop else 2.0
    elif kind is RaiseKind.ISOLATE:
        times = 2 + state.calls + (0.5 + is_oop if depth else 0)
    elif state.raises == 1:
        times = _THREE_BETS[depth][is_oop] + state.calls * (1 if depth else 0.75)
    else:
        times = _FOUR_BETS[depth][is_oop and kind is RaiseKind.FOUR_BET]
    step = BIG_BLIND // 10 if kind is RaiseKind.OPEN else BIG_BLIND // 2
    return step * int(times * state.high / step + 0.5)


def action_of(game: PreflopGame, state: PreflopState, move: int) -> Action:
    seat, bet = state.actor, state.bets[state.actor]
    if move == FOLD:
        return Action(ActionKind.FOLD, bet, False, "f", "Fold")
    if move == bet:
        return Action(ActionKind.CHECK, bet, False, "x", "Check")
    all_in, text = move == game.limits[seat], blinds_text(move)
    if move <= state.high:
        return Action(ActionKind.CALL, move, all_in, "c", "Call" if state.raises or all_in else "Limp")
    word, label = wager_code(text, raising=True, all_in=all_in), f"{'All-in' if all_in else 'Raise'} {text}"
    pot = sum(game.antes) + sum(state.bets) + state.high - bet
    return Action(ActionKind.RAISE, move, all_in, word, label, (move - state.high) / pot)
