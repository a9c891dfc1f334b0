"""The choice of what to drill: an open tab, a preflop game, a stored solve, a report, a file or rules."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences, recent_paths
from gtodesk.model.scheduler import error_message
from gtodesk.model.solve import Solve
from gtodesk.model.study import Study
from gtodesk.model.tab_names import short_name
from gtodesk.model.workspace import Workspace
from gtodesk.pages.trainer.drill_tab import TrainerController
from gtodesk.tasks import TaskFunction
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    Label,
    Notice,
    lazy_menu,
    menu_button,
    vbox,
)
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.job_bar import ProgressDialog
from gtosolver.game import Spot
from gtosolver.io import SESSION_SUFFIX
from gtosolver.progress import ProgressToken
from gtosolver.training import (
    AnySource,
    DrillSource,
    PastHand,
    PreflopSource,
    RecentSource,
    RuleSource,
    TrainingHistory,
    common_sources,
    game_key,
    locate_source,
    open_sources,
    rule_sources,
    running_source,
    saved_reports,
    stored_solves,
)

_SESSION_FILTERS = f"Sessions (*{SESSION_SUFFIX});;All files (*)"
_QUICK_GRADES = "Grades rest on a quick solve."
_FIRST_GAME = "Six-max, 100 bb"

_Entry = Study | PreflopSource | RuleSource | RecentSource


class SourcePicker(QWidget):
    """`open_solve` is the solve that `source` stands for, unless a file or a preflop game is."""

    changed = Signal()

    def __init__(self, workspace: Workspace, controller: TrainerController, notice: Notice) -> None:
        super().__init__()
        self._first = next(each for each in common_sources() if each.title == _FIRST_GAME)
        self.source: AnySource = self._first
        self.open_solve: Solve | None = None
        self.is_chosen = False
        """Until then, an open tab's solve takes the place of the first game."""
        self._workspace, self._controller, self._notice = workspace, controller, notice
        self._known: list[RecentSource] = []
        self._games = [self._first]
        self._tabs: dict[Study, PreflopSource] = {}
        self._locked_rules: dict[Study, tuple[Spot | None, list[RuleSource]]] = {}
        self._found_rules: RuleSource | None = None  # the last that were sent here from Simplify
        self.choice, self.about = DropDown("What to drill", letters=0), Label(role="caption", wrap=True)
        self.menu = lazy_menu(QMenu(self), self._fill_menu)
        self.more_button = menu_button(
            "More", self.menu, tip="Every preflop game, stored solve, report and session"
        )
        self.setLayout(vbox(self.choice, self.about, spacing=4))
        self.choice.activated.connect(lambda: self._choose(self.choice.value()))
        preferences.changed.connect(self.refresh)
        controller.with_results(TrainingHistory.known, self._take_known)

    def refresh(self) -> None:
        """Follow the tabs. With nothing chosen, take the current one's solve."""
        solved = [study for study in self._workspace.studies if study.solve and study.solve.has_strategy]
        self._follow_preflop_tabs()
        self._follow_locked_rules()
        holder = next((study for study in solved if study.solve is self.open_solve), None)
        if holder is not None:
            self._use_open_solve(holder)
        elif self.open_solve is not None:
            self.is_chosen = False
            self._take(self._first, None)
        current = self._workspace.current
        if not self.is_chosen and self.source is self._first:
            viewed = current.preflop.solution if current and current not in solved else None
            same = (each for each in common_sources() if viewed and each.game == viewed.game)
            if viewed and current and (game := self._tabs.get(current) or next(same, None)):
                self._use_game(game)
            elif solved:
                self._use_open_solve(current if current in solved else solved[-1])
        entries: list[tuple[str, _Entry]] = [
            *((f"{short_name(study.title)}  (open)", study) for study in solved),
            *((f"{each.title}  (open)", each) for each in self._tabs.values()),
            *((f"{it.title}  (open)", it) for _, found in self._locked_rules.values() for it in found),
            *((each.title, each) for each in (self._found_rules, *self._games) if each),
            *((f"{each.title}  ({each.kind})", each) for each in self._known),
        ]
        shown = next((entry for _, entry in entries if self._is_shown(entry)), None)
        if shown is None and not isinstance(self.source, DrillSource):  # It outlasts its tab.
            entries.append((self.source.title, shown := self.source))
        self.choice.show_choice(entries, shown)
        self.about.setText(self._description())

    def open(
        self, path: Path, known: RecentSource | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """With `known`, the file must hold that spot."""

        def read(_: object) -> list[AnySource]:
            return [locate_source(known.key, path)] if known else open_sources(path.absolute())

        def opened(sources: list[AnySource]) -> None:
            self._opened(sources)
            then()

        ProgressDialog(self, f"Opening {path.name}", read, opened, partial(self.show_error, known=known))

    def choose_for(self, hand: PastHand, then: Callable[[], object]) -> None:
        """Choose the source of a past hand, wherever it is now."""

        def use_stored(stored: list[RecentSource]) -> None:
            if known := next((each for each in stored if each.key == hand.source), None):
                self.open(known.path, known, then)
            else:
                self._notice.show_message(
                    f"“{hand.title}” was not saved. Solve it again to replay its hands.", "error"
                )

        tabs = (it for it in self._workspace.studies if it.solve and it.solve.has_strategy)
        entries: list[_Entry] = [it for it in tabs if it.solve and game_key(it.solve.spot) == hand.source]
        entries += [it for it in (*self._tabs.values(), *common_sources()) if it.key == hand.source]
        if self.source.key == hand.source:
            then()
        elif entries:
            self._choose(entries[0])
            then()
        elif hand.path:
            self.open(hand.path, RecentSource(hand.source, hand.title, hand.path), then)
        else:
            ProgressDialog(self, "Looking in the store", stored_solves, use_stored, self.show_error)

    def use(self, source: AnySource) -> None:
        """A common game, rules, or a source that has a file."""
        if isinstance(source, RuleSource):
            self._found_rules = source
        self._opened([source]) if isinstance(source, DrillSource) else self._choose(source)

    def browse(self, is_batch: bool, known: RecentSource | None = None) -> None:
        if is_batch:
            path = dialogs.folder_path(self, "The folder of a batch")
        else:
            path = dialogs.open_path(self, "A solved session", _SESSION_FILTERS)
        if path:
            self.open(path, known)

    def show_error(self, error: Exception, known: RecentSource | None = None) -> None:
        """Say what went wrong, and offer to look for a file that has moved."""
        if known is None and self.open_solve is None:
            known = next(
                (each for each in self._known if self._is_shown(each) and not each.path.exists()), None
            )
        actions = [("Locate…", partial(self.browse, known.kind == "report", known))] if known else []
        self._notice.show_message(error_message(error), "error", actions)
        self.refresh()

    def _fill_menu(self, menu: QMenu) -> None:
        tables: dict[str, QMenu] = {}
        for source in common_sources():
            table, _, rest = source.title.partition(", ")
            tables[table] = tables.get(table) or menu.addMenu(f"Preflop: {table.lower()}")
            tables[table].addAction(rest, partial(self._choose, source))
        menu.addSeparator()

        def stored(progress: ProgressToken) -> list[tuple[str, Path]]:
            return [(each.title, each.path) for each in stored_solves(progress)]

        def recent(_: object) -> list[tuple[str, Path]]:
            return [(path.stem, path) for path in paths if path.suffix == SESSION_SUFFIX and path.exists()]

        paths = recent_paths()
        for what, listing in (
            ("Stored solves", stored),
            ("Reports", saved_reports),
            ("Recent sessions", recent),
        ):
            menu.addAction(f"{what}…", partial(self._list, what, listing))
        menu.addSeparator()
        menu.addAction("Session file…", partial(self.browse, False))
        menu.addAction("Batch folder…", partial(self.browse, True))

    def _list(self, what: str, listing: TaskFunction) -> None:
        def offer(found: list[tuple[str, Path]]) -> None:
            paths, counts = {}, Counter[str]()
            for name, path in found:
                counts[name] += 1
                paths[name if counts[name] == 1 else f"{name} ({counts[name]})"] = path
            if not paths:
                self._notice.show_message(
                    f"There are no {what.lower()} yet.", "info", [("OK", self._notice.clear)]
                )
            elif picked := dialogs.pick(self, what, "Choose one to drill.", list(paths)):
                self.open(paths[picked])

        ProgressDialog(self, f"Listing {what.lower()}", listing, offer, self.show_error)

    def _follow_preflop_tabs(self) -> None:
        """A solve that goes on makes new solutions, and the choice moves on to them."""
        before, self._tabs = self._tabs, {}
        for study in self._workspace.studies:
            if (solution := study.preflop.own_solution) is None:
                continue
            old = before.get(study)
            is_same = old and old.load() is solution and old.path == study.path
            title = f"{study.path.stem}, preflop" if study.path else solution.game.title
            new = self._tabs[study] = (
                old if old and is_same else PreflopSource.of(solution, title, study.path)
            )
            if old is self.source and new is not old:
                self._take(new, None)

    def _follow_locked_rules(self) -> None:
        before, self._locked_rules = self._locked_rules, {}
        for study in self._workspace.studies:
            spot, (earlier, found) = study.draft.spot, before.get(study, (None, []))
            if spot is not earlier:
                found = rule_sources(spot, short_name(study.title)) if spot else []
            self._locked_rules[study] = spot, found

    def _is_shown(self, entry: _Entry) -> bool:
        if isinstance(entry, Study):
            return entry.solve is self.open_solve
        if isinstance(entry, PreflopSource | RuleSource):
            return entry is self.source
        return self.open_solve is None and (entry.key, entry.path) == (self.source.key, self.source.path)

    def _description(self) -> str:
        if isinstance(self.source, PreflopSource):
            game = self.source.game
            if game.tournament:
                return "Graded by prize money, in bb of equal worth."
            return "All-in or fold." if game.push_fold else "Preflop, and on to the river in whole hands."
        if isinstance(self.source, RuleSource):
            return "One decision, graded by its simple rules and not by EV."
        if self.source.departure:
            return self.source.departure
        if self.open_solve is not None and self.open_solve.is_quick:
            return _QUICK_GRADES
        if self.open_solve is not None and self.open_solve.is_under_way:
            return "Still being solved, so grades allow for its accuracy so far."
        count, spot = len(self.source.weights), self.source.spot
        labels = Labels.for_spot(spot)
        stacks = f"stack {labels.chips(spot.stack)}"
        if spot.tournament:
            stacks = f"stacks {' and '.join(map(labels.chips, spot.tournament.stacks))}, by ICM"
        stakes = f"Pot {labels.chips(spot.pot)}, {stacks}"
        stakes += f", {count:,} flops" if count > 1 else ""
        return f"{stakes}. {_QUICK_GRADES}" if self.source.is_quick else stakes

    def _choose(self, entry: _Entry) -> None:
        self._notice.clear()
        if isinstance(entry, RecentSource):
            self.open(entry.path, entry)
            return
        self.is_chosen = True
        if isinstance(entry, Study):
            self._use_open_solve(entry)
        elif isinstance(entry, RuleSource):
            self._take(entry, None)
        else:
            self._use_game(entry)
        self.refresh()

    def _use_game(self, game: PreflopSource) -> None:
        if game in common_sources() and game not in self._games:
            self._games.append(game)
        if game is not self.source:
            self._take(game, None)

    def _use_open_solve(self, study: Study) -> None:
        solve, edited = study.solve, study.draft.spot
        if solve is None or solve.runner is None:
            return
        models = edited.models if edited and not study.is_stale else solve.spot.models
        if solve is not self.open_solve or (
            isinstance(self.source, DrillSource) and models != self.source.models
        ):
            self._take(running_source(solve.runner, study.title, models, study.path, solve.departure), solve)

    def _opened(self, sources: list[AnySource]) -> None:
        self._notice.clear()
        for source in reversed(sources):
            assert source.path is not None
            known = RecentSource(source.key, source.title, source.path)
            self._controller.with_results(partial(TrainingHistory.remember, **known._asdict()))
            self._known = [known, *(each for each in self._known if each.key != source.key)]
        self.is_chosen = True
        self._take(sources[0], None)
        self.refresh()

    def _take(self, source: AnySource, open_solve: Solve | None) -> None:
        self.source, self.open_solve = source, open_solve
        self.changed.emit()

    def _take_known(self, known: list[RecentSource]) -> None:
        self._known += [each for each in known if all(each.key != other.key for other in self._known)]
        self.refresh()
