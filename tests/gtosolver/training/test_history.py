import csv
import errno
import io
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from gtosolver.cards.decks import IP
from gtosolver.errors import InputError
from gtosolver.training.drills import Drill
from gtosolver.training.history import LeakGrouping, LossUnit, MissedSpot, TrainingHistory, leak_report
from gtosolver.training.trainer import (
    REPEAT_SHARE,
    OpenSolutions,
    Trainer,
    locate_source,
    reopen_session,
)
from tests.support.disks import room_for
from tests.support.solved import DATA, FLOP, RIVER
from tests.support.training import open_source, play_hand, save_quick, save_solved, trainer_of

pytestmark = pytest.mark.quick

VERSION_1 = DATA / "training" / "1.sqlite"


@pytest.fixture
def results(tmp_path):
    return TrainingHistory(shutil.copy(VERSION_1, tmp_path / "trainer.sqlite"))


def test_the_first_version_opens(results):
    record = leak_report(results, LossUnit.BIG_BLINDS)
    assert (len(record.losses), record.decisions) == (12, 19)
    assert record.rate == pytest.approx(38.34, abs=0.01)
    assert [each.title for each in results.known()] == ["turn"]
    assert len(results.misses(results.known()[0].key, "")) == 6
    assert not results.set_aside


def test_the_second_version_opens(tmp_path):
    results = TrainingHistory(shutil.copy(DATA / "training" / "2.sqlite", tmp_path / "trainer.sqlite"))
    record = leak_report(results, LossUnit.POTS)
    assert (record.decisions, record.quick_decisions, record.tournament_decisions) == (21, 1, 1)


def test_the_third_version_opens(tmp_path):
    results = TrainingHistory(shutil.copy(DATA / "training" / "3.sqlite", tmp_path / "trainer.sqlite"))
    record, hands = leak_report(results, LossUnit.POTS), results.past_hands()
    assert (record.decisions, len(hands)) == (25, 14)
    assert {leak.name for leak in record.leaks[LeakGrouping.STREET]} == {"Preflop", "Flop", "Turn", "River"}
    assert (hands[0].position, hands[0].street, hands[0].grade.value) == ("CO", "River", "Mistake")


def test_new_decisions_say_which_solve_graded_them_and_old_ones_stay(results, river_file, quick_for_all):
    before = results.csv_text()
    assert results.path.read_bytes() == VERSION_1.read_bytes()
    for file in (river_file, save_quick(FLOP, results.path.with_name("quick.gto"))):
        hand = trainer_of(file).deal()
        results.record("key", "", hand, hand.graded(0))
    after = TrainingHistory(results.path).csv_text()
    assert after.startswith(before)
    rows = [(row["solve"], row["money_lost"]) for row in csv.DictReader(io.StringIO(after))]
    assert set(rows[:-2]) == {("", "")}
    assert rows[-2:] == [("exact", ""), ("quick", "")]
    assert leak_report(results, LossUnit.POTS).quick_decisions == 1


def test_leaks_add_up_to_the_rate_and_agree_with_the_csv(turn_file):
    results, trainer, losses = TrainingHistory(), trainer_of(turn_file), []
    results.remember("key", "=1+1", None)
    for _ in range(20):
        decisions = play_hand(trainer, lambda _: 1)[1]
        losses.append(sum(verdict.loss for _, verdict in decisions) / 100)
        for decision in decisions:
            results.record("key", "", *decision)
    record = leak_report(TrainingHistory(), LossUnit.POTS)
    assert record.losses == pytest.approx(losses)
    assert record.trend()[1][-1] == pytest.approx(100 * np.mean(losses))
    for grouping in (LeakGrouping.STREET, LeakGrouping.ACTION, LeakGrouping.CATEGORY, LeakGrouping.DAY):
        assert sum(leak.rate for leak in record.leaks[grouping]) == pytest.approx(record.rate)
    assert leak_report(results, LossUnit.BIG_BLINDS) is None
    rows = list(csv.DictReader(io.StringIO(results.csv_text())))
    assert sum(float(row["ev_lost"]) for row in rows) == pytest.approx(100 * sum(losses))
    assert len({row["deal"] for row in rows}) == 20
    assert {row["source"] for row in rows} == {"'=1+1"}


