"""Makes resources/preflop/equities.npz, which `gtosolver.preflop.classes` describes. It takes two minutes.

python solver/scripts/preflop_equities.py

Heads-up equities are counted over every board. Three-way shares are sampled, and then cut to a low rank.
"""

import numba
import numpy as np
from flop_subsets import river_classes

from gtosolver.arrays import AnyArray, Floats
from gtosolver.cards.cards import CARD_COUNT, CELL_OF_COMBO, COMBO_CARDS
from gtosolver.cards.evaluator import hand_strengths
from gtosolver.files import resource_path
from gtosolver.preflop.classes import CLASSES, COMBOS, COMPATIBLE, RANK_COUNTS

BOARDS, DEALS_A_BOARD, CHUNK = 200_000, 4, 2000
DEAD_RANK, THREE_WAY_RANK = 16, 24


@numba.njit  # type: ignore[untyped-decorator]
def count_board(order: AnyArray, strength: AnyArray, weight: int, beaten: AnyArray) -> None:
    """Add to `beaten`, (2, classes, classes), the pairs of hands where the first wins, and wins or ties."""
    total, holding = np.zeros(CLASSES, np.int32), np.zeros((CARD_COUNT, CLASSES), np.int32)
    first = np.searchsorted(strength[order], 0)
    while first < len(order):
        last = first
        while last < len(order) and strength[order[last]] == strength[order[first]]:
            last += 1
        for with_ties in range(2):
            for hand in order[first:last]:
                row = beaten[with_ties, CELL_OF_COMBO[hand]]
                high, low = holding[COMBO_CARDS[hand, 0]], holding[COMBO_CARDS[hand, 1]]
                for other in range(CLASSES):
                    row[other] += total[other] - high[other] - low[other]
                row[CELL_OF_COMBO[hand]] += with_ties * weight  # The hand itself was taken out twice.
            for hand in order[first : first if with_ties else last]:
                total[CELL_OF_COMBO[hand]] += weight
                for card in COMBO_CARDS[hand]:
                    holding[card, CELL_OF_COMBO[hand]] += weight
        first = last


def heads_up() -> tuple[Floats, Floats, Floats]:
    """Equities, ties, and what one dead card of each rank adds to an equity."""
    boards, counts = river_classes()
    ranks = (12 - (boards >> 2)[:, :, None] == np.arange(13)).sum(axis=1)
    patterns, pattern_of = np.unique(ranks, axis=0, return_inverse=True)
    sums = np.zeros(
        (14, 2, CLASSES, CLASSES)
    )  # over all boards, and then over the board's cards of each rank
    for number, pattern in enumerate(patterns):
        chosen, beaten = pattern_of == number, np.zeros((2, CLASSES, CLASSES), np.int32)
        strengths = hand_strengths(boards[chosen], COMBO_CARDS)
        strengths[((1 << boards[chosen]).sum(axis=1)[:, None] & (1 << COMBO_CARDS).sum(axis=1)) > 0] = -1
        for strength, count in zip(strengths, counts[chosen], strict=True):
            count_board(strength.argsort(), strength, round(count), beaten)
        sums[0] += beaten
        for rank in np.flatnonzero(pattern):
            sums[1 + rank] += pattern[rank] * beaten
    points = sums.sum(axis=1)
    deals = points + points.transpose(0, 2, 1)
    equity, left = points[0] / deals[0], 4 - RANK_COUNTS[:, :, None] - RANK_COUNTS[:, None]
    without = (left * points[0] - points[1:]) / np.maximum(left * deals[0] - deals[1:], 1)
    return equity, 2 * (sums[0, 1] - sums[0, 0]) / deals[0], np.where(left > 0, without - equity, 0)


@numba.njit  # type: ignore[untyped-decorator]
def count_deal(hands: AnyArray, strength: AnyArray, sums: AnyArray) -> None:
    """Add each three of these hands to `sums`, (hero, one, other, 2): the hero's sixths of a pot, and 1."""
    cells, own = CELL_OF_COMBO[hands], strength[hands]
    for hero in range(len(hands)):
        for one in range(len(hands)):
            for other in range(one):
                if hero not in (one, other):
                    cell = sums[cells[hero], cells[one], cells[other]]
                    ties = int(own[hero] == own[one]) + int(own[hero] == own[other])
                    cell[0] += (own[hero] >= max(own[one], own[other])) * (6, 3, 2)[ties]
                    cell[1] += 1


def three_way(equity: Floats) -> Floats:
    """(hero, one, other): the hero's share of a three-way pot, less the product of the two equities."""
    rng, sums = np.random.default_rng(0), np.zeros((CLASSES,) * 3 + (2,), np.int32)
    for _ in range(BOARDS // CHUNK):
        decks = rng.permuted(np.tile(np.arange(CARD_COUNT), (CHUNK, 1)), axis=1)
        strengths = hand_strengths(decks[:, :5], COMBO_CARDS)
        for _ in range(DEALS_A_BOARD):
            low, high = np.sort(rng.permuted(decks[:, 5:], axis=1)[:, :46].reshape(CHUNK, 23, 2)).T
            for hands, strength in zip((high * (high - 1) // 2 + low).T, strengths, strict=True):
                count_deal(hands[CELL_OF_COMBO[hands].argsort()], strength, sums)
    sixths, deals = np.moveaxis(sums + sums.transpose(0, 2, 1, 3), 3, 0)
    excess = sixths / 6 - deals * equity[:, :, None] * equity[:, None]
    usual = excess.sum(axis=(1, 2), keepdims=True) / deals.sum(axis=(1, 2), keepdims=True)
    shares: Floats = (excess + usual) / (deals + 1)  # Some classes cannot be dealt together.
    return shares


def basis(table: Floats, equity: Floats, rank: int) -> tuple[Floats, Floats]:
    """For a table's last axis, (rank, classes) each: what projects a range, and what projects the table.

    The strong classes count for more, since ranges are made of them.
    """
    strength = equity @ COMBOS / COMBOS.sum()
    weights = np.sqrt(COMBOS * np.exp(14 * strength))
    rows = (table * weights[:, None] * weights).reshape(-1, CLASSES)
    vectors = np.linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :rank].T
    return vectors / weights * weights.mean(), vectors * weights / weights.mean()


def main() -> None:
    equity, ties, dead = heads_up()
    left = np.maximum(4 - RANK_COUNTS[:, :, None] - RANK_COUNTS[:, None], 0)
    bunching = dead * left / 4 * COMPATIBLE
    dead_basis, onto = basis(bunching, equity, DEAD_RANK)
    dead_core = (bunching @ onto.T).transpose(0, 2, 1)
    excess = three_way(equity)
    three_way_basis, onto = basis(excess, equity, THREE_WAY_RANK)
    tables = {
        "equity": equity,
        "ties": ties,
        "dead_basis": dead_basis,
        "dead_core": dead_core,
        "three_way_basis": three_way_basis,
        "three_way_core": np.einsum("hab,ia,jb->ijh", excess, onto, onto, optimize=True),
    }
    arrays = {name: table.astype(np.float32) for name, table in tables.items()} | {"dead": dead.astype("f2")}
    np.savez_compressed(resource_path("preflop", "equities.npz"), allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
