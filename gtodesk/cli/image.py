"""`gtodesk image`: a node of a session as PNG, SVG or PDF, or many as a study sheet or preflop charts."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gtodesk.cli.inputs import PreflopFlag, chosen_preflop, first_given
from gtodesk.cli.long_runs import progress_bar
from gtodesk.model.preferences import Units
from gtosolver.cards import PLAYER_KEYS
from gtosolver.errors import InputError
from gtosolver.game import parse_share

_UNITS = {"chips": Units.CHIPS, "bb": Units.BIG_BLINDS, "pot": Units.POT, "money": Units.MONEY}
_View = Literal[
    "strategy", "ev", "equity", "eqr", "ranges", "combos", "categories", "runouts", "blockers", "convergence"
]


def command(
    path: Annotated[
        Path, typer.Argument(metavar="SESSION", help="A .gto file, or a preflop game that comes solved.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="Ends in .png, .svg or .pdf.")],
    line: Annotated[list[str] | None, typer.Option(help='Such as "x b94 c Th". Default: the root.')] = None,
    view: Annotated[_View, typer.Option(help="What to draw.")] = "strategy",
    player: Annotated[Literal["oop", "ip"] | None, typer.Option(help="Default: the one to act.")] = None,
    size: Annotated[str | None, typer.Option(metavar="W[xH]", help="In pixels: 1200 or 1920x1080.")] = None,
    theme: Annotated[
        Literal["dark", "light"] | None, typer.Option(help="Default: dark, and light for a sheet.")
    ] = None,
    colour_blind: Annotated[
        bool, typer.Option("--colour-blind", help="Use the colour-blind palette.")
    ] = False,
    units: Annotated[
        Literal["chips", "bb", "pot", "money"],
        typer.Option(help="For bets and EVs. Money is for a tournament's EVs."),
    ] = "chips",
    caption: Annotated[str, typer.Option(help="Words to put below the figure.")] = "",
    hand: Annotated[
        str | None,
        typer.Option(help='A hand to highlight, like AhKh or AKs, or "". Default: the spot\'s hero.'),
    ] = None,
    sheet: Annotated[
        Literal["street", "lines", "notes", "charts"] | None,
        typer.Option(
            help="A PDF of each decision on --line's street, each --line, each node with a note, "
            "or all preflop charts."
        ),
    ] = None,
    threshold: Annotated[
        str | None,
        typer.Option(
            metavar="N%", help="For charts: the share of hands in which a decision comes up. Default: 0.1%."
        ),
    ] = None,
    seat: Annotated[
        str | None, typer.Option(metavar="NAME", help="Before the flop, in place of --player.")
    ] = None,
    preflop: PreflopFlag = False,
) -> None:
    """Draw a node of a solved session, or a study sheet of many."""
    try:
        from gtodesk.figures.headless import ImageRequest
    except ImportError as error:
        raise InputError(f"Pictures need Qt, which did not load: {error}") from error

    from gtosolver.io import is_game_name, is_session, load_preflop, open_session, solution_of
    from gtosolver.reports import CHART_THRESHOLD

    if threshold is not None and (sheet != "charts" or not threshold.strip().endswith("%")):
        raise InputError("--threshold goes with --sheet charts, and is a share of all hands like 0.1%.")
    request = ImageRequest(
        session=path,
        output=output,
        lines=line or [""],
        subject=view,
        player=None if player is None else PLAYER_KEYS.index(player),
        size=size,
        dark=theme == "dark" if theme else sheet is None,
        colour_blind=colour_blind,
        units=_UNITS[units],
        caption=caption,
        hand=hand,
    )
    flag = first_given({"--seat": seat, "--sheet charts": sheet == "charts", "--preflop": preflop})
    solution = None
    if is_game_name(path) or (path.suffix.lower() == ".toml" and not is_session(path)):
        solution = load_preflop(path)
    elif part := chosen_preflop(open_session(path), path, flag):
        solution = solution_of(part, path)
    if solution and (player or sheet not in (None, "charts") or units in ("pot", "money")):
        raise InputError("A preflop game is drawn in big blinds, and takes --seat, or else --sheet charts.")
    if solution and sheet and seat is None:
        with progress_bar("Drawing") as progress:
            share = CHART_THRESHOLD if threshold is None else float(parse_share(threshold))
            request.save_charts(solution, share, progress)
    elif solution and sheet:
        raise InputError("--sheet charts shows every seat, so it takes no --seat.")
    elif solution:
        request.save_preflop_picture(solution, seat)
    elif sheet is None:
        request.save_picture()
    else:
        with progress_bar("Drawing") as progress:
            request.save_sheet(sheet, progress)
