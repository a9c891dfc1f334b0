"""The answer of Rules: the slider over its curve, the rules, and the simple strategy beside the full one."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSlider, QWidget

from gtodesk.figures.charts import Chart
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.simplify_charts import SimpleGrid, rules_chart
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.simplify_answers import rule_count_text, rules_answer, share_text
from gtodesk.pages.simplify.rule_list import RuleLine, RuleList
from gtodesk.widgets.basics import ElidedLabel, Label, container, hbox, named, vbox
from gtodesk.widgets.figure_views import FigureView, HandGridView, TableView
from gtodesk.widgets.result_view import ResultView
from gtosolver.simplify import RulesFound

HANDS, MISTAKES, CURVE = "Hands", "Mistakes", "Curve"

_SIDE_WIDTHS, _SIDE_SHARE = (300, 480), 0.31
_CHART_HEIGHTS, _CHART_SHARE = (170, 280), 0.38
_LEAST_HEIGHT_WITH_CHART = 400
_MOST_MISTAKES = 20
_MISTAKES = "The hands that lose most by the rules, against an opponent who does not adapt."
_NO_MISTAKES = "No hand loses much by these rules, against an opponent who does not adapt."
_LOCKED = "The hands that you have locked play as locked."


class RulesView(ResultView):
    """`count_chosen` carries a number of rules that the user slid to, or clicked on the curve."""

    count_chosen = Signal(int)

    def __init__(self) -> None:
        full, simple, mistakes, curve = HandGridView(), HandGridView(), TableView(), FigureView()
        chart = FigureView()
        for view in (full, simple, curve, chart):
            view.setMinimumSize(150, 60)
        names, caption = (
            (ElidedLabel(role="heading"), ElidedLabel("Simple", "heading")),
            ElidedLabel(role="muted"),
        )
        grids = [vbox(*each, spacing=2, grow=each[1:]) for each in zip(names, (full, simple), strict=True)]
        views = {
            HANDS: hbox(*grids, spacing=10, grow=grids),
            MISTAKES: vbox(caption, mistakes),
            CURVE: vbox(curve),
        }
        side = QWidget()
        super().__init__({name: container(each) for name, each in views.items()}, side)
        self.full, self.simple, self.mistakes, self.curve, self.chart = full, simple, mistakes, curve, chart
        self.slider, self.lines = named(QSlider(Qt.Orientation.Horizontal), "Number of rules"), RuleList()
        self._side, self._full_name, self._caption, self._count = (
            side,
            names[0],
            caption,
            Label(role="heading"),
        )
        self._found: RulesFound | None = None
        self._drawn: tuple[object, ...] = ()
        self._action: int | None = None  # whose range the grids draw
        self._lay_out()
        for grid in (full, simple):
            grid.action_picked.connect(self._pick_action)
        self.slider.valueChanged.connect(self.count_chosen)
        self.lines.lit_changed.connect(self._show_grids)
        for each in (self.chart, self.curve):
            each.clicked.connect(lambda point, view=each: self._pick_at(view, point))

    def show_found(self, found: RulesFound) -> None:
        self._found, sets = found, found.curve.sets
        self.say(*rules_answer(found))
        self._count.setText(rule_count_text(len(found.rules.rules)))
        self.slider.blockSignals(True)
        self.slider.setRange(1, len(sets[-1].rules))
        self.slider.setValue(found.count)
        self.slider.blockSignals(False)
        self.slider.setEnabled(len(sets) > 1)
        for each in (self.chart, self.curve):
            each.set_figure(rules_chart(found), found.spot)
        if (drawn := (found.curve, found.rules, preferences.units)) != self._drawn:
            self._drawn, self._action = drawn, None
            self._show_rules(found)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low page the curve leaves the slider, and becomes a view of its own."""
        is_low = self.height() < _LEAST_HEIGHT_WITH_CHART
        self.chart.setHidden(is_low)
        self.offer(CURVE, is_low)
        self._side.setFixedWidth(_within(_SIDE_SHARE * self.width(), *_SIDE_WIDTHS))
        self.chart.setMaximumHeight(_within(_CHART_SHARE * self.height(), *_CHART_HEIGHTS))

    def _lay_out(self) -> None:
        self._count.setMinimumWidth(56)
        self.slider.setPageStep(1)
        slider = hbox(self._count, self.slider, grow=[self.slider])
        slider.setContentsMargins(0, 0, 16, 0)  # so that it runs under the curve's points
        heading = hbox(Label("Follow the first rule that fits", "caption"), None, Label("Range ", "caption"))
        self._side.setLayout(
            vbox(self.chart, slider, heading, self.lines, spacing=4, grow=[self.chart, self.lines])
        )

    def _show_rules(self, found: RulesFound) -> None:
        curve, rules = found.curve, found.rules
        view, shares = curve.view(rules), curve.shares(rules)
        lines = [
            RuleLine(rule.text, share_text(share), [dict(rule.play).get(it.word, 0) for it in view.actions])
            for rule, share in zip(rules.rules, shares, strict=True)
        ]
        if (locked := 1 - sum(shares)) > 1e-6:
            lines.append(RuleLine(_LOCKED, share_text(locked), ()))
        self.lines.show_lines(lines, view.actions)
        self._full_name.setText("Full, from a quick solve" if curve.is_quick else "Full")
        wrong = curve.mistakes(rules, _MOST_MISTAKES)
        self._caption.setText(_MISTAKES if len(wrong) else _NO_MISTAKES)
        self.mistakes.set_figure(
            TableFigure("Mistakes of the rules", wrong, Labels.of(view, curve.hero)), view
        )
        self._show_grids()

    def _show_grids(self) -> None:
        if (found := self._found) is None:
            return
        curve, rules, row, hero = found.curve, found.rules, self.lines.lit, found.chosen.hero
        lit = (
            None if row is None else rules.places(found.spot, hero) == (row if row < len(rules.rules) else -1)
        )
        sides = (self.full, HandGrid, curve.view()), (self.simple, SimpleGrid, curve.view(rules))
        for grid, kind, view in sides:
            grid.set_figure(kind(view, Labels.of(view, hero), hero, action=self._action, chosen=lit), view)

    def _pick_action(self, action: int) -> None:
        self._action = None if action == self._action else action
        self._show_grids()

    def _pick_at(self, view: FigureView, point: QPointF) -> None:
        chart, found = view.figure, self._found
        if found and isinstance(chart, Chart) and (x := chart.x_at(view.box, point)) is not None:
            self.count_chosen.emit(
                min((len(it.rules) for it in found.curve.sets), key=lambda it: abs(it - x))
            )


def _within(value: float, least: int, most: int) -> int:
    return min(max(round(value), least), most)
