"""The text of a PokerStars or GGPoker hand history, read into who put in what.

PokerKit's parser is not used: it knows neither GGPoker nor antes nor thousands separators.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.formats.imported import line_error
from gtosolver.poker.cards import parse_cards
from gtosolver.spot.amounts import parse_number

HEADER = re.compile(r"(?im)^[ \t]*(?:PokerStars|GGPoker|Poker)[\w ]{0,30} (?:Hand|Game) #(\w+)")

_AMOUNT = r"[^\s\d(]{0,3}([0-9][0-9.,]{0,24})"
_SEAT = re.compile(rf"Seat ([0-9]{{1,2}}): (.+?) \({_AMOUNT} in chips[^)]*\)(.*)", re.IGNORECASE)
_BUTTON = re.compile(r"Seat #([0-9]{1,2}) is the button", re.IGNORECASE)
_STREET = re.compile(r"\*\*\* (?:FIRST )?(?:FLOP|TURN|RIVER) \*\*\*.*\[([^\[\]]+)\]", re.IGNORECASE)
_END = re.compile(r"\*\*\* (?:SECOND|(?:FIRST )?SHOW ?DOWN|SUMMARY)", re.IGNORECASE)
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]+)\]", re.IGNORECASE)
_RETURNED = re.compile(rf"Uncalled bet \({_AMOUNT}\) returned to (.+)", re.IGNORECASE)
_DROP = re.compile(rf"Cash Drop to Pot : total {_AMOUNT}", re.IGNORECASE)
_BLINDS = re.compile(rf"\({_AMOUNT}/{_AMOUNT}")
_VERB = re.compile(r"(folds|checks|calls|bets|raises|posts|straddles?)\b(.*)", re.IGNORECASE)
_MAX_LINE = 1000


class Play(NamedTuple):
    """`total` is the player's chips on this street after the verb."""

    player: str
    verb: str
    total: Fraction


@dataclass(slots=True)
class Hand:
    """`stacks` is in the order of the seats. `streets` starts with the one before the flop."""

    number: str
    button: int | None = None
    big_blind: Fraction = Fraction(0)
    seats: dict[str, int] = field(default_factory=dict)
    stacks: dict[str, Fraction] = field(default_factory=dict)
    dead: dict[str, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    holdings: dict[str, tuple[int, ...]] = field(default_factory=dict)
    board: tuple[int, ...] = ()
    streets: list[list[Play]] = field(default_factory=lambda: [[]])

    def total(self, player: str, street: int = -1) -> Fraction:
        return next((play.total for play in self.streets[street][::-1] if play.player == player), Fraction(0))


def _amount(text: str) -> Fraction:
    """Both sites write a decimal point, and may write commas between thousands."""
    return parse_number(re.sub(r",(?=[0-9]{3}(?![0-9]))", "", text.rstrip(".,")))


def read_hand(text: str, first_line: int = 1) -> Hand:
    """One hand, from its header on."""
    header, *lines = (line.strip()[:_MAX_LINE] for line in text.replace("’", "'").split("\n"))
    number = HEADER.match(header)
    if not number or not re.search(r"(?i)(?<!6\+ )hold'?em no limit|no limit hold'?em", header):
        raise InputError("Only no-limit hold'em hands can be solved, and this is another game.")
    hand = Hand(number[1])
    if blinds := _BLINDS.search(header):
        hand.big_blind = _amount(blinds[2])
    for count, line in enumerate(lines, first_line + 1):
        if _END.match(line):
            break
        try:
            _take(hand, line)
        except InputError as error:
            raise line_error(count, error) from None
    return hand


def _take(hand: Hand, line: str) -> None:
    player = max((name for name in hand.seats if line.startswith(f"{name}: ")), key=len, default=None)
    if player is not None:
        if verb := _VERB.match(line, len(player) + 2):
            _take_play(hand, player, verb[1].lower(), verb[2].lower())
    elif seat := _SEAT.fullmatch(line):
        hand.seats[seat[2]], hand.stacks[seat[2]] = int(seat[1]), _amount(seat[3])
    elif street := _STREET.match(line):
        hand.board += parse_cards(street[1])
        hand.streets.append([])
    elif dealt := _DEALT.match(line):
        hand.holdings[dealt[1]] = parse_cards(dealt[2])
    elif (returned := _RETURNED.fullmatch(line)) and len(hand.streets) == 1:
        hand.streets[0].append(
            Play(returned[2], "takes back", hand.total(returned[2]) - _amount(returned[1]))
        )
    elif drop := _DROP.match(line):
        hand.dead[""] += _amount(drop[1])
    elif hand.button is None and (button := _BUTTON.search(line)):
        hand.button = int(button[1])
    elif '"' not in line and _VERB.match(line.rpartition(": ")[2]):
        raise InputError(f'"{line[:60]}" is an action of nobody who has a seat.')


def _take_play(hand: Hand, player: str, verb: str, rest: str) -> None:
    total = hand.total(player)
    if verb not in ("folds", "checks"):
        amounts = re.findall(_AMOUNT, rest)
        if not amounts or (verb == "raises" and " to " not in rest):
            raise InputError(f'The amount is missing from "{player}: {verb}{rest[:40]}".')
        amount = _amount(amounts[-1])
        if "ante" in rest or "missed" in rest:
            hand.dead[player] += amount
        elif "small & big" in rest:
            total = min(amount, hand.big_blind)
            hand.dead[player] += amount - total
        elif "small blind" in rest and any(play.verb == "posts" and play.total for play in hand.streets[0]):
            _post_small_blind(hand, player, amount)
            return
        else:
            total = amount if verb in ("raises", "straddle", "straddles") else total + amount
    hand.streets[-1].append(Play(player, verb, total))


def _post_small_blind(hand: Hand, player: str, amount: Fraction) -> None:
    """A second small blind is owed from a missed hand, and does not count towards a call."""
    if any(play.total == amount for play in hand.streets[0]):
        hand.dead[player] += amount
        amount = hand.total(player)
    hand.streets[0].append(Play(player, "posts", amount))
