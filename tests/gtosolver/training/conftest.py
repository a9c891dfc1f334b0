import pytest

from tests.support.solved import RIVER, TURN
from tests.support.training import save_solved


@pytest.fixture(scope="session")
def river_file(tmp_path_factory):
    return save_solved(RIVER, tmp_path_factory.mktemp("drills") / "river.gto")


@pytest.fixture(scope="session")
def turn_file(tmp_path_factory):
    return save_solved(TURN, tmp_path_factory.mktemp("drills") / "turn.gto")
