"""Reading a table of values field by field, so that every mistake is found and not only the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeVar

from gtosolver.errors import InputError
from gtosolver.game.bet_sizes import parse_number

_Value = TypeVar("_Value")


class FieldReader:
    """One table's values. Errors go to a shared list, each under its field's dotted key."""

    def __init__(self, table: Mapping[str, Any], errors: list[InputError], prefix: str = "") -> None:
        self.table, self.errors, self._prefix = table, errors, prefix

    @contextmanager
    def blame(self, key: str) -> Iterator[None]:
        """Note an InputError from the block under `key`, unless it names its own field."""
        try:
            yield
        except InputError as error:
            self.errors.append(InputError(str(error), error.field or self._prefix + key))

    def allow(self, keys: Sequence[str], elsewhere: Mapping[str, str] | None = None) -> None:
        """Refuse any other key. `elsewhere` says where the keys belong that are often misplaced."""
        for key in self.table:
            with self.blame(key):
                if key not in keys and elsewhere and key in elsewhere:
                    raise InputError(f'The key "{key}" belongs {elsewhere[key]}.')
                if key not in keys:
                    raise _unknown_key(key, keys)

    def get(self, key: str, read: Callable[[Any], _Value], *, keep_blank: bool = False) -> _Value | None:
        """The value, or None if it is absent, blank or wrong."""
        if key in self.table and (keep_blank or not is_blank(self.table[key])):
            with self.blame(key):
                return read(self.table[key])
        return None

    def need(self, key: str, read: Callable[[Any], _Value], advice: str) -> _Value | None:
        if is_blank(self.table.get(key)):
            self.errors.append(InputError(advice, self._prefix + key))
        return self.get(key, read)

    def each(self, key: str, read: Callable[[Any], _Value]) -> tuple[_Value, ...]:
        """The items of a list that can be read."""
        items = []
        for item in self.get(key, as_list) or ():
            with self.blame(key):
                items.append(read(item))
        return tuple(items)

    def section(self, key: str) -> "FieldReader":
        return FieldReader(self.get(key, as_table) or {}, self.errors, f"{self._prefix}{key}.")


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"Expected text in quotes, not {str(value)[:40]}.")
    return value


def as_flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"Expected true or false, not {str(value)[:40]}.")
    return value


def as_list(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"Expected a list, not {str(value)[:40]}.")
    return list(value)


def as_table(value: object, keys: Sequence[str] | None = None) -> Mapping[str, Any]:
    """A table that has no key but `keys`, if those are given."""
    if not isinstance(value, Mapping):
        raise InputError(f"Expected a table of keys and values, not {str(value)[:40]}.")
    for key in value:
        if keys is not None and key not in keys:
            raise _unknown_key(key, keys)
    return value


def as_choice(value: object, choices: Sequence[str]) -> str:
    text = str(value).strip().lower()
    if text not in choices:
        raise InputError(f'"{str(value)[:40]}" is not one of {", ".join(choices)}.')
    return text


def _unknown_key(key: str, known: Sequence[str]) -> InputError:
    import difflib  # A file without mistakes does not wait for it.

    nearest = difflib.get_close_matches(str(key).lower()[:60], known, n=1, cutoff=0.5)
    hint = f'Did you mean "{nearest[0]}"?' if nearest else f"The keys here are {', '.join(known)}."
    return InputError(f'Unknown key "{str(key)[:60]}". {hint}')


def read_count(value: object) -> int:
    number = parse_number(value)
    if number.denominator > 1 or number < 0:
        raise InputError(f"Expected a whole number of 0 or more, not {value}.")
    return int(number)


def plain_number(number: Fraction) -> int | float:
    return number.numerator if number.denominator == 1 else float(number)
