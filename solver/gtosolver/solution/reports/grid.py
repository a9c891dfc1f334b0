"""The numbers behind a heatmap: what fills each cell, and how far."""

import enum
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Bools, Floats, ratio
from gtosolver.poker.cards import CELL_OF_COMBO, unblocked
from gtosolver.solution.reports.groups import Cells, Groups, group_hands, present_hands
from gtosolver.solution.reports.naming import board_of
from gtosolver.solution.view import NodeView


class Height(enum.Enum):
    """How a cell's fill follows the share of its combos that reach the node."""

    NORMALISED = "Normalised"
    ABSOLUTE = "Absolute"
    FULL = "Full"


@dataclass(frozen=True, eq=False)
class GridCells:
    layout: Cells
    groups: Groups
    fill: Floats
    """From 0 for an empty cell to 1."""


def grid_cells(
    view: NodeView, player: int, height: Height = Height.NORMALISED, chosen: Bools | None = None
) -> GridCells:
    """The cells of the whole range, or of the chosen hands on the same scale."""
    layout, hands = Cells.of(view.spot.deck, player), view.ranges[player]
    present = present_hands(hands)
    shown = present if chosen is None else present & chosen
    room = _live_combos(view) if layout.is_grid else np.ones(len(layout.names))
    whole = layout.sums(hands.reach * present)
    scale = {
        Height.ABSOLUTE: room,
        Height.NORMALISED: room * np.nan_to_num(ratio(whole, room)).max(),
        Height.FULL: whole,
    }[height]
    fill = np.nan_to_num(ratio(layout.sums(hands.reach * shown), scale))
    return GridCells(layout, group_hands(view, player, layout.names, layout.members & shown), fill)


def _live_combos(view: NodeView) -> Floats:
    alive = unblocked(board_of(view))
    return np.bincount(CELL_OF_COMBO, alive).astype(float)
