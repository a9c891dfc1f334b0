"""What stops a solve but has no field in sight, with a way to mend it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from gtodesk.pages.locks.listing import LocksDialog
from gtodesk.state.draft import Draft, is_within
from gtodesk.widgets.notice import Notice, Offer
from gtosolver.errors import InputError
from gtosolver.spot.file import spot_to_table
from gtosolver.spot.review import review_hand
from gtosolver.spot.spot import Spot

_MISFITS = {
    "lock": "Remove the locks that do not fit",
    "model": "Remove the models that do not fit",
    "edits": "Remove the edits that do not fit",
    "line": "Clear the line",
    "hero": "Clear the hero",
}


class MisfitNotice(Notice):
    """`shown_keys` gives those whose errors are now in sight beside a field."""

    models_wanted = Signal()

    def __init__(self, draft: Draft, shown_keys: Callable[[], set[str]]) -> None:
        super().__init__()
        self._draft, self._shown_keys = draft, shown_keys
        draft.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        errors = self._draft.errors
        shown = self._shown_keys() if errors else set()
        errors = [error for error in errors if error.field not in shown]
        if not errors:
            self.clear()
            return
        more = f" (And {len(errors) - 1} more.)" if len(errors) > 1 else ""
        self.show_message(f"{errors[0]}{more}", "error", self._remedies(errors[0].field or ""))

    def _remedies(self, field: str) -> list[Offer]:
        draft, spot = self._draft, self._draft.fitting_spot
        for key, label in _MISFITS.items():
            if is_within(field, key) and spot:
                drop: Offer = (label, partial(draft.set, key, spot_to_table(spot).get(key), label))
                if key == "lock":
                    return [("Mend the locks…", lambda: LocksDialog(self, draft).open()), drop]
                if key == "model":
                    return [("Mend the models", self.models_wanted.emit), drop]
                return [*self._refit_line(spot), drop] if key == "line" else [drop]
            if is_within(field, key):
                return []
        if draft.get(field) is None:
            return []
        return [(f"Remove {field[:30]}", partial(draft.set, field, None, f"Remove {field[:30]}"))]

    def _refit_line(self, spot: Spot) -> list[Offer]:
        line, label = self._draft.text("line"), "Add the line's sizes"
        with suppress(InputError):
            played = review_hand(replace(spot, line=line), line).spot
            return [(label, partial(self._draft.adopt, replace(spot, edits=played.edits), label))]
        return []
