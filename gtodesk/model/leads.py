"""Whether OOP may lead on a street.

On the spot's first street that is OOP's own list of bets. Later it is the donk list, for a lead after calling
the last bet of the street before.
"""

from gtodesk.model.draft import FLOP_CARDS, Draft, betting_spot, cards_of, players_differ, size_key
from gtosolver.cards import IP, OOP
from gtosolver.game import STREET_KEYS, BettingTree

_USUAL_LEAD = "33%"


def first_street(draft: Draft) -> int:
    spot = draft.fitting_spot
    picked = len(cards_of(draft, "board")) - FLOP_CARDS
    return spot.first_street if spot else min(max(picked, 0), len(STREET_KEYS) - 1)


def may_lead(draft: Draft, street: str) -> bool:
    is_donk = not _is_first(draft, street) and draft.has(f"{street}.donk")
    return bool(draft.text(f"{street}.donk").strip() if is_donk else _bets(draft, street, OOP))


def lead_changes(draft: Draft, street: str, is_allowed: bool) -> dict[str, str | None]:
    """A lead takes the sizes that are there: OOP's, or else IP's."""
    key = f"{street}.oop_bet" if _is_first(draft, street) else f"{street}.donk"
    if not is_allowed:
        return {key: ""}
    inherited = draft.text(f"{street}.bet").strip() if _is_first(draft, street) else _bets(draft, street, OOP)
    return {key: None if inherited else _bets(draft, street, IP) or _USUAL_LEAD}


def needs_two_lists(draft: Draft) -> bool:
    """Whether the players' sizes differ by more than that OOP may not lead on the first street."""
    street = STREET_KEYS[first_street(draft)]
    return players_differ(draft, but=None if may_lead(draft, street) else f"{street}.oop_bet")


def lead_warning(draft: Draft) -> str:
    """For a first street on which OOP has no sizes, and may bet all the same."""
    street = STREET_KEYS[first_street(draft)]
    if may_lead(draft, street) or (spot := betting_spot(draft)) is None:
        return ""
    rules = {action.rule for action in BettingTree(spot).root.actions}
    if "add_all_in" in rules:
        return f"OOP may still lead all-in on the {street}: see Add all-in, under Advanced."
    return f"An edit of the tree still lets OOP lead on the {street}." if "edits.add" in rules else ""


def _is_first(draft: Draft, street: str) -> bool:
    return street == STREET_KEYS[first_street(draft)]


def _bets(draft: Draft, street: str, player: int) -> str:
    return draft.text(size_key(draft, street, "bet", player)).strip()
