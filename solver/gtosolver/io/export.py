"""Exporting nodes and subtrees as JSON, and an action's hands as range text."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.cards import COMBO_COUNT
from gtosolver.cards.decks import PLAYER_KEYS, Deck, HoldemDeck, Runout
from gtosolver.cards.ranges import Dialect, Range
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, FileKind, atomic_write, check_output
from gtosolver.game.bet_sizes import STREET_KEYS
from gtosolver.game.spot import NodeKind
from gtosolver.game.spot_file import spot_to_table
from gtosolver.game.tree import Node, Position, locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import NodeView, StrategyOrigin

SUBTREE_VERSION = 1
_WEIGHT_DIGITS = 3


def action_range_text(view: NodeView, action: int, dialect: Dialect | None = None) -> str:
    """The hands that come here and take this action, each weighted by how often it does both."""
    if view.actor is None or view.origin is StrategyOrigin.PENDING:
        raise InputError("There is no strategy here to make a range from.")
    hands, deck = view.ranges[view.actor], view.spot.deck
    weights = (hands.reach * view.strategy[action]).round(_WEIGHT_DIGITS)
    if isinstance(deck, HoldemDeck):
        return Range(np.bincount(deck.combo_indices(view.actor), weights, COMBO_COUNT)).text(dialect)
    if dialect:
        raise InputError("No other tool reads the hands of a toy game.")
    return ",".join(f"{name}:{weight:g}" for name, weight in zip(hands.names, weights, strict=True) if weight)


def node_json(view: NodeView) -> dict[str, Any]:
    """What `gtodesk show --json` prints. Undefined numbers are None, and dead hands are left out."""
    return {
        "line": view.line,
        "kind": view.node.kind.value,
        "player": None if view.actor is None else PLAYER_KEYS[view.actor],
        "pot": view.pot,
        "actions": [action.word for action in view.actions],
        "frequencies": _numbers(view.frequencies),
        "ev": _numbers(np.array([hands.total_ev for hands in view.ranges])),
        **({"prize_ev": _numbers(np.array(view.prize_ev))} if view.spot.tournament else {}),
        "equity": _numbers(np.array([hands.total_equity for hands in view.ranges])),
        "line_frequency": view.line_frequency,
        "unreliable": view.unreliable,
        "resolved": view.origin is StrategyOrigin.RESOLVED,
        "quick": view.is_quick,
        "hands": {key: _hands_json(view, player) for player, key in enumerate(PLAYER_KEYS)},
    }


def write_subtree(
    solution: Solution,
    line: str,
    path: AnyPath,
    through: str | None = None,
    progress: ProgressToken = NO_PROGRESS,
) -> None:
    """Write every node from `line` to the end of the street `through` (by default its own), one by one."""
    check_output(path, FileKind.SUBTREE)
    start = locate(solution.tree, line)
    if through is not None and through not in STREET_KEYS:
        raise InputError(f'"{through}" is not a street: write flop, turn or river.')
    last_street = start.node.street if through is None else STREET_KEYS.index(through)
    total = _count_positions(start.deck, start.node, start.dealt, last_street)
    head = {"version": SUBTREE_VERSION, "spot": spot_to_table(solution.spot)}
    with atomic_write(path) as file:
        file.write(json.dumps(head).removesuffix("}").encode() + b', "nodes": [\n')
        for done, position in enumerate(_positions(start, last_street), 1):
            node = json.dumps(node_json(solution.view(position.line)), separators=(",", ":"))
            file.write(f"{node}{',' if done < total else ''}\n".encode())
            progress.report(done / total)
        file.write(b"]}\n")


def _numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def _hands_json(view: NodeView, player: int) -> dict[str, Any]:
    hands = view.ranges[player]
    columns: dict[str, list[Any]] = {
        "reach": _numbers(hands.reach),
        "ev": _numbers(hands.ev),
        "equity": _numbers(hands.equity),
    }
    if player == view.actor:
        columns["strategy"] = [_numbers(hand) for hand in view.strategy.T]
        columns["action_ev"] = [_numbers(hand) for hand in view.action_ev.T]
    return {
        hands.names[hand]: {key: column[hand] for key, column in columns.items()}
        for hand in np.flatnonzero(hands.start).tolist()
    }


def _positions(position: Position, last_street: int) -> Iterator[Position]:
    yield position
    node, deck = position.node, position.deck
    tokens = [action.word for action in node.actions]
    if node.kind is NodeKind.DEAL and node.street < last_street:
        tokens = [deck.card_name(card) for card in deck.next_cards(position.dealt)]
    for token in tokens:
        yield from _positions(position.child(token), last_street)


def _count_positions(deck: Deck, node: Node, dealt: Runout, last_street: int) -> int:
    """How many positions `_positions` gives. Every card has as many below it, so one stands for all."""
    if node.kind is not NodeKind.DEAL:
        return 1 + sum(_count_positions(deck, child, dealt, last_street) for child in node.children)
    if node.street >= last_street:
        return 1
    cards = deck.next_cards(dealt)
    return 1 + len(cards) * _count_positions(deck, node.children[0], (*dealt, cards[0]), last_street)
