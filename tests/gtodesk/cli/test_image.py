import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from gtodesk.figures.theme import make_theme
from gtosolver.game.spot_file import table_text
from gtosolver.io.session import Session, save_session
from gtosolver.solution.solution import solve
from tests.support.cli import run_cli
from tests.support.pictures import after, pdf_pages, svg_texts
from tests.support.solved import DATA, TURN, spot_of
from tests.support.worked_spots import WIGGLE_ROOM

TOY = DATA / "sessions" / "1-toy.gto"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path, table = tmp_path_factory.mktemp("image") / "río.gto", {**TURN, "hero": "AsAh"}
    with solve(spot_of(table), 0, 20, threads=1) as solution:
        save_session(Session(table, solution, notes={"b50": "Never fold sets."}), path)
    return path


@pytest.fixture
def draw(tmp_path):
    def texts(*arguments):
        result = run_cli("image", *arguments, "-o", tmp_path / "out.svg")
        assert (result.code, result.out) == (0, ""), result.err
        return svg_texts((tmp_path / "out.svg").read_bytes())

    return texts


def test_it_needs_no_display(session, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    flags = ["-o", tmp_path / "a.png", "--size", "800x600", "--theme", "light"]
    subprocess.run([sys.executable, "-m", "gtodesk", "image", session, *flags], env=environment, check=True)
    picture = QImage(str(tmp_path / "a.png"))
    assert picture.size().toTuple() == (800, 600)
    assert picture.pixelColor(0, 0) == make_theme(False).panel


@pytest.mark.quick
def test_the_legend_agrees_with_show(session, draw):
    shown = run_cli("show", session, "--line", "b50", "--json").json
    texts = draw(session, "--line", "b50", "--caption", "Well?")
    assert [after(texts, name)[0] for name in ("Fold", "Call")] == [
        f"{f:.1%}" for f in shown["frequencies"][:2]
    ]
    assert "Well?" in texts


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--risk", 1], "Exploit by IP of OOP's node locks. This is not plain GTO."),
        (["--model", "Fish 2"], "Safest exploit by IP of OOP's model “Fish 2”. This is not plain GTO."),
    ],
)
def test_a_saved_exploit_says_what_it_is(tmp_path, draw, flags, said):
    table = WIGGLE_ROOM | {"names": ["OOP", "IP"], "lock": WIGGLE_ROOM["model"][0]["lock"]}
    (spot := tmp_path / "spot.toml").write_text(table_text(table), "utf-8")
    assert run_cli("exploit", spot, "--hero", "ip", *flags, "-o", saved := tmp_path / "a.gto").code == 0
    for view in ("strategy", "ranges", "combos"):
        assert said in " ".join(draw(saved, "--view", view)[:4])


@pytest.mark.quick
def test_an_uncalled_bet_is_back_in_its_makers_stack(session, draw):
    texts = draw(session, "--line", "b50 a300 f")
    assert [after(texts, name)[0] for name in ("Pot", "OOP stack", "IP stack")] == ["200", "250", "250"]


@pytest.mark.parametrize(
    ("flags", "title"),
    [
        (["--view", "ev", "--player", "ip"], "IP EV"),
        (["--view", "equity", "--line", "x"], "IP equity"),
        (["--view", "eqr"], "OOP equity realisation"),
        (["--view", "ranges"], "Both ranges"),
        (["--view", "combos"], "OOP combos"),
        (["--view", "categories"], "OOP categories"),
        (["--view", "runouts", "--line", "x x"], "OOP strategy by card"),
        (["--view", "runouts", "--line", "x x", "--player", "ip"], "IP equity (%) by card"),
        (["--view", "runouts", "--line", "x x 2c x"], "IP strategy by card"),
        (["--view", "blockers", "--line", "b50"], "How a card in your hand shifts IP's folds"),
        (["--view", "convergence"], "Exploitability (%)"),
        (["--line", "b50 f", "--units", "pot"], "OOP wins"),
        (["--line", "b50 a300 c"], "River to come"),
    ],
)
def test_each_view(session, draw, flags, title):
    assert any(text.startswith(title) for text in draw(session, *flags))


