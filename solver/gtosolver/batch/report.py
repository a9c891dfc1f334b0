"""One node's figures on many boards, and their weighted means by texture."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gtosolver.arrays import Floats, Ints, ratio
from gtosolver.batch.figures import EQUITY, EV, FREQUENCIES, PAIRS, REACHED
from gtosolver.batch.flops import Flop
from gtosolver.batch.folder import Batch, Results
from gtosolver.batch.textures import KINDS, Texture, kinds_of, passes
from gtosolver.errors import InputError
from gtosolver.poker.deck import PLAYERS
from gtosolver.solution.reports.naming import MEANINGS
from gtosolver.solution.reports.table import Column, Kind, Table, action_columns, text_column
from gtosolver.solution.view import RARE
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree, Node

Grouped = tuple[tuple[str, ...], Ints]
"""The names of groups, and the group of each row."""

SHARE_MEANING = (
    "How often these boards are dealt, among all that are shown. The ranges' cards are allowed for."
)
_REACHED_MEANING = "How often the players take this line on these boards."


@dataclass(frozen=True, eq=False)
class Report:
    """A row for each flop or, with `turns`, for each flop and turn card."""

    spot: Spot
    node: Node
    flops: tuple[Flop, ...]
    figures: Floats
    """(rows, figures), in the order that `batch.figures` gives."""
    turns: tuple[int, ...] | None = None

    @cached_property
    def chances(self) -> Floats:
        """How often each board comes: a flop that holds the ranges' cards is dealt less often."""
        return np.asarray([flop.weight for flop in self.flops] * self.figures[:, PAIRS], float)

    @property
    def ev(self) -> Floats:
        """Each player's, over all rows."""
        return self.total[EV:FREQUENCIES]

    @cached_property
    def total(self) -> Floats:
        """The figures over all rows."""
        return np.asarray(self.means((("All",), np.zeros(len(self.flops), np.int64)))[0], float)

    def filtered(self, kinds: Collection[str]) -> "Report":
        rows = [row for row, flop in enumerate(self.flops) if passes(flop.cards, kinds)]
        turns = None if self.turns is None else tuple(self.turns[row] for row in rows)
        return replace(
            self, flops=tuple(self.flops[row] for row in rows), figures=self.figures[rows], turns=turns
        )

    def means(self, groups: Grouped) -> Floats:
        """(groups, figures). A board counts by how often it is dealt and the line is then taken.

        `PAIRS` gives way to the group's share of the boards.
        """
        names, places = groups
        weights = self.chances * self.figures[:, REACHED]
        parts = (self.chances, weights, *np.nan_to_num(self.figures).T * weights)
        chance, weight, *sums = np.array([np.bincount(places, part, len(names)) for part in parts], float)
        means = ratio(np.array(sums), weight).T
        means[:, PAIRS] = ratio(chance, np.array(chance.sum()))
        means[:, REACHED] = ratio(weight, chance)
        return means

    def table(self, texture: Texture | None = None) -> Table:
        """A row for each flop, or for each kind of flop, below the weighted totals."""
        if texture is not None:
            return self.group_table(texture.value, by_texture(self.flops, texture))
        if self.turns is not None:
            return self.group_table("Flop", grouped([flop.name for flop in self.flops]), Kind.CARDS)
        rows = self.figures.copy()
        rows[:, PAIRS] = ratio(self.chances, np.array(self.chances.sum()))
        return self._table("Flop", [flop.name for flop in self.flops], Kind.CARDS, rows)

    def group_table(self, heading: str, groups: Grouped, kind: Kind = Kind.TEXT) -> Table:
        return self._table(heading, groups[0], kind, self.means(groups))

    def _table(self, heading: str, names: Collection[str], kind: Kind, rows: Floats) -> Table:
        figures = np.vstack([self.total, rows]).T
        frequencies, actions = figures[FREQUENCIES:], self.node.actions
        columns = [
            text_column(heading, ("All", *names), kind),
            Column("Strategy", Kind.MIX, frequencies.T, MEANINGS["Strategy"]),
            *action_columns(actions, Kind.SHARE, frequencies, "{}", "{}: how often it is played."),
            *(column for player in PLAYERS for column in self._player_columns(player, figures)),
            Column("Reached", Kind.SHARE, figures[REACHED], _REACHED_MEANING),
            Column("Weight", Kind.SHARE, figures[PAIRS], SHARE_MEANING),
        ]
        return Table(tuple(columns), actions, totals=1, faint=~(figures[REACHED] >= RARE))

    def _player_columns(self, player: int, figures: Floats) -> list[Column]:
        name, equity, ev = self.spot.names[player], figures[EQUITY + player], figures[EV + player]
        realisation = ratio(ev, equity * self.spot.money(self.node.pot))
        return [
            Column(f"{name} EV", Kind.MONEY, ev, MEANINGS["EV"]),
            Column(f"{name} equity", Kind.SHARE, equity, MEANINGS["Equity"]),
            Column(f"{name} EQR", Kind.SHARE, realisation, MEANINGS["EQR"]),
        ]


def flop_report(batch: Batch, results: Results, line: str = "") -> Report:
    """The finished flops at one decision on the flop."""
    node = flop_decision(batch.plan.spot, line)
    flops = tuple(flop for flop in batch.plan.flops if flop.name in results.solved)
    figures = np.empty((len(flops), FREQUENCIES + len(node.actions)))
    for row, flop in zip(figures, flops, strict=True):
        found = results.solved[flop.name].nodes.get(node.line)
        if found is None or found.shape != row.shape:
            raise InputError(f"The result of {flop.name} in {batch.path} does not fit the batch's bet sizes.")
        row[:] = found
    return Report(batch.plan.spot, node, flops, figures)


def flop_decision(spot: Spot, line: str) -> Node:
    node = BettingTree(spot).find(line)
    if node.depth or not node.actions:
        raise InputError(f'Nobody acts on the flop after "{line}".')
    return node


def grouped(labels: Collection[str], order: Collection[str] | None = None) -> Grouped:
    """The groups that hold a row, in `order` or else as they first come."""
    present = dict.fromkeys(labels)
    places = {name: place for place, name in enumerate(name for name in order or present if name in present)}
    return tuple(places), np.array([places[label] for label in labels], np.int64)


def by_texture(flops: Collection[Flop], texture: Texture) -> Grouped:
    return grouped([kinds_of(flop.cards)[texture] for flop in flops], KINDS[texture])
