"""The Sizes dialog: add or remove a bet or raise at one node, or enter the one that was really made."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from gtodesk.model.labels import Labels
from gtodesk.model.size_changes import SizeChange, change_sizes, sizes_at
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.widgets import dialogs
from gtodesk.widgets.amount_entry import AmountEntry
from gtodesk.widgets.basics import ErrorLabel, Label, Panel, button, hbox
from gtosolver.errors import InputError
from gtosolver.game import Position, actor
from gtosolver.reports import parse_wager_code

SOLVE, DROP_MISFITS = "Solve", "Remove them and solve"
_MISFITS_SHOWN = 5


class SizesDialog(dialogs.QuestionDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, study: Study, position: Position) -> None:
        assert study.solve is not None
        self._workspace, self._study, self._position = workspace, study, position
        self._spot, node = study.solve.spot, position.node
        labels, kind = Labels.for_spot(self._spot), "raise" if node.to_call else "bet"
        panel = Panel()
        self.sizes: dict[str, QCheckBox] = {}
        for action in sizes_at(node):
            box = self.sizes[action.word] = QCheckBox(labels.action(action))
            box.setChecked(action in node.actions)
            panel.body.addWidget(box)
        self.amount, self.problem = AmountEntry(study.draft, f"Another {kind}"), ErrorLabel()
        self.take = QCheckBox("Take it")
        self.take.setChecked(True)
        self.take.setToolTip(f"Go on along the line with this {kind}")
        panel.body.addLayout(hbox(Label(f"Another {kind}", "muted"), self.amount, self.take, spacing=10))
        panel.body.addWidget(Label("Like 7.5, 40%, 3bb or all-in.", "caption"))
        panel.body.addWidget(self.problem)
        self._list_earlier(panel)
        panel.setFocusProxy(self.amount)
        where = "at this point of the line" if position.line else "at the start"
        cards = ", whichever cards are dealt" if position.dealt and labels.has_cards else ""
        text = (
            f"They change {where} only{cards}. The spot is solved again in this tab, and Undo brings back "
            "the present solve."
        )
        super().__init__(parent, f"{labels.player(actor(node))}'s {kind}s", text, [SOLVE, "Cancel"], panel)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def choose(self, choice: str) -> None:
        if choice != SOLVE:
            self.reject()
            return
        try:
            change = self._change()
        except InputError as error:
            self.problem.show_text(str(error))
            return
        if self._may_drop(change.misfits):
            self.accept()
            self._workspace.solve_in_place(self._study, change.table, "Change the sizes", change.line)

    def _change(self) -> SizeChange:
        node = self._position.node
        wanted, added = [code for code, box in self.sizes.items() if box.isChecked()], ""
        if text := self.amount.size_text(raising=node.to_call > 0):
            wanted.append(added := parse_wager_code(self._spot, node, text))
        return change_sizes(self._study, self._position, wanted, added if self.take.isChecked() else "")

    def _may_drop(self, misfits: tuple[str, ...]) -> bool:
        if not misfits:
            return True
        more = [f"And {len(misfits) - _MISFITS_SHOWN} more."] * (len(misfits) > _MISFITS_SHOWN)
        text = "\n\n".join([*misfits[:_MISFITS_SHOWN], *more, "Undo would bring them back."])
        title = "Some inputs would no longer fit the tree"
        return dialogs.ask(self, title, text, [DROP_MISFITS, "Cancel"]) == DROP_MISFITS

    def _list_earlier(self, panel: Panel) -> None:
        if count := len(self._study.earlier):
            kept = Label(f"Kept for Undo: {count} other solve{'s' * (count > 1)}", "muted")
            self.open_button = button("Open in tabs", self._open_earlier, tip="To compare or to save")
            self.discard_button = button("Discard", self._discard_earlier, tip="To free their memory")
            for each in (self.open_button, self.discard_button):
                each.setAutoDefault(False)
            panel.body.addLayout(hbox(kept, None, self.open_button, self.discard_button))

    def _open_earlier(self) -> None:
        self.reject()
        self._workspace.open_earlier(self._study)

    def _discard_earlier(self) -> None:
        self.reject()
        self._study.discard_earlier()
