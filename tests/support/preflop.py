"""No-limit hold'em before the flop, written plainly from the rules: the oracle for `gtosolver.preflop`.

It reads a game file's table, and shares no code with what it judges. Chips are thousandths of a big blind.
"""

import copy
from functools import cache, lru_cache
from itertools import groupby

import numpy as np

from gtosolver.cards.cards import COMBO_CARDS
from gtosolver.cards.evaluator import hand_strengths
from gtosolver.io.session import PreflopSession, Session, open_session, save_session
from gtosolver.preflop import game_from_table, solve_preflop

BUBBLE = {"others": [6, 30], "prizes": [50, 30, 20, 10]}


def chips(blinds):
    return round(1000 * blinds)


def table_of(players, stacks, **keys):
    outer = {key: keys.pop(key) for key in ("rake", "tournament", "lock") if key in keys}
    return {"preflop": {"players": players, "stacks": stacks, **keys}, **outer}


def solved(players, stacks, iterations=40, **keys):
    return solve_preflop(
        game_from_table(table_of(players, stacks, **keys)), 0, iterations, threads=1, deals=0
    )


def reopened(solution, folder, **options):
    session = Session({}, preflop=PreflopSession(solution.game.table, solution))
    save_session(session, folder / "game.gto", **options)
    return open_session(folder / "game.gto").preflop.solution


def random_table(random, most_players=9, with_sizes=True):
    players = random.randint(2, most_players)
    depths = random.choice([(1, 1, 1.2, 1.5, 2, 3), (1, 2.5, 4, 7.3, 12, 20), (1.7, 9, 15, 33.335, 100, 200)])
    keys = {
        "small_blind": random.choice([0.5, 0.5, 0.4, 0.8, 1]),
        "ante": random.choice([0, 0, 0.125, 0.5]),
        "big_blind_ante": random.choice([0, 0, 1, 5]),
        "straddle": random.choice([0, 0, 2, 3.5, 10]) * (players > 2),
        "push_fold": random.random() < 0.2,
    }
    for key in ("limpers", "callers", "three_bet_callers"):
        if random.random() < 0.4:
            keys[key] = random.choice(["all", "SB", []])
    for key in ("open", "isolate", "three_bet", "squeeze", "four_bet", "five_bet") * with_sizes:
        if random.random() < 0.3:
            keys[key] = random.choice(["2x", "2bb, 9bb", "10%", "100%, allin", "none", "allin", "3.33x"])
    return table_of(players, [random.choice(depths) for _ in range(players)], **keys)


class Hand:
    """One hand as a dealer runs it. `play` gives a new one, and asserts that the action is legal."""

    def __init__(self, table):
        self.table, keys = table, table["preflop"]
        self.seats, stacks = range(keys["players"]), keys["stacks"]
        self.start = [
            chips(each) for each in (stacks if isinstance(stacks, list) else [stacks] * len(self.seats))
        ]
        self.behind, self.bets, self.dead = self.start.copy(), [0] * len(self.seats), 0
        for seat in self.seats:
            self.dead += self._take(seat, keys.get("ante", 0))
        straddle = keys.get("straddle", 0)
        for seat, blind in ((-2, keys.get("small_blind", 0.5)), (-1, 1), (0, straddle)):
            self.bets[seat] += self._take(seat, blind)
        self.dead += self._take(-1, keys.get("big_blind_ante", 0))
        self.high = self.full_raise = chips(straddle or 1)
        self.live, self.acted_at, self.last = list(self.seats), {}, 0 if straddle else -1

    def _take(self, seat, blinds):
        paid = min(chips(blinds), self.behind[seat])
        self.behind[seat] -= paid
        return paid

    @property
    def actor(self):
        with_chips = [seat for seat in self.live if self.behind[seat]]
        if len(with_chips) == 1 and self.bets[with_chips[0]] == max(self.bets[seat] for seat in self.live):
            return None
        waiting = [seat for seat in with_chips if seat not in self.acted_at or self.bets[seat] < self.high]
        in_turn = sorted(waiting, key=lambda seat: (seat - self.last - 1) % len(self.seats))
        return in_turn[0] if in_turn and len(self.live) > 1 else None

    def all_of(self, seat):
        return self.bets[seat] + self.behind[seat]

    @property
    def may_raise(self):
        seat = self.actor
        is_open = seat not in self.acted_at or self.high - self.acted_at[seat] >= self.full_raise
        can_be_answered = any(self.all_of(other) > self.high for other in self.live if other != seat)
        return is_open and can_be_answered and self.all_of(seat) > self.high

    def play(self, action):
        seat, kind, new = self.actor, action.kind.value, copy.copy(self)
        for name in ("behind", "bets", "live", "acted_at"):
            setattr(new, name, getattr(self, name).copy())
        new.last = seat
        if kind == "fold":
            assert self.bets[seat] < self.high
            new.live.remove(seat)
            return new
        if kind == "raise":
            amount = chips(float(action.word[1:]))
            assert self.may_raise
            assert self.high < amount <= self.all_of(seat)
            assert amount - self.high >= self.full_raise or amount == self.all_of(seat)
            new.high, new.full_raise = amount, max(self.full_raise, amount - self.high)
        else:
            assert (kind == "check") == (self.bets[seat] == self.high)
            amount = min(self.high, self.all_of(seat))
        new.bets[seat], new.behind[seat], new.acted_at[seat] = amount, self.all_of(seat) - amount, new.high
        assert action.all_in == (not new.behind[seat])
        return new

    def settle(self, strengths):
        """The stacks afterwards, and for each seat who won its last pot. All pots share the rake."""
        stacks, bets = [float(each) for each in self.behind], self.bets.copy()
        top, second = sorted(self.seats, key=bets.__getitem__)[:-3:-1]
        stacks[top] += bets[top] - bets[second]
        bets[top] = bets[second]
        rake, whole = self.table.get("rake", {}), self.dead + sum(bets)
        taken = min(float(rake.get("rate", "0%")[:-1]) / 100 * whole, chips(rake.get("cap", 1e6)))
        kept, below, beaten_by = 1 - taken / whole * (len(self.live) > 1), 0, {}
        for level in sorted({bets[seat] for seat in self.live}):
            pot = sum(min(bet, level) - min(bet, below) for bet in bets) + self.dead * (not beaten_by)
            claimants = [seat for seat in self.live if bets[seat] >= level]
            winners = [seat for seat in claimants if strengths[seat] == max(strengths[s] for s in claimants)]
            for seat in winners:
                stacks[seat] += kept * pot / len(winners)
            below, beaten_by = level, beaten_by | dict.fromkeys(claimants, winners)
        assert below == max(bets), "chips that nobody can win"
        return stacks, beaten_by

    def results(self, strengths):
        """Each seat's net big blinds, or in a tournament its prize money."""
        stacks, beaten_by = self.settle(strengths)
        if "tournament" not in self.table:
            return (np.array(stacks) - self.start) / 1000
        keys = self.table["tournament"]
        out = sorted((seat for seat in self.seats if not stacks[seat]), key=lambda seat: -self.start[seat])
        left = [seat for seat in self.seats if stacks[seat]]
        field = (*(stacks[seat] for seat in left), *map(chips, keys.get("others", [])))
        prizes, money = (*keys["prizes"], *[0] * 20), np.zeros(len(stacks))
        money[left], place = harville(field, prizes[: len(field)])[: len(left)], len(field)
        for _, equals in groupby(out, self.start.__getitem__):
            equals = list(equals)
            money[equals], place = np.mean(prizes[place : place + len(equals)]), place + len(equals)
        bounties = keys.get("bounties", [0] * len(stacks))
        pool = sum(bounties) + sum(keys.get("other_bounties", []))
        for seat in out:
            paid = bounties[seat] / (2 if keys.get("progressive") else 1)
            money[beaten_by[seat]] += paid / len(beaten_by[seat])
            pool -= paid
        return money + pool * np.array(stacks) / sum(field)


