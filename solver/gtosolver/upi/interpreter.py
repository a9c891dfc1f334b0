"""The UPI interpreter: PioSOLVER's commands, run one line at a time on the tree that a script has built.

Each command is a method named `do_` and the command, which takes its arguments and gives its reply.
"""

import inspect
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TextIO

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.cards import COMBO_NAMES
from gtosolver.cards.decks import IP, PLAYER_KEYS, PLAYERS
from gtosolver.cards.equity import total_matchups
from gtosolver.cards.ranges import Range
from gtosolver.engine.convergence import DEFAULT_TARGET, Accuracy, Progress, SolveState
from gtosolver.engine.memory import check_memory, estimate_memory
from gtosolver.errors import InputError, errors_prefixed
from gtosolver.files import FileKind, check_output, read_text
from gtosolver.game.bet_sizes import parse_number
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.node_locking import resolve_locks
from gtosolver.game.payoffs import Rake
from gtosolver.game.spot import Lock, Spot
from gtosolver.game.spot_file import spot_from_table, spot_to_table
from gtosolver.game.table_fields import read_count
from gtosolver.game.tournament import Tournament
from gtosolver.game.tree import BettingTree, Position, locate
from gtosolver.game.tree_size import listable_tree
from gtosolver.io.pio import TREE_COMMANDS, PioScript
from gtosolver.io.pio_icm import ICM_COMMANDS, PioIcm
from gtosolver.io.session import Session, SessionExtra, check_nothing_lost, open_session, save_session
from gtosolver.solution.runner import Runner
from gtosolver.solution.solution import LiveSolution, Solution
from gtosolver.solution.view import NodeView
from gtosolver.stored_json import from_json
from gtosolver.upi import messages
from gtosolver.upi.messages import UpiOutput, error_line, single_argument, split_arguments

ReplyLines = list[str] | None
"""None stands for "ok!"."""

PROTOCOL_VERSION = "3.0.0"
_KEPT_STREETS = {"full": "river", "no_rivers": "turn", "no_turns": "flop"}
_INFO = "upi.info"

# These tune PioSOLVER's own algorithm or storage. Clients send them on starting, and wait for the "ok!".
_IGNORED = (
    *("set_recalc_accuracy", "set_always_recalc", "set_isomorphism", "set_info_freq", "set_algorithm"),
    *("set_first_iteration_player", "small_strats", "load_all_nodes", "rebuild_forgotten_streets"),
    "is_ready",
)
_MAX_SCRIPT_DEPTH = 20
_MAX_LINE_LENGTH = 2_000_000  # characters: room for set_strategy with 50 sizes and 25 digits a hand


