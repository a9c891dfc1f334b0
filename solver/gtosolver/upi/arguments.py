"""Reading the words of a command."""

import math
import re
from collections.abc import Sequence

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.poker.cards import COMBO_COUNT
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.spot.lines import Position

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SUM_TOLERANCE = 0.01


def split_words(line: str) -> list[str]:
    """Double quotes protect blanks. A backslash is an ordinary character, as in a Windows path."""
    if line.count('"') % 2:
        raise InputError("A quotation mark is not closed.")
    return [quoted or plain for quoted, plain in _WORD.findall(line)]


def whole_text(rest: str) -> list[str]:
    """The rest of a line as one argument, without the quotes if they enclose all of it."""
    quoted = re.fullmatch(r'"([^"]*)"', rest)
    return [quoted[1]] if quoted else [rest] if rest else []


def number(word: str) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f'"{word[:40]}" is not a number of 0 or more.')
    return value


def choice(word: str, options: Sequence[str]) -> int:
    if word.lower() not in options:
        raise InputError(f'Expected {" or ".join(options)}, not "{word[:40]}".')
    return options.index(word.lower())


def player(word: str) -> int:
    return choice(word, PLAYER_KEYS)


def strategy(position: Position, words: Sequence[str], current: Floats) -> Floats:
    """(actions, hands) from 1,326 numbers for each child. A hand given all zeros keeps its `current` mix."""
    node, deck = position.node, position.deck
    if (
        len(words) != len(node.actions) * COMBO_COUNT
        or node.player is None
        or not isinstance(deck, HoldemDeck)
    ):
        raise InputError(f"Expected {len(node.actions)} x {COMBO_COUNT} frequencies, not {len(words)}.")
    by_combo = np.array([number(word) for word in words]).reshape(-1, COMBO_COUNT)
    given = by_combo[::-1, deck.combo_indices(node.player)] * deck.alive(node.player, position.dealt)
    totals = given.sum(axis=0)
    for hand in np.flatnonzero((totals > 0) & (abs(totals - 1) > _SUM_TOLERANCE)):
        name = deck.hand_names(node.player)[hand]
        raise InputError(f"The frequencies of {name} sum to {totals[hand]:g}, but must sum to 1.")
    mixes: Floats = np.divide(given, totals, out=current.copy(), where=totals > 0)
    return mixes
