"""The charts of a skill model."""

from collections.abc import Sequence

from gtodesk.drawing.axes import Scale
from gtodesk.drawing.lab.chart import MarkedChart, series
from gtodesk.drawing.lines import Curve
from gtosolver.games.skill.reports import SkillStudy

_X_LABEL = "The row player's rating lead"
_PERCENT = Scale(0, 100)


def mix_chart(title: str, study: SkillStudy, player: int, lead: float) -> MarkedChart:
    curves = study.curves
    areas = tuple(
        Curve(name, curves.differences, 100 * curves.mixes[player][:, index], series(index))
        for index, name in enumerate(study.model.names)
    )
    edges = tuple(phase.start for phase in curves.phases[1:])
    return MarkedChart(title, _X_LABEL, areas, y_scale=_PERCENT, stacked=True, rules=edges, cursor=lead)


def win_rate_chart(study: SkillStudy, pairings: Sequence[tuple[int, int]], lead: float) -> MarkedChart:
    names, leads = study.model.names, study.curves.differences
    rates = 100 * study.model.win_rates(leads)
    curves = [Curve("Equilibrium", leads, 100 * study.curves.win_rates, lambda theme: theme.text)]
    curves += [
        Curve(f"{names[row]} v {names[column]}", leads, rates[:, row, column], series(index))
        for index, (row, column) in enumerate(pairings)
    ]
    return MarkedChart(
        "The row player's win rate (%)", _X_LABEL, tuple(curves), y_scale=_PERCENT, cursor=lead
    )
