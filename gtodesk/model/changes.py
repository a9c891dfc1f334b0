"""What a node lock or an exploit changes, in a player's words: headlines, and tables of the gain."""

import numpy as np

from gtodesk.model.labels import Labels, NodeLabels, labels_of, percent
from gtodesk.model.preferences import DASH, MoneyFormat
from gtosolver.analysis import GainReport, GainSource, SafeResponse
from gtosolver.game import Node, NodeKind, Position, Spot
from gtosolver.reports import (
    STREET_NAMES,
    Column,
    ColumnKind,
    LockEffect,
    NodeComparison,
    PlayChange,
    ReportTable,
    text_column,
)

_LEAST_MOVED = 0.001  # of the range, for a kind of hand to be listed as changed
_LEAST_KIND_SHARE = 0.005  # of a decision's gains and losses, for a kind to be named
_GAIN_HELP = (
    "What this adds to your EV over the whole game. A hand's gain counts at the first decision where it "
    "leaves GTO, with all that follows."
)


def play_text(play: PlayChange | None, labels: NodeLabels) -> str:
    """Such as "bets 53% → 81%"."""
    if play is None:
        return ""
    does = labels.does(play.size) if play.size else f"{play.kind.value}s"
    does += " pot," * does.endswith("%")
    before, after = (percent(share, decimals=0) for share in (play.before, play.after))
    return f"still {does} {after}" if before == after else f"{does} {before} → {after}"


def change_text(comparison: NodeComparison | None, subject: int | None = None) -> str:
    """The range's change, with the player's name unless that is the sentence's `subject` already."""
    if comparison is None or comparison.play_change is None:
        return ""
    labels, player = labels_of(comparison.views[1]), comparison.player
    text = play_text(comparison.play_change, labels)
    return text if player == subject else f"{labels.player(player)} {text}"


def lock_headline(effect: LockEffect, comparison: NodeComparison | None) -> str:
    """Such as "BTN gains 0.24 bb: bets 53% → 81%". The gain is over the whole game."""
    labels = Labels.for_spot(effect.roots[1].spot, effect.hero)
    gain = f"{labels.player(effect.hero)} {_gain_text(effect.gain, labels.money, effect.is_estimate)}"
    return ": ".join(filter(None, (gain, change_text(comparison, effect.hero))))


def exploit_headline(
    spot: Spot, hero: int, answer: SafeResponse, money: MoneyFormat, comparison: NodeComparison | None
) -> str:
    is_estimate, risk = not answer.value.exact, answer.value.risk_of(answer.outcome.worst_case)
    risked = (
        "at no risk"
        if money.text(risk) == money.text(0)
        else f"risking {'up to ' * is_estimate}{money.text(risk)}"
    )
    gain = f"{spot.names[hero]} {_gain_text(answer.gain, money, is_estimate)}, {risked}"
    return ": ".join(filter(None, (gain, change_text(comparison, hero))))


def _gain_text(gain: float, money: MoneyFormat, is_estimate: bool) -> str:
    if not np.isfinite(gain):
        return "has no EV yet"
    if (amount := money.text(abs(gain))) == money.text(0):
        return f"gains {'next to ' * is_estimate}nothing"
    return f"{'gains' if gain > 0 else 'loses'} {'about ' * is_estimate}{amount}"


def place_text(position: Position, labels: Labels) -> str:
    card = position.deck.card_name(position.dealt[-1]) if position.dealt and labels.has_cards else ""
    return labels.node(position.node, card) + _earlier_text(position.node, labels)


def _earlier_text(node: Node, labels: Labels) -> str:
    """The betting of the streets before, which tells apart decisions of one name."""
    while node.parent and node.parent.actions:
        node = node.parent
    deal = node.parent
    return f" ({STREET_NAMES[deal.street].lower()}: {_betting_text(deal, labels)})" if deal else ""


def _betting_text(node: Node, labels: Labels) -> str:
    return ", ".join(labels.short_action(action).lower() for _, action in node.street_actions())


def _source_name(node: Node, labels: Labels) -> str:
    if node.kind is not NodeKind.DEAL:
        return labels.node(node) + _earlier_text(node, labels)
    streets = " and ".join(STREET_NAMES[node.street + 1 :]).capitalize()
    return f"{streets}, after {_betting_text(node, labels)}{_earlier_text(node, labels)}"


def shown_sources(report: GainReport, money: MoneyFormat) -> tuple[GainSource, ...]:
    """Those whose gain does not round to nothing, or else the first."""
    return tuple(source for source in report.sources if _shows(source.gain, money)) or report.sources[:1]


def decisions_table(report: GainReport, labels: Labels) -> ReportTable:
    """The whole gain, and then its parts. Row `n + 1` is number `n` of the `shown_sources`."""
    rows, sources = [("Whole gain", report.total)], shown_sources(report, labels.money)
    rest = report.total - sum(source.gain for source in sources)
    rows += [(_source_name(source.node, labels), source.gain) for source in sources]
    rows += [("Other decisions", rest)] * _shows(rest, labels.money)
    names, gains = zip(*rows, strict=True)
    gain = Column("Gain", ColumnKind.MONEY_CHANGE, np.array(gains), _GAIN_HELP)
    return ReportTable((text_column("Where the gain comes from", names), gain), totals=1)


def kinds_table(comparison: NodeComparison, labels: NodeLabels) -> ReportTable:
    """The kinds of hands whose play changed, with the one that moves most of the range first."""
    kinds = [kind for kind in comparison.kind_changes if kind.moved >= _LEAST_MOVED]
    shares = np.array([kind.share for kind in kinds])
    return ReportTable(
        (
            text_column("Hands", [kind.name for kind in kinds]),
            Column(
                "Share", ColumnKind.SHARE, shares, "Of the range that comes here, as the mean of the two."
            ),
            text_column("Change", [play_text(kind.play, labels) for kind in kinds]),
        )
    )


def source_kinds_table(source: GainSource, labels: Labels) -> ReportTable:
    """One source's gain, and then its parts by kind of hand."""
    comparison = source.comparison if source.node.actions else None
    plays = {kind.name: kind.play for kind in comparison.kind_changes} if comparison else {}
    least = _LEAST_KIND_SHARE * sum(map(abs, source.kinds.values()))
    named = {
        name: gain for name, gain in source.kinds.items() if abs(gain) > least and _shows(gain, labels.money)
    }
    rest = source.gain - sum(named.values())
    rows = [("All hands", comparison.play_change if comparison else None, source.gain)]
    rows += [(name, plays.get(name), named[name]) for name in sorted(named, key=lambda name: -named[name])]
    rows += [("Other hands", None, rest)] * _shows(rest, labels.money)
    names, changes, gains = zip(*rows, strict=True)
    has_runouts = labels.has_cards and source.node.depth > 0
    texts = [play_text(play, labels) or DASH for play in changes]
    columns = (
        text_column("Hands", names),
        text_column("Change on this card" if has_runouts else "Change", texts),
        Column(
            "Gain, all cards" if has_runouts else "Gain", ColumnKind.MONEY_CHANGE, np.array(gains), _GAIN_HELP
        ),
    )
    return ReportTable(columns if comparison else columns[::2], totals=1)


def _shows(amount: float, money: MoneyFormat) -> bool:
    return money.text(abs(amount)) != money.text(0)
