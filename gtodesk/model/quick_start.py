"""Quick start: spots from the solved games, with the ranges that the user has put in place of theirs."""

from typing import Any

from gtodesk.model.draft import Draft, DraftTable, preset_changes, typed_names
from gtodesk.model.library import SavedItems, own_range_path
from gtodesk.model.tournament_draft import in_big_blinds, is_tournament, positive_number, typed_pair
from gtosolver.cards import PLAYER_KEYS
from gtosolver.game import SET_ASIDE
from gtosolver.io import nearest_situation
from gtosolver.preflop import PreflopSituation, PreflopSolution


def assigned_ranges(situation: PreflopSituation, library: SavedItems) -> dict[str, str]:
    """The user's own, by seat."""
    pairs = zip(situation.names, situation.slots, strict=True)
    return {seat: text for seat, slot in pairs if (text := library.get(own_range_path(slot)))}


def quick_start_changes(
    draft: Draft, situation: PreflopSituation, solution: PreflopSolution, library: SavedItems
) -> dict[str, Any]:
    """Changes that fill in a situation. Board, locks and models stay; whatever named the old amounts goes."""
    own = assigned_ranges(situation, library)
    table = situation.table(solution, own)
    stale = ["edits", "line", "hero", "hero_player", "toy", "rake", f"{SET_ASIDE}.rake"]
    rake = {f"{SET_ASIDE}.rake" if is_tournament(draft) else "rake": table.pop("rake", None)}
    changes = dict.fromkeys(stale) | table | rake | in_big_blinds(draft, table["stack"])
    return changes | {
        key: own[seat] for key, seat in zip(PLAYER_KEYS, situation.names, strict=True) if seat in own
    }


def situation_of(draft: Draft) -> PreflopSituation | None:
    """The game, seats and kind of pot that a draft is most like, if its players are named for seats."""
    big_blind = positive_number(draft.text("big_blind"))

    def blinds(*texts: str) -> float | None:
        least = min(filter(None, map(positive_number, texts)), default=None)
        return float(least / big_blind) if least and big_blind else None

    stack = blinds(draft.text("stack"), *typed_pair(draft, "tournament.stacks"))
    is_raked = bool(draft.text("rake.rate").strip("0.% "))
    return nearest_situation(
        draft.text("title"), typed_names(draft), blinds(draft.text("pot")), stack, is_raked
    )


def sizes_changes(draft: Draft, preset: DraftTable) -> dict[str, Any]:
    """Changes that load a size preset. Whether OOP may bet the flop follows from who raised last preflop.

    A caller who has no flop lead gets one only if the preset has flop bets of OOP's own. A preset that was
    saved from such a spot has shared flop bets and none for OOP, and it gives a raiser those of IP.
    """
    changes, situation = preset_changes(preset), situation_of(draft)
    sizes = Draft(changes)
    if situation is None:
        return changes
    if situation.oop_called:
        if draft.get("flop.oop_bet") == "" and sizes.get("flop.oop_bet") is None:
            changes["flop.oop_bet"] = ""
    elif sizes.get("flop.oop_bet") == "" and sizes.get("flop.bet") is not None:
        changes["flop.oop_bet"] = sizes.get("flop.ip_bet")
    return changes
