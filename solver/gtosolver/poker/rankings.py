"""The best hands before the flop, for "top 20%" ranges."""

import tomllib
from enum import Enum
from functools import cache

import numpy as np

from gtosolver.arrays import Floats, frozen
from gtosolver.paths import resource_path
from gtosolver.poker.cards import CELL_NAMES, CELL_OF_COMBO, COMBO_COUNT
from gtosolver.poker.ranges import Range


class Ranking(Enum):
    """Three opponents favour suited and connected hands; one favours high cards."""

    THREE = "Equity against three random hands"
    ONE = "Equity against one random hand"


def top_range(high: float, low: float = 0, ranking: Ranking = Ranking.THREE) -> Range:
    """The best `high` percent of all combos without the best `low` percent, in whole hand classes."""
    places = _places(ranking)
    return Range((places >= low) & (places < high))


@cache
def _places(ranking: Ranking) -> Floats:
    """For each combo, the percentile at the middle of its class."""
    text = resource_path("ranges", "rankings.toml").read_text(encoding="utf-8")
    order = [CELL_NAMES.index(name) for name in tomllib.loads(text)[ranking.name.lower()].split()]
    sizes = np.bincount(CELL_OF_COMBO)[order]
    places = np.empty(len(CELL_NAMES))
    places[order] = (sizes.cumsum() - sizes / 2) * 100 / COMBO_COUNT
    return frozen(places[CELL_OF_COMBO])
