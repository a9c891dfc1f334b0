"""Files of hand histories: which of their hands can be reviewed, and why the others cannot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.formats.hand_spot import ImportedHand, heads_up_pot, import_hand
from gtosolver.formats.hand_text import HEADER, NOT_ENGLISH, TRANSLATED_HEADER, Part, read_hand, split_hands

_MOST_REASONS, _MOST_NAMES = 8, 3
_SITES = "Only the text histories of PokerStars and GGPoker are read."
_UNREAD_HISTORIES = (
    (
        re.compile(r"(?m)^[ \t]*(?:starting_stacks|blinds_or_straddles)[ \t]*="),
        f"This is a hand history in the PHH format. {_SITES}",
    ),
    (
        re.compile(r"(?im)^[ \t]*PokerStars Tournament #|tournament summary"),
        "This is a tournament's summary, which holds no hands.",
    ),
    (TRANSLATED_HEADER, NOT_ENGLISH),
    (
        re.compile(
            r"(?im)hand ?history|history for hand|\bposts?\b.{0,20}\bblind|\*\* ?(?:hole cards|dealing|flop)"
            r"|^.{0,30}\b(?:hand|game|stage) ?(?:#|id\b|started at)|<(?:session|game|history|description) "
        ),
        f"This is a hand history of another site, or one without its first line. {_SITES}",
    ),
)


class Survey(NamedTuple):
    """Hands by name, in the file's order: those that can be reviewed, and the reason for each other one."""

    fitting: dict[str, Part]
    refused: dict[str, str]

    @property
    def skipped(self) -> list[str]:
        """A line for each reason, the commonest first."""
        groups = defaultdict(list)
        for name, reason in self.refused.items():
            groups[reason].append(_label(name))
        ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
        lines = [f"Skipped {_some(labels)}. {reason}" for reason, labels in ranked[:_MOST_REASONS]]
        if rest := [label for _, labels in ranked[_MOST_REASONS:] for label in labels]:
            lines.append(f"Skipped {_some(rest)} for other reasons. Open one alone to see why.")
        return lines


def is_hand_history(text: str) -> bool:
    return bool(HEADER.search(text))


def refuse_unread_history(text: str) -> None:
    """Say so, if the text is a hand history of a kind that is not read."""
    for sign, reason in _UNREAD_HISTORIES:
        if sign.search(text, 0, 20_000):
            raise InputError(reason)


@lru_cache(maxsize=1)  # The window lists a file's hands, and then opens one.
def survey_hands(text: str) -> Survey:
    survey = Survey({}, {})
    for name, part in _named_parts(text):
        try:
            heads_up_pot(read_hand(part))
        except InputError as error:
            survey.refused[name] = str(error)
        else:
            survey.fitting[name] = part
    return survey


def read_hand_history(text: str, name: str | None = None) -> ImportedHand:
    """The hand with that number, or the first one that can be reviewed."""
    if name is not None:
        for each, part in _named_parts(text):
            if each == name.lstrip("#"):
                return import_hand(heads_up_pot(read_hand(part)), part.number)
        raise InputError(f"There is no hand #{name.lstrip('#')} in the file.")
    survey = survey_hands(text)
    count = len(survey.fitting) + len(survey.refused)
    for first, part in survey.fitting.items():
        notes = [f"Of the file's {count:,} hands, #{first} was read.", *survey.skipped] if count > 1 else []
        return import_hand(heads_up_pot(read_hand(part)), part.number, notes)
    if count == 1:
        raise InputError(*survey.refused.values())
    raise InputError("\n".join([f"None of the {count:,} hands can be reviewed.", *survey.skipped]))


def _named_parts(text: str) -> Iterator[tuple[str, Part]]:
    """A hand goes by its number, with a count where the number repeats, or else by its line."""
    seen = Counter[str]()
    for part in split_hands(text):
        name = part.number or f"line {part.first_line}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}", part


def _label(name: str) -> str:
    return f"the hand at {name}" if name.startswith("line ") else f"#{name}"


def _some(labels: list[str]) -> str:
    return ", ".join(labels) if len(labels) <= _MOST_NAMES else f"{len(labels):,} hands, from {labels[0]} on"
