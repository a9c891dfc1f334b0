"""Sweeps: varying one input of a spot, to chart EVs and frequencies against it.

The values are read as a user writes them. The result gives series and a table, and a session stores it.
"""

import enum
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from gtosolver.analysis.equilibria import ESTIMATE_TARGET, BoundedEv, EvEstimator, SpotEstimate
from gtosolver.arrays import Floats
from gtosolver.cards.decks import PLAYER_KEYS, PLAYERS, HoldemDeck, ToyDeck
from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.game.actions import PASSIVE_KINDS, Action, ActionKind
from gtosolver.game.bet_sizes import (
    MIN_BARE_BET,
    STREET_KEYS,
    BetSize,
    SizeKind,
    number_text,
    parse_number,
    percent_text,
    whole_chips,
)
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import spot_from_table, spot_to_table
from gtosolver.game.tree import BettingTree, Node, locate
from gtosolver.game.validation import check_raise_depth, validate_spot
from gtosolver.parsing import MAX_STORED_NUMBER
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.compare import matching_line
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column
from gtosolver.stored_json import Finite, JsonFormat, Share, damage_reported_as

_Item = TypeVar("_Item")

MAX_SWEEP_POINTS = 50

_VALUE_OR_RUN = re.compile(r"(\S+)(?:\s+to\s+(\S+)(?:\s+by\s+(\S+))?)?")
_DECIMAL_COMMA = re.compile(r"(?<![0-9.,])[0-9]+,[0-9](?![0-9.]|,[0-9])")
_LEADING_ZERO = re.compile(r"(?<![0-9.])[0-9]+[, ]0[0-9]+")
# Two numbers that stand closer together than the list's others, as in "12,25; 50" or "500, 1 500".
_CLOSE_PAIR = re.compile(r"(?<![0-9.])(?<![0-9],)[0-9]+(?:,[0-9]+| [0-9]{3})(?![0-9.]|,[0-9])")

_DEFAULT_STEPS = 4

SWEEP_EXTRA = "sweep"
_RECORD_NAME = "The session's sweep"


class SweptInput(enum.StrEnum):
    """What is varied. A stack is in chips, and the others are in percent."""

    STACK = "stack"
    BET_SIZE = "bet_size"
    WEIGHT = "weight"
    RAKE = "rake"


