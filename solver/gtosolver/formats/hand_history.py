"""From a hand that went heads-up to the flop, to a spot that is ready for its review."""

from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.formats.hand_text import HEADER, Hand, read_hand
from gtosolver.formats.imported import Imported
from gtosolver.poker.cards import card_name, cards_text
from gtosolver.spot.amounts import number_text
from gtosolver.spot.fields import Table
from gtosolver.spot.file import spot_from_table, spot_to_table
from gtosolver.spot.review import review_hand
from gtosolver.spot.starters import HEADS_UP, SIX_MAX, STARTER_NOTICE, STARTING_STACK, PotType, Situation
from gtosolver.spot.writing import plain_number

_PASSIVE_WORDS = {"folds": "f", "checks": "x", "calls": "c"}
_LATE_SEATS = ("BTN", "CO", "HJ", "UTG")


def is_hand_history(text: str) -> bool:
    return bool(HEADER.search(text))


def hand_names(text: str) -> list[str]:
    """The numbers of the hands that can be reviewed."""
    names = []
    for part, first_line in _parts(text):
        try:
            _players_on_flop(hand := read_hand(part, first_line))
        except InputError:
            continue
        names.append(hand.number)
    return names


def _parts(text: str) -> list[tuple[str, int]]:
    """Each hand's text, and the number of its first line."""
    starts = [header.start() for header in HEADER.finditer(text)]
    parts, line = [], 1 + text.count("\n", 0, starts[0] if starts else 0)
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        parts.append((text[start:end], line))
        line += text.count("\n", start, end)
    return parts


def read_hand_history(text: str, name: str | None = None) -> Imported:
    """The hand with that number, or the first one that went heads-up to the flop."""
    parts = _parts(text)
    if name is not None:
        parts = [
            part for part in parts if (header := HEADER.match(part[0])) and header[1] == name.lstrip("#")
        ]
    errors = []
    for part, first_line in parts:
        try:
            hand = read_hand(part, first_line)
            players = _players_on_flop(hand)
        except InputError as error:
            errors.append(error)
            continue
        warnings = [f"Of the file's {len(parts)} hands, #{hand.number} was read."] * (len(parts) > 1)
        return Imported(_table(hand, players, warnings), warnings)
    if len(errors) > 1:
        raise InputError(f"None of the {len(errors)} hands can be reviewed. The first: {errors[0]}")
    raise errors[0] if errors else InputError(f"There is no hand #{name} in the file.")


def _seating(hand: Hand) -> list[str]:
    """The players who were dealt in, in the order that they act after the flop."""
    if hand.button is None:
        raise InputError("The history does not say which seat is the button.")
    button, acted = hand.button, {play.player for street in hand.streets for play in street}
    playing = [name for name in hand.seats if name in acted]
    return sorted(playing, key=lambda name: (hand.seats[name] <= button, hand.seats[name]))


def _players_on_flop(hand: Hand) -> tuple[str, str]:
    if len(hand.board) < 3:
        raise InputError("The hand ended before the flop, so there is nothing to solve.")
    folded = {play.player for play in hand.streets[0] if play.verb == "folds"}
    players = [name for name in _seating(hand) if name not in folded]
    if len(players) != 2:
        raise InputError(f"{len(players)} players saw the flop, and only heads-up pots can be solved.")
    if min(_behind(hand, name) for name in players) <= 0:
        raise InputError("A player was all-in before the flop, so there is nothing to solve.")
    if hand.total(players[0], 0) != hand.total(players[1], 0):
        raise InputError("The two players' bets before the flop do not match: a line seems to be missing.")
    return players[0], players[1]


def _behind(hand: Hand, player: str) -> Fraction:
    return hand.stacks[player] - hand.dead.get(player, 0) - hand.total(player, 0)


def _table(hand: Hand, players: tuple[str, str], warnings: list[str]) -> Table:
    pot = sum((hand.total(name, 0) for name in hand.seats), sum(hand.dead.values(), Fraction(0)))
    stack = min(_behind(hand, name) for name in players)
    amounts = [pot, stack, hand.big_blind, *(play.total for street in hand.streets for play in street)]
    names = [_seat_name(hand, name) for name in players]
    table = _situation(hand, players, names, warnings).table() | {
        "title": f"{names[0]} vs {names[1]}, hand #{hand.number}",
        "names": names,
        "board": cards_text(hand.board[:3]),
        "pot": plain_number(pot),
        "stack": plain_number(stack),
        "chip": 1 if hand.big_blind >= 20 and all(amount.denominator == 1 for amount in amounts) else 0.01,
        "big_blind": plain_number(hand.big_blind) or None,
        "runout": cards_text(hand.board[3:]),
    }
    review = review_hand(spot_from_table(table), _line(hand, players), *_hero(hand, players))
    warnings += review.warnings
    depth = (stack + hand.total(players[0], 0)) / (hand.big_blind or 1)
    if not 0.6 < depth / STARTING_STACK < 1.6:
        warnings.append("The stacks are far from the 100 big blinds that the starter ranges are meant for.")
    warnings.append(f"{STARTER_NOTICE} No rake is set, as a history does not state its rate and cap.")
    return spot_to_table(review.spot)


def _seat_name(hand: Hand, player: str) -> str:
    seating = _seating(hand)
    if len(seating) == 2:
        return ("BB", "BTN")[seating.index(player)]
    posts = [play for play in hand.streets[0] if play.verb == "posts" and play.total]
    has_small_blind = not posts or posts[0].total < hand.big_blind or not hand.big_blind
    blinds = ("SB", "BB") if has_small_blind else ("BB",)
    place = seating.index(player)
    return blinds[place] if place < len(blinds) else _LATE_SEATS[min(len(seating) - 1 - place, 3)]


def _situation(hand: Hand, players: tuple[str, str], names: list[str], warnings: list[str]) -> Situation:
    raisers = [play.player for play in hand.streets[0] if play.verb == "raises"]
    pot_type = list(PotType)[min(max(len(raisers), 1), len(PotType)) - 1]
    game = HEADS_UP if len(_seating(hand)) == 2 else SIX_MAX
    seats = (names[0], "HJ" if names[0] == names[1] else names[1])
    situation = Situation(game, seats, pot_type)
    opener, defender = players if situation.opener == seats[0] else players[::-1]
    if raisers != [opener, defender, opener][: list(PotType).index(pot_type) + 1]:
        warnings.append(f"No starter ranges fit this preflop action: they are those of {situation.title}.")
    return situation


def _line(hand: Hand, players: tuple[str, str]) -> str:
    words: list[str] = []
    for street, plays in enumerate(hand.streets[1:]):
        words += map(card_name, hand.board[street + 2 : street + 3] if street else ())
        for turn, play in enumerate(plays):
            if play.player != players[turn % 2]:
                raise InputError(
                    f"{play.player} acts out of turn: a line of the history seems to be missing."
                )
            if play.verb == "folds" and not any(earlier.total for earlier in plays[:turn]):
                return " ".join(words)  # No tree folds when checking is free.
            words.append(_PASSIVE_WORDS.get(play.verb) or f"b{number_text(play.total)}")
    return " ".join(words)


def _hero(hand: Hand, players: tuple[str, str]) -> tuple[str, int | None]:
    """The hero's cards and side, if the hero saw the flop."""
    known = [name for name in players if name in hand.holdings]
    if not known:
        return "", None
    hero = "Hero" if "Hero" in known else known[0]
    return cards_text(hand.holdings[hero]), players.index(hero)
