"""The betting of a draft, and the edits to single nodes of it."""

from gtodesk.state.draft import Draft
from gtodesk.state.draft_cards import FLOP_CARDS, cards_of
from gtosolver.spot.edits import Edits
from gtosolver.spot.reading import read_table
from gtosolver.spot.spot import Spot

_OF_THE_CARDS = ("lock", "model", "line", "hero", "runout")
_ANY_BOARD = ("As", "Kd", "9h", "7c", "5s")


def betting_spot(draft: Draft) -> Spot | None:
    """A spot with the draft's betting, even while its board or ranges are unfinished."""
    if draft.fitting_spot or draft.get("toy"):
        return draft.fitting_spot
    table = {key: value for key, value in draft.table().items() if key not in _OF_THE_CARDS}
    board = " ".join(_ANY_BOARD[: max(FLOP_CARDS, len(cards_of(draft, "board")))])
    return read_table(table | {"board": board, "oop": "22", "ip": "33"}).spot


def edits_of(draft: Draft) -> Edits:
    """As typed: with those that no longer fit."""
    lists = (draft.get(f"edits.{key}") for key in ("add", "remove"))
    return Edits(*(tuple(map(str, lines)) if isinstance(lines, list) else () for lines in lists))


def store_edits(draft: Draft, edits: Edits, label: str) -> None:
    draft.update({"edits.add": list(edits.add), "edits.remove": list(edits.remove)}, label)