def read_lines(stream: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough to be refused is ever held."""
    while line := stream.readline(_MAX_LINE_LENGTH + 1):
        yield line
        while len(line) > _MAX_LINE_LENGTH and not line.endswith("\n"):
            line = stream.readline(_MAX_LINE_LENGTH + 1)


class Interpreter:
    """Answers UPI lines. `write` gets whole lines, from more than one thread, and must flush them."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self.has_exited = False
        self._output = UpiOutput(write)
        self._commands = UpiCommands(self._output)
        self._script_depth = 0

    def run(self, line: str) -> None:
        """Answer one line. Whatever goes wrong is answered with ERROR."""
        try:
            self._answer(line, silent=False)
        except InputError as error:
            self._output.reply([error_line(error)])
        except BrokenPipeError:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("The command %r failed.", line[:80])
            self._output.reply([error_line(RuntimeError(f"{type(error).__name__}: {error}"))])

    def close(self) -> None:
        self._commands.do_free_tree()

    def _answer(self, line: str, silent: bool) -> None:
        if len(line.removesuffix("\n")) > _MAX_LINE_LENGTH:
            raise InputError(f"The line is too long: the limit is {_MAX_LINE_LENGTH:,} characters.")
        line = line.strip().removeprefix("\ufeff")
        if not line or line.startswith("#"):
            return
        name, *rest = line.split(maxsplit=1)
        if name == "exit":
            self.has_exited = True
            return
        split = single_argument if name in ("add_info_line", "echo") else split_arguments
        reply = self._dispatch(name, split("".join(rest)))
        if not silent:
            self._output.reply([f"{name} ok!"] if reply is None else reply)
        self._commands.after_reply()

    def _dispatch(self, name: str, words: list[str]) -> ReplyLines:
        command: Callable[..., ReplyLines] | None = getattr(self._commands, f"do_{name}", None)
        if command:
            try:
                inspect.signature(command).bind(*words)
            except TypeError:
                raise InputError(f"{name} has the wrong number of arguments.") from None
            return command(*words)
        if name in ICM_COMMANDS:
            self._commands.run_icm(name, words)
        elif name in TREE_COMMANDS:
            self._commands.script.run(name, words)
        elif name in ("load_script", "load_script_silent"):
            self._run_script(words, silent=name != "load_script")
        elif name not in _IGNORED:
            raise InputError(f'Unknown command "{name[:40]}".')
        return None

    def _run_script(self, words: list[str], silent: bool) -> None:
        """The first error ends the script: the commands after it would work on the wrong tree."""
        if len(words) != 1:
            raise InputError("Name one script, in double quotes if its path has blanks.")
        if self._script_depth >= _MAX_SCRIPT_DEPTH:
            raise InputError(f"Scripts load each other more than {_MAX_SCRIPT_DEPTH} deep.")
        self._script_depth += 1
        try:
            for number, line in enumerate(read_text(words[0]).split("\n"), 1):
                with errors_prefixed(f"{words[0]}, line {number}"):
                    if not self.has_exited:
                        self._answer(line, silent)
        finally:
            self._script_depth -= 1


class LoadedTree:
    """The tree that was built or loaded, and its solver.

    Locks, rake and ICM are part of a spot, so a change takes a new solver, which is made once it is needed.
    """

    def __init__(self, source: Spot | Solution, output: UpiOutput, threads: int | None) -> None:
        spot = source if isinstance(source, Spot) else source.spot
        if not spot.deck.has_cards:
            raise InputError("This is a toy game, and the protocol knows only hold'em.")
        if isinstance(source, Spot):
            check_memory(spot)
        self.spot, self.tree = spot, BettingTree(spot)
        self.is_solving = self._has_count = False
        self._output, self._threads = output, threads
        self.wanted = spot
        self._set_strategies: dict[str, Floats] = {}
        self._timer: threading.Timer | None = None
        self._failure: Exception | None = None
        self._runner = self._new_runner(source)

    def runner(self) -> Runner:
        """The runner, with every change in force."""
        if self._has_changed:
            self._restart(self._runner.submit(self._changed_copy).result())
        return self._runner

    def solve(self, target: float, steps: int | None, seconds: float | None) -> None:
        """After a change, or from a file without regrets, the solve starts afresh."""
        if self._has_changed or not self._runner.can_solve:
            self._restart(self.wanted)
        self._cancel_timer()
        self.is_solving, self._failure, self._has_count = True, None, steps is not None
        self._runner.solve(target, steps)
        if seconds is not None:
            # Counted from when the kernels are loaded and the tables laid out, which is when a job can run.
            timer = self._timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._runner.stop)
            self._runner.submit(lambda _: timer.start())

    def view(self, position: Position, values: bool = False) -> NodeView:
        """Only set strategies and payoffs change what a node shows."""
        is_stale = self._set_strategies or self.wanted.payoffs != self._runner.spot.payoffs
        return _view(self.runner() if is_stale else self._runner, position, values)

    def as_set(self, position: Position) -> NodeView:
        """A view whose strategy alone is up to date. It takes no new solver, so other nodes stay as shown."""
        view = _view(self._runner, position, values=False)
        return replace(view, strategy=self._set_strategies.get(position.line, view.strategy))

    def strategy(self, position: Position) -> Floats:
        strategy = self._set_strategies.get(position.line)
        return self.as_set(position).strategy if strategy is None else strategy

    def measure(self) -> tuple[Accuracy, float]:
        """The accuracy, and the seconds spent solving."""
        return self.runner().submit(_measure).result()

    def set_threads(self, threads: int | None) -> None:
        """A solver that is laid out already keeps its own."""
        self._threads = self._runner.threads = threads

    def set_rake(self, rake: Rake) -> None:
        if rake.rate or self.wanted.rake:
            tournament = None if rake.rate else self.wanted.tournament
            self.wanted = replace(self.wanted, rake=rake, tournament=tournament)

    def set_tournament(self, tournament: Tournament | None) -> None:
        self.wanted = _in_tournament(self.wanted, tournament)

    def set_strategy(self, position: Position, strategy: Floats) -> None:
        self._set_strategies[position.line] = strategy
        if self.is_locked(position):
            self.lock(position)

    def is_locked(self, position: Position) -> bool:
        return any(_covers(line, position) for line in {lock.line for lock in self.wanted.locks})

    def lock(self, position: Position) -> None:
        locks = *self._locks_elsewhere(position), *_as_locks(position, self.strategy(position))
        self.wanted = replace(self.wanted, locks=locks)

    def unlock(self, position: Position) -> None:
        locks = self._locks_elsewhere(position)
        if wider := [lock.line for lock in locks if _covers(lock.line, position)]:
            raise InputError(f'The session locks "{wider[0]}" on every card, which cannot be undone for one.')
        self.wanted = replace(self.wanted, locks=locks)

    def wait(self) -> None:
        self._runner.wait()

    def stop(self) -> None:
        self._runner.stop()
        self._runner.wait()

    def close(self) -> None:
        self._runner.close()
        self._cancel_timer()

    @property
    def _has_changed(self) -> bool:
        return bool(self._set_strategies) or self.wanted != self._runner.spot

    def _locks_elsewhere(self, position: Position) -> tuple[Lock, ...]:
        return tuple(lock for lock in self.wanted.locks if lock.line != position.line)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _new_runner(self, source: Spot | Solution) -> Runner:
        return Runner(
            source,
            threads=self._threads,
            on_progress=self._report,
            on_error=partial(setattr, self, "_failure"),
        )

    def _report(self, progress: Progress) -> None:
        self.is_solving = progress.state in (SolveState.PREPARING, SolveState.SOLVING)
        self._output.announce(self.spot, progress, self._failure, self._has_count)

    def _restart(self, source: Spot | Solution) -> None:
        self._runner.close()
        self.spot = self.wanted
        self._runner, self._set_strategies = self._new_runner(source), {}

    def _changed_copy(self, old: Solution) -> LiveSolution:
        """A solver at iteration 0 that shows the old strategy, with the set ones in their places."""
        spot = self.wanted
        if old.last_depth < spot.deck.streets - 1:
            raise InputError("The loaded file leaves streets out, so the change can be seen only after go.")
        positions = {locate(self.tree, line): strategy for line, strategy in self._set_strategies.items()}
        fixed = [lock for position, strategy in positions.items() for lock in _as_locks(position, strategy)]
        allowed = SuitIsomorphism.of(
            self.tree, resolve_locks(self.tree, [*spot.locks, *fixed])
        ).suit_permutations
        shared = np.array([each for each in allowed.tolist() if each in old.suit_permutations.tolist()])
        new = LiveSolution.start(spot, self._threads, isomorphism=SuitIsomorphism(spot.deck, shared))
        for depth in range(spot.deck.streets):
            for dealt in new.runouts(depth):
                for player in PLAYERS:
                    new.solver.average.write_raw(dealt, player, old.cumulative(dealt, player))
        # A river is copied as shown. Earlier streets are copied as solved, so that pruned lines keep a range.
        if spot.deck.streets == 1 and (shown := old.arrival(locate(old.tree, "")).source):
            for player in PLAYERS:
                if nodes := old.rows.decisions(0, player):
                    new.solver.average.write(
                        (), player, np.concatenate([shown.strategy(n, ()) for n in nodes])
                    )
        for line, strategy in self._set_strategies.items():
            _overwrite(new, locate(new.tree, line), strategy)
        return new


