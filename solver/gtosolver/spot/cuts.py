"""Ways to shrink a tree with one click."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from gtosolver.spot.checks import misfits
from gtosolver.spot.sizes import RIVER, STREET_KEYS, Size, SizeKind, Sizes, StreetSizes
from gtosolver.spot.spot import Spot

_FORCE_ALL_IN = Fraction(20, 100)
_ALL_IN = (Size(SizeKind.ALL_IN),)


class Cut(NamedTuple):
    label: str
    spot: Spot


def candidate_cuts(spot: Spot) -> list[Cut]:
    """The cuts that change something, and that leave every edit, lock and model in place."""
    cuts: dict[Spot, str] = {}
    for label, smaller in _cuts(spot):
        fitted, errors = misfits(smaller)
        if smaller != spot and all(error.field == "line" for error in errors):
            cuts.setdefault(fitted, label)
    return [Cut(label, smaller) for smaller, label in cuts.items()]


def _cuts(spot: Spot) -> Iterator[Cut]:
    streets = range(spot.first_street, RIVER + 1)
    for street in reversed(streets):
        name = STREET_KEYS[street]
        yield Cut(f"Keep one bet and raise size on the {name}", _changed(spot, [street], _one_size))
        yield Cut(f"Raise only all-in on the {name}", _changed(spot, [street], _shoves_only))
    yield Cut("Remove donk bets", _changed(spot, list(streets[1:]), _no_donks))
    rules = spot.rules
    if rules.max_raises is None or rules.max_raises > 1:
        capped = replace(spot, rules=replace(rules, max_raises=1))
        yield Cut("Make every re-raise all-in", capped)
    if (rules.force_all_in or 0) < _FORCE_ALL_IN:
        forced = replace(spot, rules=replace(rules, force_all_in=_FORCE_ALL_IN))
        yield Cut("Go all-in when 20% of the pot or less would be left", forced)
    yield Cut("Keep one bet and raise size on every street", _changed(spot, list(streets), _one_size))
    simplest = _changed(spot, list(streets), lambda sizes: _shoves_only(_one_size(sizes)))
    yield Cut("Keep one bet size and raise only all-in", simplest)


def _changed(spot: Spot, streets: list[int], change: Callable[[StreetSizes], StreetSizes]) -> Spot:
    sizes = tuple(change(sizes) if street in streets else sizes for street, sizes in enumerate(spot.sizes))
    return replace(spot, sizes=sizes)


def _middle(sizes: Sizes) -> Sizes:
    """The middle size, or the larger of two, since a larger size leaves a smaller tree."""
    ordinary = sorted(
        (size for size in sizes if size.kind is not SizeKind.ALL_IN), key=lambda size: size.value
    )
    return (ordinary[len(ordinary) // 2],) if ordinary else sizes[:1]


def _one_size(street: StreetSizes) -> StreetSizes:
    return replace(
        street,
        bets=(_middle(street.bets[0]), _middle(street.bets[1])),
        raises=(_middle(street.raises[0]), _middle(street.raises[1])),
        donk=street.donk and _middle(street.donk),
    )


def _shoves_only(street: StreetSizes) -> StreetSizes:
    return replace(street, raises=(street.raises[0] and _ALL_IN, street.raises[1] and _ALL_IN))


def _no_donks(street: StreetSizes) -> StreetSizes:
    return replace(street, donk=()) if street.donk or street.bets[0] else street
