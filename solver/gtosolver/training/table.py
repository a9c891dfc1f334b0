"""What the poker table shows of a hand, whether it began before the flop or in a spot."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gtosolver.cards.decks import PLAYERS
from gtosolver.game.actions import Action
from gtosolver.game.spot import NodeKind
from gtosolver.preflop.game import BIG_BLIND
from gtosolver.preflop.postflop import flop_start
from gtosolver.reports.table import STREET_NAMES
from gtosolver.training.drills import DealtHand, contested_pot
from gtosolver.training.preflop_drills import PREFLOP, AnyHand, FlopHand, PreflopHand, Settlement


class TableSeat(NamedTuple):
    name: str
    hand: str
    cards: tuple[int, ...]
    """A toy game's hands have none."""
    behind: float
    bet: float
    has_folded: bool


class TableMove(NamedTuple):
    street: str
    seat: int
    action: Action


@dataclass(frozen=True)
class TableState:
    """Amounts are in the spot's chips, which are big blinds if the hand began before the flop."""

    seats: tuple[TableSeat, ...]
    """Clockwise."""
    hero: int
    street: str
    board: tuple[int, ...]
    moves: tuple[TableMove, ...]
    pot: float
    to_call: float = 0.0
    pot_odds: float = 0.0
    equity_needed: float | None = None
    """After the flop in a tournament, where it is not the pot odds."""
    settlement: Settlement | None = None
    note: str = ""
    button: int | None = None


def table_state(hand: AnyHand) -> TableState:
    if isinstance(hand, PreflopHand):
        return _before_flop(hand)
    own = _in_spot(hand)
    if not isinstance(hand, FlopHand):
        return own
    before = _before_flop(hand.preflop)
    places = flop_start(hand.preflop.game, hand.preflop.position.state).seats
    seats = [seat._replace(bet=0) for seat in before.seats]
    for player, (place, seat) in enumerate(zip(places, own.seats, strict=True)):
        paid = hand.spot.money(hand.position.node.paid[player])  # The spot knows only the shorter stack.
        seats[place] = seat._replace(behind=round(seats[place].behind - paid, 6))
    moves = (*before.moves, *(move._replace(seat=places[move.seat]) for move in own.moves))
    return replace(own, seats=tuple(seats), hero=before.hero, moves=moves, button=before.button)


def _before_flop(hand: PreflopHand) -> TableState:
    game, state = hand.game, hand.position.state
    seats = tuple(
        TableSeat(
            name,
            hand.name(seat),
            hand.cards(seat),
            (game.limits[seat] - state.bets[seat]) / BIG_BLIND,
            0 if hand.board else state.bets[seat] / BIG_BLIND,
            seat not in state.seats_in,
        )
        for seat, name in enumerate(game.seats)
    )
    moves = tuple(TableMove(PREFLOP, it.state.actor, it.actions[it.taken]) for it in hand.position.steps)
    street, pot = (
        STREET_NAMES[len(hand.board) - 3] if hand.board else PREFLOP,
        sum(game.antes) + sum(state.bets),
    )
    table = TableState(seats, hand.seat, street, hand.board, moves, pot / BIG_BLIND)
    if hand.view is not None:
        call = (min(max(state.bets), game.limits[hand.seat]) - state.bets[hand.seat]) / BIG_BLIND
        call *= any(action.word == "c" for action in hand.view.actions)
        table = replace(table, to_call=call, pot_odds=call / (contested_pot(hand.view) + call))
    button = game.positions.index(game.players - 1)
    return replace(table, settlement=hand.settlement, note=hand.note, button=button)


def _in_spot(hand: DealtHand) -> TableState:
    spot, node = hand.spot, hand.position.node
    seats = tuple(
        TableSeat(
            spot.names[player],
            hand.name(player),
            hand.cards(player),
            spot.money(node.behind(player)),
            0 if node.is_terminal else spot.money(node.bets[player]),
            node.kind is NodeKind.FOLD and node.player == player,
        )
        for player in PLAYERS
    )
    moves = tuple(
        TableMove(STREET_NAMES[step.street], step.player, step.actions[choice])
        for step, _, choice in hand.position.steps
        if step.player is not None
    )
    table = TableState(seats, hand.seat, STREET_NAMES[node.street], hand.board, moves, spot.money(node.pot))
    if (share := hand.share_won) is not None:
        return replace(table, settlement=Settlement(share, hand.chips_won or 0.0, hand.prize_ev))
    if hand.view is None or not node.to_call:
        return table
    needed = node.equity_needed if spot.tournament else None
    return replace(table, to_call=spot.money(node.to_call), pot_odds=node.pot_odds, equity_needed=needed)
