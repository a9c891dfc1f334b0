"""The Tournament tab: both stacks with their risk premiums, the field, the prizes and the bounties."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from gtodesk.model.draft import Draft, DraftTable, player_name
from gtodesk.model.tournament_draft import (
    Knockout,
    has_curves,
    is_tournament,
    knockout_changes,
    knockout_of,
    money_inputs,
    money_spot,
    positive_number,
    stacks_of,
    structure_changes,
    typed_pair,
    unpaid_prizes,
)
from gtodesk.pages.setup.lobby_dialog import LobbyDialog
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import (
    ElidedLabel,
    ErrorLabel,
    Label,
    Notice,
    button,
    captioned,
    container,
    hbox,
    lazy_menu_button,
    named,
    vbox,
)
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.draft_fields import DraftField, ListField
from gtodesk.widgets.library_access import LibraryController, fill_structures
from gtosolver.cards import IP, OOP, PLAYER_KEYS, PLAYERS
from gtosolver.errors import InputError
from gtosolver.game import (
    STRUCTURES_NOTICE,
    AmountKind,
    RiskPremium,
    Structure,
    double_count_warning,
    number_text,
)

_DEBOUNCE_MILLISECONDS = 60
_COLUMNS = {
    "Stack behind": "This player's chips when the solve starts, apart from the pot.",
    "Bubble factor": "For an all-in between the two: the money that a loss costs, over the money that a win "
    "gains, both against splitting the pot. It is 1 in a cash game.",
    "Risk premium": "The equity that such an all-in needs beyond 50%.",
}
_OTHERS_HELP = "Everyone else who is still in, in the spot's chips. Not the two players."
_PRIZES_HELP = "Those still to be paid, first place first. A range of places, like 10-18, pays each of them."
_GENERATED_HELP = "For a large field. Players who are not listed get stacks that fit the average."
_BOUNTY_HELP = "All that is on this player's head, in the money of the prizes."
_OTHER_BOUNTIES_HELP = "Their average, or one for each of the other stacks, in that order."
_KNOCKOUT_HELP = (
    "Plain: a knockout wins the whole bounty. Progressive: half, and half goes on the winner's head."
)


class PairField(DraftField):
    """One player's amount in a list of two."""

    def __init__(self, draft: Draft, key: str, player: int, name: str, tip: str) -> None:
        self._player = player
        super().__init__(draft, f"tournament.{key}", f"{PLAYER_KEYS[player].upper()} {name}", tip)

    @property
    def problem(self) -> str | None:
        is_fine = [positive_number(each) is not None for each in typed_pair(self.draft, self.key)]
        return None if is_fine[self._player] and not all(is_fine) else super().problem

    def stored_text(self) -> str:
        value = typed_pair(self.draft, self.key)[self._player]
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def changes(self, text: str) -> dict[str, object]:
        pair = typed_pair(self.draft, self.key)
        pair[self._player] = text
        # A file may repeat the smaller stack as `stack`.
        return {self.key: pair} | ({"stack": None} if self.key == "tournament.stacks" else {})


@dataclass(frozen=True)
class Standing:
    """What the tab says of a valid tournament. In a large field it takes seconds to work out."""

    risks: tuple[RiskPremium, ...]
    field: str
    warning: str | None

    @classmethod
    def of(cls, inputs: DraftTable) -> "Standing | None":
        spot = money_spot(inputs)
        if spot is None or not (payoffs := spot.tournament_payoffs):
            return None
        tournament = payoffs.tournament
        left, paid = tournament.players_left, sum(map(bool, tournament.prizes))
        average = spot.money(spot.pot + sum(tournament.stacks) + sum(tournament.field(spot.pot))) / left
        field = f"{left:,} left, {paid:,} paid. The average stack is {round(average, 2):,.12g}."
        risks = tuple(map(payoffs.risk_premium, PLAYERS))
        return cls(risks, "" if tournament.curves else field, double_count_warning(tournament, spot.pot))


def risk_texts(risk: RiskPremium) -> tuple[str, str]:
    """The bubble factor and the risk premium."""
    if math.isnan(risk.bubble_factor):
        return "None", "Nothing at stake"
    if math.isinf(risk.bubble_factor):
        return "Endless", "Nothing to gain"
    factor = "Over 1,000" if risk.bubble_factor > 1000 else f"{risk.bubble_factor:.2f}"
    return factor, f"{risk.premium:+z.1%}"


