import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QFontInfo, QFontMetrics

from gtodesk.figures.theme import font, make_theme

pytestmark = pytest.mark.quick

THEMES = [make_theme(dark, blind) for dark in (True, False) for blind in (True, False)]
DEUTAN = np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]])
PROTAN = np.array([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]])
WHITE_BALANCED_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def luminance(colour):
    channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]]
    return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]


def contrast(first, second):
    low, high = sorted((luminance(first), luminance(second)))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("theme", THEMES)
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    inks = [theme.text, theme.muted, theme.good, theme.warning, theme.danger, *map(theme.suit, range(4))]
    inks += map(theme.player, (0, 1))
    assert min(contrast(ink, theme.panel) for ink in inks) >= 4.5


def cielab(colour, eyes):
    rgb = np.array(colour.getRgbF()[:3])
    seen = np.clip(eyes @ np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), 0, 1)
    x, y, z = np.cbrt(WHITE_BALANCED_XYZ @ seen)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES)
def test_the_players_colours_are_far_from_every_action_and_from_each_other(theme):
    kinds = [("f", 0), ("x", 0), ("a", 0), *(("b", tenths / 10) for tenths in range(1, 21))]
    actions = [theme.action(SimpleNamespace(word=word, pot_share=share)) for word, share in kinds]
    for eyes in [np.eye(3), *[DEUTAN, PROTAN] * theme.colour_blind]:
        for player in (0, 1):
            own, others = cielab(theme.player(player), eyes), [*actions, theme.player(1 - player)]
            assert min(np.linalg.norm(own - cielab(other, eyes)) for other in others) > 18


def test_colour_blind_bets_are_ordered_by_lightness_alone():
    bets = [SimpleNamespace(word="b1", pot_share=share) for share in (0.25, 0.5, 0.75, 1.5)]
    actions = [*bets, SimpleNamespace(word="a9", pot_share=0.5)]
    levels = [luminance(make_theme(colour_blind=True).action(action)) for action in actions]
    assert all(lighter > 1.25 * darker for lighter, darker in itertools.pairwise(levels))


def test_the_bundled_font_is_used_and_has_suits():
    assert QFontInfo(font()).family() == "Inter"
    assert all(QFontMetrics(font()).inFontUcs4(ord(suit)) for suit in "♠♥♦♣")
