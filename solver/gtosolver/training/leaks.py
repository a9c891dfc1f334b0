"""Where EV is lost, and whether less of it is lost over time.

Repeats of missed spots are left out: being chosen as hard, they would make progress look like decline.
"""

import enum
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.poker.categories import Draw
from gtosolver.training.grading import Grade, Verdict
from gtosolver.training.hand import Hand
from gtosolver.training.results import Results

WINDOW = 100
_MOST_POINTS = 400
_IS_MISS = f"grade NOT IN ('{Grade.BEST.value}', '{Grade.CORRECT.value}')"


class Stake(enum.Enum):
    """What losses in different spots are measured in. Each value is a column of the decisions."""

    POTS = "starting_pot"
    BIG_BLINDS = "big_blind"


class Grouping(enum.Enum):
    """Each value is an expression over the decisions, and is empty for those that it leaves out."""

    STREET = "street"
    ACTION = "kind"
    CATEGORY = "category"
    DRAW = f"replace(draw, '{Draw.NONE.value}', '')"
    DAY = "date(time, 'unixepoch', 'localtime')"


class Leak(NamedTuple):
    name: str
    decisions: int
    misses: int
    rate: float
    """The loss per hundred hands: of all hands, so that leaks add up, but for a day of that day's."""


@dataclass(frozen=True, eq=False)
class Record:
    losses: Floats
    """Of each hand, oldest first."""
    leaks: dict[Grouping, list[Leak]]
    """The costliest first, but days from the newest."""

    @property
    def rate(self) -> float:
        return 100 * float(self.losses.mean())

    @property
    def decisions(self) -> int:
        return sum(leak.decisions for leak in self.leaks[Grouping.STREET])

    @property
    def share_right(self) -> float:
        return 1 - sum(leak.misses for leak in self.leaks[Grouping.STREET]) / self.decisions

    def trend(self) -> tuple[Floats, Floats]:
        """Numbers of hands played, and at each the loss per hundred over the last `WINDOW` hands."""
        sums, count = np.cumsum([0.0, *self.losses]), len(self.losses)
        first = min(10, (count + 1) // 2)  # a mean of fewer would only set the scale
        ends = np.unique(np.linspace(first, count, _MOST_POINTS).round().astype(int))
        starts = np.maximum(ends - WINDOW, 0)
        return ends.astype(float), 100 * (sums[ends] - sums[starts]) / (ends - starts)


def read_record(results: Results, stake: Stake) -> Record | None:
    """None before the first hand. In big blinds, only spots that name one count."""
    loss, counted = f"sum(loss / {stake.value})", f"FROM decisions WHERE NOT is_repeat AND {stake.value} > 0"

    def leaks(connection: sqlite3.Connection, grouping: Grouping, hands: int) -> list[Leak]:
        per, order = ("count(DISTINCT deal)", "1") if grouping is Grouping.DAY else (hands, "4")
        rows = connection.execute(
            f"SELECT {grouping.value}, count(*), sum({_IS_MISS}), 100.0 * {loss} / {per} {counted} "
            f"AND {grouping.value} != '' GROUP BY 1 ORDER BY {order} DESC, 2 DESC"
        )
        return [Leak(*row) for row in rows]

    def read(connection: sqlite3.Connection) -> Record | None:
        rows = connection.execute(f"SELECT {loss} {counted} GROUP BY deal ORDER BY min(id)").fetchall()
        if not rows:
            return None
        return Record(
            np.array(rows, float)[:, 0], {each: leaks(connection, each, len(rows)) for each in Grouping}
        )

    return results.run(read)


@dataclass
class Tally:
    """The score of one sitting. Losses are in the user's chips."""

    grades: Counter[Grade] = field(default_factory=Counter)
    loss: float = 0.0
    deals: set[int] = field(default_factory=set)

    def add(self, hand: Hand, verdict: Verdict) -> None:
        self.grades[verdict.grade] += 1
        self.loss += verdict.loss
        self.deals.add(hand.seed)

    @property
    def share_right(self) -> float:
        return sum(count for mark, count in self.grades.items() if mark.is_right) / self.grades.total()

    @property
    def rate(self) -> float:
        """The loss per hundred hands."""
        return 100 * self.loss / len(self.deals)
