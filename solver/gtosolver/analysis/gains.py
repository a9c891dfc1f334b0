"""Where one strategy's gain over another comes from, against the same opponent: by decision and by hand.

Both strategies are dealt the same hands and the same dice. A hand's gain is counted at the first decision
where they part, with all that follows from it. So the parts add up to the whole, and each is at a decision
that both strategies reach.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.equity import total_matchups
from gtosolver.game.spot import NodeKind
from gtosolver.game.tree import Node, Position, locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.compare import NodeComparison, hand_kinds
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import StreetPass, only_showdown_is_left

_MAX_SOURCES = 6
_MAX_OPENED = 3  # ways into the next street that are split into its decisions, at two passes for each card
_LEAST_SHARE = 0.01  # of the gains and losses together, for a part to be named
_HELD_CARDS = 4


@dataclass(frozen=True, eq=False)
class GainSource:
    """A decision on all its runouts or, if `node` is a deal, all the streets after it. Money is in chips."""

    node: Node
    gain: float
    kinds: dict[str, float]
    """The gain by kind of hand. A hand's kind is that on the board where it parts."""
    comparison: NodeComparison | None
    """Both strategies there, on the runout that gains most. None if the hero has no choice left."""


@dataclass(frozen=True, eq=False)
class GainReport:
    """`sources` has the largest gain first, and leaves out the decisions that are too small to name."""

    total: float
    sources: tuple[GainSource, ...]


@dataclass(frozen=True, eq=False)
class _Part:
    """A node on one runout. `shared` is the reach with which both strategies come here."""

    position: Position
    shared: Floats
    opposing: Floats
    gains: Floats


@dataclass
class _Sum:
    gain: float = 0.0
    parts: list[_Part] = field(default_factory=list)


def gain_report(
    before: Solution, after: Solution, hero: int, progress: ProgressToken = NO_PROGRESS
) -> GainReport:
    """The two solutions share one tree and the opponent's strategy."""
    walker, deck = _Walker(before, after, hero), after.spot.deck
    scale = after.spot.money(1) / total_matchups(deck)
    first = list(walker.street(locate(after.tree, ""), deck.weights(hero) * scale, deck.weights(1 - hero)))
    least = _LEAST_SHARE * sum(abs(part.gains.sum()) for part in first)
    deals = [part for part in first if part.position.next_cards and abs(part.gains.sum()) > least]
    opened = sorted(deals, key=lambda part: -abs(part.gains.sum()))[:_MAX_OPENED]
    parts = [part for part in first if part not in opened]
    for index, deal in enumerate(opened):
        parts += walker.next_street(deal, progress.step(index, len(opened)))
    sums: dict[Node, _Sum] = {}
    for part in parts:
        each = sums.setdefault(part.position.node, _Sum())
        each.gain += float(part.gains.sum())
        each.parts.append(part)
    named = sorted(
        (each for each in sums.values() if abs(each.gain) > least), key=lambda each: -abs(each.gain)
    )
    named = sorted(named[:_MAX_SOURCES], key=lambda each: -each.gain) or list(sums.values())[:1]
    return GainReport(sum(each.gain for each in sums.values()), tuple(map(walker.source, named)))


class _Walker:
    def __init__(self, before: Solution, after: Solution, hero: int) -> None:
        self._solutions, self._hero, self._deck = (before, after), hero, after.spot.deck

    def street(self, start: Position, shared: Floats, opposing: Floats) -> Iterator[_Part]:
        """The hero's choices from `start` to the end of its street, and the deals that end it."""
        old, new = (
            StreetPass(each, start.node, start.dealt, self._hero, opposing) for each in self._solutions
        )
        waiting = [(start, shared, opposing)]
        while waiting:
            position, shared, opposing = waiting.pop(0)
            node = position.node
            if node.is_terminal or only_showdown_is_left(node) or not (shared.any() and opposing.any()):
                continue
            if node.kind is NodeKind.DEAL:
                if self._deck.has_cards:
                    yield _Part(position, shared, opposing, shared * (new.value(node) - old.value(node)))
                else:
                    waiting.append((position.child(position.next_codes[0]), shared, opposing))
                continue
            was, now = (each.strategy(node, position.dealt) for each in self._solutions)
            children = list(map(position.child, position.next_codes))
            if node.player != self._hero:
                waiting += [(child, shared, opposing * row) for child, row in zip(children, now, strict=True)]
                continue
            both = np.minimum(was, now)
            waiting += [(child, shared * row, opposing) for child, row in zip(children, both, strict=True)]
            if len(children) > 1:
                moved = (now - both) * new.child_values(node) - (was - both) * old.child_values(node)
                yield _Part(position, shared, opposing, shared * moved.sum(axis=0))

    def next_street(self, deal: _Part, progress: ProgressToken) -> Iterator[_Part]:
        codes, hero = deal.position.next_codes, self._hero
        for index, code in enumerate(codes):
            progress.report(index / len(codes))
            start = deal.position.child(code)
            own, other = (self._deck.alive(player, start.dealt) for player in (hero, 1 - hero))
            yield from self.street(
                start, deal.shared * own / (len(codes) - _HELD_CARDS), deal.opposing * other
            )

    def source(self, found: _Sum) -> GainSource:
        kinds: dict[str, float] = {}
        for part in found.parts:
            names, members = hand_kinds(self._deck, part.position.board, self._hero)
            for name, gain in zip(names, (members * part.gains).sum(axis=1).tolist(), strict=True):
                kinds[name] = kinds.get(name, 0.0) + gain
        shown = max(found.parts, key=lambda part: part.gains.sum() * np.sign(found.gain)).position
        comparison = None
        if choice := self._next_choice(shown):
            before, after = (each.view(choice.line) for each in self._solutions)
            comparison = NodeComparison((before, after), self._hero)
        return GainSource(
            shown.node, found.gain, {name: gain for name, gain in kinds.items() if gain}, comparison
        )

    def _next_choice(self, position: Position) -> Position | None:
        """After a deal, the hero's first choice stands for the streets that are not split up."""
        waiting = [position]
        while waiting:
            position = waiting.pop(0)
            if len(position.node.actions) > 1 and position.node.player == self._hero:
                return position
            codes = position.next_codes
            waiting += map(position.child, codes[-1:] if position.next_cards else codes)
        return None
