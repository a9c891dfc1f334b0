"""Hand review: making room in a tree for a hand as it was played, and what each of the hero's actions cost.

A review also shows where the opponent left the solve.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gtosolver.cards.cards import COMBO_NAMES, combo_index, parse_cards
from gtosolver.cards.decks import OOP, PLAYERS, HoldemDeck
from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.game.actions import PASSIVE_KINDS, Action, TreeEdits, find_action, wager_code
from gtosolver.game.bet_sizes import NUMBER, STREET_KEYS, parse_number, round_half_up
from gtosolver.game.betting import SizeRule
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.spot_file import read_hero
from gtosolver.game.tree import BettingTree, Node, Position, actor, locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.table import STREET_NAMES, Column, ColumnKind, ReportTable, estimated, text_column
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import NodeView

HERO_WEIGHT = 0.1
"""The weight of a hero's hand that its range lacked: enough to be solved, too little to bend the range."""

MAX_REVIEW_WAGERS = 50
MAX_REVIEW_LINE_LENGTH = 2000

NEAR_SIZE_RATIO = 0.1
"""Two sizes are near if, once called, one makes a pot less than this much bigger than the other."""

_SPELLINGS = (
    (r"[$€£]", ""),
    (r"[|/;]|,(?![0-9])", " "),
    (r"\bchecks?\b", "x"),
    (r"\bcalls?\b(?:\s+[0-9.,]+(?!\S))?", "c"),
    (r"\bfolds?\b", "f"),
    (r"\b(?:all[- ]?in|shoves?|jams?)\b(?:\s+[0-9.,]+(?!\S))?", "a"),
    (r"\b(?:bets?|b)\s+(?=[0-9.])", "b"),
    (r"\b(?:raises?|r)\s+(?:to\s+)?(?=[0-9.])", "r"),
    (r"(?<=[0-9])\s+(?=bb\b|%)", ""),
)
_THOUSANDS = re.compile(r"(?<![0-9.,])[0-9]+(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_WAGER = re.compile(rf"[bra]({NUMBER})(bb|%|x|c)?|a")

SURPRISE_FREQUENCY = 0.02
"""An opponent who takes an action that the solve takes less often than this may well hold other hands."""

_QUICK_NOISE = 0.01  # of the pot


class SpotWithHand(NamedTuple):
    spot: Spot
    warnings: list[str]


def add_played_hand(spot: Spot, line: str, hero: str = "", player: int | None = None) -> SpotWithHand:
    """The spot with the line's sizes added on that line only, and with the line and the hero set.

    The line is in the usual words, or spelled out: "check, bet 50, raise to 160, call, Th, all-in".
    The sizes that were added for the spot's former line make way, and those removed as near them come back.
    A hero whose `player` is known joins that range if it is missing.
    """
    try:
        words = _words(line)
        if sum(bool(_WAGER.fullmatch(word.lower())) for word in words) > MAX_REVIEW_WAGERS:
            raise InputError(f"The line has too many bets and raises: the limit is {MAX_REVIEW_WAGERS}.")
        is_new = _wagers_line(" ".join(words)) != _wagers_line(spot.line)
        spot, position = _follow(_without_former_line(spot) if is_new else spot, words)
    except InputError as error:
        raise InputError(str(error), "line") from None
    try:
        return _with_hero(replace(spot, line=position.line), position, hero, player)
    except InputError as error:
        raise InputError(str(error), "hero") from None


def parse_wager_code(spot: Spot, node: Node, text: str) -> str:
    """The action code that a typed size means at a node: 50, r160, 33%, 2.5bb, 3x or all-in."""
    word = " ".join(_words(text)).lower().removeprefix("to ")
    wager = _WAGER.fullmatch(word) or _WAGER.fullmatch(f"b{word}")
    if not wager:
        raise InputError(
            f'Cannot read "{text[:40]}": write an amount like 50 or 7.5, or 33%, 2.5bb or all-in.'
        )
    if not node.wager_bounds:
        raise InputError(f'Nobody can bet or raise after "{node.line}".')
    least, most = node.wager_bounds
    # A bet beyond the effective stack is an all-in, whatever the bettor has behind.
    amount = most if word.startswith("a") else min(_amount(spot, node, wager), most)
    if amount < least:
        kind = "raise is to" if node.to_call else "bet is"
        in_blinds = f" ({least / spot.big_blind:g} bb)" if spot.big_blind and word.endswith("bb") else ""
        raise InputError(f'"{text}" is too small: the smallest {kind} {spot.amount_text(least)}{in_blinds}.')
    return wager_code(spot.amount_text(amount), raising=node.to_call > 0, all_in=amount == most)


def near_sizes(position: Position) -> dict[str, Action]:
    """By their lines, the tree's own sizes that lie beside one added here, and would split its frequency."""
    near = {}
    for node, _, choice in position.steps:
        played = node.actions[choice] if node.actions else None
        if played and played.rule == SizeRule.ADDED.value and played.pot_share:
            for action in (
                each for each in node.actions if each.pot_share and not (each.rule or each.all_in)
            ):
                small, large = sorted(1 + 2 * each.pot_share for each in (action, played))
                if large < small * (1 + NEAR_SIZE_RATIO):
                    near[f"{node.line} {action.word}".lstrip()] = action
    return near


def _words(line: str) -> list[str]:
    if len(line) > MAX_REVIEW_LINE_LENGTH:
        raise InputError(f"The line is too long: the limit is {MAX_REVIEW_LINE_LENGTH:,} characters.")
    for pattern, word in _SPELLINGS:
        line = re.sub(pattern, word, line, flags=re.IGNORECASE)
    return _THOUSANDS.sub(_without_commas, line).split()


def _without_commas(number: re.Match[str]) -> str:
    """1,500.5 and 1,500,000 read one way. 1,500 could be 1.5, and is refused like any typed amount."""
    if number[0].count(",") == 1 and "." not in number[0]:
        parse_number(number[0])
    return number[0].replace(",", "")


def _amount(spot: Spot, node: Node, wager: re.Match[str]) -> int:
    number, unit = Fraction(wager[1]), wager[2]
    if unit == "%":
        return max(node.bets) + round_half_up(number / 100, node.pot + node.to_call)
    if unit == "x":
        return round_half_up(number, max(node.bets))
    if unit == "bb":
        if spot.big_blind is None:
            raise InputError("An amount is in big blinds, so big_blind must be set.")
        return round_half_up(number, spot.big_blind)
    return round_half_up(number / Fraction(spot.chip)) + (max(node.bets) if unit == "c" else 0)


def _wagers_line(line: str) -> str:
    """A line without its cards, up to its last bet or raise."""
    words = [word for word in line.split() if word in PASSIVE_KINDS or _WAGER.fullmatch(word)]
    while words and words[-1] in PASSIVE_KINDS:
        words.pop()
    return " ".join(words)


def _without_former_line(spot: Spot) -> Spot:
    add = tuple(line for line in spot.edits.add if line != _wagers_line(spot.line))
    try:
        former = locate(BettingTree(replace(spot, edits=TreeEdits(spot.edits.add))), spot.line)
        remove = tuple(line for line in spot.edits.remove if line not in near_sizes(former))
        return BettingTree(replace(spot, edits=TreeEdits(add, remove))).spot
    except InputError:  # Other edits build on it.
        return spot


def _follow(spot: Spot, words: list[str]) -> tuple[Spot, Position]:
    position, added_before = locate(BettingTree(spot), ""), spot.edits.add
    for word in words:
        node = position.node
        if node.kind is NodeKind.DECISION:
            is_wager = bool(_WAGER.fullmatch(word.lower()))
            word = parse_wager_code(spot, node, word) if is_wager else word.lower()
            if find_action(node.omitted, word) is not None or (
                is_wager and find_action(node.actions, word) is None
            ):
                spot = replace(spot, edits=spot.edits.with_added(f"{node.line} {word}".lstrip()))
                position = locate(BettingTree(spot), position.line)
        position = position.child(word)
    if spot.edits.add != added_before:
        spot = replace(spot, edits=replace(spot.edits, add=(*added_before, _wagers_line(position.line))))
    return spot, position


def _with_hero(spot: Spot, position: Position, hero: str, player: int | None) -> SpotWithHand:
    deck = spot.deck
    hero = read_hero(hero, deck) if hero.strip() else ""
    if deck.has_cards and (clash := {hero[:2], hero[2:]} & set(map(deck.card_name, position.dealt))):
        raise InputError(f"The hero cannot hold {min(clash)}, which the line deals.")
    holders = seats_holding(spot, hero)
    if player is None and len(holders) == 1:
        player = holders[0]
    spot = replace(spot, hero=hero, hero_player=player if hero else None)
    if not hero or player in holders or (player is None and holders):
        return SpotWithHand(spot, [])
    if player is None or not isinstance(deck, HoldemDeck):
        return SpotWithHand(spot, [f"{hero} is not in the hero's range: add it to see how it plays."])
    weights = deck.ranges[player].weights.copy()
    weights[COMBO_NAMES.index(hero)] = HERO_WEIGHT
    ranges = (Range(weights), deck.ranges[1]) if player == OOP else (deck.ranges[0], Range(weights))
    added = f"{hero} was not in {spot.names[player]}'s range, so it was added with a weight of {HERO_WEIGHT}."
    return SpotWithHand(replace(spot, deck=replace(deck, ranges=ranges)), [added])


def quick_noise(view: NodeView) -> float:
    """How far a quick solve may misjudge what an action costs a hand, in chips. Its rivers are exact."""
    is_noisy = view.is_quick and STREET_KEYS[view.node.street] != "river"
    return _QUICK_NOISE * error_scale(view) if is_noisy else 0.0


def error_scale(view: NodeView) -> float:
    """What a solve's errors at a decision are a share of: the pot, or its worth in a tournament if more."""
    return max(view.pot, view.ranges[actor(view.node)].pot_worth)


@dataclass(frozen=True, slots=True)
class ReviewedDecision:
    line: str
    """The line up to the decision."""
    street: int
    player: int
    action: Action
    frequency: float
    """How often the solve takes the action: with the hero's hand, or with the opponent's whole range."""
    cost: float = math.nan
    """The hero's loss against the best action, in chips."""
    best: Action | None = None
    is_too_close: bool = False
    """Whether it seems to trail the best action, but by no more than a quick solve's noise. It costs 0."""
    view: NodeView | None = field(default=None, compare=False, repr=False)
    """Of the hero's decisions, to grade them by."""
    grade: str = ""
    """The trainer's, once the review is graded."""


@dataclass(frozen=True)
class HandReview:
    spot: Spot
    hero: int
    hand: str
    decisions: tuple[ReviewedDecision, ...]
    is_quick: bool = False
    """Whether it rests on a quick solve, so that its costs are estimates."""

    @property
    def cost(self) -> float:
        return float(np.nansum([decision.cost for decision in self.decisions]))

    @property
    def surprises(self) -> tuple[ReviewedDecision, ...]:
        """The opponent's actions that the solve almost never takes."""
        return tuple(
            each
            for each in self.decisions
            if each.player != self.hero and each.frequency < SURPRISE_FREQUENCY
        )

    def table(self, label: Callable[[Action], str] = attrgetter("label")) -> ReportTable:
        steps, names = self.decisions, list(self.spot.names)
        names[self.hero] += " (you)"
        costs = np.array([step.cost for step in steps])
        often = "How often the solve does this: with the hero's hand, or with the opponent's whole range."
        best = ["Too close" if step.is_too_close else label(step.best) if step.best else "" for step in steps]
        grades = [step.grade for step in steps]
        return ReportTable(
            (
                text_column("Street", [STREET_NAMES[step.street] for step in steps]),
                text_column("Player", [names[step.player] for step in steps]),
                text_column("Played", [label(step.action) for step in steps]),
                *[text_column("Grade", grades, ColumnKind.GRADE)] * any(grades),
                Column("Solver", ColumnKind.SHARE, np.array([step.frequency for step in steps]), often),
                estimated(Column("Cost", ColumnKind.MONEY, costs, "The EV that it lost."), self.is_quick),
                text_column("Best", best),
            ),
        )


def hand_named(spot: Spot, text: str) -> str:
    """Two cards as the user typed them, under the name that they have in a range of the spot."""
    cards = parse_cards(text)
    if len(cards) != 2:
        raise InputError("A hand is two cards, like AhKh.", "hero")
    if not seats_holding(spot, name := COMBO_NAMES[combo_index(*cards)]):
        raise InputError(f"{name} is in neither range on this board: add it and solve again.", "hero")
    return name


def seats_holding(spot: Spot, hand: str) -> tuple[int, ...]:
    return tuple(player for player in PLAYERS if hand in spot.deck.hand_names(player))


def review_hand(
    solution: Solution, line: str, hero: int, hand: str, progress: ProgressToken = NO_PROGRESS
) -> HandReview:
    spot = solution.spot
    if hero not in seats_holding(spot, hand):
        raise InputError(f"{hand} is not in {spot.names[hero]}'s range: add it and solve again.", "hero")
    index, words = spot.deck.hand_names(hero).index(hand), line.split()
    end, decisions = locate(solution.tree, line), []
    if not spot.deck.alive(hero, end.dealt)[index]:
        raise InputError(f"This line deals one of the cards of {hand}.", "hero")
    for count, (node, _, choice) in enumerate(end.steps):
        if node.actions:
            view = solution.view(" ".join(words[:count]), progress=progress.step(count, len(end.steps)))
            decisions.append(_decision(view, choice, index if node.player == hero else None))
    return HandReview(spot, hero, hand, tuple(decisions), solution.quick is not None)


def _decision(view: NodeView, choice: int, hand: int | None) -> ReviewedDecision:
    assert view.actor is not None
    where = (view.line, view.node.street, view.actor, view.actions[choice])
    if hand is None:
        return ReviewedDecision(*where, float(view.frequencies[choice]))
    evs = view.action_ev[:, hand]
    cost = float(evs.max() - evs[choice])
    is_too_close = 0 < cost <= quick_noise(view)
    return ReviewedDecision(
        *where,
        float(view.strategy[choice, hand]),
        0.0 if is_too_close else cost,
        None if np.isnan(evs).any() else view.actions[int(evs.argmax())],
        is_too_close,
        view,
    )
