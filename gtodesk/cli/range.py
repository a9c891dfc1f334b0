"""`gtodesk range`: count a range, and write it for another tool."""

from pathlib import Path
from typing import Annotated

import typer

from gtodesk.cli.output import DialectName, JsonFlag, print_facts, print_json, warn
from gtosolver.cards import COMBO_NAMES, Dialect, check_board, parse_cards, read_range
from gtosolver.errors import InputError
from gtosolver.files import read_text


def command(
    text: Annotated[str | None, typer.Argument(help="A range in any tool's notation.")] = None,
    board: Annotated[str, typer.Option(metavar="CARDS", help="Leave out what these cards block.")] = "",
    file: Annotated[Path | None, typer.Option(help="Read the range from a file instead.")] = None,
    to: Annotated[DialectName | None, typer.Option(help="Write the text for this tool.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Count a range's combos, and print its shortest form."""
    if (text is None) == (file is None):
        raise InputError('Give one range: as text, like "TT+,AKs", or with --file.')
    hands, warnings = read_range(read_text(file) if file else text or "")
    if cards := parse_cards(board):
        check_board(cards)
    hands = hands.without(cards)
    written = hands.text(Dialect[to.name] if to else None)
    warn(warnings)
    if as_json:
        weights = {name: weight for name, weight in zip(COMBO_NAMES, hands.weights, strict=True) if weight}
        print_json({"combos": hands.combos, "weight": hands.total, "weights": weights, "text": written})
    elif to:
        typer.echo(written)
    else:
        print_facts({"Combos": hands.combos, "Weight": f"{hands.total:g}", "Text": written})
