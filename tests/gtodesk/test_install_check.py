import pytest

from gtodesk.install_check import check_preflop
from gtosolver.errors import InputError
from gtosolver.files import resource_path
from gtosolver.io import solved_games
from gtosolver.preflop import classes, flop_model


@pytest.mark.parametrize(
    ("module", "missing", "cause"),
    [
        (solved_games, "9-100-raked.gto", "Nine-max, 100 bb, raked"),
        (classes, "equities.npz", "equities.npz"),
        (flop_model, "flop_model.npz", "flop_model.npz"),
    ],
)
def test_a_missing_preflop_file_is_named(module, missing, cause, monkeypatch, tmp_path):
    assert "add up to the pot" in check_preflop()
    for cached in (
        solved_games.common_solution,
        classes.equity_tables,
        classes._shares,
        flop_model.flop_model,
    ):
        cached.cache_clear()
    monkeypatch.setattr(
        module,
        "resource_path",
        lambda *parts: tmp_path / missing if missing in parts else resource_path(*parts),
    )
    with pytest.raises(InputError, match=f"{cause}.*Install GTO Desk again"):
        check_preflop()
