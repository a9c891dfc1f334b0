"""Editing node locks: painting the grid, shifting a frequency, and fixing locks that no longer fit.

Each edit starts from the strategy that a view shows. A shift changes how often a range takes some actions by
moving first the hands that lose least by it. A spot's [[lock]] tables are kept as the user left them.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Floats
from gtosolver.cards.cards import CELL_OF_COMBO, COMBO_COUNT
from gtosolver.cards.decks import Deck, HoldemDeck, Runout
from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.game.actions import PASSIVE_KINDS, ActionKind, find_action, parse_move
from gtosolver.game.node_locking import (
    ANY_CARD,
    UNLOCKED,
    ResolvedLock,
    locked_strategy,
    resolve_lock,
    resolve_locks,
)
from gtosolver.game.spot import Lock, NodeKind, Spot
from gtosolver.game.spot_file import lock_from_table, lock_to_table
from gtosolver.game.tree import BettingTree, Node, Position, actor, locate
from gtosolver.solution.view import NodeView

_TIE_TOLERANCE = 1e-5  # in pots: losses this close are a tie, and tied hands move together


_FREQUENCY_STEPS = 10_000  # frequencies are written to four decimals
_MAX_LISTED_COMBOS = 3
_STORED_ERROR = 0.01  # what a session's rounding can do to a frequency
_MAX_UNFOLDED = 4  # locks without a name on one line: an earlier release's shift made hundreds
_MAX_NEW_LINES = 8
# A leak is locked against every size at once, so wide ranges are rounded to keep the locks few.
_MAX_LEAK_LOCKS, _LEAK_STEPS = 100, (_FREQUENCY_STEPS, 100, 50, 20)

LEAKS = {
    "over-folds": {ActionKind.FOLD: 0.15},
    "over-calls": {ActionKind.FOLD: -0.15, ActionKind.CALL: 0.15},
}
"""Usual mistakes against a bet, as the share of the range that each action gains."""


def _lock_line(position: Position, every_runout: bool) -> str:
    """The position's line as a lock names it."""
    words = zip(position.steps, position.line.split(), strict=True)
    return " ".join(
        ANY_CARD if every_runout and step.node.kind is NodeKind.DEAL else word for step, word in words
    )


def force_action(position: Position, action: int, every_runout: bool = False) -> Lock:
    """The whole range takes one action."""
    return Lock(_lock_line(position, every_runout), ((position.node.actions[action].word, 1.0),))


def lock_frequencies(
    view: NodeView, hands: Bools, play: Sequence[float], every_runout: bool = False
) -> tuple[Lock, ...]:
    """The chosen hands play these frequencies, one for each action."""
    frequencies = np.array(play, np.float64)
    Lock(view.line, tuple(zip((action.word for action in view.actions), play, strict=True)))  # checks the sum
    return _locks(view, hands, np.repeat(frequencies[:, None], len(hands), axis=1), every_runout)


def paint_action(
    view: NodeView, hands: Bools, action: int, frequency: float = 1.0, every_runout: bool = False
) -> tuple[Lock, ...]:
    """The chosen hands take an action this often, and share the rest among their other actions as before.

    A hand that took no other action takes the best one, or all alike if the view has no EVs.
    """
    _check_choice(view, frequency)
    others = np.arange(len(view.actions)) != action
    action_ev = np.nan_to_num(view.action_ev[others], nan=0.0)
    rest = np.nan_to_num(view.strategy[others])
    rest = np.where(rest.sum(axis=0) > 1 / _FREQUENCY_STEPS, rest, action_ev == action_ev.max(axis=0))
    play = np.full(view.strategy.shape, float(frequency))
    play[others] = (1 - frequency) * rest / rest.sum(axis=0)
    return _locks(view, hands, play, every_runout)