@lru_cache(maxsize=100_000)
def harville(stacks, prizes):
    """Malmuth-Harville: each wins with their share of the chips, and the rest play on for the next prize."""
    values = np.zeros(len(stacks))
    for winner, stack in enumerate(stacks if any(prizes) else ()):
        rest = harville(stacks[:winner] + stacks[winner + 1 :], prizes[1:]).tolist()
        values += stack / sum(stacks) * np.array([*rest[:winner], prizes[0], *rest[winner:]])
    return values


@cache
def real_deals(players, boards=8000):
    """(deals, players) of combos and of their strengths. Each shuffled deck deals several tables."""
    rng, combos, strengths = np.random.default_rng(players), [], []
    for _ in range(boards // 1000):
        decks = rng.random((1000, 52)).argsort(axis=1)
        on_board = hand_strengths(decks[:, :5], COMBO_CARDS)
        rest = rng.permuted(np.repeat(decks[:, None, 5:], 3 * players, axis=1), axis=2)
        cards = rest[..., : 47 - 47 % (2 * players)].reshape(1000, -1, 2)
        high, low = np.maximum(cards[..., 0], cards[..., 1]), np.minimum(cards[..., 0], cards[..., 1])
        combos.append(high * (high - 1) // 2 + low)
        strengths.append(np.take_along_axis(on_board, combos[-1], axis=1))
    return tuple(np.concatenate(each).astype(np.int32).reshape(-1, players) for each in (combos, strengths))


def simulate(solution):
    """(deals, players): `Hand.results` when the solution plays itself, and any flop is checked down."""
    combos, strengths = real_deals(solution.game.players)
    results, rng = np.full(combos.shape, np.nan), np.random.default_rng(1)

    def visit(hand, line, deals):
        if hand.actor is None:
            shown = strengths[deals][:, hand.live]
            orders = (shown[:, :, None] > shown[:, None]).sum(axis=2) @ 3 ** np.arange(len(hand.live))
            for order, first in zip(*np.unique(orders, return_index=True), strict=True):
                results[deals[orders == order]] = hand.results(strengths[deals[first]])
            return
        view = solution.view(line, values=False)
        bounds = view.strategy.cumsum(axis=0)[:-1, combos[deals, hand.actor]]
        chosen = (rng.random(len(deals)) >= bounds).sum(axis=0)
        for index in np.unique(chosen):
            action = view.actions[index]
            visit(hand.play(action), f"{line} {action.word}", deals[chosen == index])

    visit(Hand(solution.game.table), "", np.arange(len(combos)))
    return results


def lines_of(solution, line=""):
    """Every line of a small game, parents first."""
    yield line
    for action in solution.tree.locate(line).actions:
        yield from lines_of(solution, f"{line} {action.word}".strip())
