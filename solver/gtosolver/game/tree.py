"""The betting tree, lines such as "x b94 c Th x" with their positions, and the walk of reach down the tree.

The tree has no cards. Its nodes are made on first use, so any tree can be previewed. A player's reach is
their range times their own frequencies on the way. `StreetRows` is the standard order in which a street's
decisions are read and written in bulk, whatever the engine's layout.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from gtosolver.arrays import AnyArray
from gtosolver.cards.cards import SUIT_LETTERS
from gtosolver.cards.decks import IP, OOP, PLAYERS, Deck, Runout
from gtosolver.errors import InputError
from gtosolver.game.actions import (
    Action,
    ActionKind,
    TreeEdits,
    find_action,
    normalise_action_code,
    parse_move,
)
from gtosolver.game.betting import (
    SizeRule,
    actions_at,
    after_deal,
    after_move,
    first_state,
    omitted_actions_at,
    wager_bounds,
)
from gtosolver.game.payoffs import Payoff
from gtosolver.game.spot import BettingState, NodeKind, Spot

_EXPANSION_LOCK = threading.Lock()


class Node:
    """One point of the betting, hashed by identity. Money is in smallest chips.

    `player` is who acts, or on a fold who folded. `street` is 0 on the flop, and `depth` counts the cards
    dealt since the root. `paid` is each player's chips since the root, and `bets` those on this street.
    A deal belongs to the street that it ends, and has one child and no actions.
    """

    def __init__(self, spot: Spot, state: BettingState, parent: Node | None, words: tuple[str, ...]) -> None:
        self._spot, self.state = spot, state
        self._actions: tuple[Action, ...] | None = None
        self._children: tuple[Node, ...] | None = None
        self.parent, self.words = parent, words
        self.kind, self.street, self.bets = state.kind, state.street, state.bets
        self.player = state.player if state.kind in (NodeKind.DECISION, NodeKind.FOLD) else None
        self.depth = state.street - spot.first_street
        self.paid = (state.before + state.bets[OOP], state.before + state.bets[IP])
        self.pot = spot.pot + sum(self.paid)

    @property
    def line(self) -> str:
        """The line that leads here, without cards."""
        return " ".join(self.words)

    @property
    def is_terminal(self) -> bool:
        return self.kind in (NodeKind.FOLD, NodeKind.SHOWDOWN)

    @property
    def is_forced(self) -> bool:
        """Whether the player to act has only one action."""
        return len(self.actions) == 1

    @property
    def to_call(self) -> int:
        return self.state.to_call

    @property
    def uncalled(self) -> int:
        """The part of the last bet or raise that a fold hands back to its maker."""
        return self.to_call if self.kind is NodeKind.FOLD else 0

    @property
    def contested_pot(self) -> int:
        """The pot as a dealer counts it: bets included, until a fold hands one back."""
        return self.pot - self.uncalled

    def behind(self, player: int) -> int:
        """The player's own stack, with any bet that was handed back and before any pot that is won."""
        stack = self._spot.tournament.stacks[player] if self._spot.tournament else self._spot.stack
        return stack - self.paid[player] + (0 if player == self.player else self.uncalled)

    @property
    def effective_stack(self) -> int:
        """What the shorter stack has behind."""
        return self._spot.stack - max(self.paid)

    @property
    def pot_odds(self) -> float:
        """The call as a fraction of the pot that it would make."""
        return self.to_call / (self.pot + self.to_call)

    @property
    def equity_needed(self) -> float:
        """How often a call must win to match a fold, without ties or more betting.

        It is the pot odds in a game of chips without rake, and NaN where nothing is at stake.
        """
        player = self.state.player
        called = self._spot.payoffs.showdown(player, max(self.paid))
        return (-self.sunk(player) - called.loss) / called.swing if called.swing > 0 else math.nan

    def pot_worth(self, player: int) -> float:
        """What taking the pot as it stands adds to giving it up. Only in a tournament is that not `pot`."""
        if not self._spot.tournament:
            return self.pot
        opponent = IP - player
        return self._spot.payoffs.fold(player, self.paid[opponent], opponent) + self.sunk(player)

    def street_actions(self) -> list[tuple[Node, Action]]:
        """The actions that lead here on this node's street, each with the node where it is taken."""
        parent = self.parent
        if parent is None or not parent.actions:
            return []
        return [*parent.street_actions(), (parent, parent.actions[parent.children.index(self)])]

    def payoff(self, player: int) -> Payoff:
        """The player's results if the betting ends here. After a fold all three are the same."""
        if self.kind is not NodeKind.FOLD:
            return self._spot.payoffs.showdown(player, min(self.paid))
        certain = self._spot.payoffs.fold(player, min(self.paid), self.state.player)
        return Payoff(certain, certain, certain)

    def sunk(self, player: int) -> float:
        """What the chips that the player has paid are worth. A net result plus this is an EV from here on."""
        return -self._spot.payoffs.fold(player, self.paid[player], player)

    @property
    def wager_bounds(self) -> tuple[int, int] | None:
        """The least and the most that a bet or raise here may total, if one is possible."""
        min_total, max_total = wager_bounds(self._spot, self.state)
        return (
            (min_total, max_total) if self.kind is NodeKind.DECISION and max_total > self.state.high else None
        )

    @property
    def actions(self) -> tuple[Action, ...]:
        if self._actions is None:
            is_decision = self.kind is NodeKind.DECISION
            self._actions = actions_at(self._spot, self.state) if is_decision else ()
        return self._actions

    @property
    def omitted(self) -> tuple[Action, ...]:
        """The actions that an edit or a rule took away from this node."""
        return omitted_actions_at(self._spot, self.state) if self.kind is NodeKind.DECISION else ()

    @property
    def children(self) -> tuple[Node, ...]:
        if self._children is None:
            with _EXPANSION_LOCK:
                if self._children is None:
                    self._children = tuple(self._make_children())
        return self._children

    def _make_children(self) -> Iterator[Node]:
        spot, state = self._spot, self.state
        if self.kind is NodeKind.DEAL:
            yield Node(spot, after_deal(spot, state), self, self.words)
        for action in self.actions:
            move = action.amount if action.kind in (ActionKind.BET, ActionKind.RAISE) else action.word
            yield Node(spot, after_move(spot, state, move), self, (*self.words, action.word))

    def action_index(self, code: str) -> int:
        """Which action `code` names, or an InputError that lists the legal ones."""
        index = find_action(self.actions, code)
        if index is not None:
            return index
        place = f'after "{self.line}"' if self.words else "at the start"
        if not self.actions:
            raise InputError(f'There is no "{code[:40]}" {place}: the betting is over.')
        legal = ", ".join(action.word for action in self.actions)
        raise InputError(f'There is no "{code[:40]}" {place}: the actions there are {legal}.')

    def past_deals(self) -> Node:
        """This node or, where cards come next, the first one after them."""
        return self.children[0].past_deals() if self.kind is NodeKind.DEAL else self

    def past_forced(self) -> Node:
        """`Position.past_forced` for a line without cards: on to the next real decision, or the end."""
        node = self.past_deals()
        return node.children[0].past_forced() if node.is_forced else node

    def __repr__(self) -> str:
        return f"<{self.kind.value} node {self.line!r}>"


