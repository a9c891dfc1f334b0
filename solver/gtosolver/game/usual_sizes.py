"""The bet sizes of a spot that was given none."""

from typing import Any


def default_sizes(*, oop_called: bool = False, one_size: bool = False) -> dict[str, Any]:
    """The street and rule tables of a spot that has no others: two bets a street, or else `one_size`.

    They have no donk bets, so OOP has no bet on the flop after calling the last raise before it.
    """
    flop, turn, river = ("33%", "66%", "75%") if one_size else ("33%, 75%", "50%, 125%", "50%, 125%")
    return {
        "flop": {"bet": flop, "raise": "60%"} | ({"oop_bet": ""} if oop_called else {}),
        "turn": {"bet": turn, "raise": "60%", "donk": ""},
        "river": {"bet": river, "raise": "60%", "donk": ""},
        "rules": {"add_all_in": "150%", "force_all_in": "20%"},
    }
