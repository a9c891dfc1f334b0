"""What two ranges hold on a board, and how they fare against each other, before any betting."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gtosolver.arrays import Bools
from gtosolver.poker.cards import COMBO_CARDS
from gtosolver.poker.categories import draws, made_hands
from gtosolver.poker.deck import PLAYERS
from gtosolver.poker.equity import matchups, showdown_shares
from gtosolver.poker.holdem import HoldemDeck


@dataclass(frozen=True, slots=True)
class Holding:
    """One player's hands of one category. `equity` is NaN where there are none."""

    combos: float
    share: float
    equity: float


@dataclass(frozen=True, slots=True)
class Makeup:
    """Each value is a pair, OOP first. The shares of either kind of category add up to the whole range."""

    whole: tuple[Holding, ...]
    made: dict[str, tuple[Holding, ...]]
    draws: dict[str, tuple[Holding, ...]]


@lru_cache(maxsize=4)
def category_masks(board: tuple[int, ...]) -> tuple[dict[str, Bools], dict[str, Bools]]:
    """The made hands and the draws that exist on this board, each with its combos among the 1,326."""
    made = {kind.value: combos for kind, combos in made_hands(board, COMBO_CARDS).items() if combos.any()}
    drawing = {kind.value: combos for kind, combos in draws(board, COMBO_CARDS).items() if combos.any()}
    return made, drawing if len(drawing) > 1 else {}


def makeup_of(deck: HoldemDeck) -> Makeup:
    won = [showdown_shares(deck, (), player, deck.weights(1 - player)) for player in PLAYERS]
    met = [matchups(deck, player, deck.weights(1 - player)) for player in PLAYERS]

    def holding(player: int, combos: Bools) -> Holding:
        weights = deck.weights(player) * combos[deck.combo_indices(player)]
        meetings = float(weights @ met[player])
        equity = float(weights @ won[player]) / meetings if meetings else np.nan
        return Holding(float(weights.sum()), float(weights.sum() / deck.weights(player).sum()), equity)

    def pair(combos: Bools) -> tuple[Holding, ...]:
        return tuple(holding(player, combos) for player in PLAYERS)

    made, drawing = (
        {name: pair(mask) for name, mask in masks.items()} for masks in category_masks(deck.board)
    )
    return Makeup(pair(np.ones(len(COMBO_CARDS), bool)), made, drawing)