@dataclass(frozen=True)
class SweepAxis:
    """`player` is whose size or hands, or None for both. `index` is the size's place in its list."""

    varied: SweptInput
    player: int | None = None
    street: int = 0
    index: int = 0
    hands: str = ""

    def spot_at(self, spot: Spot, value: float) -> Spot:
        """The spot with this input at `value`. Locks and edits that no longer fit are an error."""
        if spot.tournament and self.varied is SweptInput.RAKE:
            raise InputError("A tournament's pots are not raked, so there is no rake to vary.")
        if spot.tournament and spot.tournament.curves and self.varied is SweptInput.STACK:
            raise InputError(
                "The curves hold only for the tournament's own stacks: give its prizes and field instead."
            )
        try:
            changed = self._changed(replace(spot, line=""), parse_number(round(value, 9)))
            check_raise_depth(changed)
            changed, errors = validate_spot(changed)
            if binding := [error for error in errors if error.field != "model"]:
                raise binding[0]
        except InputError as error:
            raise InputError(f"At {value:g}: {error}", error.field) from None
        return changed

    def _changed(self, spot: Spot, value: Fraction) -> Spot:
        if self.varied is SweptInput.STACK:
            return spot.with_stack(whole_chips(value, spot.chip))
        if self.varied is SweptInput.RAKE:
            return replace(spot, rake=replace(spot.rake, rate=value / 100))
        for player in PLAYERS if self.player is None else (self.player,):
            change = self._with_size if self.varied is SweptInput.BET_SIZE else self._with_weight
            spot = change(spot, player, value / 100)
        return spot

    def _with_size(self, spot: Spot, player: int, share: Fraction) -> Spot:
        if self.street < spot.first_street:
            raise InputError(f"This spot has no {STREET_KEYS[self.street]} betting.")
        street = spot.sizes[self.street]
        old = street.bets[player]
        new = (*old[: self.index], BetSize(SizeKind.POT, share), *old[self.index + 1 :])
        street = replace(street, bets=_with_item(street.bets, player, new))
        return replace(spot, sizes=(*spot.sizes[: self.street], street, *spot.sizes[self.street + 1 :]))

    def _with_weight(self, spot: Spot, player: int, share: Fraction) -> Spot:
        deck = spot.deck
        if not 0 <= share <= 1:
            raise InputError("A weight is from 0% to 100%.")
        if not self.hands.strip():
            raise InputError("Name the hands whose weight is to vary.")
        if isinstance(deck, HoldemDeck):
            chosen = Range.parse(self.hands).without(deck.board).weights > 0
            if not chosen.any():
                raise InputError(f'The board blocks all of "{self.hands[:60]}".')
            new = Range(np.where(chosen, float(share), deck.ranges[player].weights))
            return replace(spot, deck=replace(deck, ranges=_with_item(deck.ranges, player, new)))
        assert isinstance(deck, ToyDeck)
        names = {name.strip() for name in self.hands.split(",")} - {""}
        if unknown := sorted(names.difference(deck.hand_names(player))):
            raise InputError(f'{PLAYER_KEYS[player].upper()} has no hand named "{unknown[0]}".')
        kept = (hand for hand in deck.ranges[player] if share or hand.name not in names)
        hands = tuple(replace(hand, weight=float(share)) if hand.name in names else hand for hand in kept)
        return replace(spot, deck=replace(deck, ranges=_with_item(deck.ranges, player, hands)))


def _with_item(pair: tuple[_Item, _Item], player: int, item: _Item) -> tuple[_Item, _Item]:
    return (pair[0], item) if player else (item, pair[1])


@dataclass(frozen=True)
class SweepPoint:
    """`line` is the watched line in this point's amounts, or None where this point's tree lacks it."""

    value: float
    estimate: SpotEstimate
    line: str | None
    actions: tuple[Action, ...]
    frequencies: tuple[float, ...]


def sweep(
    estimator: EvEstimator,
    spot: Spot,
    axis: SweepAxis,
    values: Sequence[float],
    *,
    line: str = "",
    target: float = ESTIMATE_TARGET,
    progress: ProgressToken = NO_PROGRESS,
) -> Iterator[SweepPoint]:
    """The points, each as soon as it is solved. Every value is checked before the first is."""
    if not 1 <= len(values) <= MAX_SWEEP_POINTS:
        raise InputError(f"A sweep has from 1 to {MAX_SWEEP_POINTS} values, not {len(values)}.")
    watched, spots = locate(BettingTree(spot), line), [axis.spot_at(spot, value) for value in values]
    for index, (value, changed) in enumerate(zip(values, spots, strict=True)):
        step = progress.step(index, len(spots), f"Solving point {index + 1} of {len(spots)}")
        estimate = estimator.estimate_spot(changed, target, step)
        if (found := matching_line(watched, BettingTree(changed), _closest)) is None:
            yield SweepPoint(value, estimate, None, (), ())
        else:
            view = estimator.view(changed, found, target, step.part(1, 1))
            yield SweepPoint(value, estimate, found, view.actions, tuple(view.frequencies.tolist()))


def best_points(points: Sequence[SweepPoint], player: int) -> list[SweepPoint]:
    """The point with the player's highest EV, and then those that are too close to it to call."""
    ranked = sorted(points, key=lambda point: -point.estimate.values[player].ev)
    evs = [point.estimate.values[player] for point in ranked]
    return [point for point, ev in zip(ranked, evs, strict=True) if ev.overlaps(evs[0])]