def shift_frequency(
    view: NodeView, action: int, frequency: float, hands: Bools | None = None
) -> tuple[Lock, ...]:
    """The range, or the chosen part of it, takes an action this often. Hands that lose least move first."""
    _check_choice(view, frequency)
    held = view.ranges[actor(view.node)]
    hands = np.ones(len(held.weights), bool) if hands is None else hands
    weights = held.weights * hands
    if not view.has_values or not weights.sum() > 0:
        raise InputError(
            "A frequency can be shifted only for hands that come here, once their EVs are known."
        )
    shift = FrequencyShift(
        np.arange(len(view.actions)) == action, frequency - held.mean(view.strategy[action], hands)
    )
    action_ev = np.nan_to_num(view.action_ev) / view.pot
    play = apply_shifts(view.strategy[None], action_ev[None], weights[None] / weights.sum(), [shift])[0]
    return _locks(view, hands, play, every_runout=False)


def leak_locks(view: NodeView, leak: str) -> tuple[Lock, ...]:
    """The whole range makes one of the `LEAKS`, where it faces a bet. Hands that lose least move first."""
    _check_choice(view, 0)
    weights = view.ranges[actor(view.node)].weights
    if not view.has_values or not weights.sum() > 0:
        raise InputError("Only hands that come here can be locked so, once their EVs are known.")
    shifts = [
        FrequencyShift(np.array([action.kind is kind for action in view.actions]), change)
        for kind, change in LEAKS[leak].items()
    ]
    action_ev = np.nan_to_num(view.action_ev) / view.pot
    play = apply_shifts(view.strategy[None], action_ev[None], weights[None] / weights.sum(), shifts)[0]
    for steps in _LEAK_STEPS:
        locks = _locks(view, np.ones(len(weights), bool), play, False, steps)
        if len(locks) <= _MAX_LEAK_LOCKS:
            break
    return locks


def lock_name(table: Any) -> str:
    """The name of a [[lock]] table, which may hold anything."""
    return str(table.get("name", "")).strip() if isinstance(table, dict) else ""