class BettingTree:
    """Raises an InputError if one of the spot's edits is not valid."""

    def __init__(self, spot: Spot) -> None:
        self.spot = spot
        self.root = Node(spot, first_state(spot), None, ())
        self._streets: dict[int, tuple[Node, ...]] = {}
        for key, lines in (("add", spot.edits.add), ("remove", spot.edits.remove)):
            for line in lines:
                try:
                    self._check_edit(line.split(), key)
                except InputError as error:
                    raise InputError(f'Cannot {key} "{line[:200]}". {error}', f"edits.{key}") from None

    def _check_edit(self, words: list[str], key: str) -> None:
        node = self.root
        for code in words:
            node = node.past_deals()
            if node.kind is NodeKind.DECISION and not node.actions:
                if key == "add":  # The removals are to blame, and are checked next.
                    return
                raise InputError("The edits leave the player no action there.")
            if find_action(node.actions, code) is None:
                removed = [action for action in node.omitted if action.rule == SizeRule.REMOVED.value]
                if find_action(removed, code) is not None:
                    return
                self._check_amount(node, code)
            node = node.children[node.action_index(code)]

    def _check_amount(self, node: Node, code: str) -> None:
        move, bounds = parse_move(normalise_action_code(code), self.spot.chip), node.wager_bounds
        if isinstance(move, int) and bounds and not bounds[0] <= move <= bounds[1]:
            min_total, max_total = map(self.spot.amount_text, bounds)
            raise InputError(f'"{code}" is not a legal amount: it must be from {min_total} to {max_total}.')

    def nodes(self, last_depth: int = 2) -> Iterator[Node]:
        """The nodes down to the end of that street, depth first."""
        pending = [self.root]
        while pending:
            node = pending.pop()
            yield node
            if node.kind is not NodeKind.DEAL or node.depth < last_depth:
                pending += reversed(node.children)

    def street_nodes(self, depth: int) -> tuple[Node, ...]:
        """The nodes of the spot's depth-th street, depth first."""
        if depth not in self._streets:
            self._streets[depth] = tuple(node for node in self.nodes(depth) if node.depth == depth)
        return self._streets[depth]

    def lines(self) -> list[str]:
        """Every terminal line, without cards."""
        return [node.line for node in self.nodes() if node.is_terminal]

    def find(self, line: str) -> Node:
        """The node after a line without cards."""
        node = self.root
        for code in line.split():
            node = node.past_deals()
            node = node.children[node.action_index(code)]
        return node

    def edits_without(self, line: str, edits: TreeEdits) -> TreeEdits:
        """`edits` with the line's last action taken out of this tree. An added one leaves no edit behind."""
        before_last, _, code = line.rpartition(" ")
        for added in ((), (before_last,)):
            with suppress(InputError):
                own = self.spot.edits.outside(line)
                tree = BettingTree(replace(self.spot, edits=TreeEdits(own.add + added, own.remove)))
                stays = find_action(tree.find(before_last).past_deals().actions, code) is not None
                kept = edits.outside(line)
                return TreeEdits(kept.add + added, (*kept.remove, line) if stays else kept.remove)
        return edits.with_removed(line)


