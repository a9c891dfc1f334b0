"""The file of hands: what it keeps through repeats, deletions, kills and full disks, and what it refuses."""

import csv
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gtosolver.errors import Cancelled, InputError
from gtosolver.progress import ProgressToken
from gtosolver.review import (
    HandDatabase,
    HandFilter,
    HandList,
    HandOrder,
    HandStatus,
    Stage,
    delete_import,
    export_decisions,
    filter_choices,
    find_leaks,
    grade_hands,
    hand_totals,
    import_hands,
    imports,
    list_imports,
    list_opponents,
    opponent_report,
)
from tests.support.disks import read_only_folder, room_for
from tests.support.played import history, reviewed, rows, written
from tests.support.solved import DATA

VERSION_1 = DATA / "hands-1.sqlite"


def steals(numbers, **keys):
    return [history(number, "r2.5 f", "SB", "AhKh", players=2, **keys) for number in numbers]


def test_reading_makes_no_file():
    database = HandDatabase()
    assert (rows(database), list_imports(database), list_opponents(database)) == ([], [], [])
    assert hand_totals(database).headline == "There are no hands."
    assert (find_leaks(database).trend, opponent_report(database).tendencies) == ([], [])
    assert not database.path.exists()


def test_a_hand_counts_once_and_goes_with_its_last_import(tmp_path):
    database = HandDatabase()
    first = import_hands(database, [path := written(tmp_path, *steals([1, 2, 2, 3]))])
    second = import_hands(database, [written(tmp_path, *steals([3, 4]), name="more.txt")])
    assert import_hands(database, [path])[::4] == (first.id, 3)
    assert (second.hands, second.shared, hand_totals(database).hands) == (2, 1, 4)
    grade_hands(database)
    assert delete_import(database, first.id) == 2
    assert [(row.number[-1], row.cost) for row in rows(database)] == [("3", 0), ("4", 0)]
    with pytest.raises(InputError, match=f"no import number {first.id}"):
        delete_import(database, first.id)
    assert delete_import(database, second.id) == 2
    with database.reading() as connection:
        tables = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        kept = [name for name in tables if connection.execute(f"SELECT 1 FROM {name}").fetchone()]
    assert kept == ["sqlite_sequence"]


def test_skipped_hands_are_counted_by_cause(tmp_path):
    wrong = [text.replace("Total pot 200", "Total pot 900") for text in steals([2, 3])]
    path = written(tmp_path, *steals([1]), *wrong)
    for _ in range(2):
        (skips,) = import_hands(HandDatabase(), [path]).skipped
        assert skips.hands == 2
        assert "#10000000002" in skips.example
    with pytest.raises(InputError, match="no file or folder"):
        import_hands(HandDatabase(), [tmp_path / "absent"])


def test_naming_the_hero_regrades_hands_that_show_all_cards(tmp_path):
    shown = "*** HOLE CARDS ***\nDealt to SB [Ah Ad]\nDealt to BB [7c 2d]"
    database = reviewed(tmp_path, history(1, "f", players=2).replace("*** HOLE CARDS ***", shown))
    assert (rows(database)[0].reason, hand_totals(database).without_hero) == ("the history names no hero", 1)
    import_hands(database, [tmp_path / "hands.txt"], hero="SB")
    grade_hands(database)
    import_hands(database, [tmp_path / "hands.txt"])
    (row,) = rows(database)
    assert (row.hero, row.cards, row.reason, row.result) == ("SB", "AhAd", "", -0.5)
    assert row.cost > 3
    assert list_opponents(database) == []


def test_a_stopped_import_keeps_what_it_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(imports, "_BATCH", 2)
    database, path, progress = HandDatabase(), written(tmp_path, *steals(range(5))), ProgressToken()
    with monkeypatch.context() as patch, pytest.raises(Cancelled):  # noqa: PT012
        store = imports._store
        patch.setattr(imports, "_store", lambda *each: (progress.cancel(), store(*each))[1])
        import_hands(database, [path], progress=progress)
    assert [(each.hands, each.is_complete) for each in list_imports(database)] == [(2, False)]
    assert import_hands(database, [path])[3:5] == (True, 5)


KILLED = """
import os, sys
from gtosolver.review import HandDatabase, import_hands, imports
imports._BATCH, store = 100, imports._store
def store_or_die(connection, row, *rest):
    connection.execute("PRAGMA cache_size = 1")  # so that the unfinished batch reaches the disk
    return os._exit(9) if row.number.endswith("290") else store(connection, row, *rest)
imports._store = store_or_die
import_hands(HandDatabase(), sys.argv[1:])
"""


