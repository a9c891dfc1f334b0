from dataclasses import replace
from itertools import count
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from gtodesk.figures.annotations import wrap
from gtodesk.figures.cheat_sheet import spot_facts
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.node_reports import ComparisonFigure
from gtodesk.figures.picture import (
    MAX_PIXELS,
    Canvas,
    Picture,
    PictureFormat,
    PictureSize,
    encode_picture,
    labels_in,
    render_image,
    save_picture,
)
from gtodesk.figures.study_sheet import PAPER, StudySheet
from gtodesk.figures.tables import TableFigure
from gtodesk.figures.theme import make_theme
from gtodesk.model.preferences import Units
from gtosolver.errors import Cancelled, InputError
from gtosolver.game import Lock
from gtosolver.progress import ProgressToken
from gtosolver.reports.compare import NodeComparison
from gtosolver.reports.node_report import find_hand, hand_table
from gtosolver.solution.view import StrategyOrigin
from tests.support.pictures import SVG, after, page_texts, pdf_pages, svg_texts

pytestmark = pytest.mark.quick

DARK = make_theme()
LINE = "x b50 c Ts x"


def grid(view, units=Units.CHIPS, caption="", highlight=None):
    return Picture(
        HandGrid(view, labels_in(view, units), view.actor, highlight=highlight), view, units, caption
    )


def svg(picture, *size):
    return encode_picture(picture, PictureFormat.SVG, Canvas.of(picture, PictureSize(*size)), DARK)


def test_a_strategy_picture_stands_alone(turn):
    view = turn.view(LINE)
    texts = svg_texts(svg(grid(view, caption="Bet or check?")))
    assert texts[:7] == ["BTN strategy", "Hand 7", "K", "8", "5", "3", "T"]
    assert after(texts, "Pot") == ["200"]
    line = ["BB", "Check", "BTN", "Bet 50% (50)", "BB", "Call", "River", "T", "BB", "Check", "BTN to act"]
    assert after(texts, "Turn", len(line)) == line
    assert after(texts, "Bet 50% (100)") == [f"{view.frequencies[1]:.1%}"]
    assert "Bet or check?" in texts
    reached = float(next(text for text in texts if text.startswith("Exploit")).split()[1].rstrip("%"))
    assert reached == pytest.approx(view.accuracy.exploitability_percent, abs=0.005)


def test_each_stack_is_what_its_player_has_behind_in_the_chosen_units(turn):
    texts = svg_texts(svg(grid(turn.view("b50"), Units.BIG_BLINDS)))
    amounts = [after(texts, name)[0] for name in ("Pot", "BB (OOP) stack", "BTN (IP) stack")]
    assert amounts == ["15 bb", "25 bb", "30 bb"]
    assert "Bet 50% (5 bb)" in texts


def test_a_highlighted_hand_shows_its_own_numbers(turn):
    view = turn.view("b50")
    hand, money = view.ranges[1].names.index("Ah4h"), labels_in(view, Units.CHIPS).money
    texts = svg_texts(svg(grid(view, highlight="Ah4h")))
    assert f"Call: {view.strategy[1, hand]:.1%}, EV {money.text(view.action_ev[1, hand])}" in texts
    assert f"Equity {view.ranges[1].equity[hand]:.1%} · EV {money.text(view.ranges[1].ev[hand])}" in texts


@pytest.mark.parametrize(
    ("typed", "name"), [("qs ks", "KsQs"), ("K♠Q♠", "KsQs"), ("qks", "KQs"), ("aa", "AA"), ("AhAs", "AsAh")]
)
def test_a_hand_is_found_however_it_is_spelt(turn, typed, name):
    assert find_hand(turn.view(), 0, typed) == name


@pytest.mark.parametrize("typed", ["KhQh", "AsAh", "72o", "KQ", "nonsense"])
def test_a_hand_that_is_dead_or_not_in_the_range_is_refused(turn, typed):
    with pytest.raises(InputError, match=f'BB cannot hold "{typed}"'):
        find_hand(turn.view("x x As"), 0, typed)


def test_doubtful_numbers_carry_their_warnings(turn):
    view = turn.view(LINE)
    assert not any("rare" in text or "again" in text for text in svg_texts(svg(grid(turn.view()))))
    doubtful = replace(view, line_frequency=0.0, origin=StrategyOrigin.RESOLVED, accuracy=None)
    words = " ".join(svg_texts(svg(grid(doubtful))))
    for warning in ("never taken", "lacks this strategy's river", "Exploitability not measured"):
        assert warning in words


def test_whatever_is_not_plain_gto_says_so(turn):
    def under_title(picture):
        return svg_texts(svg(picture))[2]

    view, locks = turn.view(), "With 1 node lock. This is not plain GTO."
    spot = replace(view.spot, locks=(Lock("b50", (("c", 1.0),)),))
    exploit = replace(view, spot=spot, departure="An exploit.")
    assert under_title(grid(view)) == "K"
    assert under_title(grid(replace(view, spot=spot))) == locks
    assert any("This is a quick solve" in text for text in svg_texts(svg(grid(replace(view, is_quick=True)))))
    assert under_title(replace(grid(exploit), view=view)) == "An exploit."
    labels = labels_in(view, Units.CHIPS)
    assert under_title(Picture(TableFigure("Sweep", hand_table(view, 0), labels), spot)) == locks
    pair = ComparisonFigure(NodeComparison((view, exploit), 0), (labels, labels), ("One", "Two"))
    assert under_title(Picture(pair, view)) == "Two: An exploit."
    [page] = StudySheet().pages(exploit, count(1))
    assert page_texts(page, PAPER)[2] == "An exploit."
    assert spot_facts(replace(labels, spot=spot), view.node).endswith(locks)


