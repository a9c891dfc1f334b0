"""Entering a played hand to review: its line with the real amounts and the hero's cards."""

from dataclasses import replace
from functools import partial, reduce

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from gtodesk.model.draft import Draft, cards_of, edits_of, player_name, store_edits
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.widgets.amount_entry import AmountEntry
from gtodesk.widgets.basics import Label, Notice, button, discard, escape_ampersands, hbox, vbox
from gtodesk.widgets.card_grids import CardPicker
from gtodesk.widgets.controls import LineField, Segmented, next_steps
from gtodesk.widgets.draft_fields import DraftField
from gtosolver.cards import CARD_COUNT, COMBO_NAMES, OOP, PLAYER_KEYS, PLAYERS, HoldemDeck, card_name
from gtosolver.errors import InputError
from gtosolver.game import STREET_KEYS, BettingTree, NodeKind, Position, Spot, TreeEdits, locate
from gtosolver.reports import HERO_WEIGHT, add_played_hand, near_sizes, parse_wager_code

_INTRO = (
    "Type or click the line that was played, with its real amounts. Those sizes are added on that line "
    "only. After the solve, Explore follows the hand and shows what each of your decisions cost."
)
_BUTTONS_IN_ROW = 3
_LINE_HELP = "A bare amount here is in chips, like the pot and the stack. Write 7.5bb or 33% for the others."


