import random
from dataclasses import replace

import numpy as np
import pytest

from gtosolver.cards.cards import COMBO_NAMES
from gtosolver.game.actions import ActionKind
from gtosolver.io.common_spots import shipped_solution
from gtosolver.io.hand_spot import nearest_game
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.played import PlayedAction, PlayedPreflop, follow_hand, own_game
from gtosolver.preflop.played_ranges import played_ranges
from gtosolver.preflop.solver import solve_preflop
from gtosolver.preflop.tree import locate_line

SIX = make_game(players=6, stacks=100)
KINDS = {"f": ActionKind.FOLD, "x": ActionKind.CHECK, "c": ActionKind.CALL, "r": ActionKind.RAISE}


def played(text, players=6, stack=100, **keys):
    """Like "BTN r2.5, BB c". Seats that are passed over fold."""
    hand, actions = PlayedPreflop((stack,) * players, (), **keys), []
    first, high = hand.straddler + 1 if hand.straddle else 0, hand.straddle or 1
    waiting = [(first + step) % players for step in range(players)]
    for name, word in map(str.split, text.split(", ")):
        while hand.names[seat := waiting.pop(0)] != name:
            actions.append(PlayedAction(seat, ActionKind.FOLD, 0))
        high = float(word[1:] or high)
        actions.append(PlayedAction(seat, KINDS[word[0]], high * (word != "f"), high == stack))
        waiting += [seat] * (word != "f")
    return replace(hand, actions=tuple(actions))


def ranges_of(hand, *names, game=SIX):
    return played_ranges(hand, shipped_solution(game), [hand.names.index(name) for name in names])


def weight(hands, combo):
    return hands.weights[COMBO_NAMES.index(combo)]


@pytest.mark.parametrize(
    ("hand", "line", "note"),
    [
        (played("BTN r2.5, BB c"), "f f f r2.5 f c", None),
        (played("BTN r3, BB c", players=3), "f f f r2.5 f c", "3 players; BTN's raise to 3 bb, not 2.5"),
        (played("BTN r2.5, BB c", stack=125, dead=1.5), "f f f r2.5 f c", "125 bb effective; 1.5 bb of"),
        (played("BTN r2.5, BB c", players=5, small_blind=None), "f f f r2.5 f c", "no small blind"),
        (played("HJ r2, BB c", players=10), "f r2 f f f c", "10 players"),
        (played("BTN r5, LJ c", stack=200, straddle=2), "f f f r2.5 f c", "a straddle, which counts"),
        (played("HJ c, BTN r4, BB c, HJ f"), "f f f r2.5 f c", "HJ's limp, which counts as a fold"),
        (played("BTN r2.5, BB r12, BTN c"), "f f f r2.5 f r11.5 c", None),
        (played("SB c, BB x"), "f f f f c x", None),
    ],
)
def test_a_hand_gets_the_ranges_of_the_nearest_line(hand, line, note):
    seats = sorted({*range(hand.players)} - {each.seat for each in hand.actions if not each.total})
    found, view = played_ranges(hand, shipped_solution(SIX), seats), shipped_solution(SIX).view(line, False)
    expected = sorted((view.range_of(seat) for seat in view.position.state.seats_in), key=lambda r: r.total)
    for hands, solved in zip(sorted(found.ranges, key=lambda r: r.total), expected, strict=True):
        assert np.allclose(hands.weights, solved.weights, atol=1.1e-3)
    assert found.notes[0] == f'The ranges come from the solved game "Six-max, 100 bb", on the line "{line}".'
    assert [note in each for each in found.notes[1:]] == [True] * bool(note)


def test_a_squeeze_is_followed_through_the_player_who_called_and_folded():
    solved = shipped_solution(SIX)
    strategy, (_, call, _) = solved.strategy.copy(), solved.tree.children(solved.tree.locate("f f r2.3").node)
    strategy[call] += 0.5  # so that the call is sound in any solution
    solution = replace(solved, strategy=solved.tree.normalised(strategy))
    followed = follow_hand(played("CO r2.5, BTN c, BB r13, CO c, BTN f"), solution)
    assert followed.line == "f f r2.3 c f r12.5 c f"
    assert [each.node.state.actor for each in followed.decisions] == [0, 1, 2, 3, 4, 5, 2, 3]


