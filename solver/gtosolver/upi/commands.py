"""UPI's commands on trees, nodes and hands, and the state that they share.

Each command is a method named `do_` and the command, which takes its arguments and gives its reply.
"""

from collections.abc import Callable
from dataclasses import replace

from gtosolver.arrays import weighted_mean
from gtosolver.cards.cards import COMBO_NAMES, parse_cards
from gtosolver.cards.decks import IP, OOP, PLAYER_KEYS, HoldemDeck
from gtosolver.cards.equity import total_matchups
from gtosolver.cards.ranges import Range
from gtosolver.engine.convergence import DEFAULT_TARGET
from gtosolver.engine.memory import estimate_memory
from gtosolver.errors import InputError
from gtosolver.game.bet_sizes import STREET_KEYS, parse_number
from gtosolver.game.payoffs import Rake
from gtosolver.game.spot import Spot
from gtosolver.game.table_fields import read_count
from gtosolver.game.tree import Position, actor
from gtosolver.game.tree_size import listable_tree
from gtosolver.io.pio import TREE_COMMANDS, PioScript
from gtosolver.io.pio_icm import ICM_COMMANDS, PioIcm
from gtosolver.io.session import Session
from gtosolver.solution.view import NodeView
from gtosolver.upi import hands, messages, saves
from gtosolver.upi.arguments import call, parse_amount, parse_option
from gtosolver.upi.loaded_tree import LoadedTree, in_tournament
from gtosolver.upi.output import ReplyLines, UpiOutput, error_line

_MAX_PARTS = 10_000


