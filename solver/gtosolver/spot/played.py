"""Fitting a tree to a hand that was really played."""

from dataclasses import replace

from gtosolver.errors import InputError
from gtosolver.spot.actions import parse_move, plain_word
from gtosolver.spot.edits import Edits
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree


def edits_for_line(spot: Spot, edits: Edits, old_line: str, line: str) -> Edits:
    """`edits` with the sizes of `line` added on that line only, in place of those added for `old_line`.

    An amount that is not legal is added all the same, so that reading the spot says what is wrong with it.
    """
    old, new = _betting(spot, old_line), _betting(spot, line)
    kept = Edits(
        tuple(added for added in edits.add if added != old),
        tuple(removed for removed in edits.remove if not f"{new} ".startswith(f"{removed} ")),
    )
    try:
        BettingTree(replace(spot, edits=kept)).find(new)
    except InputError:
        return kept.with_added(new) if new else kept
    return kept


def _betting(spot: Spot, line: str) -> str:
    """The line's actions, without its cards."""
    return " ".join(word for word in map(plain_word, line.split()) if _is_action(spot, word))


def _is_action(spot: Spot, word: str) -> bool:
    try:
        parse_move(word, spot.chip)
    except InputError:
        return False
    return True
