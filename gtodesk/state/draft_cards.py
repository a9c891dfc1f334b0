"""The board and the ranges of a draft, readable while other inputs are wrong."""

from gtodesk.state.draft import Draft
from gtosolver.errors import InputError
from gtosolver.poker.cards import cards_text, parse_cards
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.ranges import RangeRead, read_range

FLOP_CARDS, RIVER_CARDS = 3, 5


def cards_of(draft: Draft, key: str) -> tuple[int, ...]:
    """The cards under a key; none while its text cannot be read."""
    try:
        return parse_cards(draft.text(key))
    except InputError:
        return ()


def range_of(draft: Draft, player: int) -> RangeRead | None:
    try:
        return read_range(draft.text(PLAYER_KEYS[player]))
    except InputError:
        return None


def name_of(draft: Draft, player: int) -> str:
    return typed_names(draft)[player].strip() or PLAYER_KEYS[player].upper()


def typed_names(draft: Draft) -> list[str]:
    names = draft.get("names")
    return list(map(str, names)) if isinstance(names, list) and len(names) == 2 else ["", ""]


def picked_cards(draft: Draft) -> tuple[int, ...]:
    """The board, then the cards to follow after solving from the flop."""
    return tuple(dict.fromkeys(cards_of(draft, "board") + cards_of(draft, "runout")))


def toggled(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    """The cards after a click on one. The flop is sorted; turn and river keep their order."""
    if card in cards:
        cards = tuple(kept for kept in cards if kept != card)
    elif len(cards) < RIVER_CARDS:
        cards = (*cards, card)
    return (*sorted(cards[:FLOP_CARDS], reverse=True), *cards[FLOP_CARDS:])


def board_keys(cards: tuple[int, ...], from_flop: bool) -> dict[str, str | None]:
    cut = FLOP_CARDS if from_flop else len(cards)
    return {"board": cards_text(cards[:cut], " "), "runout": cards_text(cards[cut:], " ") or None}
