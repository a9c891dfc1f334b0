from functools import partial

import pytest

from gtodesk.model.preferences import Units, preferences
from tests.support.explorer import Explorer
from tests.support.solved import TURN


@pytest.fixture
def explore(qtbot, workspace):
    return partial(Explorer.alone, qtbot, workspace)


@pytest.fixture
def turn(explore):
    preferences.units = Units.CHIPS
    return explore({**TURN, "names": ["<b>BB", "BTN"], "big_blind": 10})
