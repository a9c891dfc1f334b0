"""The parts of a solution's index entry that both the writer and the reader must spell the same way."""

from typing import Any

from gtosolver.engine.accuracy import Accuracy
from gtosolver.engine.rows import StreetRows
from gtosolver.poker.deck import PLAYER_KEYS, PLAYERS, Deck, Runout

KEEPS = ("flop", "turn", "river")


def accuracy_entry(accuracy: Accuracy) -> dict[str, Any]:
    return {
        "iteration": accuracy.iteration,
        "ev": [float(value) for value in accuracy.ev],
        "best_response": [float(value) for value in accuracy.best_response],
        "exploitability_percent": float(accuracy.exploitability_percent),
    }


def read_accuracy(entry: Any) -> Accuracy:
    (oop, ip), (oop_best, ip_best) = map(float, entry["ev"]), map(float, entry["best_response"])
    return Accuracy(
        int(entry["iteration"]), (oop, ip), (oop_best, ip_best), float(entry["exploitability_percent"])
    )


def hands_entry(deck: Deck) -> list[list[str]]:
    return [list(deck.hand_names(player)) for player in PLAYERS]


def lines_entry(rows: StreetRows, depth: int) -> dict[str, Any]:
    """What each row of a street's blocks belongs to."""
    decisions = {
        PLAYER_KEYS[player]: [
            [" ".join(node.words), [action.word for action in node.actions]]
            for node in rows.decisions(depth, player)
        ]
        for player in PLAYERS
    }
    return {**decisions, "deals": [" ".join(node.words) for node in rows.deals(depth)]}


def runout_key(deck: Deck, dealt: Runout) -> str:
    return " ".join(map(deck.card_name, dealt))
