"""The form for a batch: which spot and flops to solve and where, with the time and disk that it will take."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QWidgetAction

from gtodesk.model.draft import player_name
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import error_message
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import LatestTask, Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    Label,
    Panel,
    button,
    captioned,
    container,
    hbox,
    named,
    plain_tooltip,
    popup_button,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import DropDown, Segmented, TargetBox
from gtodesk.widgets.exports import file_stem
from gtosolver.batch import (
    SUBSET_SIZES,
    TEXTURE_CLASSES,
    BatchEstimate,
    BatchRequest,
    named_set,
    parse_flops,
    reports_folder,
)
from gtosolver.cards import IP, OOP, PLAYERS
from gtosolver.engine import DEFAULT_TARGET
from gtosolver.files import read_text
from gtosolver.game import DEFAULT_NAMES
from gtosolver.progress import ProgressToken

_FLOP_SETS = [
    *((f"{size} weighted flops", str(size)) for size in SUBSET_SIZES),
    ("All 1,755 flops", "all"),
    ("My own list", ""),
]
_STREETS = [("Flop", (0,)), ("Turn", (1,)), ("River", (2,)), ("Every street", (0, 1, 2))]
_KEEPS = [("Through the turn", "turn"), ("Flop only", "flop"), ("Every street", "river")]
_QUICK_HELP = (
    "A quick solve takes seconds, however large the tree. Its EVs are estimates, and its exploitability is "
    "not measured. Turns and rivers are solved when you come to them."
)
_TYPING_MILLISECONDS = 150
_MAX_LIST_BYTES = 2_000_000


@dataclass(frozen=True, eq=False)
class BatchPreview:
    request: BatchRequest
    folder: Path
    estimate: BatchEstimate
    warnings: list[str]


class BatchForm(Panel):
    """`preview` is None while the inputs are wrong, or have just changed."""

    start_requested = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._previewing, self._is_busy = workspace, LatestTask(self), False
        self.preview: BatchPreview | None = None
        self.mode = Segmented([("One report", False), ("Compare sizes", True)])
        self.spot, self.flop_set = DropDown("Spot"), DropDown("Flops", _FLOP_SETS)
        self.textures = TextureFilter()
        self.flop_list = _text_box("Flop list", "One on each line:\nAsKd2c\n7h7d3s:0.5")
        self.open_list_button = button("Open a list…", self._open_list)
        self.player, self.streets = DropDown("Player", letters=4), DropDown("Streets", _STREETS, 4)
        self.sizes = _text_box("Candidate sizes", "One set of sizes on each line")
        self.sizes.setPlainText("33%\n75%\n33%, 75%")
        self.target = TargetBox(preferences.target or DEFAULT_TARGET, minimum=0.0001)
        self.target.setButtonSymbols(TargetBox.ButtonSymbols.NoButtons)
        self.target.setFixedSize(76, 27)
        self.keep = DropDown("Keep", _KEEPS)
        self.quick = Segmented([("Exact", False), ("Quick", True)])
        self.quick.setToolTip(plain_tooltip(_QUICK_HELP))
        self.folder = named(QLineEdit(placeholderText="Named after the spot"), "Folder")
        self.scheduler = QLineEdit(placeholderText="None: solve on this machine")
        self.scheduler.setToolTip("The address of a Dask scheduler, like tcp://127.0.0.1:8786.")
        self.folder_button = button("Choose…", self._choose_folder)
        self.estimate_text, self.problem = Label(wrap=True), Label(role="error", wrap=True)
        self.warnings = Label(role="warning", wrap=True)
        self.start_button = button("Start", lambda: self.start_requested.emit(self.preview), "primary")
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._lay_out()
        self._connect()

    @property
    def address(self) -> str | None:
        return self.scheduler.text().strip() or None

    def set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self._edited()

    def showEvent(self, event: QShowEvent) -> None:
        self._list_studies()

    def _lay_out(self) -> None:
        self._own_list = container(vbox(self.flop_list, hbox(self.open_list_button, None)))
        whose = hbox(captioned("Bets of", self.player), captioned("On", self.streets))
        sizes = captioned("Sizes to compare, one set on each line", self.sizes)
        self._candidates = container(vbox(whose, sizes, spacing=10))
        self._keep_box = container(captioned("Streets to save", self.keep))
        advanced = container(
            vbox(
                captioned("Accuracy, as exploitability", hbox(self.target, None)),
                self._keep_box,
                captioned("Folder", hbox(self.folder, self.folder_button)),
                captioned("Cluster: the address of a Dask scheduler", self.scheduler),
                spacing=10,
            )
        )
        advanced.setContentsMargins(10, 8, 10, 8)
        advanced.setMinimumWidth(320)
        self.advanced = popup_button("Advanced", advanced, "Accuracy, what is saved and where, and a cluster")
        layout = vbox(
            captioned("Ranges and sizes from", self.spot),
            self._candidates,
            captioned("Flops", vbox(self.flop_set, self._own_list, self.textures)),
            captioned("Solves", hbox(self.quick, None, self.advanced)),
            None,
            spacing=10,
        )
        self.body.setSpacing(10)
        self.body.addWidget(self.mode)
        self.body.addWidget(scrolled(container(layout)), 1)
        self.body.addLayout(
            vbox(self.warnings, self.problem, self.estimate_text, self.start_button, spacing=8)
        )

    def _connect(self) -> None:
        for changed in (
            *(each.activated for each in (self.spot, self.flop_set, self.player, self.streets, self.keep)),
            *(each.textChanged for each in (self.flop_list, self.sizes, self.folder, self.scheduler)),
            self.mode.changed,
            self.quick.changed,
            self.textures.changed,
            self.target.valueChanged,
        ):
            changed.connect(self._edited)
        self._timer.timeout.connect(self._request_preview)
        self._workspace.studies_changed.connect(self._list_studies)

    def _list_studies(self) -> None:
        if self.isVisible():
            self.spot.offer([(study.title, study) for study in self._workspace.studies])
            self.spot.set_value(self._workspace.current)
            self._edited()

    def _edited(self) -> None:
        study = self.spot.value()
        names = [player_name(study.draft, player) for player in PLAYERS] if study else DEFAULT_NAMES
        self.player.offer([(names[player], player) for player in (IP, OOP)])
        self._own_list.setVisible(not self.flop_set.value())
        self._candidates.setVisible(self.mode.value())
        self._keep_box.setVisible(not self.quick.value())
        self.preview = None
        self.start_button.setEnabled(False)
        self._previewing.cancel()
        self._timer.start()

    def _request_preview(self) -> None:
        if self.spot.value() is None:
            return
        table = self.spot.value().draft.table()
        name, text = self.flop_set.value(), self.flop_list.toPlainText()
        kinds, target, keep = self.textures.kinds, self.target.value(), self.keep.value()
        compares, quick = self.mode.value(), self.quick.value()
        candidates = (self.player.value(), self.streets.value(), self.sizes.toPlainText())
        typed, is_local, threads = self.folder.text().strip(), self.address is None, preferences.threads

        def work(_: ProgressToken) -> BatchPreview:
            flops = (named_set(name) if name else parse_flops(text)).filtered(kinds)
            request = BatchRequest.of(table, flops, target, keep, quick)
            request = request.comparing(*candidates) if compares else request
            folder = _typed_folder(typed) if typed else _free_folder(request)
            estimate = request.estimate(folder, threads, is_local=is_local)
            warnings = [*estimate.warnings(folder, is_local), *request.warnings]
            return BatchPreview(request, folder, estimate, warnings)

        self._previewing.run(work, self._show_preview, self._show_error)

    def _show_preview(self, preview: BatchPreview) -> None:
        self.preview = preview
        self.folder.setPlaceholderText(preview.folder.name)
        self.folder.setToolTip(plain_tooltip(str(preview.folder)))
        self.start_button.setText("Start" if preview.estimate.flops else "Show the report")
        self.start_button.setEnabled(not self._is_busy)
        self._show_texts(preview.estimate.text(), "\n".join(preview.warnings), "")

    def _show_error(self, error: Exception) -> None:
        self._show_texts("", "", error_message(error))

    def _show_texts(self, *texts: str) -> None:
        for label, text in zip((self.estimate_text, self.warnings, self.problem), texts, strict=True):
            label.setText(text)
            label.setVisible(bool(text))

    def _open_list(self) -> None:
        if path := dialogs.open_path(self, "Open a list of flops", "Lists (*.txt *.csv);;All files (*)"):
            Task(
                self,
                lambda _: read_text(path, limit=_MAX_LIST_BYTES),
                self.flop_list.setPlainText,
                self._show_error,
            )

    def _choose_folder(self) -> None:
        self.advanced.menu().hide()
        if path := dialogs.folder_path(self, "Choose a folder for the results"):
            self.folder.setText(str(path))


class TextureFilter(QPushButton):
    """Opens a list of board textures to tick."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {kind: QCheckBox(kind) for kinds in TEXTURE_CLASSES.values() for kind in kinds}
        lists = [
            vbox(Label(texture.value, "heading"), *(self.boxes[kind] for kind in kinds), None)
            for texture, kinds in TEXTURE_CLASSES.items()
        ]
        hint = Label("A column with no tick lets every flop through.", "caption")
        clear, menu = button("Clear", lambda: self.choose(())), QMenu(self)
        popup = container(vbox(hbox(*lists, spacing=22), hbox(hint, None, clear)))
        popup.setContentsMargins(10, 8, 10, 8)
        action = QWidgetAction(menu)
        action.setDefaultWidget(popup)
        menu.addAction(action)
        self.setMenu(menu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Texture filter")
        for box in self.boxes.values():
            box.clicked.connect(self._follow)
        self._follow()

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind, box in self.boxes.items() if box.isChecked())

    def choose(self, kinds: Collection[str]) -> None:
        for kind, box in self.boxes.items():
            box.setChecked(kind in kinds)
        self._follow()

    def _follow(self) -> None:
        kinds = self.kinds
        text = f"{kinds[0]} and {len(kinds) - 1} more" if len(kinds) > 2 else ", ".join(kinds)
        self.setText(f"  {text or 'Every texture'}  ")
        self.setToolTip(plain_tooltip(", ".join(kinds)))
        self.changed.emit()


def _typed_folder(text: str) -> Path:
    """A bare name goes beside the other reports, since a window has no working folder to speak of."""
    return reports_folder() / os.path.expanduser(text)


def _free_folder(request: BatchRequest) -> Path:
    spot = request.plan.spot
    name = file_stem(spot.title or " v ".join(spot.names)).strip(". ")[:60] or "Report"
    name += " quick" * request.plan.quick
    return request.free_folder(reports_folder(), f"{name} sizes" if request.candidates else name)


def _text_box(name: str, hint: str) -> QPlainTextEdit:
    box = named(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name)
    box.setFixedHeight(78)
    return box