def test_users_text_stays_text_in_svg(turn):
    name, caption = '<b>&"é', '</text><script>x</script> font-size="1" &amp; \x01\x1b]]>'
    view = turn.view()
    view = replace(view, spot=replace(view.spot, names=(name, "IP"), title="<!-- \x02"))
    data = svg(grid(view, caption=caption))
    texts = svg_texts(data)
    assert {f"{name} strategy", "<!-- ", caption.replace("\x01\x1b", "")} <= set(texts)
    assert not list(ElementTree.fromstring(data).iter(f"{SVG}script"))


def test_svg_text_keeps_its_room_in_any_font(turn):
    texts = list(ElementTree.fromstring(svg(grid(turn.view()))).iter(f"{SVG}text"))
    ends = {each.text: float(each.get("x")) + float(each.get("textLength")) for each in texts}
    assert ends["GTO Desk"] == pytest.approx(620, abs=1)
    assert ends["Hand 7"] == pytest.approx(620, abs=1)


@pytest.mark.parametrize("dark", [True, False])
def test_png_and_svg_show_the_same_strategy_in_the_theme_asked_for(turn, dark):
    picture, theme = grid(turn.view("b50")), make_theme(dark)
    canvas = Canvas.of(picture, PictureSize(640))
    pixels = render_image(picture, canvas, theme)
    drawn = QImage(pixels.size(), pixels.format())
    with QPainter(drawn) as painter:
        QSvgRenderer(encode_picture(picture, PictureFormat.SVG, canvas, theme)).render(painter)
    sets = picture.figure.geometry(picture.room(canvas.box)).cell_rect(picture.figure.cell_named("55"))
    aces = picture.figure.geometry(picture.room(canvas.box)).cell_rect(0)
    for each in (pixels, drawn):
        assert each.pixelColor(2, 2) == theme.panel
        assert each.pixelColor(int(aces.left()) + 3, int(aces.bottom()) - 3) == theme.empty
        raised = theme.action(picture.view.actions[2])
        assert each.pixelColor(int(sets.left()) + 3, int(sets.bottom()) - 3) == raised


@pytest.mark.parametrize("size", [(200, 200), (1000, 400), (400, 1200)])
def test_every_format_has_the_size_asked_for(turn, tmp_path, size):
    paths = {form: tmp_path / f"牌谱 é.{form.name}" for form in PictureFormat}
    for path in paths.values():
        save_picture(grid(turn.view()), path, DARK, PictureSize(*size))
    assert QImage(str(paths[PictureFormat.PNG])).size().toTuple() == size
    assert QSvgRenderer(paths[PictureFormat.SVG].read_bytes()).defaultSize().toTuple() == size
    assert pdf_pages(paths[PictureFormat.PDF]) == [(0.75 * size[0], 0.75 * size[1])]


def test_a_long_caption_makes_the_picture_taller_and_loses_no_word(turn):
    words = [f"word{number}" for number in range(200)]
    plain, captioned = grid(turn.view()), grid(turn.view(), caption=" ".join(words))
    assert Canvas.of(captioned, PictureSize()).height > Canvas.of(plain, PictureSize()).height + 400
    assert Canvas.of(captioned, PictureSize(MAX_PIXELS)).height == MAX_PIXELS
    assert [
        word for text in svg_texts(svg(captioned)) if text[:4] == "word" for word in text.split()
    ] == words


def test_wrapping_keeps_blank_lines_long_words_and_wide_characters():
    assert wrap("a\r\n\r\nb", 100, 14) == ["a", "", "b"]
    text = "😀x" * 60
    lines = wrap(text, 100, 14)
    assert len(lines) > 5
    assert "".join(lines) == text


@pytest.mark.parametrize("width", [None, 555, 900])
def test_a_short_table_shows_every_row(turn, width):
    view = turn.view()
    rows = hand_table(view, 0)
    texts = svg_texts(svg(Picture(TableFigure("Combos", rows, labels_in(view, Units.CHIPS))), width))
    assert f"{rows.column('EV')[-1]:.2f}" in texts
    assert not any(text.endswith(" more") for text in texts)


def test_a_comparison_shows_both_boards_where_they_differ(turn):
    views = (turn.view("x x Ts"), turn.view("x x 2d"))
    labels = tuple(labels_in(view, Units.CHIPS) for view in views)
    texts = svg_texts(
        svg(Picture(ComparisonFigure(NodeComparison(views, 0), labels, ("One", "Two")), views[1]))
    )
    assert after(texts, "One", 5) == list("K853T")
    assert after(texts, "Two", 5) == list("K8532")
    assert sum("Exploitability" in text for text in texts) == 2


def test_a_cancelled_save_leaves_the_old_file(turn, tmp_path):
    def cancel(*_):
        raise Cancelled

    path = tmp_path / "old.svg"
    path.write_text("old")
    with pytest.raises(Cancelled):
        save_picture(grid(turn.view()), path, DARK, PictureSize(), ProgressToken(cancel))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
