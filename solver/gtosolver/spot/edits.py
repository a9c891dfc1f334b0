"""Actions added to, or removed from, single nodes of a tree."""

from dataclasses import dataclass, field
from decimal import Decimal

from gtosolver.errors import InputError
from gtosolver.spot.actions import Move, parse_move, plain_word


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
        """Remove the line's last action, with the edits below it. If it was added, that is undone."""
        below = f"{line} "
        remove = tuple(removed for removed in self.remove if not f"{removed} ".startswith(below))
        add = tuple(added for added in self.add if not added.startswith(below))
        if line in add:
            return Edits(tuple(added for added in add if added != line), remove)
        # The bets on the way to this node may exist only through an added line that goes on from here.
        way = line.rpartition(" ")[0]
        if way and add != self.add:
            add = tuple(dict.fromkeys((*add, way)))
        return Edits(add, (*remove, line))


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


def _moves(line: str, chip: Decimal, key: str) -> list[Move]:
    try:
        if not line.split():
            raise InputError("The line is empty.")
        return [parse_move(plain_word(word), chip) for word in line.split()]
    except InputError as error:
        raise InputError(f'Cannot {key} "{line[:200]}". {error}', f"edits.{key}") from None
