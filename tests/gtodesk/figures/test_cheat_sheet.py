from dataclasses import replace

import pytest

import gtosolver as gto
from gtodesk.figures.cheat_sheet import PAPER, cheat_sheet
from gtodesk.figures.picture import Picture
from gtosolver.simplify import simplify_spot
from tests.support.cli import run_cli
from tests.support.pictures import page_texts, pdf_pages
from tests.support.solved import RIVER, spot_of

SPOT = spot_of(RIVER, title="<b>Mine</b>", river={"bet": "25%, 100%", "raise": "allin"})


@pytest.fixture(scope="module")
def result():
    return simplify_spot(SPOT, gto.IP, sizes=1, rules=3)


def words_on(sheet):
    return " ".join(page_texts(Picture(sheet), PAPER))


def test_the_sheet_has_each_rule_with_its_share_and_the_loss(result):
    sheet = cheat_sheet(result)
    words, shares = words_on(sheet), result.curve.shares(result.rules)
    for rule, share in zip(result.rules.rules, shares, strict=True):
        assert f"{rule.group} {rule.play_text} {share:.0%}" in words
    assert all(text in words for text in ("<b>Mine</b>", result.loss.text, "AKs"))
    assert ("Simplified play, not GTO" in words, "node lock" in words) == (True, False)
    (section,) = sheet.sections
    played = sum(share * rule.mix[-1] for rule, share in zip(section.rules, shares, strict=True))
    assert section.grid.view.frequencies[-1] == pytest.approx(played)
    assert sheet.table().column("Share").sum() == pytest.approx(1)


def test_eight_sections_of_eight_long_rules_fit_without_a_cut(result):
    sheet = cheat_sheet(result)
    (section,) = sheet.sections
    rule = replace(section.rules[0], group="Top pair with a jack kicker or better, with no heart")
    sheet = replace(sheet, sections=(replace(section, rules=(rule,) * 8),) * 8)
    words = words_on(sheet)
    assert (words.count(rule.group), words.count(section.loss)) == (64, 8)
    assert "…" not in words
    assert "AKs" not in words


@pytest.mark.parametrize(("ending", "flag"), [("pdf", "--rules"), ("svg", "--sizes"), ("png", "--rules")])
def test_the_command_writes_one_page(tmp_path, ending, flag):
    gto.save_spot(SPOT, tmp_path / "spot.toml")
    path = tmp_path / f"sheet.{ending}"
    assert run_cli("simplify", tmp_path / "spot.toml", "--hero", "ip", flag, 1, "--sheet", path).code == 0
    data = path.read_bytes()
    assert {"pdf": b"%PDF", "svg": b"&lt;b&gt;Mine", "png": b"\x89PNG"}[ending] in data
    assert ending != "pdf" or pdf_pages(path) == [(596, 842)]


@pytest.mark.parametrize(
    ("name", "message"), [("sheet.txt", "end it in .png"), ("no/sheet.pdf", "Cannot write")]
)
def test_a_bad_sheet_is_refused_before_the_spot_is_read(tmp_path, name, message):
    done = run_cli(
        "simplify", tmp_path / "absent.toml", "--hero", "ip", "--rules", 2, "--sheet", tmp_path / name
    )
    assert done.code
    assert message in done.err
