"""Rules: a decision's strategy as a few lines, their words and locks, and the hands that they get wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gtosolver.analysis.lock_editing import hands_text
from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.cards import CELL_NAMES, CELL_OF_COMBO
from gtosolver.cards.decks import IP, OOP, HoldemDeck
from gtosolver.errors import InputError
from gtosolver.game.actions import ActionKind
from gtosolver.game.bet_sizes import STREET_KEYS, rounded_text
from gtosolver.game.node_locking import LockLookup, choose_hands
from gtosolver.game.spot import Lock, NodeKind, Spot
from gtosolver.game.tree import BettingTree, Node, Position, actor, locate
from gtosolver.reports.table import Column, ColumnKind, ReportTable, estimated, text_column
from gtosolver.simplify.hand_groups import hand_groups
from gtosolver.solution.view import LineState, NodeView, StrategyOrigin, build_view

DEFAULT_RULES, MAX_RULES = 8, 20
REST, EVERYTHING = "The rest", "Everything"
LOCK_NAME = "Simple rules"

_HOW_OFTEN = {0.25: "a quarter of the time", 0.5: "half the time", 0.75: "three times in four"}
_LEAST_MISTAKE = 0.005  # of the pot: less may be the solve's noise

Play = tuple[tuple[str, float], ...]
"""As in a lock: action codes with their frequencies."""


class Advice(NamedTuple):
    """A rule apart from any board: the text of a `HandGroup`, and its play."""

    group: str
    play: Play


@dataclass(frozen=True)
class Rule:
    group: str
    play: Play
    play_text: str
    hands: str
    """Range text of the hands that no earlier rule or lock has taken."""

    @property
    def text(self) -> str:
        return f"{self.group}: {self.play_text}."


@dataclass(frozen=True)
class RuleSet:
    """A hand follows the first rule that fits it."""

    line: str
    rules: tuple[Rule, ...]
    estimated_loss: float = 0.0
    """In percent of the starting pot, on each `occasion` of its curve."""

    def locked(self, spot: Spot) -> Spot:
        """The spot with these rules as locks."""
        locks = (Lock(self.line, rule.play, rule.hands, LOCK_NAME) for rule in self.rules)
        return replace(spot, locks=(*spot.locks, *locks))

    def places(self, spot: Spot, player: int) -> Ints:
        """The rule that each of the player's hands follows, or -1."""
        places = np.full(len(spot.deck.weights(player)), -1)
        for place, rule in enumerate(self.rules):
            places[choose_hands(spot.deck, player, rule.hands)] = place
        return places


@dataclass(frozen=True, eq=False)
class RuleCurve:
    """The best rules found for each number of them, with the full strategy that they stand in for."""

    spot: Spot
    line: str
    sets: tuple[RuleSet, ...]
    """From one rule up. Each has more rules than the last, and loses less."""
    chance: float
    """What turns an `estimated_loss` into one over the whole game: how often its `occasion` comes."""
    reaches: tuple[Floats, Floats]
    strategy: Floats
    action_ev: Floats
    is_quick: bool
    """Whether the full strategy is that of a reduced game."""
    counts_street: bool = False
    """Whether losses count from the start of the street, which does not always lead to the decision."""

    @property
    def occasion(self) -> str:
        """What an `estimated_loss` is the loss of, unless `chance` is 1."""
        street = STREET_KEYS[self._position.node.street]
        return f"each time that {f'play gets to this {street}' if self.counts_street else 'this comes up'}"

    @property
    def hero(self) -> int:
        return actor(self._position.node)

    def at_most(self, count: int) -> RuleSet:
        return next((each for each in reversed(self.sets) if len(each.rules) <= count), self.sets[0])

    def view(self, rules: RuleSet | None = None) -> NodeView:
        """The decision as solved, or as these rules play it. Its EVs are against the equilibrium opponent."""
        position, hero, strategy = self._position, self.hero, self.strategy.copy()
        alive = self.spot.deck.alive(hero, position.dealt)
        for rule in rules.rules if rules else ():
            strategy[:, choose_hands(self.spot.deck, hero, rule.hands) & alive] = mix_of(
                position.node, rule.play
            )[:, None]
        view = self._ranges_view
        ranges = list(view.ranges)
        ranges[hero] = replace(ranges[hero], ev=(strategy * self.action_ev).sum(axis=0))
        return replace(
            view,
            ranges=(ranges[OOP], ranges[IP]),
            strategy=strategy,
            action_ev=self.action_ev,
            values_iteration=0,
            departure=f"{self.spot.names[hero]} plays simple rules. This is not GTO." if rules else "",
        )

    @cached_property
    def _position(self) -> Position:
        return locate(BettingTree(self.spot), self.line)

    @cached_property
    def _ranges_view(self) -> NodeView:
        """Its equities are too slow to work out again for each set of rules."""
        state = LineState(self.reaches, None, StrategyOrigin.SOLVED)
        return build_view(self.spot, self._position, state, 0, None, self.is_quick, values=False)

    def shares(self, rules: RuleSet) -> list[float]:
        """How much of the range each rule takes."""
        view, hero = self.view(), self.hero
        places = rules.places(self.spot, hero)
        return [view.ranges[hero].mean((places == place).astype(float)) for place in range(len(rules.rules))]

    def mistakes(self, rules: RuleSet, count: int = 10) -> ReportTable:
        """The hands that lose most by the rules against an opponent who does not adapt, the worst first."""
        full, simple = self.view(), self.view(rules)
        hero, deck = self.hero, self.spot.deck
        hands, places = full.ranges[hero], rules.places(self.spot, hero)
        losses, names = hands.ev - simple.ranges[hero].ev, np.array(hands.names)
        if isinstance(deck, HoldemDeck):
            classes = np.array(CELL_NAMES)[CELL_OF_COMBO[deck.combo_indices(hero)]]
        else:
            classes = names
        wrong = hands.reached & (places >= 0) & (losses > _LEAST_MISTAKE * full.pot)
        keys = sorted(set(zip(classes[wrong].tolist(), places[wrong].tolist(), strict=True)))
        rows = [wrong & (classes == name) & (places == place) for name, place in keys]
        rows = sorted(rows, key=lambda row: -hands.mean(losses, row))[:count]

        def name(row: AnyArray) -> str:
            whole = classes[row][0]
            return str(
                whole
                if np.array_equal(row, hands.reached & (classes == whole))
                else ", ".join(names[row][::-1])
            )

        def usual(row: AnyArray) -> str:
            often = [hands.mean(each, row) for each in full.strategy]
            return f"{action_text(full.node, int(np.argmax(often)))} ({max(often):.0%} of the time)"

        loss = np.array([hands.mean(losses, row) for row in rows])
        help_text = "Each time that the hand is here, against an opponent who does not adapt."
        return ReportTable(
            (
                text_column("Hand", [name(row) for row in rows]),
                estimated(Column("EV loss", ColumnKind.MONEY, loss, help_text), True),
                text_column("Solver", [usual(row) for row in rows]),
                text_column("Rule", [rules.rules[places[row][0]].text for row in rows]),
            )
        )


