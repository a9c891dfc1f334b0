"""TexasSolver's parameter files. They are only read, never run."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.formats.imported import Imported, first_street, line_error
from gtosolver.poker.cards import cards_text, parse_cards
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.ranges import Range, read_range
from gtosolver.spot.amounts import parse_number, percent_text
from gtosolver.spot.deck_tables import read_count
from gtosolver.spot.fields import Table, as_choice
from gtosolver.spot.sizes import STREET_KEYS, Size, SizeKind, Sizes, parse_tool_sizes, sizes_text
from gtosolver.spot.writing import plain_number

_SIGNS = re.compile(r"(?im)^[ \t]*set_(?:effective_stack|range_oop|range_ip|bet_sizes)\s")
_HARMLESS = re.compile(
    r"set_(?:accuracy|thread_num|max_iteration|print_interval|use_isomorphism|dump_rounds|use_halffloats)"
    r"[0-9.]*"  # TexasSolver's window writes set_print_interval10, with no space.
    r"|build_tree|start_solve|dump_result"
)
_SMALLEST_WEIGHT = 0.005
_CONSOLE_RAISE_LIMIT = 4


@dataclass(slots=True)
class _Parameters:
    table: Table = field(default_factory=dict)
    sizes: dict[tuple[str, str, str], Sizes] = field(default_factory=lambda: defaultdict(tuple))
    all_ins: set[tuple[str, str]] = field(default_factory=set)
    threshold: Fraction = Fraction(67, 100)
    raise_limit: int | None = None
    warnings: list[str] = field(default_factory=list)


def is_texas_tree(text: str) -> bool:
    return bool(_SIGNS.search(text))


def read_texas_tree(text: str) -> Imported:
    parameters, trees = _Parameters(), 0
    late: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        command, argument = [*line.split(None, 1), "", ""][:2]
        command = command.lower()
        trees += command == "build_tree"
        if not command or command.startswith("#") or _HARMLESS.fullmatch(command):
            continue
        if trees:
            late.append(number)
            continue
        try:
            _take(parameters, command, argument.strip())
        except InputError as error:
            raise line_error(number, error) from None
    if trees > 1 and late:
        parameters.warnings.append(f"Only the first tree was read: the next starts on line {late[0]}.")
    elif late:
        parameters.warnings.append(f"Line {late[0]} comes after build_tree, so it is no part of the tree.")
    return Imported(_table(parameters), parameters.warnings)


def _take(parameters: _Parameters, command: str, argument: str) -> None:
    table = parameters.table
    match command:
        case "set_pot" | "set_effective_stack":
            table[command.rpartition("_")[2]] = plain_number(parse_number(argument))
        case "set_board":
            table["board"] = cards_text(parse_cards(argument))
        case "set_range_oop" | "set_range_ip":
            table[command.rpartition("_")[2]] = _range_text(argument, parameters.warnings)
        case "set_bet_sizes":
            _take_sizes(parameters, [part.strip() for part in argument.split(",")])
        case "set_allin_threshold":
            parameters.threshold = parse_number(argument)
        case "set_raise_limit":
            parameters.raise_limit = read_count(argument)
        case _:
            raise InputError(f'"{command[:40]}" is not a command of TexasSolver.')


def _range_text(text: str, warnings: list[str]) -> str:
    hands, doubts = read_range(text)
    kept = Range(hands.weights * (hands.weights > _SMALLEST_WEIGHT))
    warnings += doubts
    if dropped := hands.combos - kept.combos:
        warnings.append(
            f"{dropped} combos that weigh {_SMALLEST_WEIGHT} or less were dropped, as in TexasSolver."
        )
    return kept.text()


def _take_sizes(parameters: _Parameters, parts: list[str]) -> None:
    if len(parts) < 3:
        raise InputError("set_bet_sizes needs a player, a street and a kind, like oop,flop,bet,50.")
    player, street = as_choice(parts[0], PLAYER_KEYS), as_choice(parts[1], STREET_KEYS)
    kind = as_choice(parts[2], ("bet", "raise", "donk", "allin"))
    if kind == "allin":
        parameters.all_ins.add((player, street))
    else:
        sizes = parse_tool_sizes(", ".join(parts[3:]), raising=kind == "raise")
        parameters.sizes[player, street, kind] = sizes


def _table(parameters: _Parameters) -> Table:
    table = parameters.table
    amounts = [Fraction(str(table[key])) for key in ("pot", "stack") if key in table]
    table["chip"] = 1 if all(amount.denominator == 1 for amount in amounts) else 0.01
    streets = STREET_KEYS[first_street(table) :]
    # Only TexasSolver's window writes a raise limit. Its console always offers all-in.
    if parameters.raise_limit is None:
        everywhere = {(player, street) for player in PLAYER_KEYS for street in streets}
        if everywhere - parameters.all_ins:
            parameters.warnings.append("All-in is offered everywhere, as TexasSolver's console does.")
        parameters.all_ins, parameters.raise_limit = everywhere, _CONSOLE_RAISE_LIMIT
    if table.get("pot") in (1, 2):
        parameters.warnings.append("TexasSolver takes a pot of 1 or 2 for blinds, so its first bets differ.")
    for street in streets:
        table[street] = _street_table(parameters, street, raises=parameters.raise_limit - 1)
    del table[streets[0]]["donk"]
    return table | {"rules": {"sizing": "texassolver", "all_in_above": percent_text(parameters.threshold)}}


def _street_table(parameters: _Parameters, street: str, raises: int) -> Table:
    def sizes(player: str, kind: str) -> Sizes:
        all_in = (Size(SizeKind.ALL_IN),) if (player, street) in parameters.all_ins else ()
        return parameters.sizes[player, street, kind] + all_in

    table = {}
    for player in PLAYER_KEYS:
        capped = (replace(size, max_raises=min(raises, 99)) for size in sizes(player, "raise") if raises > 0)
        table[f"{player}_bet"] = sizes_text(sizes(player, "bet"))
        table[f"{player}_raise"] = sizes_text(tuple(capped))
    return table | {"donk": sizes_text(sizes("oop", "donk"))}