def test_a_kill_loses_nothing_that_was_stored(tmp_path):
    path, environment = written(tmp_path, *steals(range(300))), {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", KILLED, path], env=os.environ | environment).returncode == 9
    assert hand_totals(database := HandDatabase()).hands == 200
    assert import_hands(database, [path]).hands == hand_totals(database).hands == 300


def test_a_full_disk_loses_nothing_that_was_stored(tmp_path):
    database = reviewed(tmp_path, *steals(range(3)))
    before, more = rows(database), written(tmp_path, *steals(range(3, 600)), name="more.txt")
    size = database.path.stat().st_size
    with room_for(size), pytest.raises(InputError, match=f"beyond {size:,} bytes. Nothing that was stored"):
        import_hands(database, [more])
    assert (rows(database), len(list_imports(database))) == (before, 1)
    assert import_hands(HandDatabase(database.path), [more]).hands == 597


def test_the_system_s_own_refusal_is_named(tmp_path):
    database = reviewed(tmp_path, *steals([1]))
    with room_for(0), pytest.raises(InputError, match=os.strerror(errno.EFBIG)):
        list_imports(database)
    assert not list(database.path.parent.glob("*.part"))
    with (
        read_only_folder({"hands.sqlite": database.path.read_bytes()}) as folder,
        pytest.raises(InputError, match=os.strerror(errno.EACCES)),
    ):
        list_imports(HandDatabase(folder / "hands.sqlite"))


def test_two_users_of_one_file_store_each_hand_and_grade_once(tmp_path, monkeypatch):
    monkeypatch.setattr(imports, "_BATCH", 7)
    paths = [written(tmp_path, *steals(range(first, first + 60)), name=f"{first}.txt") for first in (0, 30)]

    def use(path):
        import_hands(database := HandDatabase(), [path])
        grade_hands(database, threads=1)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(use, paths))
    totals = hand_totals(HandDatabase())
    assert (totals.hands, totals.graded, list_opponents(HandDatabase())[0].decisions) == (90, 90, 90)


def edited(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def overwritten(path, start, end):
    data = bytearray(path.read_bytes())
    data[start:end] = b"\xa5" * (end - start)
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: edited(path, "PRAGMA user_version = 2"), "newer GTO Desk"),
        (lambda path: edited(path, "PRAGMA application_id = 7"), "not a file of hands"),
        (lambda path: edited(path, "DROP TABLE seen"), "damaged"),
        (lambda path: overwritten(path, 0, 100), "damaged"),
        (lambda path: overwritten(path, 4096, 40_000), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(spoil, cause, tmp_path):
    spoil(path := shutil.copy(VERSION_1, tmp_path / "hands.sqlite"))
    before, hands = path.read_bytes(), written(tmp_path, *steals([1]))
    for use in (list_imports, rows, grade_hands, lambda database: import_hands(database, [hands])):
        with pytest.raises(InputError, match=cause):
            use(HandDatabase(path))
    assert path.read_bytes() == before


def test_version_1_opens_and_carries_on(tmp_path):
    database = HandDatabase(shutil.copy(VERSION_1, tmp_path))
    assert [(row.cards, row.seats, row.result, row.is_waiting) for row in rows(database)] == [
        ("AhAd", "LJ", 0, False),
        ("AcQd", "BTN vs SB", -10, False),
        ("AcQd", "BTN vs SB", 11, True),
        ("KhKd", "SB", 1, True),
    ]
    assert all(row.cost > 3 for row in rows(database)[:2])
    report = opponent_report(database)
    assert (report.flops, report.waiting, report.tendencies[-1].verb) == (1, 1, "bets")
    grade_hands(database, Stage.HERO_FLOPS)
    assert (hand_totals(database).graded, hand_totals(database).ungraded) == (8, {})


def test_the_list_sorts_filters_and_pages(tmp_path):
    database = reviewed(
        tmp_path,
        history(1, "f", "SB", "AhAd", players=2),
        history(2, "r2.5 r10 f", "BB", "KsKd", players=2, day=1, names=["50%_off", ""]),
        history(3, "r2.5 c / x x / x x / x x", "SB", "Th9h", "Qs8s3s2h2d", players=2, day=2),
    )

    def numbers(order=HandOrder.TIME, **chosen):
        return "".join(row.number[-1] for row in rows(database, HandFilter(**chosen), order, descending=True))

    assert [numbers(order) for order in (HandOrder.TIME, HandOrder.CARDS, HandOrder.RESULT)] == [
        "321",
        "123",
        "213",
    ]
    assert (numbers(HandOrder.COST)[0], numbers(HandOrder.POT)[-1]) == ("1", "1")
    assert (numbers(seat="SB"), numbers(pot_kind="three-bet pot"), numbers(saw_flop=True)) == ("31", "2", "3")
    assert (numbers(since="2026-01-02"), numbers(until="2026-01-02")) == ("32", "21")
    assert [numbers(search=text) for text in ("t9s", "%_", "' OR 1 --")] == ["3", "2", ""]
    statuses = HandStatus.MISTAKES, HandStatus.GRADED, HandStatus.WAITING, HandStatus.UNGRADED
    assert [numbers(status=status) for status in statuses] == ["1", "21", "3", ""]
    assert filter_choices(database) == (["PokerStars"], ["BB", "SB"])
    listed = HandList(database)
    assert listed.page(1, 1)[0][7:15] == ("KsKd", "", "BB", "BB vs SB", "50%_off", "three-bet pot", 5, 2.5)
    delete_import(database, 1)
    assert listed.page(1, 5) == [None, None]


def test_the_export_keeps_names_as_text_or_hides_them(tmp_path):
    names = ("=1+1", 'Zoë, "the" boss', "=1+1")
    hands = [history(n, "r2.5 f", "BB", "AhAd", players=2, names=[name, ""]) for n, name in enumerate(names)]
    database, path = reviewed(tmp_path, *hands), tmp_path / "out.csv"

    def column(name, **keys):
        assert export_decisions(database, path, **keys) == 3
        return [row[name] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())]

    assert column("opponent") == ["'=1+1", names[1], "'=1+1"]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert column("result_bb") == ["-1"] * 3
    assert sum(map(float, column("ev_lost_bb"))) == pytest.approx(hand_totals(database).cost)
    assert column("opponent", hide_names=True) == ["Player 1", "Player 2", "Player 1"]
    assert "Zo" not in path.read_text("utf-8")