def _closest(taken: Action, old: Sequence[Action], new: Sequence[Action]) -> Action:
    """The same size in a tree with other amounts. A size that is gone gives way to the one that is new."""

    def is_same(first: Action, second: Action) -> bool:
        return first.all_in == second.all_in and (
            first.all_in or abs(first.pot_share - second.pot_share) < 0.005
        )

    kept = [action for action in new if is_same(action, taken)]
    fresh = [action for action in new if not any(is_same(action, other) for other in old)]
    return min(kept or fresh or new, key=lambda action: abs(action.pot_share - taken.pot_share))


_DEFAULT_VALUES = {
    SweptInput.BET_SIZE: "25, 33, 50, 75, 100, 150",
    SweptInput.WEIGHT: "0 to 100 by 25",
    SweptInput.RAKE: "0 to 10 by 2.5",
}


def parse_sweep_values(text: str, varied: SweptInput | None = None) -> list[float]:
    """Numbers and runs of them, in rising order. What reads two ways for that input is refused.

    >>> parse_sweep_values("33%, 50 to 100 by 25")
    [33.0, 50.0, 75.0, 100.0]
    """
    _refuse_ambiguous_separators(text)
    if varied is SweptInput.STACK and "%" in text:
        raise InputError("A stack is in chips: write its values without %.")
    values: set[Fraction] = set()
    bare: set[Fraction] = set()
    for item in _VALUE_OR_RUN.finditer(
        re.sub("[,;]", " ", " ".join(text.lower().split()).replace(" %", "%"))
    ):
        first, last, step = ((part or "").removesuffix("%") for part in item.groups())
        found = _value_range(parse_number(first), parse_number(last), step) if last else [parse_number(first)]
        values.update(found)
        bare.update(() if "%" in item[0] else found)
    _refuse_ambiguous_fractions(sorted(value for value in bare if value > 0), varied)
    if not 2 <= len(values) <= MAX_SWEEP_POINTS:
        raise InputError(f'Give from 2 to {MAX_SWEEP_POINTS} values, like "33, 50, 75" or "50 to 150 by 25".')
    return sorted(map(float, values))


def sweep_values_text(values: Sequence[float], varied: SweptInput) -> str:
    """Text that reads back, so with the sign of a small percentage."""
    signed = varied is not SweptInput.STACK and any(0 < value < MIN_BARE_BET for value in values)
    return ", ".join(f"{value:.10g}{'%' * signed}" for value in values)


def _refuse_ambiguous_separators(text: str) -> None:
    pair = _DECIMAL_COMMA.search(text) or _LEADING_ZERO.search(text)
    if not pair and (close := _CLOSE_PAIR.search(text)):
        wider = r"[;,]\s|;|[0-9]\s" if "," in close[0] else "[;,]"
        pair = close if re.search(wider, text.strip(" ,;")) else None
    if pair:
        left, right = re.split("[, ]", pair[0])
        one = f"{left}{right}" if len(right) == 3 and left != "0" else f"{left}.{right}"
        raise InputError(f'Cannot read "{pair[0]}": write "{one}" or "{left}, {right}".')


def _refuse_ambiguous_fractions(bare: list[Fraction], varied: SweptInput | None) -> None:
    """A small bet could count pots. Weights and rakes could be shares of one, unless one is too large."""
    if bare and (
        (varied is SweptInput.BET_SIZE and bare[0] < MIN_BARE_BET)
        or (varied is SweptInput.WEIGHT and bare[-1] <= 1)
        or (varied is SweptInput.RAKE and bare[-1] < 1)
    ):
        number = number_text(bare[0])
        raise InputError(f"{number} could mean {number}% or {percent_text(bare[0])}: write the one you mean.")


