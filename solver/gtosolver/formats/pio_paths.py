"""PioSOLVER's ExtraLines and RemovedLines: paths such as "Check, Bet 75, Raise 50"."""

import re
from dataclasses import replace
from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.formats.pio_config import Config
from gtosolver.formats.pio_lines import line_of_totals, totals_of
from gtosolver.spot.amounts import NUMBER
from gtosolver.spot.checks import misfits
from gtosolver.spot.edits import Edits
from gtosolver.spot.offers import Rule
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree, Node

_STEP = re.compile(rf"(check|call|fold|all[- ]?in)|(?:bet|raise|donk)\s+({NUMBER})\s*%?")
_PASSIVE = {"check": "x", "call": "c", "fold": "f"}
_MAX_PATHS = 500


def take_paths(config: Config) -> dict[str, list[str]]:
    """The paths under each of the two keys."""
    paths: dict[str, list[str]] = {}
    for key in ("ExtraLines", "RemovedLines"):
        texts = (config.take(key + suffix, str) or "" for suffix in ("", "_2"))
        found = (path.strip() for text in texts for path in re.split(r"\\+0", text))
        paths[key] = list(dict.fromkeys(filter(None, found)))
        if len(paths[key]) > _MAX_PATHS:
            raise InputError(f"#{key} has too many lines: the limit is {_MAX_PATHS}.")
    return paths


def with_paths(spot: Spot, paths: dict[str, list[str]], warnings: list[str]) -> Spot:
    """The spot with each path as an edit. One that fits no line of the tree is reported."""
    tree = BettingTree(spot)
    add, remove = list(spot.edits.add), list(spot.edits.remove)
    for key, texts in paths.items():
        for text in texts:
            try:
                line = _line(tree, text)
                edits = Edits((*add, line)) if key == "ExtraLines" else Edits(tuple(add), (line,))
                BettingTree(replace(spot, edits=edits))
            except InputError as error:
                warnings.append(f'"{text[:100]}" of #{key} was left out, so the tree differs. {error}')
            else:
                (add if key == "ExtraLines" else remove).append(line)
    if any(paths.values()):
        warnings.append("The sizes in ExtraLines and RemovedLines are read as percentages of the pot.")
    spot, errors = misfits(replace(spot, edits=Edits(tuple(add), tuple(remove))))
    warnings += [f"A line was left out, so the tree differs. {error}" for error in errors]
    return spot


def _line(tree: BettingTree, path: str) -> str:
    spot, line = tree.spot, ""
    for step in path.lower().split(","):
        match = _STEP.fullmatch(step.strip())
        if not match:
            raise InputError(f'"{step.strip()[:40]}" is not an action.')
        node = BettingTree(replace(spot, edits=Edits((line,) if line else ()))).find(line).past_deals()
        if match[1] in _PASSIVE:
            line = f"{line} {_PASSIVE[match[1]]}".lstrip()
        else:
            total = _total(spot, node, Fraction(match[2]) / 100) if match[2] else spot.stack
            line = line_of_totals(spot, (*totals_of(node), total))
    return line


def _total(spot: Spot, node: Node, share: Fraction) -> int:
    """The total since the root of a bet or raise of that share of the pot."""
    high = max(node.paid)
    total = round(high + share * (spot.pot + 2 * high))
    is_shove = any(action.rule == Rule.ALL_IN_ABOVE.value for action in node.actions)
    above = spot.rules.all_in_above
    return (
        spot.stack if is_shove and above and total > above * spot.stack else max(total, high + node.to_call)
    )