def lock_groups(tables: Sequence[Any]) -> list[list[int]]:
    """The indices of each edit's tables: those of one name or, without a name, many on one line."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, table in enumerate(tables):
        name, line = lock_name(table), table.get("line") if isinstance(table, dict) else index
        groups[name, "" if name else str(line)].append(index)
    found: list[list[int]] = []
    for (name, _), indices in groups.items():
        found += [indices] if name or len(indices) > _MAX_UNFOLDED else [[index] for index in indices]
    return sorted(found)


def newly_locked(before: Spot, tree: BettingTree, cards: Runout = ()) -> tuple[int, list[str]] | None:
    """The player whose locks were last changed since `before`, and some lines where they were.

    None unless the two spots differ in their locks, and in nothing else.
    """
    old, new = set(before.locks), set(tree.spot.locks)
    changed = [lock for lock in (*before.locks, *tree.spot.locks) if (lock in old) != (lock in new)]
    if not changed or not before.differs_only_in_locks(tree.spot):
        return None
    by_line = {lock.line: lock for lock in reversed(changed)}.values()
    players = [actor(resolve_lock(tree, lock).node) for lock in by_line]
    own = [lock for lock, player in zip(by_line, players, strict=True) if player == players[0]]
    return players[0], [example_line(tree, lock, cards) for lock in own[:_MAX_NEW_LINES]]


def with_locks(tree: BettingTree, old: Sequence[Lock], new: Sequence[Lock]) -> tuple[Lock, ...]:
    """Both lists in order, less the old locks that the new ones wholly replace. Orphaned ones are kept."""
    covered: dict[str, list[Bools]] = defaultdict(list)
    for lock, resolved in zip(new, resolve_locks(tree, new), strict=True):
        covered[lock.line].append(resolved.hands)

    def is_replaced(lock: Lock) -> bool:
        try:
            hands = resolve_lock(tree, lock).hands
        except InputError:
            return False
        return bool(np.any(covered[lock.line], axis=0)[hands].all())

    return (*(lock for lock in old if lock.line not in covered or not is_replaced(lock)), *new)


def _check_choice(view: NodeView, frequency: float) -> None:
    if len(view.actions) < 2:
        raise InputError("There is no choice to lock here.")
    if not 0 <= frequency <= 1:
        raise InputError(f"A frequency is from 0% to 100%, not {frequency:.0%}.")


def _locks(
    view: NodeView, hands: Bools, play: Floats, every_runout: bool, whole: int = _FREQUENCY_STEPS
) -> tuple[Lock, ...]:
    """One lock for each group of the chosen hands that play alike."""
    player = actor(view.node)
    live = view.spot.deck.alive(player, view.position.dealt)
    chosen = np.flatnonzero(hands & live)
    if not len(chosen):
        raise InputError("Choose at least one hand that the player can hold here.")
    steps = np.rint(play[:, chosen] / play[:, chosen].sum(axis=0) * whole)
    steps[steps.argmax(axis=0), np.arange(len(chosen))] += whole - steps.sum(axis=0)
    mixes, group = np.unique(steps.T, axis=0, return_inverse=True)
    line, locks = _lock_line(view.position, every_runout), []
    for index, mix in enumerate(mixes):
        members = np.isin(np.arange(len(live)), chosen[group.ravel() == index])
        pairs = tuple(
            (a.word, float(part) / whole) for a, part in zip(view.actions, mix, strict=True) if part
        )
        others = live & ~members
        locks.append(
            Lock(line, pairs, hands_text(view.spot.deck, player, members, others) if others.any() else "")
        )
    return tuple(locks)


def hands_text(deck: Deck, player: int, members: Bools, others: Bools) -> str:
    """Short text for `members` that names none of `others`."""
    if not isinstance(deck, HoldemDeck):
        return ", ".join(np.array(deck.hand_names(player))[members])
    combos = deck.combo_indices(player)
    whole_cells = np.setdiff1d(CELL_OF_COMBO[combos[members]], CELL_OF_COMBO[combos[others]])
    if not len(whole_cells) and members.sum() <= _MAX_LISTED_COMBOS:  # a shift makes hundreds of these
        return ",".join(np.array(deck.hand_names(player))[members][::-1])
    named = np.isin(CELL_OF_COMBO, whole_cells) | np.isin(np.arange(COMBO_COUNT), combos[members])
    return Range(named).text()


class FrequencyShift(NamedTuple):
    actions: Bools
    change: float
    """The share of the range to add to those actions, or to take from them if it is negative."""


def apply_shifts(
    strategy: AnyArray, action_ev: AnyArray, fractions: AnyArray, shifts: Sequence[FrequencyShift]
) -> Floats:
    """Apply the shifts of one decision, on several runouts at once.

    `strategy` and `action_ev` (in pots) are shaped (runouts, actions, hands). `fractions`, each hand's part
    of the range, is shaped (runouts, hands). Actions that are to lose give to those that are to gain, and
    those that no shift names make up the difference. Where too little is there to move, all of it moves.
    """
    strategy = strategy.astype(np.float64)
    shifts = [shift for shift in shifts if shift.actions.any()]
    unnamed = ~np.any([np.zeros(strategy.shape[1], bool), *(shift.actions for shift in shifts)], axis=0)
    left = [np.full(len(strategy), abs(shift.change)) for shift in shifts]
    gaining = [index for index, shift in enumerate(shifts) if shift.change > 0]
    losing = [index for index, shift in enumerate(shifts) if shift.change < 0]
    for to in gaining:
        for source in losing:
            wanted = np.minimum(left[to], left[source])
            moved = _move(strategy, action_ev, fractions, shifts[source].actions, shifts[to].actions, wanted)
            left[to], left[source] = left[to] - moved, left[source] - moved
    if unnamed.any():
        for index in gaining:
            _move(strategy, action_ev, fractions, unnamed, shifts[index].actions, left[index])
        for index in losing:
            _move(strategy, action_ev, fractions, shifts[index].actions, unnamed, left[index])
    return np.asarray(strategy, np.float64)


def _move(
    strategy: Floats, action_ev: AnyArray, fractions: AnyArray, sources: Bools, targets: Bools, wanted: Floats
) -> Floats:
    """Move up to `wanted` of the range, in place, each hand to its best target. Returns how much moved."""
    # Differences are rounded, not EVs, so that a tie lies in the middle of a grain and noise cannot split it.
    behind = action_ev[:, targets].max(axis=1, keepdims=True) - action_ev[:, targets]
    best = np.flatnonzero(targets)[np.rint(behind / _TIE_TOLERANCE).argmin(axis=1)][:, None]
    losses = np.rint((action_ev[:, sources] - np.take_along_axis(action_ev, best, axis=1)) / _TIE_TOLERANCE)
    masses = strategy[:, sources] * fractions[:, None]
    parts = _cheapest(losses.reshape(len(strategy), -1), masses.reshape(len(strategy), -1), wanted)
    leaving = strategy[:, sources] * parts.reshape(masses.shape)
    strategy[:, sources] -= leaving
    arriving = leaving.sum(axis=1, keepdims=True)
    np.put_along_axis(strategy, best, np.take_along_axis(strategy, best, axis=1) + arriving, axis=1)
    return np.asarray((arriving[:, 0] * fractions).sum(axis=1))


def _cheapest(losses: AnyArray, masses: Floats, wanted: Floats) -> Floats:
    """What part of each item to take, so that each row gives `wanted` of its mass at the least loss."""
    order = np.argsort(losses, axis=1)
    running = np.cumsum(np.take_along_axis(masses, order, axis=1), axis=1)
    enough = np.minimum(wanted, running[:, -1])[:, None]
    last = np.take_along_axis(order, (running >= enough).argmax(axis=1)[:, None], axis=1)
    limit = np.take_along_axis(losses, last, axis=1)
    cheaper, tied = losses < limit, losses == limit
    missing = enough - (masses * cheaper).sum(axis=1, keepdims=True)
    at_limit = (masses * tied).sum(axis=1, keepdims=True)
    part = np.divide(missing, at_limit, out=np.zeros_like(missing), where=at_limit > 0)
    return np.asarray(cheaper + tied * np.clip(part, 0, 1))


@dataclass(frozen=True, eq=False)
class LockEntry:
    """`lock` is None if the table cannot be read, and `resolved` unless it fits. `problem` says why."""

    table: Any
    lock: Lock | None = None
    resolved: ResolvedLock | None = None
    problem: str = ""


def read_lock_entry(tree: BettingTree | None, table: Any) -> LockEntry:
    """Without a tree, only the table's own sense is checked."""
    lock = None
    try:
        lock = lock_from_table(table)
        return LockEntry(table, lock, resolve_lock(tree, lock) if tree else None)
    except InputError as error:
        return LockEntry(table, lock, None, str(error))