def test_the_hero_is_highlighted_unless_another_hand_or_none_is_asked_for(session, draw):
    equity = run_cli("show", session, "--json").json["hands"]["oop"]
    for flags, hands in (([], ["AsAh"]), (["--hand", "qdkd"], ["KdQd"]), (["--hand", ""], [])):
        found = [text.split()[1] for text in draw(session, *flags) if text.startswith("Equity ")]
        assert found == [f"{equity[hand]['equity']:.1%}" for hand in hands]


def test_a_toy_game(draw, tmp_path):
    assert {"5 against 4 hands", "Bet 50% (5)"} <= set(draw(TOY, "--hand", "3"))
    assert run_cli("image", TOY, "--sheet", "street", "-o", tmp_path / "toy.pdf").code == 0
    assert len(pdf_pages(tmp_path / "toy.pdf")) == 4
    assert "no cards" in run_cli("image", TOY, "--view", "blockers", "-o", tmp_path / "toy.png").err


@pytest.mark.parametrize(
    ("flags", "pages"),
    [(["street"], 6), (["notes"], 1), (["lines", "--line", "x", "--line", "x x Ts", "--hand", "55"], 2)],
)
def test_sheets(session, tmp_path, flags, pages):
    assert run_cli("image", session, "-o", tmp_path / "s.pdf", "--sheet", *flags).code == 0
    assert len(pdf_pages(tmp_path / "s.pdf")) == pages


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_another_reader_finds_the_note_on_its_page(session, tmp_path):
    run_cli("image", session, "-o", tmp_path / "s.pdf", "--sheet", "street")
    pages = subprocess.check_output(["pdftotext", tmp_path / "s.pdf", "-"], encoding="utf-8").split("\f")
    assert [index for index, page in enumerate(pages) if "Never fold sets." in page] == [4]


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("a.jpg", [], ".png, .svg or .pdf"),
        ("missing/a.png", [], "Cannot write"),
        ("a.png", ["--line", "b77"], "b77"),
        ("a.png", ["--line", "x", "--line", "b50"], "--sheet lines"),
        ("a.png", ["--size", "big"], "not a size"),
        ("a.png", ["--size", "0"], "200 to 8000"),
        ("a.png", ["--size", "800x99999"], "200 to 8000"),
        ("a.png", ["--hand", "72o"], 'cannot hold "72o"'),
        ("a.png", ["--hand", "AA", "--view", "ranges"], "goes with a grid"),
        ("a.png", ["--view", "runouts"], "end of a street"),
        ("a.png", ["--view", "blockers"], "ends in a bet"),
        ("a.png", ["--units", "bb"], "big_blind"),
        ("a.png", ["--sheet", "street"], "must end in .pdf"),
        ("a.pdf", ["--sheet", "street", "--size", "800"], "A4"),
        ("a.pdf", ["--sheet", "street", "--line", "b50 a300 c Ts"], "no pages"),
        ("a.pdf", ["--sheet", "street", "--caption", "word " * 2000], "Shorten"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(session, tmp_path, name, flags, cause):
    result = run_cli("image", session, "-o", tmp_path / name, *flags)
    assert result.code == 2
    assert cause in result.err
    assert not list(tmp_path.iterdir())


def test_a_preflop_node_is_drawn_with_its_game_line_and_accuracy(draw):
    texts = " ".join(draw("hu-100bb", "--line", "r2.5", "--hand", "kk"))
    for words in (
        "BB strategy",
        "Heads-up, 100 bb",
        "SB Raise 2.5",
        "Best responses gain",
        "EVs are estimates",
    ):
        assert words in texts
    assert "SB range" in draw("hu-100bb", "--line", "r2.5", "--seat", "sb")


def test_all_preflop_charts_make_a_pdf_and_flags_that_do_not_apply_are_refused(session, tmp_path):
    path = tmp_path / "charts.pdf"
    assert run_cli("image", "hu-100bb", "--sheet", "charts", "--threshold", "100%", "-o", path).code == 0
    assert len(pdf_pages(path)) == 1
    refusals = {
        ("hu-100bb", "--view", "runouts"): "Before the flop",
        ("hu-100bb", "--seat", "CO"): "not a seat",
        ("hu-100bb", "--sheet", "charts", "--threshold", "0%"): "threshold is from",
        (session, "--sheet", "charts"): "only a spot after the flop",
    }
    for arguments, cause in refusals.items():
        assert cause in run_cli("image", *arguments, "-o", path).err
