import pytest

from gtodesk.model.game_draft import GameDraft, kind_changes, players_changes, structure_changes
from gtodesk.model.preflop_texts import lock_text
from gtosolver.game import typical_structures

STRUCTURES = {name: each for group in typical_structures().values() for name, each in group.items()}


def test_seats_keep_their_stacks_sizes_and_calls_when_the_table_changes():
    keys = {"players": 4, "stacks": [10, 20, 30, 40], "open": {"co": 3, "SB": 4}, "limpers": ["CO", "SB"]}
    draft = GameDraft({"preflop": keys | {"straddle": 2}})
    draft.update(players_changes(draft, 2))
    assert draft.get("preflop") == {"players": 2, "stacks": [30, 40], "open": {"SB": 4}, "limpers": "SB"}
    draft.update(players_changes(draft, 3))
    assert draft.game.stacks == (30_000, 30_000, 40_000)


@pytest.mark.parametrize("name", STRUCTURES)
def test_every_typical_structure_makes_a_valid_game_and_cash_gets_its_rake_back(name):
    draft = GameDraft({"preflop": {"players": 6, "stacks": 25}, "rake": {"rate": "5%"}})
    draft.update(structure_changes(draft, structure := STRUCTURES[name]))
    assert draft.errors == []
    assert draft.game.tournament.players_left == structure.get(
        "players", len(structure.get("others", ())) + 2
    )
    draft.update(kind_changes(draft, False))
    assert (draft.game.tournament, float(draft.game.rake.rate)) == (None, 0.05)


def test_locks_read_as_sentences_whatever_a_file_holds():
    game = GameDraft({"preflop": {"players": 3, "stacks": 100}}).game
    light = {"seat": "BB", "facing": "open", "never": "raise", "except": "TT+"}
    assert lock_text(game, light) == "BB never three-bets against an open, except with TT+"
    mixed = {"line": "r2.5 f", "play": {"f": "25%", "c": "75%"}}
    assert lock_text(game, mixed) == "BB folds (25%) or calls (75%) after BTN opens to 2.5"
    assert all(lock_text(game, lock) for lock in (3, {}, {"line": 7, "play": 1, "never": {}, "facing": []}))
