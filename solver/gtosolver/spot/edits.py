"""Actions added to, or removed from, single nodes of a tree."""

from dataclasses import dataclass, field
from decimal import Decimal

from gtosolver.errors import InputError
from gtosolver.spot.actions import Move, parse_move, plain_word

MAX_LINE_ACTIONS = 606  # three streets of a check, 200 bets and raises, and a call


@dataclass(frozen=True, slots=True)
class Edits:
    """Lines without cards. Adding one adds each bet that it lacks; removing one removes its last action."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()

    def with_added(self, line: str) -> "Edits":
        """Add the line's last action, or bring it back if it was removed."""
        if line in self.remove:
            return Edits(self.add, tuple(removed for removed in self.remove if removed != line))
        return Edits(tuple(dict.fromkeys((*self.add, line))), self.remove)

    def with_removed(self, line: str) -> "Edits":
        """Remove the line's last action, with the edits below it. `tree.edits_without` is tidier."""
        kept = self.outside(line)
        # The bets on the way, and the last one, may exist only through an added line that goes on from here.
        add = kept.add if kept.add == self.add else (*kept.add, line)
        return Edits(add, (*kept.remove, line))

    def outside(self, line: str) -> "Edits":
        """Without the edits of this line's last action and of all that follows it."""
        add, remove = (
            tuple(edit for edit in edits if not f"{edit} ".startswith(f"{line} "))
            for edits in (self.add, self.remove)
        )
        return Edits(add, remove)


@dataclass(eq=False, slots=True)
class EditNode:
    """The edits at one node, and those further down by the move that leads to them."""

    added: set[Move] = field(default_factory=set)
    removed: set[Move] = field(default_factory=set)
    below: dict[Move, "EditNode"] = field(default_factory=dict)


def edit_trie(edits: Edits, chip: Decimal) -> EditNode | None:
    root = EditNode()
    for key, lines in (("add", edits.add), ("remove", edits.remove)):
        for line in lines:
            node = root
            moves = _moves(line, chip, key)
            for count, move in enumerate(moves, 1):
                if key == "add":
                    node.added.add(move)
                elif count == len(moves):
                    node.removed.add(move)
                node = node.below.setdefault(move, EditNode())
    return root if root.below else None


def check_line_length(actions: int) -> None:
    if actions > MAX_LINE_ACTIONS:
        raise InputError(f"The line is too long: the limit is {MAX_LINE_ACTIONS} actions.")


def _moves(line: str, chip: Decimal, key: str) -> list[Move]:
    try:
        if not line.split():
            raise InputError("The line is empty.")
        check_line_length(len(line.split()))
        return [parse_move(plain_word(word), chip) for word in line.split()]
    except InputError as error:
        raise InputError(f'Cannot {key} "{line[:200]}". {error}', f"edits.{key}") from None
