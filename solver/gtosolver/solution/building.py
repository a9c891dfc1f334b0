"""Making a view of one node from any solution's play."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from gtosolver.arrays import Floats, ratio
from gtosolver.poker.deck import IP, OOP, PLAYERS
from gtosolver.poker.equity import equities, matchups
from gtosolver.solution.values import StreetPass, only_showdown_is_left, prize
from gtosolver.solution.view import NodeView, Origin, RangeView
from gtosolver.spot.lines import Position
from gtosolver.spot.tree import NodeKind

if TYPE_CHECKING:
    from gtosolver.solution.play import Play


def build_view(play: Play, position: Position, values: bool) -> NodeView:
    iteration = play.iteration
    origin = play.origin(position, wait=values)
    is_pending = origin is Origin.PENDING
    reaches = reaches_at(play, position, play.last_depth if is_pending else len(position.dealt))
    oop, ip = (_range_view(play, position, player, reaches) for player in PLAYERS)
    strategy = _strategy(play, position, is_pending)
    all_pairs = oop.start @ matchups(play.spot.deck, OOP, ip.start)
    view = NodeView(
        spot=play.spot,
        position=position,
        ranges=(oop, ip),
        strategy=strategy,
        action_ev=np.full(strategy.shape, np.nan),
        line_frequency=min(1.0, float(oop.weights.sum() / all_pairs)) if all_pairs > 0 else 0.0,
        iteration=iteration,
        values_iteration=None,
        accuracy=play.accuracy,
        origin=origin,
    )
    return _valued(play, view) if values else view


def reaches_at(play: Play, position: Position, last_depth: int) -> list[Floats]:
    """Each player's starting weights times their own frequencies on the line's streets up to `last_depth`."""
    deck = play.spot.deck
    reaches = [deck.weights(player) * deck.alive(player, position.dealt) for player in PLAYERS]
    for node, dealt, choice in position.steps:
        if node.player is not None and node.depth <= last_depth:
            reaches[node.player] *= play.strategy(node, dealt)[choice]
    return reaches


def with_values_of(view: NodeView, older: NodeView) -> NodeView:
    """A fresh look-up that keeps the EVs, and their stamp, of an earlier view of the same node."""
    return _with_values(view, [hands.ev for hands in older.ranges], older.action_ev, older.values_iteration)


def _with_values(view: NodeView, evs: list[Floats], action_ev: Floats, iteration: int | None) -> NodeView:
    oop, ip = (dataclasses.replace(hands, ev=ev) for hands, ev in zip(view.ranges, evs, strict=True))
    return dataclasses.replace(view, ranges=(oop, ip), action_ev=action_ev, values_iteration=iteration)


def _range_view(play: Play, position: Position, player: int, reaches: list[Floats]) -> RangeView:
    deck, opponent_reach = play.spot.deck, reaches[IP - player]
    alive = deck.alive(player, position.dealt)
    return RangeView(
        names=deck.hand_names(player),
        cards=deck.hands(player),
        start=deck.weights(player) * alive,
        reach=reaches[player],
        matchups=matchups(deck, player, opponent_reach) * alive,
        equity=equities(deck, position.dealt, player, opponent_reach),
        ev=np.full(len(alive), np.nan),
        pot=play.spot.money(position.node.pot),
    )


def _strategy(play: Play, position: Position, is_pending: bool) -> Floats:
    node = position.node
    if node.kind is not NodeKind.DECISION or node.player is None:
        return np.empty((0, 0))
    if is_pending:
        return np.full((len(node.actions), len(play.spot.deck.weights(node.player))), np.nan)
    return play.strategy(node, position.dealt)


def _valued(play: Play, view: NodeView) -> NodeView:
    node, chip = view.node, view.spot.money(1)
    if only_showdown_is_left(node):
        evs = [hands.equity * prize(view.spot, node) * chip for hands in view.ranges]
        return _with_values(view, evs, view.action_ev, view.iteration)
    evs, action_ev = [], view.action_ev
    for player, hands in enumerate(view.ranges):
        street = StreetPass(play, node, view.position.dealt, player, view.ranges[IP - player].reach)
        evs.append(ratio(street.value(node), hands.matchups) * chip)
        if player == view.actor:
            action_ev = ratio(street.child_values(node), hands.matchups) * chip
    return _with_values(view, evs, action_ev, view.iteration)
