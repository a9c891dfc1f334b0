"""What a report over many flops comes to, in a sentence: by board, by kind of hand, and between sizes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gtodesk.model.labels import Labels, number, percent
from gtosolver.arrays import Floats
from gtosolver.batch import AggregateReport, AveragedHands, Standings, Texture
from gtosolver.cards import RANKS, CardEffect
from gtosolver.game import ActionKind, Node
from gtosolver.reports import ColumnKind, ReportTable, faces_bet

STRATEGY = "Strategy"
LEAST_SHARE = 0.03
"""A group that makes up less of the whole is never named as the extreme: it may be one odd flop."""

_NEVER = "The players never come this way on these flops."
_PLACES = {
    "Low": "7-high and lower boards",
    CardEffect.COMPLETES_FLUSH.value: "turns that complete a flush",
    CardEffect.PAIRS_BOARD.value: "turns that pair the board",
    CardEffect.COMPLETES_STRAIGHT.value: "turns that complete a straight",
    CardEffect.OVERCARD.value: "overcards",
    CardEffect.BRINGS_FLUSH_DRAW.value: "turns that bring a flush draw",
    CardEffect.BLANK.value: "blanks",
    **{rank: f"a turned {rank}" for rank in RANKS},
}
_whole_percent = partial(percent, decimals=0)


def measured(rows: ReportTable, measure: str) -> Floats:
    """A column's values. A strategy counts by its folds against a bet, and otherwise by its bets."""
    if measure != STRATEGY:
        return np.asarray(rows.column(measure), float)
    kinds = [action.kind for action in rows.actions]
    wanted = (ActionKind.FOLD,) if ActionKind.FOLD in kinds else (ActionKind.BET, ActionKind.RAISE)
    return np.asarray(rows.column(STRATEGY) @ np.array([kind in wanted for kind in kinds], float), float)


def board_answer(report: AggregateReport, groups: ReportTable | None, measure: str, labels: Labels) -> str:
    """Names the extremes among `groups`, or without them among the kinds of every texture."""
    tables = [report.table(texture) for texture in Texture] if groups is None else [groups]
    first, total = tables[0], float(measured(tables[0], measure)[0])
    if not first.column("Reached")[0] > 0:
        return _NEVER
    found: dict[str, float] = {}
    for table in tables:
        shares = table.column("Weight") * table.column("Reached") / first.column("Reached")[0]
        rows = list(zip(table.columns[0].values, measured(table, measure), shares, strict=True))[1:]
        common = {f"on {_place(name)}": value for name, value, share in rows if share >= LEAST_SHARE}
        found |= common if len(common) > 1 else {}
    if measure == STRATEGY:
        return f"{_play(report, total)}{_extremes(found, _whole_percent, 'most', 'least')}."
    kind = next(column.kind for column in first.columns if column.name == measure)
    text = labels.money.text if kind is ColumnKind.MONEY else partial(labels.value, kind)
    return f"{measure} is {text(total)} over {_flops(report)}{_extremes(found, text, 'highest', 'lowest')}."


def hands_answer(hands: AveragedHands, labels: Labels) -> str:
    """The play of whoever acts, with its extremes among made hands. For the other, the range's worth."""
    report, rows = hands.report, hands.category_table()
    total = report.table(Texture.SUITS)
    if not total.column("Reached")[0] > 0:
        return _NEVER
    if hands.player != report.node.player:
        name, ev = labels.player(hands.player), labels.money.text(report.ev[hands.player])
        equity, about = percent(report.equity[hands.player]), "about " * report.is_quick
        return f"{name} has {equity} equity and an EV of {about}{ev} over {_flops(report)}."
    assert rows.sections is not None
    is_named = (rows.sections == 0) & (rows.column("Share") >= LEAST_SHARE)
    named = zip(rows.columns[0].values[is_named], measured(rows, STRATEGY)[is_named], strict=True)
    found = {f"with {name.lower()}": value for name, value in named}
    play = _play(report, float(measured(total, STRATEGY)[0]))
    return f"{play}{_extremes(found, _whole_percent, 'most', 'least')}."


def sizes_answer(standings: Standings) -> str:
    who = standings.comparison.plan.spot.names[standings.comparison.player]
    if close := standings.too_close():
        return f"Too close to call for {who}: {' or '.join(f'“{name}”' for name in close)}."
    losses = next(column.values for column in standings.table().columns if not column.is_text)
    others = [each for each in zip(losses, standings.names, strict=True) if each[1] != standings.leader]
    (loss, second), is_quick = min(others), standings.is_quick
    return (
        f"{who} {'likely ' * is_quick}does best with “{standings.leader}”. "
        f"{'Next comes ' if len(others) > 1 else 'The other is '}“{second}”, "
        f"at an EV loss of {'about ' * is_quick}{number(loss)} {standings.unit}."
    )


def _play(report: AggregateReport, share: float) -> str:
    who, about = report.spot.names[report.node.player or 0], "about " * report.is_quick
    return f"{who} {_verb(report.node)} {about}{_whole_percent(share)} of the time over {_flops(report)}"


def _verb(node: Node) -> str:
    """What `measured` counts. An edit of the tree may have removed the fold."""
    return "folds" if faces_bet(node) else "raises" if node.to_call else "bets"


def _flops(report: AggregateReport) -> str:
    count = len(set(report.flops))
    return f"{'the turns of ' * (report.turns is not None)}{count:,} flop{'s' * (count != 1)}"


def _place(name: str) -> str:
    return _PLACES.get(name) or f"{name if name.endswith('-high') else name.lower()} boards"


def _extremes(found: dict[str, float], text: Callable[[float], str], most: str, least: str) -> str:
    """Nothing where there is no difference to see."""
    ranked = sorted((name for name in found if np.isfinite(found[name])), key=lambda name: -found[name])
    if not ranked or (top := text(found[ranked[0]])) == (bottom := text(found[ranked[-1]])):
        return ""
    return f": {most} {ranked[0]} ({top}), {least} {ranked[-1]} ({bottom})"