def test_a_missed_spot_comes_back_until_it_is_put_right(river_file):
    results = TrainingHistory()
    missed = trainer_of(river_file, seat=IP, line="b50", category="Set").deal()
    results.record("key", "", missed, missed.graded(0))
    due = results.misses("key", "")
    trainer = trainer_of(river_file, seat=IP, misses=lambda: due)
    repeats = [hand for hand in (trainer.deal() for _ in range(200)) if hand.is_repeat]
    assert 0.5 * REPEAT_SHARE < len(repeats) / 200 < 1.2 * REPEAT_SHARE
    assert {(hand.position.line, hand.name(IP)) for hand in repeats} == {("b50", missed.name(IP))}
    for hand in repeats[:2]:
        assert results.misses("key", "")
        results.record("key", "", hand, hand.graded(hand.graded(0).best))
    assert not results.misses("key", "")
    assert leak_report(results, LossUnit.POTS).decisions == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 40,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"CREATE TABLE decisions", b"CREATE TA\xffLE decisions"),
    ],
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(results, damage):
    damaged = damage(results.path.read_bytes())
    for _ in range(2):
        results.path.write_bytes(damaged)
        assert leak_report(TrainingHistory(results.path), LossUnit.POTS) is None
    assert [path.read_bytes() for path in results.path.parent.glob("*-damaged-*")] == [damaged] * 2


@pytest.mark.parametrize(
    "change",
    [
        "sources SET title = x'78'",
        "sources SET path = x'78'",
        "decisions SET street = ''",
        "decisions SET kind = x'78'",
        "decisions SET loss = 1e999 WHERE id = 3",
        "decisions SET loss = '1,5' WHERE id = 3",
        "decisions SET starting_pot = 1e-320",
        "decisions SET big_blind = 'x'",
        "decisions SET grade = 'Fine'",
        "decisions SET seat = 9",
        "misses SET owed = ' '",
        "misses SET owed = 0",
        "misses SET owed = 1e308",
        "misses SET line = CAST(line AS BLOB)",
    ],
)
def test_a_file_with_an_impossible_value_is_set_aside_whole(results, change):
    with closing(sqlite3.connect(results.path)) as connection, connection:
        connection.execute(f"UPDATE {change}")
    damaged = results.path.read_bytes()
    assert leak_report(results, LossUnit.POTS) is None
    assert [path.read_bytes() for path in results.set_aside] == [damaged]


@pytest.mark.parametrize("line", ["b51", "b50 f", "b50 c", ""])
def test_a_miss_that_is_no_decision_of_the_player_is_passed_over(river_file, line):
    due = [MissedSpot("Ks8d5c3h2d", IP, line, "9h9d", 2)]
    trainer = trainer_of(river_file, seat=IP, misses=lambda: due)
    assert not any(trainer.deal().is_repeat for _ in range(20))
    due[0] = due[0]._replace(line="b50")
    assert any(trainer.deal().is_repeat for _ in range(20))


def test_a_newer_file_is_refused_and_left_alone(results):
    with closing(sqlite3.connect(results.path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = results.path.read_bytes()
    with pytest.raises(InputError, match="newer GTO Desk"):
        results.remember("key", "title", None)
    assert results.path.read_bytes() == before


def test_the_system_s_own_refusal_is_named(results):
    before = results.csv_text()
    with room_for(0), pytest.raises(InputError, match=os.strerror(errno.EFBIG)):
        results.remember("new key", "title", None)
    assert results.csv_text() == before


def test_a_crash_in_the_middle_of_a_write_loses_nothing_earlier(results):
    before = results.csv_text()
    crash = (
        "import os, sqlite3, sys; file = sqlite3.connect(sys.argv[1]); "
        "file.execute('PRAGMA cache_size = 1'); "
        "file.execute('UPDATE decisions SET line = zeroblob(9000)'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", crash, results.path], check=False)
    assert results.path.read_bytes() != VERSION_1.read_bytes()
    assert TrainingHistory(results.path).csv_text() == before


@pytest.mark.parametrize("change", [{"board": "As8d5c3h2d"}, {"ip": "KJs,99"}])
def test_a_session_that_was_saved_over_is_not_drilled_as_the_old_spot(river_file, tmp_path, change):
    path = shutil.copy(river_file, tmp_path / "river.gto")
    source = open_source(path)
    save_solved(RIVER | change, path)
    with (
        OpenSolutions(source) as games,
        pytest.raises(InputError, match=r"river\.gto now holds another spot"),
    ):
        Trainer(games, Drill()).deal()
    with pytest.raises(InputError, match="now holds another spot"):
        reopen_session(path, source.spot)


def test_a_session_that_was_solved_again_is_still_drilled(river_file, tmp_path):
    path = shutil.copy(river_file, tmp_path / "river.gto")
    source = open_source(path)
    save_solved(RIVER | {"title": "Further"}, path, target=0.01)
    with OpenSolutions(source) as games:
        assert Trainer(games, Drill()).deal().spot.title == "Further"
    assert reopen_session(path, source.spot).solution.spot.title == "Further"


def test_a_moved_session_is_known_again_and_another_is_not_taken_for_it(river_file, turn_file, tmp_path):
    key = open_source(river_file).key
    assert locate_source(key, shutil.copy(river_file, tmp_path / "moved.gto")).title == "moved"
    with pytest.raises(InputError, match="another spot"):
        locate_source(key, turn_file)
    with pytest.raises(InputError, match="no longer there"):
        open_source(tmp_path / "gone.gto")