def _in_tournament(spot: Spot, tournament: Tournament | None) -> Spot:
    return replace(spot, tournament=tournament, rake=Rake() if tournament else spot.rake)


def _view(runner: Runner, position: Position, values: bool) -> NodeView:
    return runner.submit(lambda solution: solution.view(position.line, values, resolve=True)).result()


def _measure(solution: Solution) -> tuple[Accuracy, float]:
    if solution.quick:
        raise InputError("The loaded file holds a quick solve, whose exploitability is not measured. Use go.")
    accuracy = solution.measure()
    if accuracy is None:
        raise InputError("The loaded file holds no measurement of its accuracy.")
    return accuracy, solution.seconds


def _covers(line: str, position: Position) -> bool:
    words, wanted = line.split(), position.line.split()
    return len(words) == len(wanted) and all(
        word in ("*", other) for word, other in zip(words, wanted, strict=True)
    )


def _as_locks(position: Position, strategy: Floats) -> Iterator[Lock]:
    """One lock for each distinct strategy of a hand."""
    node = position.node
    hands_by_strategy = defaultdict(list)
    for name, mix in zip(position.deck.hand_names(node.player == IP), strategy.T.tolist(), strict=True):
        if any(mix):
            hands_by_strategy[tuple(mix)].append(name)
    for mix, names in hands_by_strategy.items():
        play = tuple((action.word, share) for action, share in zip(node.actions, mix, strict=True) if share)
        yield Lock(position.line, play, ",".join(names))


