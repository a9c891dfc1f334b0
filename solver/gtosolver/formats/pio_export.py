"""A spot as a script that builds the same tree in PioSOLVER."""

from fractions import Fraction
from math import gcd
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.formats.pio_lines import Totals, added_lines, removed_lines
from gtosolver.poker.cards import cards_text
from gtosolver.poker.dialects import Dialect
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.spot.amounts import number_text, round_half_up
from gtosolver.spot.size import listable_tree
from gtosolver.spot.spot import Spot

MAX_AMOUNT = 65_535

_ROUND_SCALES = sorted(step * Fraction(10) ** power for power in range(-20, 14) for step in (1, 2, 4, 5))
_TOO_DEEP = f"PioSOLVER counts whole chips up to {MAX_AMOUNT:,}, too few to tell this spot's amounts apart."


class Exported(NamedTuple):
    text: str
    warnings: list[str]


def pio_script(spot: Spot) -> Exported:
    deck, tree = spot.deck, listable_tree(spot)
    if not isinstance(deck, HoldemDeck):
        raise InputError("PioSOLVER plays only hold'em, not toy games.")
    lines = [("add_line", line) for line in added_lines(tree)]
    lines += [("remove_line", line) for line in removed_lines(tree)]
    amounts = {spot.pot, spot.stack, *(total for _, line in lines for total in line)}
    scale = _scale(spot, amounts)
    worth = scale * Fraction(spot.chip)
    scaled = _scaled_lines(spot, [line for _, line in lines], worth)
    pot, stack = round_half_up(worth, spot.pot), round_half_up(worth, spot.stack)
    commands = [
        f"set_range OOP {deck.ranges[0].text(Dialect.NUMBERS)}",
        f"set_range IP {deck.ranges[1].text(Dialect.NUMBERS)}",
        f"set_board {cards_text(deck.board)}",
        f"set_eff_stack {stack}",
        "set_isomorphism 1 0",
        f"set_pot 0 0 {pot}",
        "clear_lines",
        *(" ".join([command, *map(str, scaled[line])]) for command, line in lines),
        "build_tree",
    ]
    if spot.rake:
        cap = Fraction(min(pot + 2 * stack, MAX_AMOUNT)) if spot.rake.cap is None else spot.rake.cap * worth
        commands.append(f"set_rake {number_text(spot.rake.rate)} {number_text(cap)}")
    changes = [f"multiplied by {number_text(scale)}"] * (scale != 1)
    changes += ["rounded"] * any((amount * worth).denominator > 1 for amount in amounts)
    rule = f"PioSOLVER counts whole chips up to {MAX_AMOUNT:,}, so every amount is {' and '.join(changes)}."
    warnings = [rule] if changes else []
    if spot.locks or spot.models:
        warnings.append("The script leaves out the spot's locks and models.")
    return Exported("\n".join(commands) + "\n", warnings)


def _scale(spot: Spot, amounts: set[int]) -> Fraction:
    """What amounts are multiplied by: the plainest number that keeps them whole, or else the finest."""
    chip = Fraction(spot.chip)
    fitting = [scale for scale in _ROUND_SCALES if max(amounts) * chip * scale <= MAX_AMOUNT]
    exact = [scale for scale in fitting if (gcd(*amounts) * chip * scale).denominator == 1]
    larger = [scale for scale in exact if scale >= 1]
    tens = [scale for scale in larger if str(scale).rstrip("0") == "1"]
    return min(tens or larger) if larger else max(exact or fitting)


def _scaled_lines(spot: Spot, lines: list[Totals], worth: Fraction) -> dict[Totals, Totals]:
    """Each line in PioSOLVER's chips, of which one of ours is `worth` that many.

    Rounding must keep the tree's shape: a full raise stays one, and no two actions become the same.
    """
    stack = round_half_up(worth, spot.stack)
    scaled: dict[Totals, Totals] = {(): ()}
    for line in lines:
        for length, total in enumerate(line):
            if line[: length + 1] in scaled:
                continue
            ours, theirs = (0, 0, *line[:length]), (0, 0, *scaled[line[:length]])
            if total <= ours[-1]:  # A check, a call or a fold repeats an earlier total.
                chips = theirs[ours.index(total)]
            else:
                is_full = total >= 2 * ours[-1] - ours[-2] and total < spot.stack
                chips = max(round_half_up(worth, total), is_full * (2 * theirs[-1] - theirs[-2]))
                if chips <= theirs[-1] or (chips >= stack and total < spot.stack):
                    raise InputError(_TOO_DEEP)
            scaled[line[: length + 1]] = (*theirs[2:], chips)
    if len(set(scaled.values())) < len(scaled) or not (stack and round_half_up(worth, spot.pot)):
        raise InputError(_TOO_DEEP)
    return scaled