def actor(node: Node) -> int:
    """Who acts at a decision."""
    if node.player is None:
        raise ValueError("Nobody acts at this node.")
    return node.player


def is_decision(node: Node) -> bool:
    return node.kind is NodeKind.DECISION


def within_street(node: Node) -> Iterator[Node]:
    """A node and all below it on its street, parents first."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if node.kind is NodeKind.DECISION:
            waiting.extend(reversed(node.children))


def walk_reach(
    start: Node,
    reach: AnyArray,
    player: int,
    strategy: Callable[[Node], AnyArray],
    descends: Callable[[Node], bool] = is_decision,
) -> Iterator[tuple[Node, AnyArray]]:
    """`start` and the nodes below it, depth first, each with the player's reach there.

    The walk goes on below the nodes that `descends` accepts: by default, to the end of the street. `strategy`
    gives (actions, *reach.shape) at the player's decisions. It is asked only after the decision is yielded,
    so the caller may still change that strategy. Dealt cards are the caller's to take out of `reach`.
    """
    waiting = [(start, reach)]
    while waiting:
        node, reach = waiting.pop()
        yield node, reach
        if descends(node):
            acts = is_decision(node) and node.player == player
            onward = reach * strategy(node) if acts else [reach] * len(node.children)
            waiting += zip(node.children[::-1], onward[::-1], strict=True)


# Lines and positions.


class LineStep(NamedTuple):
    """`choice` is the index of the action taken at `node` or, at a deal, the card."""

    node: Node
    dealt: Runout
    choice: int


@dataclass(frozen=True, slots=True)
class Position:
    """A node together with the cards dealt on the way to it."""

    deck: Deck = field(repr=False, compare=False)
    node: Node
    dealt: Runout = ()
    line: str = ""
    steps: tuple[LineStep, ...] = field(default=(), repr=False, compare=False)

    @property
    def board(self) -> tuple[int, ...]:
        """The cards on the table. A toy game has none."""
        return (*self.deck.board, *self.dealt) if self.deck.has_cards else ()

    @property
    def next_cards(self) -> tuple[int, ...]:
        """The cards that can be dealt here. There are none unless this is a deal."""
        return self.deck.next_cards(self.dealt) if self.node.kind is NodeKind.DEAL else ()

    @property
    def next_codes(self) -> list[str]:
        """What `child` accepts: the actions' codes, or the cards from the highest down."""
        cards = map(self.deck.card_name, reversed(self.next_cards))
        return [*(action.word for action in self.node.actions), *cards]

    def bets_in_reach(self) -> list[Position]:
        """The positions at which a player faces a bet or raise: this one, and those an action away."""
        near = (self, *(self.child(action.word) for action in self.node.actions))
        return [each for each in near if each.node.actions and each.node.to_call]

    def past_forced(self, runout: Runout = ()) -> Position:
        """Go on through all that leaves no choice: an only action, a card of `runout`, a toy's blank."""
        if self.node.is_forced:
            return self.child(self.node.actions[0].word).past_forced(runout)
        wanted = runout[len(self.dealt) :][:1] if self.deck.has_cards else self.next_cards
        card = next((card for card in wanted if card in self.next_cards), None)
        return self if card is None else self.child(self.deck.card_name(card)).past_forced(runout)

    def neighbouring_card(self, step: int, ranks: int, suits: int) -> int:
        """The card dealt at `step`, moved on by `ranks` and `suits` until it is one that is not out."""
        dealt, card = self.steps[step].dealt, self.steps[step].choice
        free = {card, *set(self.deck.next_cards(dealt)).difference(self.dealt)}
        while (card := 4 * ((card // 4 + ranks) % 13) + (card + suits) % 4) not in free:
            pass
        return card

    def child(self, code: str) -> Position:
        """The position after one more action or card."""
        node, dealt = self.node, self.dealt
        if node.kind is NodeKind.DEAL:
            choice = find_card(self.deck, dealt, code)
            child, code, dealt = node.children[0], self.deck.card_name(choice), (*dealt, choice)
        else:
            choice = node.action_index(code)
            child, code = node.children[choice], node.actions[choice].word
        steps = (*self.steps, LineStep(node, self.dealt, choice))
        return Position(self.deck, child, dealt, f"{self.line} {code}".lstrip(), steps)


def locate(tree: BettingTree, line: str) -> Position:
    position = Position(tree.spot.deck, tree.root)
    for code in line.split():
        position = position.child(code)
    return position


def positions_along(tree: BettingTree, line: str) -> list[Position]:
    """The root and the position after each step of `line`, as far as the tree has it."""
    path = [Position(tree.spot.deck, tree.root)]
    with suppress(InputError):
        for code in line.split():
            path.append(path[-1].child(code))
    return path


def street_lines(tree: BettingTree, line: str) -> list[str]:
    """Every decision of the street that `line` is on, after the same earlier streets and cards."""

    def decisions(position: Position) -> Iterator[str]:
        if position.node.actions:
            yield position.line
        for action in position.node.actions:
            yield from decisions(position.child(action.word))

    steps = locate(tree, line).steps
    start = max((index + 1 for index, step in enumerate(steps) if step.node.kind is NodeKind.DEAL), default=0)
    return list(decisions(locate(tree, " ".join(line.split()[:start]))))


def in_tree_order(tree: BettingTree, lines: Iterable[str]) -> list[str]:
    """Each line once, depth first. Those that the tree does not have are left out."""
    choices = {}
    for line in lines:
        with suppress(InputError):
            choices[line] = [step.choice for step in locate(tree, line).steps]
    return sorted(choices, key=choices.__getitem__)


def find_card(deck: Deck, dealt: Runout, code: str) -> int:
    """The card that `code` names among those that can follow `dealt`."""
    wanted = code.translate(SUIT_LETTERS).replace("10", "T").lower()
    cards = deck.next_cards(dealt)
    for card in cards:
        if deck.card_name(card).lower() == wanted:
            return card
    example = deck.card_name(cards[-1])
    raise InputError(f'"{code[:40]}" cannot be dealt here: name a card that is not out yet, like {example}.')


# The standard order of rows.


class StreetRows:
    """One row for each action of each of a player's decisions on a street, in depth-first order.

    A street's nodes are built only when it is asked for.
    """

    def __init__(self, tree: BettingTree) -> None:
        self._tree = tree
        self._streets: dict[int, _StreetIndex] = {}

    def decisions(self, depth: int, player: int) -> tuple[Node, ...]:
        return self._street(depth).decisions[player]

    def deals(self, depth: int) -> tuple[Node, ...]:
        return self._street(depth).deals

    def deal_rows(self, deals: Iterable[Node]) -> list[int]:
        """Where these deals are among those of their street."""
        return [self._street(deal.depth).deal_rows[deal] for deal in deals]

    def span(self, node: Node) -> slice:
        return self._street(node.depth).spans[node]

    def cumulative_span(self, node: Node) -> slice:
        """A decision's rows where each one's first action is left out, as in a stored strategy."""
        return self._street(node.depth).cumulative_spans[node]

    def cumulative_count(self, depth: int, player: int) -> int:
        return self.count(depth, player) - len(self.decisions(depth, player))

    def count(self, depth: int, player: int) -> int:
        return self._street(depth).counts[player]

    def has_more_nodes(self, depth: int, count: int) -> bool:
        """Whether the tree has over `count` nodes to the end of that street. It builds no more than that."""
        return any(islice(self._tree.nodes(depth), count, None))

    def _street(self, depth: int) -> _StreetIndex:
        if depth not in self._streets:
            self._streets[depth] = _StreetIndex(self._tree.street_nodes(depth))
        return self._streets[depth]


class _StreetIndex:
    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.deals = tuple(node for node in nodes if node.kind is NodeKind.DEAL)
        self.deal_rows = {deal: row for row, deal in enumerate(self.deals)}
        decisions = [node for node in nodes if node.kind is NodeKind.DECISION]
        self.decisions = [tuple(node for node in decisions if node.player == player) for player in PLAYERS]
        self.spans: dict[Node, slice] = {}
        self.cumulative_spans: dict[Node, slice] = {}
        self.counts = []
        for own in self.decisions:
            row = 0
            for before, node in enumerate(own):
                self.cumulative_spans[node] = slice(row - before, row - before + len(node.actions) - 1)
                self.spans[node] = slice(row, row + len(node.actions))
                row += len(node.actions)
            self.counts.append(row)