def test_an_open_limp_is_wide_and_capped_and_narrows_when_raised():
    (limp, check), notes = ranges_of(played("LJ c, BB x"), "LJ", "BB")
    (opens,), _ = ranges_of(played("LJ r2, BB c"), "LJ")
    assert opens.total < limp.total < 2 * opens.total
    assert [weight(limp, each) for each in ("AsAh", "5s5h", "7s2h")] == pytest.approx([0.25, 1, 0], abs=0.01)
    assert [weight(check, each) for each in ("AsAh", "7s2h")] == [0.25, 1]
    assert ["estimate" in note for note in notes] == [False, True, True]
    (calls,), notes = ranges_of(played("LJ c, BTN r4, LJ c"), "LJ")
    assert 0.3 * limp.total < calls.total < 0.8 * limp.total
    assert "LJ's limp and call" in notes[-1]
    (traps,), _ = ranges_of(played("LJ c, BTN r4, LJ r14, BTN c"), "LJ")
    assert (weight(traps, "AsAh"), weight(traps, "5s5h")) == (pytest.approx(1, abs=0.01), 0)


def test_a_cold_call_of_a_three_bet_is_strong_but_seldom_aces():
    (hands,), notes = ranges_of(played("CO r2.3, BTN r7.5, BB c, CO f"), "BB")
    assert 20 < hands.total < 200
    assert weight(hands, "TsTh") > 2 * weight(hands, "AsAh") > 0
    assert "BB's call of a three-bet, so it is an estimate" in notes[-1]


def test_a_call_that_is_only_residue_is_not_used():
    solved = shipped_solution(SIX)
    strategy, (_, call, _) = solved.strategy.copy(), solved.tree.children(solved.tree.locate("r2").node)
    strategy[call] = 1e-4
    found = played_ranges(
        played("LJ r2, HJ c"), replace(solved, strategy=solved.tree.normalised(strategy)), [1]
    )
    assert (weight(found.ranges[0], "7s2h"), "estimate" in found.notes[-1]) == (0, True)


def test_the_answer_to_a_size_that_is_far_off_is_not_taken_from_the_game():
    (usual,), _ = ranges_of(played("BTN r2.5, BB c"), "BB")
    (hands,), notes = ranges_of(played("BTN r12, BB c"), "BB")
    assert hands.total < usual.total / 2
    assert "estimate" in notes[-1]


@pytest.mark.parametrize(
    ("hand", "title"),
    [
        (played("SB c, BB x", 2, 22, rake=0.1), "Heads-up, 20 bb, raked"),
        (played("BTN r2, BB c", 3, 70), "Six-max, 60 bb"),
        (played("BTN r2, BB c", 2, 100, small_blind=None), "Six-max, 100 bb"),
        (played("BTN r2, BB c", 6, 27, big_blind_ante=1), "Eight-max, 25 bb, antes"),
        (played("BTN r5, BB c", 6, 80, straddle=2), "Six-max, 40 bb"),
        (played("BTN r2, BB c", 10, 400, rake=1), "Nine-max, 100 bb, raked"),
    ],
)
def test_the_nearest_game(hand, title):
    assert nearest_game(hand, 0, 1).title == title


def test_the_own_game_has_the_very_line_that_was_played():
    hand = played(
        "HJ c, CO r9, BTN r27.5, SB c, HJ f, CO f", 6, 250, straddle=2, ante=0.2, rake=2, final_pot=80
    )
    game = own_game(hand)
    assert (game.stacks, game.straddle, game.ante, game.rake.cap) == ((200_000,) * 6, 2000, 200, 2000)
    assert not locate_line(game, "c r9 r27.5 c f f f f").actions


def test_the_notes_state_the_rake_that_was_assumed():
    hand = played("SB r2.2, BB c", 2, 33, rake=0.5, final_pot=40)
    notes = played_ranges(hand, solve_preflop(own_game(hand), iterations=20, deals=0), [0, 1]).notes
    assert notes[0].endswith('its rake taken to be 5% up to 0.5 bb, on the line "r2.2 c".')


def test_any_betting_gives_ranges_and_a_game():
    chance = random.Random(1)
    for _ in range(150):
        players, stack = chance.randint(2, 10), chance.choice((3, 30, 400))
        keys = {"small_blind": chance.choice((0.5, 0, None)), "ante": chance.choice((0, 0.125, 2))}
        keys |= {"straddle": chance.choice((0, 0, 1.5, 2, 16)), "straddler": chance.randrange(players)}
        high, actions, live = keys["straddle"] or 1, [], list(range(players))
        for seat in [*live] * 3:
            kind = chance.choice(
                [*KINDS.values(), *[ActionKind.FOLD] * 4][len(live) == 2 : 4 if len(live) == 2 else 8]
            )
            if seat in live:
                high *= chance.choice((2, 3, 9)) if kind is ActionKind.RAISE else 1
                actions.append(PlayedAction(seat, kind, high * (kind is not ActionKind.FOLD), high >= stack))
                live = [each for each in live if each != seat or kind is not ActionKind.FOLD]
        hand = PlayedPreflop((stack,) * players, tuple(actions), **keys)
        assert all(hands.total > 0 for hands in played_ranges(hand, shipped_solution(SIX), live).ranges)
        assert 2 <= own_game(hand).players <= 9
