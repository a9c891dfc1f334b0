"""The kinds of flop that players group their strategy by."""

import enum
import functools
from collections.abc import Collection
from itertools import pairwise

from gtosolver.errors import InputError
from gtosolver.poker.strength import STRAIGHTS

Cards = tuple[int, ...]


class Texture(enum.Enum):
    HIGH_CARD = "High card"
    PAIRING = "Pairing"
    SUITS = "Suits"
    CONNECTEDNESS = "Connectedness"


KINDS = {
    Texture.HIGH_CARD: ("A-high", "K-high", "Q-high", "J-high", "T-high", "9-high", "8-high", "Low"),
    Texture.PAIRING: ("Unpaired", "Paired", "Trips"),
    Texture.SUITS: ("Rainbow", "Two-tone", "Monotone"),
    Texture.CONNECTEDNESS: ("Connected", "Semi-connected", "Disconnected"),
}
_BY_WORD = {kind.lower(): kind for kinds in KINDS.values() for kind in kinds}


@functools.cache
def kinds_of(flop: Cards) -> dict[Texture, str]:
    ranks = sorted({card >> 2 for card in flop})
    places = {
        Texture.HIGH_CARD: min(12 - ranks[-1], len(KINDS[Texture.HIGH_CARD]) - 1),
        Texture.PAIRING: 3 - len(ranks),
        Texture.SUITS: 3 - len({card & 3 for card in flop}),
        Texture.CONNECTEDNESS: _looseness(ranks),
    }
    return {texture: KINDS[texture][place] for texture, place in places.items()}


def _looseness(ranks: list[int]) -> int:
    """0 if a straight is possible, 1 if two ranks have at most one gap between them, and otherwise 2."""
    held = sum(1 << rank for rank in ranks)
    if any((held & straight).bit_count() == 3 for straight in STRAIGHTS):
        return 0
    with_low_ace = [-1, *ranks] if ranks[-1] == 12 else ranks
    return 1 if any(high - low <= 2 for low, high in pairwise(with_low_ace)) else 2


def passes(flop: Cards, wanted: Collection[str]) -> bool:
    """Whether, for each texture that `wanted` names kinds of, the flop is of one of them."""
    return not wanted or all(
        kind in wanted or not any(other in wanted for other in KINDS[texture])
        for texture, kind in kinds_of(flop).items()
    )


def parse_kinds(text: str) -> frozenset[str]:
    """Read a filter such as `paired, a-high, k-high`."""
    words = text.lower().replace(",", " ").split()
    for word in words:
        if word not in _BY_WORD:
            raise InputError(f'"{word[:40]}" is not a texture. Choose from: {", ".join(_BY_WORD)}.')
    return frozenset(_BY_WORD[word] for word in words)
