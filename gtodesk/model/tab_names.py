"""Short names for the tabs, of which no two are alike."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from gtodesk.model.study import Study

_LONGEST = 24
_SHORT_FORMS = (
    (r"\b([2-9TJQKA][cdhs]) (?=[2-9TJQKA][cdhs]\b)", r"\1"),
    (r",? single-raised pot", " SRP"),
    (r",? three-bet pot", " 3BP"),
    (r",? four-bet pot", " 4BP"),
    (r",? limped pot", " limped"),
    (r" vs ", " v "),
)
_TAG = re.compile(r" \(\w{1,8}\)$")


@lru_cache(256)
def short_name(title: str) -> str:
    """In a player's shorthand, and then cut after a word. A tag at the end stays.

    >>> short_name("Kh 7d 3d BB vs BTN, single-raised pot")
    'Kh7d3d BB v BTN SRP'
    >>> short_name("Tuesday's lesson on paired boards (copy)")
    "Tuesday's lesson on… (copy)"
    """
    if len(title) <= _LONGEST:
        return title
    for pattern, short in _SHORT_FORMS:
        title = re.sub(pattern, short, title)
    name = _TAG.sub("", title)
    tag = title[len(name) :]
    if len(name) > _LONGEST:
        words = name[: _LONGEST + 1].rpartition(" ")[0].rstrip(",")
        name = f"{words if len(words) >= _LONGEST // 2 else name[:_LONGEST]}…"
    return name + tag


_DIFFERENCES: tuple[Callable[[Study], str], ...] = (
    lambda study: study.title.rpartition(" ")[2][-8:] if "…" in short_name(study.title) else "",
    lambda study: "locked" if study.draft.has("lock") else "",
    lambda study: f"stack {stack}" if (stack := study.draft.text("stack")[:8]) else "",
    lambda study: f"pot {pot}" if (pot := study.draft.text("pot")[:8]) else "",
)


def tab_names(studies: Sequence[Study]) -> list[str]:
    """Namesakes say how they differ, or else are numbered in the order in which they were opened."""
    names = {study: study.given_name or short_name(study.title) for study in studies}
    for difference in _DIFFERENCES:
        for name in [name for name, count in Counter(names.values()).items() if count > 1]:
            marks = {study: difference(study) for study in studies if names[study] == name}
            if len(set(marks.values())) > 1:
                names |= {study: f"{name} {mark}".rstrip() for study, mark in marks.items()}
    taken: set[str] = set()
    for study in sorted(studies, key=lambda study: study.number):
        name, number = names[study], 1
        while names[study] in taken:
            number += 1
            names[study] = f"{name} ({number})"
        taken.add(names[study])
    return list(names.values())