def default_sweep_values(spot: Spot, varied: SweptInput) -> str:
    if varied is not SweptInput.STACK:
        return _DEFAULT_VALUES[varied]
    stacks = dict.fromkeys(max(1, spot.stack * quarters // 4) for quarters in (2, 3, 4, 6, 8))
    return ", ".join(map(spot.amount_text, stacks))


def _value_range(first: Fraction, last: Fraction, step_text: str) -> list[Fraction]:
    low, high = sorted((first, last))
    step = parse_number(step_text) if step_text else (high - low) / _DEFAULT_STEPS or Fraction(1)
    if step <= 0:
        raise InputError("The step of a run must be above 0.")
    count = min((high - low) // step, MAX_SWEEP_POINTS) + 1  # one too many is enough to be refused
    return [low + index * step for index in range(count)]


@dataclass(frozen=True, eq=False)
class FrequencySeries:
    """One action's frequency at each point: NaN where the tree lacks it. `action` is its first instance."""

    name: str
    action: Action
    frequencies: Floats


@dataclass(frozen=True, eq=False)
class SweepResult:
    """`values` are those asked for, and `points` those solved so far. Frequencies are read at `line`."""

    spot: Spot
    axis: SweepAxis
    line: str
    values: tuple[float, ...]
    points: tuple[SweepPoint, ...] = ()

    def with_points(self, points: Iterable[SweepPoint]) -> "SweepResult":
        by_value = {point.value: point for point in (*self.points, *points)}
        return replace(self, points=tuple(by_value[value] for value in sorted(by_value)))

    @property
    def missing(self) -> list[float]:
        return sorted(set(self.values) - {point.value for point in self.points})

    @cached_property
    def node(self) -> Node:
        return locate(BettingTree(self.spot), self.line).node

    @property
    def subject(self) -> str:
        """What is varied."""
        axis = self.axis
        whose = "" if axis.player is None else f"{self.spot.names[axis.player]} "
        if axis.varied is SweptInput.BET_SIZE:
            street = STREET_KEYS[axis.street]
            return f"{whose}{street if whose else street.title()} bet"
        if axis.varied is SweptInput.WEIGHT:
            return f"{whose}{'weight' if whose else 'Weight'} of {axis.hands[:24]}"
        return axis.varied.value.title()

    def value_text(self, value: float) -> str:
        return f"{value:.10g}{'' if self.axis.varied is SweptInput.STACK else '%'}"

    def estimates(self, player: int) -> Floats:
        """The EVs, the lower bounds and the upper bounds."""
        return np.array([astuple(point.estimate.values[player]) for point in self.points]).reshape(-1, 3).T

    def worth_solving_further(self, player: int) -> list[SweepPoint]:
        """The points that vie for best or, where one is clear of the rest, all that are not exact."""
        best = best_points(self.points, player)
        return [point for point in (best if len(best) > 1 else self.points) if not point.estimate.exact]

    @cached_property
    def series(self) -> list[FrequencySeries]:
        found: dict[str, FrequencySeries] = {}
        for index, point in enumerate(self.points):
            for action, frequency in zip(point.actions, point.frequencies, strict=True):
                name = self._series_name(point, action)
                row = found.setdefault(
                    name, FrequencySeries(name, action, np.full(len(self.points), np.nan))
                ).frequencies
                row[index] = frequency + np.nan_to_num(row[index])
        kinds = list(ActionKind)
        return sorted(found.values(), key=lambda each: (kinds.index(each.action.kind), each.action.all_in))

    def table(self, player: int) -> ReportTable:
        evs, lows, highs = self.estimates(player)
        accuracy = [point.estimate for point in self.points]
        bound = "The {} that the spot can be worth, by both players' max exploits."
        return ReportTable(
            (
                text_column(self.subject, [self.value_text(point.value) for point in self.points]),
                text_column(
                    "Exploitability",
                    ["Exact" if each.exact else f"{each.exploitability_percent:z.2g}%" for each in accuracy],
                ),
                Column(f"{self.spot.names[player]} EV", ColumnKind.MONEY, evs, "Over the whole spot."),
                Column("At least", ColumnKind.MONEY, lows, bound.format("least")),
                Column("At most", ColumnKind.MONEY, highs, bound.format("most")),
                *(Column(each.name, ColumnKind.SHARE, each.frequencies) for each in self.series),
            )
        )

    def _series_name(self, point: SweepPoint, action: Action) -> str:
        """A name that stays the same from point to point, though the amounts do not."""
        kind = action.kind.value.title()
        if action.word in PASSIVE_KINDS:
            return kind
        if action.all_in:
            return "All-in"
        if self._is_varied(point, action):
            return "Bet the varied size"
        counts = Counter(len(self._fixed_wagers(each)) for each in self.points if each.actions)
        if len(counts) > 1 and max(counts) > 1:
            return f"{kind} {action.pot_share:.0%}"
        rank = self._fixed_wagers(point).index(action)
        shares = [own[rank].pot_share for own in map(self._fixed_wagers, self.points) if own]
        low, high = round(100 * min(shares)), round(100 * max(shares))
        return f"{kind} {low}%" if low == high else f"{kind} {low}–{high}%"

    def _fixed_wagers(self, point: SweepPoint) -> list[Action]:
        wagers = (action for action in point.actions if action.word not in PASSIVE_KINDS)
        return [action for action in wagers if not action.all_in and not self._is_varied(point, action)]

    def _is_varied(self, point: SweepPoint, action: Action) -> bool:
        axis, node = self.axis, self.node
        if axis.varied is not SweptInput.BET_SIZE or action.kind is not ActionKind.BET:
            return False
        pot = action.amount / action.pot_share
        is_that_size = abs(action.amount - pot * point.value / 100) < 0.5 + 1e-6
        return is_that_size and node.street == axis.street and axis.player in (None, node.player)


class _PointRecord(Struct):
    value: Finite
    estimates: tuple[BoundedEv, ...]
    exploitability_percent: Finite
    exact: bool
    line: str | None
    frequencies: tuple[Share | None, ...]


class _SweepRecord(Struct):
    spot: dict[str, Any]
    axis: SweepAxis
    line: str
    values: tuple[Finite, ...]
    points: list[_PointRecord]


_FORMAT = JsonFormat(_SweepRecord, version=1)


def sweep_to_json(result: SweepResult) -> dict[str, Any]:
    spot, points = spot_to_table(result.spot), list(map(_point_record, result.points))
    return _FORMAT.dump(_SweepRecord(spot, result.axis, result.line, result.values, points))


def _point_record(point: SweepPoint) -> _PointRecord:
    found = point.estimate
    return _PointRecord(
        point.value, found.values, found.exploitability_percent, found.exact, point.line, point.frequencies
    )


def sweep_from_json(data: Any) -> SweepResult:
    record = _FORMAT.load(data, _RECORD_NAME)
    with damage_reported_as(_RECORD_NAME):
        if record.axis.player not in (None, *PLAYERS) or record.axis.street not in range(len(STREET_KEYS)):
            raise ValueError("its axis names no player or street")
        spot = spot_from_table(record.spot)
        line = locate(BettingTree(spot), record.line).line
        result = SweepResult(spot, record.axis, line, record.values[:MAX_SWEEP_POINTS])
        return result.with_points(_point(result, point) for point in record.points[:MAX_SWEEP_POINTS])


def _point(result: SweepResult, point: _PointRecord) -> SweepPoint:
    if point.value not in result.values:
        raise ValueError(f"{point.value:g} is not among its values")
    bounded = [
        -MAX_STORED_NUMBER <= it.low <= it.ev <= it.high <= MAX_STORED_NUMBER for it in point.estimates
    ]
    if bounded != [True] * len(PLAYERS):
        raise ValueError(f"at {point.value:g} it lacks an EV within bounds for each player")
    spot = result.axis.spot_at(result.spot, point.value)
    estimate = SpotEstimate(spot, point.estimates, point.exploitability_percent, point.exact)
    actions = () if point.line is None else locate(BettingTree(spot), point.line).node.actions
    if len(point.frequencies) != len(actions):
        raise ValueError(f"at {point.value:g} it lacks one frequency for each action")
    frequencies = tuple(math.nan if share is None else share for share in point.frequencies)
    return SweepPoint(point.value, estimate, point.line, actions, frequencies)