def read_typed_lock(tree: BettingTree | None, line: str, hands: str, play: str) -> LockEntry:
    """A lock as it is typed in a form, with a play like "f 25%, c 75%"."""
    if comma := re.search(r"[0-9]{1,20},[0-9]+", play):
        meant = comma[0].replace(",", ".")
        return LockEntry(None, problem=f"Commas part the actions, so write {meant} in place of {comma[0]}.")
    items = [item.replace("=", " ").split(maxsplit=1) for item in play.split(",")]
    frequencies = {item[0]: "".join(item[1:]) or 1 for item in items if item}
    if len(frequencies) < sum(map(bool, items)):
        return LockEntry(None, problem="The play names an action twice.")
    return read_lock_entry(tree, {"line": line, "hands": hands, "play": frequencies})


def typed_lock(entry: LockEntry) -> tuple[str, str, str]:
    """The line, the hands and the play as a form shows them, whatever the table holds."""
    table = entry.table if isinstance(entry.table, dict) else {"play": entry.table}
    play = dict(entry.lock.play) if entry.lock else table.get("play", "")
    if isinstance(play, dict):
        play = ", ".join(f"{code} {_frequency_text(value)}" for code, value in play.items())
    return str(table.get("line", "")), str(table.get("hands", "")), str(play)


def _frequency_text(value: object) -> str:
    return f"{100 * value:.10g}%" if isinstance(value, int | float) else str(value)


