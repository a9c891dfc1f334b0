"""Locks: play that is fixed at a node, for some hands, on one runout or on all."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Bools, Floats, frozen
from gtosolver.errors import InputError
from gtosolver.poker.deck import PLAYER_KEYS, Deck
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.ranges import Range
from gtosolver.spot.lines import find_card
from gtosolver.spot.tree import BettingTree, Node, NodeKind

ANY_CARD = "*"

_SUM_TOLERANCE = 1e-5


@dataclass(frozen=True, slots=True)
class Lock:
    """`play` pairs action words with frequencies. Empty `hands` means the whole range."""

    line: str
    play: tuple[tuple[str, float], ...]
    hands: str = ""

    def __post_init__(self) -> None:
        for word, frequency in self.play:
            if not 0 <= frequency <= 1:
                raise self.error(f'The frequency of "{word}" is {frequency:g}, but must be from 0 to 1.')
        total = math.fsum(frequency for _, frequency in self.play)
        if abs(total - 1) > _SUM_TOLERANCE:
            raise self.error(f"Its frequencies sum to {total:g}, but must sum to 1.")

    def error(self, reason: str) -> InputError:
        place = f'"{self.line}"' if self.line else "the first decision"
        return InputError(f"The lock on {place} does not fit. {reason}", "lock")


@dataclass(frozen=True, slots=True, eq=False)
class ResolvedLock:
    """`cards` holds None for any card. `hands` is over the acting player's hands, `play` over the actions."""

    node: Node
    cards: tuple[int | None, ...]
    hands: Bools
    play: Floats


def resolve_locks(tree: BettingTree, locks: Iterable[Lock]) -> list[ResolvedLock]:
    """In order, so that where two overlap the later one wins."""
    return [resolve_lock(tree, lock) for lock in locks]


def resolve_lock(tree: BettingTree, lock: Lock) -> ResolvedLock:
    try:
        node, cards = _follow(tree, lock.line)
        if node.kind is not NodeKind.DECISION or node.player is None:
            hint = f"a card or {ANY_CARD} comes next" if node.kind is NodeKind.DEAL else "the hand is over"
            raise InputError(f"Nobody acts there: {hint}.")
        return ResolvedLock(
            node, cards, choose_hands(tree.spot.deck, node.player, lock.hands), _play(node, lock)
        )
    except InputError as error:
        raise lock.error(str(error)) from None


def _follow(tree: BettingTree, line: str) -> tuple[Node, tuple[int | None, ...]]:
    deck, node = tree.spot.deck, tree.root
    cards: list[int | None] = []
    for word in line.split():
        if node.kind is not NodeKind.DEAL:
            node = node.children[node.action_index(word)]
            continue
        # After an unnamed turn, any card that is not on the flop can be the river.
        options = deck.next_cards(())
        dealt = tuple(options[0] if card is None else card for card in cards)
        if None in cards and word != ANY_CARD and len(options) > 1:
            dealt = ()
        cards.append(None if word == ANY_CARD else find_card(deck, dealt, word))
        node = node.children[0]
    return node, tuple(cards)


def choose_hands(deck: Deck, player: int, text: str) -> Bools:
    """Which of the player's hands a text names. An empty one names them all."""
    names = deck.hand_names(player)
    if not text.strip():
        return frozen(np.ones(len(names), bool))
    if isinstance(deck, HoldemDeck):
        weights = Range.parse(text).weights
        if ((weights > 0) & (weights < 1)).any():
            raise InputError("Its hands take no weights: say how often they act in `play`.")
        chosen = weights[deck.combo_indices(player)] > 0
    else:
        wanted = {name.strip() for name in text.split(",")} - {""}
        if unknown := sorted(wanted.difference(names)):
            raise InputError(f'{PLAYER_KEYS[player].upper()} has no hand named "{unknown[0]}".')
        chosen = np.array([name in wanted for name in names])
    if not chosen.any():
        raise InputError(f'{PLAYER_KEYS[player].upper()} acts there, and holds none of "{text[:60]}".')
    return frozen(chosen)


def _play(node: Node, lock: Lock) -> Floats:
    play = np.zeros(len(node.actions))
    for word, frequency in lock.play:
        play[node.action_index(word)] += frequency
    return frozen(play / play.sum())
