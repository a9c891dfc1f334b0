"""The decisions of a played hand as they stand in the history, and the words for why one has no grade."""

from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from typing import Annotated, NamedTuple

from msgspec import Meta

from gtosolver.game.actions import ActionKind
from gtosolver.game.spot import FACINGS
from gtosolver.histories.hand import HistoryVerb
from gtosolver.histories.reading import ReadHand
from gtosolver.preflop.game import FACINGS as PREFLOP_FACINGS
from gtosolver.preflop.postflop import POT_TYPES
from gtosolver.reports.table import STREET_NAMES

STREETS = ("Preflop", *STREET_NAMES)
POT_KINDS = ("unopened pot", *POT_TYPES)
Street = Annotated[int, Meta(ge=0, lt=len(STREETS))]

_KINDS = {
    HistoryVerb.FOLD: ActionKind.FOLD,
    HistoryVerb.CHECK: ActionKind.CHECK,
    HistoryVerb.CALL: ActionKind.CALL,
    HistoryVerb.BET: ActionKind.BET,
    HistoryVerb.RAISE: ActionKind.RAISE,
}
_FACED = {"nothing": "no bet", "open": "an open"}


class Reason(Enum):
    """Why a decision has no grade. Each value is stored."""

    WAITING = "not graded yet"
    NO_HERO = "the history names no hero"
    NO_CARDS = "the hero's cards are not known"
    MULTIWAY = "multiway flop"
    TOO_SHORT = "no solved game has stacks so short"
    POT_LIMIT = "pot-limit before the flop"
    OFF_LINE = "the solved game does not play an earlier limp, call or raise"
    NO_ACTION = "the solved game does not offer this action"
    FAR_SIZE = "the solved game has no raise near this size"
    NO_VALUE = "the solver never comes here"
    FREE_FOLD = "a fold where checking was free"


class Caveat(Enum):
    """What a grade rests on, beyond being an estimate. Each value is stored."""

    CHIPS = "a tournament, graded in chips"
    OTHER_DEPTH = "the solved game has other stacks"
    OTHER_SIZE = "the solved game has other raise sizes"
    OTHER_POSTS = "the solved game has other blinds or antes"
    GUESSED_RANGE = "a range rests on a rule of thumb"
    SURPRISE = "the opponent took a line that the solver almost never takes"


CAVEAT_SEPARATOR = "; "


class Move(NamedTuple):
    """`step` counts all the hand's actions, and `total` is the player's on the street, in big blinds."""

    step: int
    street: int
    player: str
    pot_kind: str
    facing: str
    kind: ActionKind
    total: float

    @property
    def text(self) -> str:
        return action_text(self.kind, self.total)


class Decision(NamedTuple):
    """One of the hero's. `cost` is an estimate in big blinds, and None exactly where there is a `reason`.

    `frequency` is how often the solver takes the action with this hand. `line` leads to the decision: in the
    solved `game` before the flop, and in the hand's own spot after it.
    """

    step: int
    street: Street
    pot_kind: str
    facing: str
    kind: str
    action: str
    best: str = ""
    frequency: float | None = None
    grade: str = ""
    cost: float | None = None
    reason: str = ""
    caveat: str = ""
    game: str = ""
    line: str = ""

    @classmethod
    def of(cls, move: Move, reason: Reason | str = "") -> "Decision":
        why = reason.value if isinstance(reason, Reason) else reason
        return cls(move.step, move.street, move.pot_kind, move.facing, move.kind.value, move.text, reason=why)


def moves_of(read: ReadHand) -> Iterator[Move]:
    step, kind_of_pot = 0, POT_KINDS[0]
    for street, betting in enumerate(read.rounds):
        wagers, is_entered = 0, False
        for action in betting.actions:
            kind = _KINDS[action.verb]
            if street:
                facing = FACINGS[min(wagers, 2)]
            else:
                facing = PREFLOP_FACINGS[min(wagers + 1, 4) if wagers else is_entered]
            yield Move(step, street, action.player, kind_of_pot, facing, kind, blinds(read, action.amount))
            step, is_entered = step + 1, is_entered or kind is not ActionKind.FOLD
            wagers += kind in (ActionKind.BET, ActionKind.RAISE)
            if not street:
                kind_of_pot = pot_kind(wagers, is_entered)
        if not street and len(read.rounds) > 1:
            kind_of_pot = pot_kind(wagers, True)


def blinds(read: ReadHand, amount: Decimal) -> float:
    return float(amount / read.big_blind)


def pot_kind(raises: int, is_entered: bool) -> str:
    return POT_KINDS[min(raises + 1, len(POT_KINDS) - 1) if is_entered else 0]


def action_text(kind: ActionKind, total: float) -> str:
    size = {ActionKind.BET: " {:.4g} bb", ActionKind.RAISE: " to {:.4g} bb"}.get(kind, "")
    return kind.value.capitalize() + size.format(round(total, 2))


def situation_text(street: int, facing: str) -> str:
    """
    >>> situation_text(0, "open"), situation_text(3, "nothing")
    ('before the flop, facing an open', 'on the river, facing no bet')
    """
    if not street and facing == "nothing":
        return "before the flop, first in"
    where = f"on the {STREETS[street].lower()}" if street else "before the flop"
    return f"{where}, facing {_FACED.get(facing, f'a {facing}')}"


def caveats_text(caveats: dict[Caveat, bool]) -> str:
    return CAVEAT_SEPARATOR.join(caveat.value for caveat, holds in caveats.items() if holds)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