class EditableLocks:
    """Tables that are wrong keep their place, so that nothing is lost before the user has fixed them."""

    def __init__(self, tree: BettingTree | None) -> None:
        self.tree = tree
        self.entries: list[LockEntry] = []
        self._by_node: dict[tuple[str, ...], list[ResolvedLock]] = {}

    def read(self, tables: Sequence[Any]) -> None:
        known = {repr(entry.table): entry for entry in self.entries}
        self.entries = [known.get(repr(table)) or read_lock_entry(self.tree, table) for table in tables]
        self._by_node = defaultdict(list)
        for entry in self.entries:
            if entry.resolved:
                self._by_node[entry.resolved.node.words].append(entry.resolved)

    def locks_at(self, position: Position) -> list[ResolvedLock]:
        if position.node.kind is NodeKind.DEAL:  # it has the same words as the decision after it
            return []
        return [
            lock
            for lock in self._by_node.get(position.node.words, ())
            if all(card in (None, dealt) for card, dealt in zip(lock.cards, position.dealt, strict=True))
        ]

    def with_locks_applied(self, view: NodeView) -> tuple[NodeView, Bools]:
        """A view of this tree with the locked strategy in place of its own, and the hands that are locked."""
        strategy = locked_strategy(self.locks_at(view.position), view.position.dealt)
        if strategy is None:
            return view, np.zeros(view.strategy.shape[1], bool)
        locked = (strategy[0] != UNLOCKED) & view.strategy.any(axis=0)
        strategy = np.where(locked, strategy, view.strategy)
        is_solved = np.allclose(strategy, view.strategy, atol=_STORED_ERROR)
        departure = (
            view.departure if is_solved else "With node locks that are not solved yet. This is not GTO."
        )
        return replace(view, strategy=strategy, departure=departure), locked

    def tables_with(self, new: Sequence[Lock], name: str = "") -> list[Any]:
        """The tables once these locks are added, less those that they wholly replace.

        Several locks are held together by `name`, which is numbered if it is taken.
        """
        assert self.tree is not None
        old = [entry.lock for entry in self.entries if entry.lock]
        kept = set(with_locks(self.tree, old, new)[: -len(new)])
        tables = [entry.table for entry in self.entries if entry.lock is None or entry.lock in kept]
        if name and len(new) > 1:
            taken = set(map(lock_name, tables))
            names = itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))
            name = next(each for each in names if each not in taken)
            new = [replace(lock, name=name) for lock in new]
        return tables + [lock_to_table(lock) for lock in new]


def example_line(tree: BettingTree, lock: Lock, cards: Runout) -> str:
    """A line on which the lock binds. Where any card will do, it keeps to `cards` if it can."""
    named, position = resolve_lock(tree, lock).cards, locate(tree, "")
    for word in lock.line.split():
        if word == ANY_CARD:
            options = [card for card in position.deck.next_cards(position.dealt) if card not in named]
            wanted = [card for card in cards[len(position.dealt) :][:1] if card in options]
            word = position.deck.card_name((wanted or options)[-1])
        position = position.child(word)
    return position.line


def refitted_lock(tree: BettingTree, lock: Lock) -> Lock | None:
    """The lock with each lost bet or raise moved to the nearest amount. None if it is still invalid."""
    node, words = tree.root, lock.line.split()
    try:
        for index, word in enumerate(words):
            if node.kind is NodeKind.DEAL:
                node = node.children[0]
            else:
                words[index] = _nearest_code(tree, node, word)
                node = node.children[node.action_index(words[index])]
        play: dict[str, float] = defaultdict(float)
        for word, share in lock.play:
            if share:
                play[_nearest_code(tree, node, word)] += share
        fixed = Lock(" ".join(words), tuple(play.items()), lock.hands, lock.name)
        resolve_lock(tree, fixed)
    except InputError:
        return None
    return fixed


def _nearest_code(tree: BettingTree, node: Node, word: str) -> str:
    wagers = [action for action in node.actions if action.word not in PASSIVE_KINDS]
    if word in PASSIVE_KINDS or not wagers or find_action(node.actions, word) is not None:
        return word
    if word.startswith("a"):
        return wagers[-1].word
    amount = int(parse_move(word, tree.spot.chip))
    return min(wagers, key=lambda action: abs(action.amount - amount)).word