class TournamentForm(QWidget):
    save_wanted = Signal()
    announced = Signal(str)

    def __init__(self, draft: Draft, saved: LibraryController) -> None:
        super().__init__()
        self._draft, self._saved = draft, saved
        self.names = [ElidedLabel(role="heading") for _ in PLAYERS]
        self.stacks = [
            PairField(draft, "stacks", each, "stack", _COLUMNS["Stack behind"]) for each in PLAYERS
        ]
        self.factors, self.premiums = ([Label() for _ in PLAYERS] for _ in range(2))
        self.cover, self.summary = Label(role="caption", wrap=True), ElidedLabel(role="caption")
        self.structures = lazy_menu_button("Choose a structure", self._fill_structures, STRUCTURES_NOTICE)
        tip = "Take the field from a lobby or a spreadsheet on the clipboard."
        self.paste = button("Paste a lobby…", self._paste, tip=tip)
        self.others = ListField(
            draft, "others", AmountKind.STACK, "Other stacks", _OTHERS_HELP, "Like 40, 25, 12"
        )
        self.prizes = ListField(draft, "prizes", AmountKind.PRIZE, "Prizes", _PRIZES_HELP, "Like 50, 30, 20")
        self.players = DraftField(draft, "tournament.players", "Players left", _GENERATED_HELP)
        self.average = DraftField(draft, "tournament.average_stack", "Average stack", _GENERATED_HELP)
        for field in (self.players, self.average):
            field.setPlaceholderText("as listed")
        self.knockout = named(
            Segmented([(kind.value, kind) for kind in Knockout]), "Bounties", _KNOCKOUT_HELP
        )
        self.bounties = [PairField(draft, "bounties", each, "bounty", _BOUNTY_HELP) for each in PLAYERS]
        self.bounty_names = [ElidedLabel(role="caption") for _ in PLAYERS]
        self.other_bounties = DraftField(
            draft, "tournament.other_bounties", "Others' bounties", _OTHER_BOUNTIES_HELP
        )
        self.trim = button("Leave out the prizes that are already paid", self._trim_prizes)
        self.curves = Notice()
        self.curves.stack()
        self.problems = {part: ErrorLabel() for part in ("stacks", "lists", "generated", "bounties")}
        self._lay_out()
        self._inputs: DraftTable | None = None
        self.standing: Standing | None = None
        self._work = LatestTask(self)
        self._timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
        self._timer.timeout.connect(self._measure)
        self.knockout.changed.connect(self._choose_knockout)
        self.others.table_pasted.connect(self.open_lobby)
        draft.changed.connect(self._refresh)
        self._refresh()

    @property
    def keys(self) -> set[str]:
        """Those whose errors the form shows."""
        fields: list[DraftField | ListField] = [*self.stacks, self.others, self.prizes, self.players]
        fields += [self.average, *self.bounties, self.other_bounties]
        return {field.key for field in fields if field.isVisibleTo(self)}

    def open_lobby(self, text: str) -> None:
        LobbyDialog(self, self._draft, text).open()

    def _lay_out(self) -> None:
        players = QGridLayout()
        players.setVerticalSpacing(3)
        for column, (title, tip) in enumerate(_COLUMNS.items(), 1):
            players.addWidget(named(Label(title, "caption"), title, tip), 0, column)
            players.setColumnStretch(column, 1)
        players.setColumnMinimumWidth(0, 60)
        for player in PLAYERS:
            self.stacks[player].setMaximumWidth(100)
            row = (self.names[player], self.stacks[player], self.factors[player], self.premiums[player])
            for column, cell in enumerate(row):
                players.addWidget(cell, player + 1, column)
        boxes = (self.others, self.prizes)
        lists = hbox(
            *(vbox(Label(box.accessibleName(), "caption"), box, spacing=1, grow=[box]) for box in boxes)
        )
        generated = hbox(*(captioned(field.name, field) for field in (self.players, self.average)))
        bounties = (vbox(*pair, spacing=1) for pair in zip(self.bounty_names, self.bounties, strict=True))
        others = captioned(self.other_bounties.name, self.other_bounties)
        self._bounty_row = container(hbox(*bounties, others))
        self._structure = container(
            vbox(
                *(
                    lists,
                    self.problems["lists"],
                    self.trim,
                    generated,
                    self.problems["generated"],
                    self.summary,
                ),
                *(hbox(Label("Bounties", "muted"), self.knockout, None), self._bounty_row),
                self.problems["bounties"],
                spacing=4,
                grow=[lists],
            )
        )
        buttons = hbox(self.structures, self.paste, self.cover, grow=[self.cover])
        layout = vbox(players, self.problems["stacks"], buttons, self.curves, spacing=4)
        layout.addWidget(self._structure, 1000)
        layout.addStretch(1)
        self.setLayout(layout)

    def _refresh(self) -> None:
        draft = self._draft
        if is_tournament(draft):
            self._show_inputs()
        if (inputs := money_inputs(draft)) != self._inputs:
            self._inputs = inputs
            self._work.cancel()
            self._show_standing(None, "…")
            if is_tournament(draft):
                self._timer.start()

    def _show_inputs(self) -> None:
        draft, kind = self._draft, knockout_of(self._draft)
        for player in PLAYERS:
            self.names[player].setText(player_name(draft, player))
            self.bounty_names[player].setText(f"{player_name(draft, player)}'s bounty")
        self.cover.setText(self._cover_text())
        self.knockout.set_value(kind)
        self._bounty_row.setVisible(kind is not Knockout.NONE)
        is_curved = has_curves(draft)
        self._structure.setVisible(not is_curved)
        self.paste.setVisible(not is_curved)
        text = "Curves of chips against money, as PioSOLVER has them, stand in for the field and the prizes."
        self.curves.show_message(text * is_curved, actions=[("Type a field and prizes", self._drop_curves)])
        self._show_problems()

    def _show_problems(self) -> None:
        error, warning = self._draft.error, self.standing.warning if self.standing else None
        self.problems["stacks"].show_text(error(self.stacks[OOP].key))
        at_fault = next((box for box in (self.others, self.prizes) if box.problem), None)
        problem = f"{at_fault.accessibleName()}: {at_fault.problem}" if at_fault else None
        if at_fault is self.prizes and not self._draft.has(self.prizes.key):
            problem = "Choose a structure, or give the other stacks and the prizes."
        self.problems["lists"].show_text(problem, warning)
        self.trim.setVisible(at_fault is self.prizes and unpaid_prizes(self._draft) is not None)
        self.problems["generated"].show_text(error(self.players.key, self.average.key))
        self.problems["bounties"].show_text(error(self.bounties[OOP].key, self.other_bounties.key))

    def _cover_text(self) -> str:
        if not (stacks := stacks_of(self._draft)):
            return ""
        if stacks[OOP] == stacks[IP]:
            return "The stacks are equal, so an all-in can put either player out."
        longer = OOP if stacks[OOP] > stacks[IP] else IP
        covers, covered = (player_name(self._draft, player) for player in (longer, IP - longer))
        lead, stack = number_text(max(stacks) - min(stacks)), number_text(min(stacks))
        return f"{covers} covers {covered} by {lead}. The effective stack is {stack}."

    def _measure(self) -> None:
        inputs = money_inputs(self._draft)
        self._work.run(lambda _: Standing.of(inputs), self._show_standing)

    def _show_standing(self, standing: Standing | None, blank: str = "–") -> None:
        self.standing = standing
        for player in PLAYERS:
            factor, premium = risk_texts(standing.risks[player]) if standing else (blank, blank)
            self.factors[player].setText(factor)
            self.premiums[player].setText(premium)
        self.summary.setText(standing.field if standing else "")
        self._show_problems()

    def _choose_knockout(self, kind: Knockout) -> None:
        self._draft.update(knockout_changes(self._draft, kind), "Change the bounties")

    def _trim_prizes(self) -> None:
        self._draft.set(self.prizes.key, unpaid_prizes(self._draft), "Leave out paid prizes")

    def _drop_curves(self) -> None:
        self._draft.update({f"tournament.{key}_curve": None for key in PLAYER_KEYS}, "Remove the curves")

    def _paste(self) -> None:
        self.open_lobby(QGuiApplication.clipboard().text())

    def _fill_structures(self, menu: QMenu) -> None:
        fill_structures(menu, self._saved, self._use)
        menu.addAction("Save this one to the library…", self.save_wanted.emit)

    def _use(self, structure: Structure) -> None:
        try:
            self._draft.update(structure_changes(self._draft, structure), "Choose a structure")
        except InputError as error:
            self.announced.emit(f"This structure cannot be used. {error}")
