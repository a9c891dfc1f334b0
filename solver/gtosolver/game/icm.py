"""The Independent Chip Model (ICM), exact for fields of thousands.

Give each player an exponential clock whose rate is their stack: the order in which they ring is ICM's
order of finishing. A player's value is then an integral over the time at which theirs rings, of the prize
that is left by the others who have rung before.

That count is a sum of independent coins, so it lies in a narrow window about its mean and is smooth there. A
few dozen frequencies of its Fourier transform give it to the last digit, and leaving one player out of it is
a division.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Floats
from gtosolver.errors import InputError

MAX_PLAYERS = 10_000
MAX_PRIZE = 1e15
_MAX_STACK_RATIO = 1e15
_DIGITS = 38  # what is less likely than e to the minus this does not show in a float
_OUTCOMES = 64  # at a time, which stay in the cache
_POINTS, _PANEL_DEVIATIONS = 14, 3.5  # Gauss-Legendre points, for each so many deviations of the count


def check_field(stacks: Sequence[float], key: str) -> None:
    check_players(len(stacks), key)
    for number, stack in enumerate(stacks, 1):
        if not stack > 0:
            raise InputError(f"Stack {number} is empty: list only the players who still have chips.", key)
    if stacks and not max(stacks) <= _MAX_STACK_RATIO * min(stacks):
        raise InputError(f"No stack may be over {_MAX_STACK_RATIO:g} times another.", key)


def check_players(players: int, key: str) -> None:
    if players > MAX_PLAYERS:
        raise InputError(f"A field has at most {MAX_PLAYERS:,} players, not {players:,}.", key)


def check_prizes(prizes: Sequence[float], players: int, key: str) -> None:
    paid = len(np.trim_zeros(np.array(prizes), "b"))
    if not paid:
        raise InputError("List the prizes that are still to be paid, first place first.", key)
    if not all(0 <= prize <= MAX_PRIZE for prize in prizes):
        raise InputError(f"A prize is from 0 to {MAX_PRIZE:g}.", key)
    for place, (better, worse) in enumerate(pairwise(prizes), 2):
        if worse > better:
            raise InputError(
                f"The prizes rise: place {place} pays {worse:g} and place {place - 1} only {better:g}. "
                "List first place first.",
                key,
            )
    if paid > players:
        raise InputError(
            f"There are more prizes than players: {paid:,} for {players:,}. Leave out those already paid.",
            key,
        )


def icm_values(stacks: Sequence[float], prizes: Sequence[float]) -> Floats:
    """Each player's expected prize.

    >>> icm_values([5000, 3000, 2000], [50, 30, 20]).round(4).tolist()
    [38.3929, 32.75, 28.8571]
    """
    check_field(stacks, "stacks")
    check_prizes(prizes, len(stacks), "prizes")
    shares = np.array(stacks, float) / math.fsum(stacks)
    rates, player, counts = np.unique(shares, return_inverse=True, return_counts=True)
    least, extra = _above_last_place(prizes, len(stacks))
    values = np.zeros(len(rates))
    for time, weight in _times(rates, counts, len(extra), rates[0]):
        count = _count_at(time, rates, counts)
        paying = count.spectrum * count.transform(extra, 0)
        values[count.live] += (
            weight * (rates * np.exp(-rates * time))[count.live] * (paying @ (1 / count.coins)).real
        )
    in_order: Floats = least + values[player]
    return in_order


class Field:
    """Everyone but the players of a hand. Making one is the slow part, and serves all of its outcomes."""

    def __init__(
        self, others: Sequence[float], prizes: Sequence[float], contested: float, seats: int = 2
    ) -> None:
        """`contested` is the chips that the seats share out. Each keeps none, or half a chip or more."""
        self.total = math.fsum(others) + contested
        rates, counts = np.unique(np.array(others, float) / self.total, return_counts=True)
        self.least, extra = _above_last_place(prizes, len(others) + seats)
        """The prize that everyone is sure of."""
        self._last_places = np.pad(extra, (0, len(others) + seats - len(extra)))[::-1][:seats]
        rows = []
        for time, weight in _times(rates, counts, len(extra), 0.5 / self.total):
            count = _count_at(time, rates, counts)
            ahead = [(count.spectrum @ count.transform(extra, more)).real for more in range(seats)]
            rows.append((time, *(weight * prize for prize in ahead)))
        self._times, *self._by_seats_ahead = np.array(rows).reshape(-1, 1 + seats).T

    def value(self, own: float, opposing: float) -> float:
        """The expected prize with these two stacks. A player with none takes the last place."""
        rate, waiting = own / self.total, np.exp(-opposing / self.total * self._times)
        if_first, if_second = self._by_seats_ahead
        prizes = if_second + waiting * (if_first - if_second)
        return self.least + float(rate * np.exp(-rate * self._times) @ prizes)

    def table_values(self, stacks: Floats, before: Floats) -> Floats:
        """The prizes for (outcomes, seats) stacks. Of those who bust, more chips `before` place higher."""
        is_out = stacks == 0
        below, level = (
            is_out @ (compare(before[:, None], before) + 0) for compare in (np.less, np.less_equal)
        )
        paid = np.append(0, self._last_places.cumsum())
        values = np.where(is_out, (paid[level] - paid[below]) / np.maximum(level - below, 1), 0)
        for first in range(0, len(stacks), _OUTCOMES):
            values[first : first + _OUTCOMES] += self._integrals(
                stacks[first : first + _OUTCOMES] / self.total
            )
        return self.least + values

    def _integrals(self, rates: Floats) -> Floats:
        used = self._times * rates[rates > 0].min() < _DIGITS
        waiting = np.exp(-rates.T[:, :, None] * self._times[used])
        # For each seat, the prize by how many seats before it have rung, over all that the later ones may do.
        prizes = [np.array(self._by_seats_ahead)[:, None, used]]
        for each in waiting[:0:-1]:
            prizes.append(prizes[-1][1:] + each * (prizes[-1][:-1] - prizes[-1][1:]))
        chances, values = np.zeros(waiting.shape), []
        chances[0] = 1
        for seat, each in enumerate(waiting):
            values.append(((chances[: seat + 1] * prizes.pop()).sum(axis=0) * each).sum(axis=1))
            if prizes:
                rung = chances[: seat + 1] * (1 - each)
                chances[: seat + 1] -= rung
                chances[1 : seat + 2] += rung
        return np.asarray(rates * np.array(values).T)


cached_field = lru_cache(maxsize=8)(Field)


def _above_last_place(prizes: Sequence[float], players: int) -> tuple[float, Floats]:
    """What everyone is sure of, and what each better place adds."""
    least = prizes[players - 1] if len(prizes) >= players else 0.0
    return least, np.trim_zeros(np.array(prizes[:players], float) - least, "b")


def _spread(variance: float) -> float:
    """How far from its mean the count can lie, by Bernstein's inequality."""
    return _DIGITS / 3 + math.sqrt(_DIGITS**2 / 9 + 2 * _DIGITS * variance)


