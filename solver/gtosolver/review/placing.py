"""Placing hands in the solved preflop games: all that is graded and stored before any flop is solved."""

import hashlib
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial

from gtosolver.batch.flops import canonical_flop
from gtosolver.cards.cards import combo_index
from gtosolver.histories.reading import ReadHand
from gtosolver.io.hand_spot import played_preflop, preflop_order
from gtosolver.progress import ProgressToken
from gtosolver.review.database import HandDatabase, records, storable
from gtosolver.review.decisions import Decision, Reason, moves_of
from gtosolver.review.preflop_grades import PreflopJudge, PreflopSeen, Question
from gtosolver.review.stored_grades import store_decisions, stored_hand

_KEPT_GAMES = 2  # A large one takes 200 MB.


@dataclass
class _PlacedHand:
    """What is stored of a hand before any flop is solved. A player is a name, or None for the hero."""

    id: int
    edition: int
    site: str
    reason: str = ""
    decisions: list[Decision] = field(default_factory=list)
    seen: list[tuple[str, int, PreflopSeen]] = field(default_factory=list)
    flop: tuple[str | None, str | None, bool, int] | None = None


class HandPlacer:
    """It keeps the games that it used last, for the next batch."""

    def __init__(self, database: HandDatabase, threads: int | None, progress: ProgressToken) -> None:
        self._database = database
        self._judge_of = lru_cache(_KEPT_GAMES)(lambda game: PreflopJudge(game, threads, progress))

    @cached_property
    def _raked_stakes(self) -> set[tuple[str, float]]:
        query = "SELECT DISTINCT site, big_blind FROM hands WHERE is_raked AND NOT is_tournament"
        with self._database.reading() as connection:
            return set(connection.execute(query))

    def place(self, batch: list[int], progress: ProgressToken) -> None:
        """Those of the hands that still wait, in one transaction."""
        raked, placed = self._raked_stakes, list[_PlacedHand]()
        questions: list[tuple[Question, _PlacedHand, str]] = []
        query = f"""SELECT id, edition, data FROM hands JOIN histories ON id = hand
            WHERE id IN ({", ".join(map(str, batch))}) AND NOT is_placed"""
        with self._database.reading() as connection:
            for number, edition, data in records(connection, tuple[int, int, bytes], query):
                progress.report(0.3 * len(placed) / len(batch))
                read = stored_hand(data)
                placed.append(hand := _PlacedHand(number, edition, read.hand.site))
                is_raked = not read.hand.is_tournament and (hand.site, float(read.big_blind)) in raked
                questions += _place(read, hand, is_raked)
        questions.sort(key=lambda asked: (id(asked[0].game), asked[0].move.step))
        game = None
        for count, (question, hand, name) in enumerate(questions):
            progress.report(0.3 + 0.7 * count / len(questions))
            if question.game is not game:
                game, judge = question.game, self._judge_of(question.game)
            if question.combo is not None:
                hand.decisions.append(judge.graded(question))
            elif seen := judge.seen(question):
                hand.seen.append((name, question.move.step, seen))
        with self._database.writing() as connection:
            player_id = cache(partial(_player_id, connection))
            for hand in placed:
                _store_placed(connection, hand, player_id)


def _place(read: ReadHand, placed: _PlacedHand, is_raked: bool) -> list[tuple[Question, _PlacedHand, str]]:
    """Fill in all that needs no solved game, and return what does."""
    hand, preflop, moves = read.hand, read.rounds[0], list(moves_of(read))
    played, cards = played_preflop(read.replay, preflop), hand.holdings.get(hand.hero)
    placed.reason = "" if hand.hero in read.replay.players else Reason.NO_HERO.value

    def known_as(name: str) -> str:
        # Names that lost letters to an unknown code page may be several people's.
        return "" if hand.is_anonymous or "\ufffd" in name else storable(name)

    is_heads_up, questions = len(preflop.stacks) == 2, []
    for move in moves:
        is_own = move.player == hand.hero
        if is_own and not cards:
            placed.decisions.append(Decision.of(move, Reason.NO_CARDS))
        elif not move.street and hand.is_pot_limit_preflop:
            placed.decisions += [Decision.of(move, Reason.POT_LIMIT)] * is_own
        elif not move.street:
            combo = combo_index(*cards) if is_own and cards else None
            question = Question.of(played, move, combo, is_raked, hand.is_tournament)
            questions.append((question, placed, known_as(move.player)))
        elif is_own:
            placed.decisions.append(Decision.of(move, Reason.WAITING if is_heads_up else Reason.MULTIWAY))
    if is_heads_up and moves and moves[-1].street:
        # Hands on a like flop and line draw the same lot, and so share their solves.
        order = preflop_order(read.replay)
        seats = [played.names[order.index(name)] for name in preflop.stacks]
        alike = repr((canonical_flop(hand.board[:3]), seats, moves[-1].pot_kind))
        lot = int.from_bytes(hashlib.blake2b(alike.encode(), digest_size=7).digest())
        oop, ip = (None if name == hand.hero else known_as(name) for name in preflop.stacks)
        placed.flop = oop, ip, is_raked, lot
    return questions


def _player_id(connection: sqlite3.Connection, site: str, name: str | None) -> int | None:
    if name is None:
        return None
    known = connection.execute("SELECT id FROM players WHERE site = ? AND name = ?", (site, name)).fetchone()
    if known:
        return int(known[0])
    return connection.execute("INSERT INTO players VALUES (NULL, ?, ?)", (site, name)).lastrowid


def _store_placed(
    connection: sqlite3.Connection, hand: _PlacedHand, player_id: Callable[[str, str | None], int | None]
) -> None:
    """Another process may have graded the hand meanwhile, or changed or deleted it."""
    query = "UPDATE hands SET is_placed = 1 WHERE id = ? AND edition = ? AND NOT is_placed"
    if not connection.execute(query, (hand.id, hand.edition)).rowcount:
        return
    store_decisions(connection, hand.id, sorted(hand.decisions), hand.reason)
    rows = [(hand.id, step, player_id(hand.site, name), *seen) for name, step, seen in hand.seen]
    connection.executemany("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    if hand.flop:
        players = (player_id(hand.site, name) for name in hand.flop[:2])
        connection.execute(
            "INSERT INTO flops VALUES (?, ?, ?, ?, ?, 0, '')", (hand.id, *players, *hand.flop[2:])
        )
