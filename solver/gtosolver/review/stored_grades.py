"""One hand in the database: reading its history and decisions, and storing its grades and trails."""

import sqlite3

import msgspec

from gtosolver.errors import InputError
from gtosolver.histories.hand import decode_hand
from gtosolver.histories.reading import ReadHand
from gtosolver.review.database import Damaged, HandDatabase, records
from gtosolver.review.decisions import CAVEAT_SEPARATOR, Decision, Reason
from gtosolver.review.flop_grades import FlopTask
from gtosolver.review.trails import Watched


def stored_hand(data: bytes) -> ReadHand:
    """For use within a transaction. It was checked when it was stored, so a fault now is damage."""
    try:
        return ReadHand.of(decode_hand(data))
    except (InputError, LookupError, ArithmeticError) as error:
        raise Damaged("a stored hand cannot be replayed") from error


def store_decisions(
    connection: sqlite3.Connection, hand: int, decisions: list[Decision], reason: str = ""
) -> None:
    """All of the hand's, and their sum in its row."""
    markers = ", ".join("?" * len(Decision._fields))
    connection.executemany(
        f"INSERT OR REPLACE INTO decisions VALUES (?, {markers})", [(hand, *each) for each in decisions]
    )
    reasons = dict.fromkeys(each.reason for each in decisions if each.reason)
    caveats = dict.fromkeys(
        part for each in decisions for part in each.caveat.split(CAVEAT_SEPARATOR) if part
    )
    costs = [each.cost for each in decisions if each.cost is not None]
    connection.execute(
        "UPDATE hands SET is_waiting = ?, cost = ?, reason = ?, caveat = ? WHERE id = ?",
        (
            Reason.WAITING.value in reasons,
            sum(costs) if costs else None,
            reason or CAVEAT_SEPARATOR.join(reasons),
            CAVEAT_SEPARATOR.join(caveats),
            hand,
        ),
    )


def read_decisions(connection: sqlite3.Connection, hand: int) -> list[Decision]:
    query = f"SELECT {', '.join(Decision._fields)} FROM decisions WHERE hand = ? ORDER BY step"
    return list(records(connection, Decision, query, (hand,)))


def read_task(connection: sqlite3.Connection, hand: int, condition: str = "1") -> tuple[FlopTask, int] | None:
    """A heads-up flop, with its hand's edition."""
    query = f"""SELECT data, flops.is_raked, structure, edition
        FROM flops JOIN histories USING (hand) JOIN hands ON id = hand WHERE id = ? AND {condition}"""
    for data, is_raked, structure, edition in records(
        connection, tuple[bytes, bool, str | None, int], query, (hand,)
    ):
        stored_hand(data)
        return FlopTask(data, is_raked, structure), edition
    return None


def store_flop(
    database: HandDatabase, hand: int, edition: int, result: list[Decision] | Watched | str
) -> None:
    """Text is the reason why the hero's flop has no grades."""
    with database.writing() as connection:
        if not connection.execute(
            "SELECT 1 FROM hands WHERE id = ? AND edition = ?", (hand, edition)
        ).fetchone():
            return
        if isinstance(result, Watched):
            connection.execute(
                "UPDATE flops SET is_watched = 1, left_out = ? WHERE hand = ?", (result.left_out, hand)
            )
            connection.executemany(
                "INSERT OR REPLACE INTO trails SELECT hand, :side, iif(:side, ip, oop), :data FROM flops "
                "WHERE hand = :hand",
                [
                    {"hand": hand, "side": side, "data": msgspec.msgpack.encode(each)}
                    for side, each in result.trails.items()
                ],
            )
            return
        known = read_decisions(connection, hand)
        if isinstance(result, str):
            result = [
                each if each.cost is not None else each._replace(reason=result)
                for each in known
                if each.street
            ]
        store_decisions(connection, hand, [*(each for each in known if not each.street), *result])