def _times(rates: Floats, counts: AnyArray, paid: int, slowest: float) -> Iterator[tuple[float, float]]:
    """The points and weights of the integral. It ends when all have rung, or all paid places are gone."""
    points, weights = np.polynomial.legendre.leggauss(_POINTS)
    start, end = 0.0, 1.0
    while paid and start * slowest < _DIGITS:
        half = (end - start) / 2
        yield from zip((start + half * (1 + points)).tolist(), (half * weights).tolist(), strict=True)
        waiting = np.exp(-rates * end)
        mean, variance = counts @ (1 - waiting), counts @ (waiting * (1 - waiting))
        if mean - _spread(variance) > paid:
            return
        pace = float(counts @ (rates * end * waiting))
        start, end = end, end * (1 + min(1.0, _PANEL_DEVIATIONS * math.sqrt(variance + 1) / (pace + 1e-9)))


class _Count(NamedTuple):
    """How many have rung by some time, as a Fourier series over the window from `first` on."""

    live: AnyArray
    """The stacks that may not have rung yet."""
    coins: AnyArray
    """(frequencies, live stacks): the transform of one such player's coin."""
    spectrum: AnyArray
    first: int
    width: int

    def transform(self, prizes: Floats, more: int) -> AnyArray:
        """What to weigh a spectrum by for its expected prize, if `more` players are ahead besides."""
        window = prizes[self.first + more : self.first + more + self.width]
        terms = np.fft.rfft(np.pad(window, (0, self.width - len(window))))[: len(self.spectrum)]
        terms[1:] *= 2 / self.width
        terms[0] /= self.width
        return terms


def _count_at(time: float, rates: Floats, counts: AnyArray) -> _Count:
    live = rates * time < _DIGITS
    rung, sure = -np.expm1(-rates[live] * time), int(counts[~live].sum())
    counts = counts[live]
    mean, variance = counts @ rung, counts @ (rung * (1 - rung))
    low, high = (
        max(0, int(mean - _spread(variance) - 1)),
        min(counts.sum(), int(mean + _spread(variance) + 1)),
    )
    width = int(high - low + 1) | 1  # With an odd width, no coin's transform is 0.
    # A transform is at most exp(-variance * (1 - cos(angle))), and one coin has a variance of up to 1/4.
    widest = math.acos(max(-1.0, 1 - _DIGITS / max(variance - 0.25, 1)))
    frequencies = np.arange(min(width // 2, int(widest * width / math.tau) + 1) + 1)
    coins = np.outer(np.expm1(1j * math.tau / width * frequencies), rung) + 1
    shift = np.exp(-1j * math.tau / width * (frequencies * low % width))
    spectrum = coins.prod(axis=1) * (coins[:, counts > 1] ** (counts[counts > 1] - 1)).prod(axis=1)
    return _Count(live, coins, spectrum * shift, sure + low, width)
