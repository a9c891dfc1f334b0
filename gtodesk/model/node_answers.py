"""The answer at a node, in words: what the player does, with which hands, and the price of a bet."""

import math
from typing import NamedTuple

import numpy as np

from gtodesk.model.labels import WAGER_KINDS, Labels, NodeLabels, percent, short_number
from gtodesk.model.preferences import DASH
from gtosolver.arrays import Floats
from gtosolver.game import NodeKind
from gtosolver.reports import VALUE_EQUITY, AnyView, ColumnKind, Play, bet_price, kinds_of_hands, plays
from gtosolver.solution import NodeView

_NOTICEABLE = 0.005  # Less would read as 0%.
_MOST_KINDS = 4
_COUNTED = ("house", "straight", "set", "overpair", "pocket pair", "draw", "gutshot")


class Answer(NamedTuple):
    headline: str
    lines: list[str]


class Fact(NamedTuple):
    name: str
    value: str
    remark: str
    meaning: str


def whole_percent(fraction: float) -> str:
    return percent(fraction, decimals=0)


def answer_at(view: AnyView, labels: NodeLabels, player: int, action: int | None = None) -> Answer:
    """About that player's range or, if it is their turn, the part of it that takes `action`."""
    name, hands, kinds = labels.player(player), view.ranges[player], kinds_of_hands(view, player)
    names = [_spoken(each) if labels.has_cards else f"“{each}”" for each in kinds.names]
    if player != view.actor:
        ev = labels.value(ColumnKind.MONEY, hands.total_ev)
        headline = f"{name} has {whole_percent(hands.total_equity)} equity, and an EV of {ev}"
        headline = headline if math.isfinite(hands.total_equity) else f"{name}'s range"
        return Answer(headline.replace(f", and an EV of {DASH}", ""), _made_of(names, kinds.share))
    if not np.isfinite(view.frequencies).all():
        return Answer(f"{name} to act", [])
    if action is not None:
        often = whole_percent(view.frequencies[action])
        headline = f"{name} {labels.does(view.actions[action])} with {often} of the range"
        is_taken = view.frequencies[action] >= _NOTICEABLE
        return Answer(headline, _made_of(names, kinds.share * kinds.strategy[action]) * bool(is_taken))
    made = [play for play in plays(view, kinds) if play.frequency >= _NOTICEABLE]
    if len(made) == 1:
        return Answer(f"{name} {_verb(view, labels, made[0])} the whole range", _sizes(view, labels, made))
    parts = [f"{_verb(view, labels, play)} {whole_percent(play.frequency)}" for play in made]
    spoken = dict(zip(kinds.names, names, strict=True))
    lines = [
        f"{_verb(view, labels, play).capitalize()} "
        + (
            ", ".join(f"{spoken[kind]} {whole_percent(often)}" for kind, often in play.typical)
            or "all kinds alike"
        )
        for play in made
    ]
    return Answer(f"{name} {', '.join(parts[:-1])} and {parts[-1]}", lines + _sizes(view, labels, made))


def _verb(view: AnyView, labels: NodeLabels, play: Play) -> str:
    """A call before the flop may be a limp."""
    return f"{play.kind.value}s" if play.kind in WAGER_KINDS else labels.does(view.actions[play.actions[0]])


def _spoken(kind: str) -> str:
    """
    >>> [_spoken(kind) for kind in ("Set", "Flush", "Top pair", "Flush draw", "Suited Ax")]
    ['sets', 'flushes', 'top pair', 'flush draws', 'suited Ax']
    """
    text = kind[0].lower() + kind[1:]
    return text + ("es" if text.endswith("flush") else "s" * text.endswith(_COUNTED))


def _sizes(view: AnyView, labels: NodeLabels, made: list[Play]) -> list[str]:
    """The main size, where there is a choice of them."""
    play = made[0]
    if play.kind not in WAGER_KINDS or len(play.actions) < 2:
        return []
    main = max(play.actions, key=lambda index: view.frequencies[index])
    share = whole_percent(view.frequencies[main] / play.frequency)
    return [f"Main size: {labels.action(view.actions[main])}, in {share} of {play.kind.value}s"]


def _made_of(names: list[str], weights: Floats) -> list[str]:
    weights = np.nan_to_num(weights)
    if not weights.sum() > 0:
        return []
    shares = weights / weights.sum()
    rows = [row for row in np.argsort(-shares, kind="stable")[:_MOST_KINDS] if shares[row] >= _NOTICEABLE]
    return ["Made of " + ", ".join(f"{whole_percent(shares[row])} {names[row]}" for row in rows)]


def situation_text(view: NodeView, labels: Labels) -> str:
    node = view.node
    if node.kind is NodeKind.FOLD and node.player is not None:
        return f"{labels.player(1 - node.player)} wins {labels.chips(node.contested_pot)}"
    return "Showdown" if node.is_terminal else labels.node(node)


def price_facts(view: NodeView, labels: Labels, action: int | None = None) -> tuple[str, list[Fact]]:
    """Which bet they are about, and its pot odds, minimum defence and ratio of value to bluffs."""
    if (price := bet_price(view, action)) is None:
        return "", []
    node, bettor, caller = price.facing, labels.player(price.bettor), labels.player(1 - price.bettor)
    bet, is_faced = node.street_actions()[-1][1], node is view.node
    needed, in_chips = whole_percent(node.equity_needed), whole_percent(node.pot_odds)
    cause = "ICM" if view.spot.tournament else "rake"
    odds = Fact(
        "Pot odds",
        needed,
        f"{in_chips} without {cause}"
        if needed != in_chips
        else f"{short_number(round(node.pot / node.to_call, 1))} to 1",
        f"The equity that {caller} needs to call, if that ends the betting and nobody ties.",
    )
    defence = Fact(
        "Minimum defence",
        whole_percent(price.minimum_defence),
        f"{caller} defends {whole_percent(price.defence)}" if is_faced else f"for {caller}",
        f"How often {caller} must call or raise so that a bluff with no equity gains nothing. GTO often "
        "defends less: bluffs have equity before the river, and a weak range cannot afford it.",
    )
    ratio = Fact(
        "Value to bluffs",
        _ratio_text(price.value_share),
        f"{whole_percent(1 - price.value_share)} bluffs" if math.isfinite(price.value_share) else "",
        f"Of the hands with which {bettor} makes this {bet.kind.value}, value has at least "
        f"{VALUE_EQUITY:.0%} equity against {caller}'s whole range here. The rest, draws too, are bluffs.",
    )
    about = f"Facing {bettor}'s {labels.action(bet)}" if is_faced else f"If {bettor} {labels.does(bet)}"
    return about, [odds, defence, ratio]


def _ratio_text(value_share: float) -> str:
    if not math.isfinite(value_share):
        return DASH
    if not _NOTICEABLE <= value_share <= 1 - _NOTICEABLE:
        return "All value" if value_share > 0.5 else "All bluffs"
    odds = value_share / (1 - value_share)
    return f"{short_number(round(odds, 1))} : 1" if odds >= 1 else f"1 : {short_number(round(1 / odds, 1))}"