def hero_decision(spot: Spot, hero: int, line: str | None = None) -> Position:
    """The hero's decision after `line`, past any node with one action. By default, the first after checks."""
    position = locate(BettingTree(spot), line or "")
    while position.node.actions and position.node.player != hero:
        if not (position.node.is_forced or (not line and position.node.actions[0].kind is ActionKind.CHECK)):
            break
        position = position.child(position.node.actions[0].word)
    node, place = position.node, f'after "{position.line}"' if position.line else "at the start"
    if node.kind is NodeKind.DEAL and not spot.deck.has_cards:
        return hero_decision(spot, hero, position.child(position.next_codes[0]).line)
    if node.kind is NodeKind.DEAL:
        raise InputError(f"A card comes {place}: add it to the line.", "line")
    if not node.actions:
        raise InputError(f"The hand is over {place}, so there is no decision.", "line")
    if node.player != hero:
        raise InputError(f"{spot.names[1 - hero]} acts {place}, not {spot.names[hero]}.", "line")
    return position


def rules_on_board(spot: Spot, line: str, advice: Sequence[Advice], estimated_loss: float = 0.0) -> RuleSet:
    """The last advice is for the rest. Hands that the spot locks stay out, and so does a rule with none."""
    tree = BettingTree(spot)
    position = locate(tree, line)
    hero, deck = actor(position.node), spot.deck
    groups = {each.text: each.hands for each in hand_groups(deck, hero, position.dealt)}
    alive = deck.alive(hero, position.dealt)
    left, rules = alive & ~LockLookup(tree, spot.locks).at(position.node, position.dealt)[0], []
    for place, (group, play) in enumerate(advice, 1):
        hands = left if place == len(advice) else left & groups[group]
        if hands.any():
            text = hands_text(deck, hero, hands, alive & ~hands)
            rules.append(Rule(group, play, play_text(position.node, play), text))
        left = left & ~hands
    return RuleSet(position.line, tuple(rules), estimated_loss)


def without_rules(spot: Spot, line: str) -> Spot:
    """The spot before rules were applied at this decision. The user's own locks stay."""
    locks = tuple(lock for lock in spot.locks if (lock.name, lock.line) != (LOCK_NAME, line))
    return spot if len(locks) == len(spot.locks) else replace(spot, locks=locks)


def mix_of(node: Node, play: Play) -> Floats:
    mix = np.zeros(len(node.actions))
    for word, frequency in play:
        mix[node.action_index(word)] = frequency
    return mix


def play_of(node: Node, mix: Floats) -> Play:
    return tuple((action.word, float(part)) for action, part in zip(node.actions, mix, strict=True) if part)


def play_text(node: Node, play: Play) -> str:
    """Like "bet 75% half the time, else check"."""
    *others, (word, frequency) = play
    text = action_text(node, node.action_index(word))
    if not others:
        return text
    return f"{text} {_HOW_OFTEN[frequency]}, else {action_text(node, node.action_index(others[0][0]))}"


def action_text(node: Node, index: int) -> str:
    """Sizes are shares of the pot or multiples, with enough digits to tell them apart."""
    action = node.actions[index]
    if action.kind not in (ActionKind.BET, ActionKind.RAISE):
        return str(action.kind.value)
    if action.all_in:
        return "go all-in"
    is_bet = action.kind is ActionKind.BET
    sizes = [100 * each.pot_share if is_bet else each.amount / node.state.high for each in node.actions]
    for decimals in range(0 if is_bet else 1, 12):
        texts = [rounded_text(size, decimals) for size in sizes]
        if texts.count(texts[index]) == 1:
            break
    return f"bet {texts[index]}%" if is_bet else f"raise to {texts[index]}x"
