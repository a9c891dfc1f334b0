"""The commands of a PioSOLVER script that describe a tree. They are only read, never run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.formats.pio_lines import Totals, line_of_totals
from gtosolver.poker.cards import cards_text, parse_cards
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.ranges import Range
from gtosolver.spot.amounts import parse_number, percent_text
from gtosolver.spot.deck_tables import read_count
from gtosolver.spot.edits import check_line_length
from gtosolver.spot.fields import Table, as_choice
from gtosolver.spot.file import spot_from_table
from gtosolver.spot.spot import Spot
from gtosolver.spot.writing import plain_number

TREE_COMMANDS = (
    *("set_range", "set_board", "set_eff_stack", "set_pot", "set_rake"),
    *("add_line", "remove_line", "clear_lines"),
)


@dataclass(slots=True)
class Script:
    """What the commands so far have set. `settings` holds keys of a spot file, with a chip of 1."""

    settings: Table = field(default_factory=lambda: {"chip": 1})
    added: dict[Totals, None] = field(default_factory=dict)  # as sets that keep their order
    removed: dict[Totals, None] = field(default_factory=dict)
    invested: int = 0

    def run(self, command: str, arguments: Sequence[str]) -> None:
        """Take in one of TREE_COMMANDS. A malformed one raises an InputError and changes nothing."""
        match command, list(arguments):
            case "set_range", [player, *weights] if weights:
                key = as_choice(player, PLAYER_KEYS)
                self.settings[key] = Range.parse(" ".join(weights)).text()
            case "set_board", [_, *_]:
                self.settings["board"] = cards_text(parse_cards(" ".join(arguments)))
            case "set_eff_stack", [stack]:
                self.settings["stack"] = read_count(stack)
            case "set_pot", [_, _, _]:
                self._set_pot(*map(read_count, arguments))
            case "set_rake", [rate, cap]:
                self.settings["rake"] = rake_table(parse_number(rate), parse_number(cap))
            case "add_line", [_, *_]:
                self._add_line(_totals(arguments))
            case "remove_line", [_, *_]:
                self.removed[_totals(arguments)] = None
            case "clear_lines", []:
                self.added, self.removed = {}, {}
            case _:
                raise InputError(f"{command} has the wrong number of arguments.")

    def _add_line(self, totals: Totals) -> None:
        """A removed action on its way comes back, without the lines that went on from there before."""
        for length in range(1, len(totals) + 1):
            if (start := totals[:length]) in self.removed:
                self.removed = {line: None for line in self.removed if line[:length] != start}
                self.added = {start if line[:length] == start else line: None for line in self.added}
        self.added[totals] = None

    def _set_pot(self, oop: int, ip: int, dead: int) -> None:
        if oop != ip:
            raise InputError("Both players must have put in the same amount at the start.")
        self.settings["pot"], self.invested = dead + oop + ip, oop

    def start(self) -> Table:
        """The table of the spot without any bet."""
        table = dict(self.settings)
        if self.invested and "stack" in table:
            table["stack"] -= self.invested
        return table

    def lines(self, spot: Spot, command: str, lines: Iterable[Totals]) -> list[str]:
        """`added` or `removed`, in our words."""
        words = []
        for totals in lines:
            try:
                words.append(line_of_totals(spot, [total - self.invested for total in totals]))
            except InputError as error:
                raise InputError(f"{command} {' '.join(map(str, totals[:40]))}: {error}") from None
        return list(dict.fromkeys(words))

    def table(self) -> Table:
        """The table of the spot whose only bets are the added lines."""
        table = self.start()
        bare = spot_from_table(table)
        add, remove = self.lines(bare, "add_line", self.added), self.lines(bare, "remove_line", self.removed)
        edits = {key: lines for key, lines in (("add", add), ("remove", remove)) if lines}
        return table | {"edits": edits} if edits else table

    def spot(self) -> Spot:
        return spot_from_table(self.table())


def _totals(arguments: Sequence[str]) -> Totals:
    check_line_length(len(arguments))
    return tuple(map(read_count, arguments))


def rake_table(rate: Fraction, cap: Fraction) -> Table:
    return {"rate": percent_text(rate), "cap": plain_number(cap)}