class PlayedHandPanel(QWidget):
    """The Review a hand tab. Each step of the line is typed or clicked, and its size added to the tree."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._stored: str | None = None
        self._position: Position | None = None
        self.line = LineField("Played line", "check, bet 7.5, call, Th, x", _LINE_HELP)
        self.hero = HeroField(draft)
        self.hero_notice, self.near_sizes_notice = Notice(), Notice()
        self.seat = Segmented([(key.upper(), player) for player, key in enumerate(PLAYER_KEYS)])
        self.problem = self.line.error
        self.line_in_words = Label(role="muted", wrap=True)
        self.prompt = Label(role="heading")
        self.step_buttons: list[QPushButton] = []
        self._steps: list[tuple[str, str]] = []
        self._step_grid = QGridLayout()
        self.amount = AmountEntry(draft, "Played amount")
        self.bet_button = button("Bet", self._play_amount)
        self.picker = CardPicker()
        self.picker.setMaximumHeight(120)
        self.back = button("Back", self._step_back)
        self.clear = button("Clear", self._clear)
        self._lay_out()
        self.line.editingFinished.connect(self._follow_line)
        self.seat.changed.connect(self._choose_seat)
        self.amount.returnPressed.connect(self.bet_button.click)
        self.picker.card_clicked.connect(lambda card: self._play(card_name(card)))
        draft.changed.connect(self._refresh)
        preferences.changed.connect(self._refresh)
        self._refresh()

    def _follow_line(self) -> None:
        """Fit the tree to what is typed. Text that cannot be followed stays in its field, with the reason."""
        spot = self._draft.fitting_spot
        try:
            if spot is None:
                raise InputError("Fix the fields marked in red first.")
            played = add_played_hand(
                replace(spot, line=self._draft.text("line")), self.line.text(), spot.hero
            ).spot
        except InputError as error:
            self._show_error(str(error))
            return
        self._draft.adopt(replace(played, hero_player=spot.hero_player), "Review a hand", also=("line",))
        self._stored = None
        self._refresh()

    def _choose_seat(self, player: int) -> None:
        self.hero.player = player
        self._draft.update(self.hero.changes(self.hero.text()), "Choose the hero's seat")

    def _add_hero(self, deck: HoldemDeck, player: int, hero: str) -> None:
        hands = deck.ranges[player].with_weight([COMBO_NAMES.index(hero)], HERO_WEIGHT)
        self._draft.set(PLAYER_KEYS[player], hands.text(), "Add the hero's hand")

    def _lay_out(self) -> None:
        self._step_grid.setSpacing(4)
        form = QGridLayout()
        form.addWidget(Label("Hero", "muted"), 0, 0)
        form.addLayout(hbox(self.seat, Label("holding", "muted"), self.hero, None), 0, 1)
        form.addWidget(Label("Line", "muted"), 1, 0)
        form.addWidget(self.line, 1, 1)
        heading = hbox(self.prompt, None, self.back, self.clear, spacing=4)
        next_step = (heading, self._step_grid, hbox(self.amount, self.bet_button, spacing=4), self.picker)
        above = (Label(_INTRO, "caption", wrap=True), form, self.problem, self.hero_notice)
        self.setLayout(vbox(*above, *next_step, self.line_in_words, self.near_sizes_notice, None, spacing=8))

    def _show_error(self, about_line: str | None) -> None:
        self.line.show_error(about_line)
        self.problem.show_text(about_line or self.hero.problem)

    def _refresh(self) -> None:
        draft, spot = self._draft, self._draft.fitting_spot
        if (line := draft.text("line")) != self._stored:
            self._stored = line
            self.line.setText(line)
        self._show_error(draft.error("line"))
        self._show_hero(spot)
        self._position = locate(BettingTree(spot), spot.line) if spot else None
        self.line_in_words.setText(_line_in_words(spot, self._position) if spot and self._position else "")
        self.back.setEnabled(bool(line))
        self.clear.setEnabled(bool(line or self.hero.text()))
        self._offer_next(spot, self._position)
        self._show_near_sizes(spot, self._position)

    def _show_near_sizes(self, spot: Spot | None, position: Position | None) -> None:
        self.near_sizes_notice.clear()
        if spot and position and (near := near_sizes(position)):
            names = ", ".join(Labels.for_spot(spot).action(action) for action in near.values())
            text = f"Close to what was played, the tree also has {names}. The solver would split its play."
            self.near_sizes_notice.show_message(text, "info", [("Remove", partial(self._remove, list(near)))])

    def _remove(self, lines: list[str]) -> None:
        edits = reduce(TreeEdits.with_removed, lines, edits_of(self._draft))
        store_edits(self._draft, edits, "Remove near sizes")

    def _show_hero(self, spot: Spot | None) -> None:
        for player in PLAYERS:
            self.seat.button(player).setText(escape_ampersands(player_name(self._draft, player)))
        self.hero_notice.clear()
        if not spot or not spot.hero:
            return
        holders = [player for player in PLAYERS if spot.hero in spot.deck.hand_names(player)]
        player = [*holders, OOP][0] if spot.hero_player is None else spot.hero_player
        self.hero.player = player
        self.seat.set_value(player)
        if player not in holders and isinstance(spot.deck, HoldemDeck):
            offer = (f"Add it at {HERO_WEIGHT:.0%}", partial(self._add_hero, spot.deck, player, spot.hero))
            text = f"{spot.hero} is not in {spot.names[player]}'s range, so it would not be solved."
            self.hero_notice.show_message(text, "warning", [offer])

    def _offer_next(self, spot: Spot | None, position: Position | None) -> None:
        node = position and position.node
        picks_card = bool(position and position.next_cards and position.deck.has_cards)
        steps = next_steps(spot, position) if spot and position and not picks_card else []
        self.prompt.setText(_prompt(spot, position) if spot and position else "")
        self.picker.setVisible(picks_card)
        if position and picks_card:
            dealt = set(range(CARD_COUNT)).difference(position.next_cards)
            self.picker.set_cards((), dealt.union(cards_of(self._draft, "hero")))
        for control in (self.amount, self.bet_button):
            control.setVisible(bool(node and node.wager_bounds))
        self.bet_button.setText("Raise to" if node and node.to_call else "Bet")
        if steps != self._steps:
            self._make_step_buttons(steps)

    def _make_step_buttons(self, steps: list[tuple[str, str]]) -> None:
        self._steps = steps
        for old in self.step_buttons:
            discard(old)
        self.step_buttons = [button(label, partial(self._play, code)) for label, code in steps]
        for index, choice in enumerate(self.step_buttons):
            self._step_grid.addWidget(choice, *divmod(index, _BUTTONS_IN_ROW))

    def _play(self, code: str) -> None:
        assert self._position is not None
        self.line.setText(f"{self._position.line} {code}")
        self._follow_line()

    def _play_amount(self) -> None:
        spot = self._draft.fitting_spot
        assert spot is not None
        assert self._position is not None
        try:
            node = self._position.node
            code = parse_wager_code(spot, node, self.amount.size_text(raising=node.to_call > 0))
        except InputError as error:
            self.problem.show_text(str(error))
            return
        self.amount.clear()
        self._play(code)

    def _step_back(self) -> None:
        self.line.setText(self._draft.text("line").rpartition(" ")[0])
        self._follow_line()

    def _clear(self) -> None:
        self.line.clear()
        self._follow_line()
        self._draft.update(self.hero.changes(""), "Clear the hero")


class HeroField(DraftField):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "hero", "Hero's cards")
        self.player = OOP
        self.setPlaceholderText("AhKh")
        self.setMaximumWidth(80)

    def changes(self, text: str) -> dict[str, object]:
        return {"hero": text or None, "hero_player": PLAYER_KEYS[self.player] if text else None}


def _prompt(spot: Spot, position: Position) -> str:
    node = position.node
    if node.kind is NodeKind.DEAL:
        return f"Which {STREET_KEYS[node.street + 1]} card came?"
    if node.is_terminal or node.player is None:
        return "The hand is over. Press Solve."
    return f"{spot.names[node.player]} to act, pot {Labels.for_spot(spot).chips(node.pot)}"


def _line_in_words(spot: Spot, position: Position) -> str:
    """The line in words, a street to a row."""
    streets: list[tuple[str, list[str]]] = [(STREET_KEYS[spot.first_street].capitalize(), [])]
    for node, _, choice in position.steps:
        if node.player is None:
            streets.append((f"{STREET_KEYS[node.street + 1].capitalize()} {spot.deck.card_name(choice)}", []))
        else:
            action = node.actions[choice]
            added = " (added)" if action.rule == "edits.add" else ""
            streets[-1][1].append(
                f"{spot.names[node.player]} {Labels.for_spot(spot).action(action).lower()}{added}"
            )
    rows = (f"{street}: {', '.join(steps)}" if steps else street for street, steps in streets)
    return "\n".join(rows) if position.steps else ""
