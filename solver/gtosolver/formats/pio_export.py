"""A spot as a script that builds the same tree in PioSOLVER."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.formats.pio_lines import added_lines, removed_lines
from gtosolver.poker.cards import cards_text
from gtosolver.poker.dialects import Dialect
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.spot.amounts import number_text
from gtosolver.spot.size import listable_tree
from gtosolver.spot.spot import Spot


class Exported(NamedTuple):
    text: str
    warnings: list[str]


def pio_script(spot: Spot) -> Exported:
    deck, tree = spot.deck, listable_tree(spot)
    if not isinstance(deck, HoldemDeck):
        raise InputError("PioSOLVER plays only hold'em, not toy games.")
    lines = [("add_line", line) for line in added_lines(tree)]
    lines += [("remove_line", line) for line in removed_lines(tree)]
    scale = _scale(spot, {spot.pot, spot.stack, *(total for _, line in lines for total in line)})

    def chips(amount: int | Fraction) -> str:
        return number_text(amount * scale * Fraction(spot.chip))

    commands = [
        f"set_range OOP {deck.ranges[0].text(Dialect.NUMBERS)}",
        f"set_range IP {deck.ranges[1].text(Dialect.NUMBERS)}",
        f"set_board {cards_text(deck.board)}",
        f"set_eff_stack {chips(spot.stack)}",
        "set_isomorphism 1 0",
        f"set_pot 0 0 {chips(spot.pot)}",
        "clear_lines",
        *(" ".join([command, *map(chips, line)]) for command, line in lines),
        "build_tree",
    ]
    if spot.rake:
        cap = spot.pot + 2 * spot.stack if spot.rake.cap is None else spot.rake.cap
        commands.append(f"set_rake {number_text(spot.rake.rate)} {chips(cap)}")
    warnings = [f"PioSOLVER counts whole chips, so every amount is multiplied by {scale}."] * (scale > 1)
    if spot.locks or spot.models:
        warnings.append("The script leaves out the spot's locks and models.")
    return Exported("\n".join(commands) + "\n", warnings)


def _scale(spot: Spot, amounts: set[int]) -> int:
    """The least power of ten that makes every amount whole."""
    needed, scale = lcm(*((amount * Fraction(spot.chip)).denominator for amount in amounts)), 1
    while scale % needed:
        scale *= 10
    return scale