class UpiCommands:
    """The commands, and the state that they share."""

    def __init__(self, output: UpiOutput) -> None:
        self.script = PioScript()
        self._output = output
        self._loaded: LoadedTree | None = None
        self._session = Session({})
        self._info: list[str] = []
        self._wants_info = False  # Clients count on info lines once they have loaded a file.
        self._lines_from: Spot | None = None  # A large tree is slow to list, and few scripts build on it.
        self._threads: int | None = None
        self._accuracy: tuple[float, bool] | None = None  # with whether it is a fraction of the pot
        self._start: tuple[float, int | None, float | None] | None = None
        self._tree_icm = PioIcm()  # The present tree's. The script's is that of the trees to come.
        self._icm_is_pending = self._icm_is_for_this_tree = False

    @property
    def is_solving(self) -> bool:
        return bool(self._loaded and self._loaded.is_solving)

    def run(self, name: str, words: list[str]) -> ReplyLines:
        command: Callable[..., ReplyLines] | None = getattr(self, f"do_{name}", None)
        if command:
            return call(name, command, words)
        if name in ICM_COMMANDS:
            self._run_icm(name, words)
        elif name in TREE_COMMANDS:
            if name.endswith("_line"):
                self._take_loaded_lines()
            if name == "remove_line":
                self.script.check_removal(words)
            self.script.run(name, words)
            if name == "clear_lines":
                self._lines_from = None
        else:
            raise InputError(f'Unknown command "{name[:40]}".')
        return None

    def after_reply(self) -> None:
        """A solve starts only once `go` is answered, so that its announcements come after the answer."""
        if self._start:
            (target, steps, seconds), self._start = self._start, None
            self._output.started()
            try:
                self._tree.solve(target, steps, seconds)
            except Exception as error:
                self._output.stopped(error_line(error))

    # Settings

    def do_set_threads(self, count: str) -> None:
        self._threads = read_count(count) or None
        if self._loaded:
            self._loaded.set_threads(self._threads)

    def do_set_accuracy(self, accuracy: str, unit: str = "chips") -> None:
        value = parse_amount(accuracy)
        self._accuracy = value, parse_option(unit, ("chips", "fraction")) == 1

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

    def _run_icm(self, command: str, arguments: list[str]) -> None:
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

    def do_show_settings(self) -> ReplyLines:
        accuracy, is_fraction = self._accuracy or (DEFAULT_TARGET / 100, True)
        return [
            f"accuracy: {accuracy:f}",
            f"accuracy mode: {'fraction' if is_fraction else 'chips'}",
            f"thread_no: {self._threads or 0}",
        ]

    # Hands

    def do_show_hand_order(self) -> ReplyLines:
        return [" ".join(COMBO_NAMES)]

    def do_show_preflop_order(self) -> ReplyLines:
        return [" ".join(hands.PREFLOP_ORDER)]

    def do_show_category_names(self) -> ReplyLines:
        return [" ".join(hands.MADE_NAMES), " ".join(hands.DRAW_NAMES)]

    def do_show_categories(self, *board: str) -> ReplyLines:
        return [" ".join(map(str, numbers)) for numbers in hands.categories(parse_cards(" ".join(board)))]

    def do_calc_eq(self, player: str) -> ReplyLines:
        return self._equities(player, None).reply()

    def do_calc_eq_pp(self, player: str, node_id: str | None = None) -> ReplyLines:
        return self._equities(player, node_id).listing(100)

    def do_calc_eq_preflop(self, player: str) -> ReplyLines:
        seat = messages.parse_player(player)
        equity, weights = hands.preflop_equities(self._range(seat), self._range(1 - seat))
        return [*map(messages.numbers_text, (equity, weights)), f"{weighted_mean(equity, weights):.9g}"]

    # Trees

    def do_estimate_tree(self) -> ReplyLines:
        return [f"estimated tree size: {estimate_memory(self._spot_to_build()) / 1e6:.0f} MB"]

    do_estimate_schematic_tree = do_estimate_tree

    def do_estimate_rebuild_forgotten_streets(self) -> ReplyLines:
        return [f"estimated tree size: {estimate_memory(self._tree.wanted) / 1e6:.0f} MB"]

    def do_build_tree(self, check: str = "mem_ignore") -> None:
        """Memory is checked whatever `check` says. Like `load_tree`, it leaves no tree if it fails."""
        parse_option(check, ("mem_ignore", "mem_pessimistic"))
        self.do_free_tree()
        spot, icm = self._spot_to_build(), self.script.icm
        if has_points := all(icm.points):  # Otherwise they may be still to come.
            spot = in_tournament(spot, icm.tournament(spot.stack))
        self._replace_tree(LoadedTree(spot, self._output, self._threads), Session({}))
        self._tree_icm, self._icm_is_pending = replace(icm), not has_points

    def do_load_tree(self, path: str, how: str = "auto") -> None:
        """Some clients never look at the answer, and would take the last tree's numbers for this file's."""
        parse_option(how, ("full", "fast", "auto"))
        self.do_free_tree()
        self.do_reset_tree_info()
        session, source, info = saves.open_save(path)
        self._replace_tree(loaded := LoadedTree(source, self._output, self._threads), session)
        self._info, self._wants_info, self._lines_from = info, True, loaded.spot
        self.script.take_start(loaded.spot)

    def do_show_metadata(self, path: str) -> ReplyLines:
        return [*saves.metadata(path), "show_metadata ok!"]

    def do_dump_tree(self, path: str, how: str = "full") -> None:
        saves.dump(self._tree, self._session, self._info, path, how)

    def do_free_tree(self) -> None:
        self._replace_tree(None, Session({}))

    def do_is_tree_present(self) -> ReplyLines:
        return ["true" if self._loaded else "false"]

    def do_add_info_line(self, line: str) -> None:
        self._info.append(line)

    def do_reset_tree_info(self) -> None:
        self._info, self._wants_info = [], False

    def do_show_tree_info(self) -> ReplyLines:
        if self._wants_info and self._loaded and not self._info:
            return messages.tree_info(self._tree.wanted)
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
        target = self._target(DEFAULT_TARGET if count is None else 0.0)
        limit = None if count is None else parse_amount(count)
        if limit is not None and unit is None:
            raise InputError(
                f"go {limit:g} reads two ways: write go {limit:g} seconds or go {limit:g} steps."
            )
        in_steps = unit is not None and parse_option(unit, ("seconds", "steps")) == 1
        self._start = (target, int(limit), None) if in_steps and limit is not None else (target, None, limit)
        if self._icm_is_for_this_tree:
            self.script.icm.stacks = None

    def do_solve_partial(self, node_id: str) -> None:
        """Nothing can stop it, so an accuracy of 0 is not taken at its word."""
        self._idle_tree.solve_partial(self._find(node_id), self._target(0.0) or DEFAULT_TARGET)

    def do_solve_all_splits(self, streets: str) -> None:
        """What a file left out is solved as it is read."""
        parse_option(streets, ("turns", "rivers"))
        if not self._idle_tree.is_equilibrium():
            raise InputError("The tree is unsolved or has been changed: use go, or solve_partial.")

    def do_show_iters(self) -> ReplyLines:
        return [str(self._tree.iterations())]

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
        flags = self._tree.flags(position, node_id == messages.ROOT_ID)
        return messages.describe_node(self._tree.spot, position, node_id, flags)

    def do_show_children(self, node_id: str) -> ReplyLines:
        children = enumerate(messages.child_ids(self._find(node_id), node_id))
        return [
            line for number, child in children for line in (f"child {number}:", *self.do_show_node(child))
        ]

    def do_show_range(self, player: str, node_id: str | None = None) -> ReplyLines:
        seat = messages.parse_player(player)
        if node_id is None:
            return [messages.numbers_text(self._range(seat).weights)]
        return messages.range_reply(self._view(node_id), seat)

    def do_show_strategy(self, node_id: str) -> ReplyLines:
        return messages.strategy_reply(self._tree.as_set(self._decision(node_id)))

    def do_show_strategy_pp(self, node_id: str) -> ReplyLines:
        return messages.strategy_listing(self._tree.as_set(self._decision(node_id)))

    def do_calc_ev(self, player: str, node_id: str) -> ReplyLines:
        return messages.net_evs(self._view(node_id, values=True), messages.parse_player(player)).reply()

    def do_calc_ev_pp(self, player: str, node_id: str) -> ReplyLines:
        return messages.net_evs(self._view(node_id, values=True), messages.parse_player(player)).listing()

    def do_calc_eq_node(self, player: str, node_id: str) -> ReplyLines:
        equities = self._equities(player, node_id)
        return [*equities.reply(), f"{equities.mean:.9g}"]

    def do_calc_global_freq(self, node_id: str) -> ReplyLines:
        """Unlike a view's frequency, it counts the hands that the dealt cards rule out."""
        view = self._view(node_id)
        return [f"{messages.matchups_at(view) / total_matchups(view.spot.deck):.9g}"]

    def do_calc_matchups_line(self, line_id: str) -> ReplyLines:
        return [f"{self._line_matchups(line_id):.9g}"]

    def do_calc_line_freq(self, line_id: str) -> ReplyLines:
        return [f"{self._line_matchups(line_id) / total_matchups(self._tree.spot.deck):.9g}"]

    # Strategies and locks

    def do_set_equal_strats(self) -> None:
        self._idle_tree.clear_strategies()

    def do_round_up_to(self, player: str, parts: str, street: str) -> None:
        loaded, count = self._idle_tree, read_count(parts)
        if not 1 <= count <= _MAX_PARTS:
            raise InputError(
                f"Frequencies are rounded to parts of 1/N, and N is from 1 to at most {_MAX_PARTS:,}."
            )
        depth = parse_option(street, STREET_KEYS) - loaded.spot.first_street
        if depth < 0:
            raise InputError(f"This tree starts after the {street.lower()}.")
        loaded.round(messages.parse_player(player), depth, count)

    def do_combo_lock_node(self, node_id: str, *chosen: str) -> None:
        position = self._decision(node_id)
        self._idle_tree.lock(position, messages.parse_hands(position, chosen))

    def do_show_locked_combos(self, node_id: str) -> ReplyLines:
        position = self._decision(node_id)
        return [messages.by_combo(position.deck, actor(position.node), self._tree.locked_hands(position)), ""]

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
        if self.is_solving:
            raise InputError("The solver is running: use stop or wait_for_solver first.")

    def _replace_tree(self, loaded: LoadedTree | None, session: Session) -> None:
        if self._loaded:
            self._loaded.close()
        self._loaded, self._session, self._tree_icm = loaded, session, PioIcm()
        self._icm_is_pending = self._icm_is_for_this_tree = False

    def _target(self, otherwise: float) -> float:
        """The accuracy in percent of the pot."""
        spot = self._idle_tree.wanted
        # Under ICM an accuracy is money. By the higher rate, it is reached whichever player is exploitable.
        pot = spot.pot * max(messages.chip_worths(spot))
        if self._accuracy is None:
            return otherwise
        accuracy, is_fraction = self._accuracy
        return 100 * accuracy / (1 if is_fraction else pot)

    def _take_loaded_lines(self) -> None:
        if self._lines_from:
            self.script.take_lines(listable_tree(self._lines_from))
            self._lines_from = None

    def _range(self, player: int) -> Range:
        return Range.parse(self._setting(PLAYER_KEYS[player]))

    def _equities(self, player: str, node_id: str | None) -> messages.HandValues:
        """At a node, or else for the ranges and the board as they were set."""
        seat = messages.parse_player(player)
        if node_id is None:
            deck = HoldemDeck(parse_cards(self._setting("board")), (self._range(OOP), self._range(IP)))
            return messages.equities_of(deck, (), seat, (deck.weights(OOP), deck.weights(IP)))
        view = self._view(node_id)
        return messages.equities_of(
            view.spot.deck, view.position.dealt, seat, [it.reach for it in view.ranges]
        )

    def _line_matchups(self, line_id: str) -> float:
        """A line, unlike a node, is on every runout, whichever cards its id names."""
        return self._tree.matchups_on(messages.find_line(self._tree.tree, line_id))

    def _spot_to_build(self) -> Spot:
        self._take_loaded_lines()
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