def _overwrite(solution: LiveSolution, position: Position, strategy: Floats) -> None:
    """A runout that is not solved needs nothing: it is merged only if its isomorph was set the same way."""
    table, player = solution.solver.average, int(position.node.player == IP)
    if position.dealt in solution.runouts(position.node.depth):
        rows = table.read(position.dealt, player)
        rows[solution.rows.span(position.node)] = strategy
        table.write(position.dealt, player, rows)


class UpiCommands:
    """The commands, and the state that they share."""

    def __init__(self, output: UpiOutput) -> None:
        self.script = PioScript()
        self._output = output
        self._loaded: LoadedTree | None = None
        self._session = Session({})
        self._info: list[str] = []
        self._threads: int | None = None
        self._accuracy: tuple[float, bool] | None = None  # with whether it is a fraction of the pot
        self._start: tuple[float, int | None, float | None] | None = None
        self._tree_icm = PioIcm()  # The present tree's. The script's is that of the trees to come.
        self._icm_is_pending = self._icm_is_for_this_tree = False

    def after_reply(self) -> None:
        """A solve starts only once `go` is answered, so that its announcements come after the answer."""
        if self._start:
            (target, steps, seconds), self._start = self._start, None
            self._output.started()
            self._tree.solve(target, steps, seconds)

    # Settings

    def do_set_end_string(self, text: str) -> None:
        self._output.end_string = text

    def do_set_threads(self, count: str) -> None:
        self._threads = read_count(count) or None
        if self._loaded:
            self._loaded.set_threads(self._threads)

    def do_set_accuracy(self, accuracy: str, unit: str = "chips") -> None:
        value = messages.parse_amount(accuracy)
        self._accuracy = value, messages.parse_option(unit, ("chips", "fraction")) == 1

    def do_set_rake(self, rate: str, cap: str) -> None:
        """It is the rake of the present tree alone. While there is none, it is that of the trees to come."""
        rake = Rake(parse_number(rate), parse_number(cap))
        if self._loaded:
            self._check_idle()
            self._loaded.set_rake(rake)
            self.script.spot_keys.pop("rake", None)
            if rake.rate:
                self._tree_icm.stacks = self.script.icm.stacks = None
                self._icm_is_pending = False
        else:
            self.script.run("set_rake", [rate, cap])

    def run_icm(self, command: str, arguments: list[str]) -> None:
        """Scripts set ICM on the tree that they have built, or for the next one while the last is loaded.

        So it holds for both, until a `go` shows that it was meant for the present tree.
        """
        self._check_idle()
        self.script.run(command, arguments)
        if not self._loaded:
            return
        icm = self._tree_icm
        icm.points = self.script.icm.points
        if command == "set_icm":
            icm.stacks, icm.was_reset, self._icm_is_for_this_tree = self.script.icm.stacks, False, True
        elif command == "reset_icm_tables":
            icm.was_reset = True
        self._icm_is_pending |= command == "reset_icm_tables" or icm.stacks is not None

    def do_show_version(self) -> ReplyLines:
        return [PROTOCOL_VERSION]

    def do_echo(self, text: str = "") -> ReplyLines:
        return [text]

    def do_show_hand_order(self) -> ReplyLines:
        return [" ".join(COMBO_NAMES)]

    # Trees

    def do_estimate_tree(self) -> ReplyLines:
        return [f"estimated tree size: {estimate_memory(self._spot_to_build()) / 1e6:.0f} MB"]

    def do_build_tree(self) -> None:
        spot, icm = self._spot_to_build(), self.script.icm
        if has_points := all(icm.points):  # Otherwise they may be still to come.
            spot = _in_tournament(spot, icm.tournament(spot.stack))
        self._replace_tree(LoadedTree(spot, self._output, self._threads), Session({}))
        self._tree_icm, self._icm_is_pending = replace(icm), not has_points

    def do_load_tree(self, path: str, how: str = "auto") -> None:
        messages.parse_option(how, ("full", "fast", "auto"))
        session = open_session(path)
        stored: object = next((extra.data for extra in session.extras if extra.name == _INFO), [])
        info = from_json(stored, list[str], f"The tree info in {path}")
        source = session.solution or spot_from_table(session.spot_inputs(path))
        self._replace_tree(LoadedTree(source, self._output, self._threads), session)
        self._info = info

    def do_dump_tree(self, path: str, how: str = "full") -> None:
        keep = list(_KEPT_STREETS.values())[messages.parse_option(how, list(_KEPT_STREETS))]
        check_output(path, FileKind.SESSION)
        extras = [extra for extra in self._session.extras if extra.name != _INFO]
        extras += [SessionExtra(_INFO, self._info)] if self._info else []
        runner = self._tree.runner()
        session = replace(self._session, inputs=spot_to_table(runner.spot), extras=tuple(extras))
        check_nothing_lost(path, session)
        runner.submit(
            lambda solution: save_session(replace(session, solution=solution), path, keep=keep)
        ).result()

    def do_free_tree(self) -> None:
        self._replace_tree(None, Session({}))

    def do_is_tree_present(self) -> ReplyLines:
        return ["true" if self._loaded else "false"]

    def do_add_info_line(self, line: str) -> None:
        self._info.append(line)

    def do_reset_tree_info(self) -> None:
        self._info = []

    def do_show_tree_info(self) -> ReplyLines:
        return self._info

    def do_show_effective_stack(self) -> ReplyLines:
        return [str(self._loaded.spot.stack if self._loaded else self._setting("stack"))]

    def do_show_board_no_iso(self) -> ReplyLines:
        return [messages.board_text(self._find(messages.ROOT_ID))]

    def do_show_all_lines(self) -> ReplyLines:
        return [messages.ROOT_ID, *messages.all_node_ids(listable_tree(self._tree.spot).root)]

    # Solving

    def do_go(self, count: str | None = None, unit: str | None = None) -> None:
        """Without an accuracy, a count is solved in full; without either, the default target applies."""
        spot = self._idle_tree.wanted
        # Under ICM an accuracy is money. By the higher rate, it is reached whichever player is exploitable.
        pot = spot.pot * max(messages.chip_worths(spot))
        accuracy, is_fraction = self._accuracy or (DEFAULT_TARGET / 100 if count is None else 0.0, True)
        target = 100 * accuracy / (1 if is_fraction else pot)
        limit = None if count is None else messages.parse_amount(count)
        if limit is not None and unit is None:
            raise InputError(
                f"go {limit:g} reads two ways: write go {limit:g} seconds or go {limit:g} steps."
            )
        in_steps = unit is not None and messages.parse_option(unit, ("seconds", "steps")) == 1
        self._start = (target, int(limit), None) if in_steps and limit is not None else (target, None, limit)
        if self._icm_is_for_this_tree:
            self.script.icm.stacks = None

    def do_stop(self) -> None:
        if self._loaded:
            self._loaded.stop()

    def do_wait_for_solver(self) -> None:
        if self._loaded:
            self._loaded.wait()

    def do_calc_results(self) -> ReplyLines:
        return messages.results_reply(self._tree.wanted, *self._tree.measure())

    # Nodes

    def do_show_node(self, node_id: str) -> list[str]:
        position = self._find(node_id)
        return messages.describe_node(self._tree.spot, position, node_id, self._tree.is_locked(position))

    def do_show_children(self, node_id: str) -> ReplyLines:
        children = enumerate(messages.child_ids(self._find(node_id), node_id))
        return [
            line for number, child in children for line in (f"child {number}:", *self.do_show_node(child))
        ]

    def do_show_range(self, player: str, node_id: str | None = None) -> ReplyLines:
        seat = messages.parse_player(player)
        if node_id is None and (PLAYER_KEYS[seat] in self.script.spot_keys or not self._loaded):
            return [messages.numbers_text(Range.parse(self._setting(PLAYER_KEYS[seat])).weights)]
        return messages.range_reply(self._view(node_id or messages.ROOT_ID), seat)

    def do_show_strategy(self, node_id: str) -> ReplyLines:
        return messages.strategy_reply(self._tree.as_set(self._decision(node_id)))

    def do_calc_ev(self, player: str, node_id: str) -> ReplyLines:
        return messages.ev_reply(self._view(node_id, values=True), messages.parse_player(player))

    def do_calc_eq_node(self, player: str, node_id: str) -> ReplyLines:
        return messages.equity_reply(self._view(node_id), messages.parse_player(player))

    def do_calc_global_freq(self, node_id: str) -> ReplyLines:
        """Unlike a view's frequency, it counts the hands that the dealt cards rule out."""
        view = self._view(node_id)
        return [f"{messages.matchups_at(view) / total_matchups(view.spot.deck):.9g}"]

    def do_calc_matchups_line(self, node_id: str) -> ReplyLines:
        return [f"{messages.matchups_at(self._view(node_id)):.9g}"]

    # Locks

    def do_set_strategy(self, node_id: str, *values: str) -> None:
        loaded, position = self._idle_tree, self._decision(node_id)
        loaded.set_strategy(position, messages.parse_strategy(position, values, loaded.strategy(position)))

    def do_lock_node(self, node_id: str) -> None:
        self._idle_tree.lock(self._decision(node_id))

    def do_unlock_node(self, node_id: str) -> None:
        self._idle_tree.unlock(self._decision(node_id))

    @property
    def _tree(self) -> LoadedTree:
        if not self._loaded:
            raise InputError("There is no tree: use build_tree or load_tree first.")
        if self._icm_is_pending:
            self._loaded.set_tournament(self._tree_icm.tournament(self._loaded.spot.stack))
            self._icm_is_pending = False
        return self._loaded

    @property
    def _idle_tree(self) -> LoadedTree:
        self._check_idle()
        return self._tree

    def _check_idle(self) -> None:
        if self._loaded and self._loaded.is_solving:
            raise InputError("The solver is running: use stop or wait_for_solver first.")

    def _replace_tree(self, loaded: LoadedTree | None, session: Session) -> None:
        if self._loaded:
            self._loaded.close()
        self._loaded, self._session, self._tree_icm = loaded, session, PioIcm()
        self._icm_is_pending = self._icm_is_for_this_tree = False

    def _spot_to_build(self) -> Spot:
        if self.script.invested:
            raise InputError("Give the whole starting pot as dead money, as in set_pot 0 0 100.")
        return self.script.spot()

    def _setting(self, key: str) -> str:
        if key not in self.script.spot_keys:
            raise InputError(f"Nothing was set for {key} yet.")
        return str(self.script.spot_keys[key])

    def _find(self, node_id: str) -> Position:
        return messages.find_node(self._tree.tree, node_id)

    def _decision(self, node_id: str) -> Position:
        position = self._find(node_id)
        if node_id == messages.ROOT_ID or not position.node.actions:
            raise InputError(f"Nobody acts at {node_id}, so it has no strategy.")
        return position

    def _view(self, node_id: str, values: bool = False) -> NodeView:
        return self._tree.view(self._find(node_id), values)
