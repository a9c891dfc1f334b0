"""Where populations that copy the more successful strategies end up."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from gtodesk.drawing.shapes import fill_polygon
from gtodesk.drawing.text import CENTRE, LEFT, RIGHT, columns_of, draw_text, rows_of
from gtodesk.theme.colours import Theme, with_alpha
from gtosolver.arrays import Floats
from gtosolver.games.matrix.game import COLUMN, ROW
from gtosolver.games.matrix.replicator import DURATION
from gtosolver.games.matrix.reports import SIDES, Analysis
from gtosolver.solution.reports.table import Column, Kind, Table

_ARROW_AFTER = 26  # pixels along a path


@dataclass(frozen=True, eq=False)
class ReplicatorFigure:
    """Three strategies make a triangle. Two make a share over time or, for two populations, a square."""

    analysis: Analysis
    paths: tuple[Floats, Floats]
    title: str = "Replicator dynamics"
    aspect: float = 1.7

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        game, (heading, rest) = self.analysis.game, rows_of(box, 16, gap=4)
        body, caption = rows_of(rest, -14, gap=4)
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        who = "One population plays itself" if game.is_symmetric else "Two populations play each other"
        marks = "Circles are equilibria" + ", filled if evolutionarily stable" * game.is_symmetric
        draw_text(painter, caption, f"{who}, and what earns more spreads. {marks}.", theme.muted, 11, CENTRE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if game.shape == (2, 2) and not game.is_symmetric:
            self._draw_square(painter, body, theme)
        else:
            players = (ROW,) if game.is_symmetric else (ROW, COLUMN)
            for player, part in zip(players, columns_of(body, len(players), 12), strict=True):
                draw = self._draw_triangle if game.shape[player] == 3 else self._draw_timeline
                draw(painter, part, player, theme)
        painter.restore()

    def table(self) -> Table:
        starts, times, _ = self.paths[ROW].shape
        columns = [
            Column("Start", Kind.NUMBER, np.repeat(np.arange(1.0, starts + 1), times)),
            Column("Time", Kind.NUMBER, np.tile(np.linspace(0, DURATION, times), starts)),
        ]
        for side, names, shares in zip(SIDES, self.analysis.game.names, self.paths, strict=True):
            columns += [
                Column(f"{side}: {name}", Kind.SHARE, shares[..., index].ravel())
                for index, name in enumerate(names)
            ]
        return Table(tuple(columns))

    def describe(self, box: QRectF, point: QPointF) -> str:
        return ""

    def _name(self, player: int, index: int) -> str:
        game = self.analysis.game
        return f"{SIDES[player]}: " * (not game.is_symmetric) + game.names[player][index]

    def _resting(self, player: int) -> Floats:
        """One population can rest only where both players use the same mix."""
        found, alone = self.analysis.equilibria.found, self.analysis.game.is_symmetric
        return np.array([each.mixes[player] for each in found if each.is_stable is not None or not alone])

    def _draw_triangle(self, painter: QPainter, box: QRectF, player: int, theme: Theme) -> None:
        side = min(box.width() - 20, (box.height() - 44) * 2 / math.sqrt(3))
        x, height = box.center().x(), side * math.sqrt(3) / 2
        top = box.center().y() - height / 2
        corners = np.array([(x, top), (x - side / 2, top + height), (x + side / 2, top + height)])
        painter.setPen(theme.faint)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(_polygon(corners))
        below = QRectF(x - side / 2 - 10, top + height + 6, side / 2 + 8, 16)
        labels = (QRectF(x - side / 2, top - 22, side, 16), below, below.translated(side / 2 + 12, 0))
        for index, (label, align) in enumerate(zip(labels, (CENTRE, LEFT, RIGHT), strict=True)):
            draw_text(painter, label, self._name(player, index), theme.muted, 11, align)
        self._draw_flow(painter, self.paths[player] @ corners, self._resting(player) @ corners, theme)

    def _draw_timeline(self, painter: QPainter, box: QRectF, player: int, theme: Theme) -> None:
        plot = box.adjusted(8, 22, -8, -22)
        self._draw_frame(painter, plot, player, theme)
        draw_text(
            painter, QRectF(plot.x(), plot.bottom() + 4, plot.width(), 16), "Time →", theme.faint, 11, RIGHT
        )
        shares, resting = self.paths[player][..., 0], self._resting(player)[:, 0]
        times = np.broadcast_to(np.linspace(0, 1, shares.shape[1]), shares.shape)
        self._draw_flow(painter, _in(plot, times, shares), _in(plot, resting * 0 + 1, resting), theme)

    def _draw_square(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        side = min(box.height() - 44, box.width() / 2)
        plot = QRectF(box.center().x() - side / 2, box.center().y() - side / 2, side, side)
        self._draw_frame(painter, plot, ROW, theme)
        room = (box.width() - side) / 2 - 10
        for index, (x, align) in enumerate(((plot.right() + 10, LEFT), (box.left(), RIGHT))):
            label = QRectF(x, plot.center().y() - 8, room, 16)
            draw_text(
                painter,
                label,
                f"Column: all {self.analysis.game.names[COLUMN][index]}",
                theme.muted,
                11,
                align,
            )
        paths = _in(plot, self.paths[COLUMN][..., 0], self.paths[ROW][..., 0])
        self._draw_flow(
            painter, paths, _in(plot, self._resting(COLUMN)[:, 0], self._resting(ROW)[:, 0]), theme
        )

    def _draw_frame(self, painter: QPainter, plot: QRectF, player: int, theme: Theme) -> None:
        game = self.analysis.game
        painter.setPen(theme.border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot)
        for name, y in zip(game.names[player], (plot.top() - 20, plot.bottom() + 4), strict=True):
            text = f"All {name}" if game.is_symmetric else f"{SIDES[player]}: all {name}"
            draw_text(painter, QRectF(plot.x(), y, plot.width(), 16), text, theme.muted, 11, CENTRE)

    def _draw_flow(self, painter: QPainter, paths: Floats, resting: Floats, theme: Theme) -> None:
        for path in paths:
            painter.setPen(QPen(with_alpha(theme.series(0), 0.75), 1))
            painter.drawPolyline(_polygon(path))
            _draw_arrow(painter, path, theme)
        found, alone = self.analysis.equilibria.found, self.analysis.game.is_symmetric
        stable = [each.is_stable for each in found if each.is_stable is not None or not alone]
        painter.setPen(QPen(theme.series(1), 2))
        for (x, y), is_stable in zip(resting.tolist(), stable, strict=True):
            painter.setBrush(theme.series(1) if is_stable else theme.panel)
            painter.drawEllipse(QPointF(x, y), 5, 5)


def _in(plot: QRectF, across: Floats, up: Floats) -> Floats:
    return np.stack([plot.left() + across * plot.width(), plot.bottom() - up * plot.height()], axis=-1)


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _draw_arrow(painter: QPainter, path: Floats, theme: Theme) -> None:
    travelled = np.cumsum(np.hypot(*np.diff(path, axis=0).T))
    if travelled[-1] < 6:
        return
    index = int(np.searchsorted(travelled, min(_ARROW_AFTER, travelled[-1] / 2)))
    step = QLineF(*path[index : index + 2].ravel().tolist())
    wings = [step.p2() + QLineF.fromPolar(8, step.angle() + turn).p2() for turn in (155, 205)]
    fill_polygon(painter, [step.p2(), *wings], theme.series(0))
