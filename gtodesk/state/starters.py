"""Ready-made inputs: the first example, and what Quick start fills in."""

from gtodesk.state.draft import Table
from gtosolver.spot.starters import SIX_MAX, PotType, Situation


def first_example() -> Table:
    """A real flop whose tree is small enough to solve in a few seconds."""
    situation = Situation(SIX_MAX, ("BTN", "BB"), PotType.THREE_BET)
    return {
        **situation.table(),
        "board": "Ks9h4h",
        "flop": {"oop_bet": "33%, 75%", "ip_bet": "50%", "raise": "allin"},
        "turn": {"bet": "66%", "raise": "allin", "donk": ""},
        "river": {"bet": "75%", "raise": "allin", "donk": ""},
        "rules": {"force_all_in": "20%"},
    }
