"""Exact numbers, percentages and chip counts, read and written alike under every locale."""

import re
from decimal import Decimal
from fractions import Fraction

from gtosolver.errors import InputError

NUMBER = r"(?:[0-9]{1,18}(?:\.[0-9]{0,24})?|\.[0-9]{1,24})"

_SIGNED = re.compile(rf"[-+]?{NUMBER}(?:[eE][-+]?[0-9]{{1,2}})?")


def parse_number(value: object) -> Fraction:
    """A number or its text, exactly as written: 0.1 is one tenth."""
    text = str(value).strip().replace("−", "-")
    if _SIGNED.fullmatch(text):
        return Fraction(text)
    if re.fullmatch(r"[0-9]+(,[0-9]+)+", text):
        meant = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise InputError(f'Cannot read "{text}": use a decimal point and no commas, like {meant}.')
    raise InputError(f'"{text[:40]}" is not a number.' if text else "A number is needed here.")


def parse_share(value: object, least_bare: int = 0) -> Fraction:
    """A percentage as a share of one. The sign may be left out, but not where 0.05 could mean 5%.

    Nor below `least_bare`, for a setting in which a whole number such as 3 could mean 300%.
    """
    text = str(value).strip()
    percent = parse_number(text.removesuffix("%"))
    least = max(least_bare, 2 if percent.denominator > 1 else 0)
    if not text.endswith("%") and 0 < abs(percent) < least:
        raise InputError(f"{text} could mean {text}% or {percent_text(percent)}: write the one you mean.")
    return percent / 100


def to_decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def number_text(number: Fraction | Decimal) -> str:
    """Without an exponent or trailing zeros."""
    exact = to_decimal(number) if isinstance(number, Fraction) else number
    return f"{exact.normalize():f}"


def rounded_text(number: float, decimals: int, signed: bool = False) -> str:
    """With at most that many decimals, and never minus zero.

    >>> [rounded_text(number, 2) for number in (1.504, 100, -0.001)]
    ['1.5', '100', '0']
    """
    text = f"{number:{'+' if signed else ''}z.{decimals}f}"
    return text.rstrip("0").removesuffix(".") if decimals else text


def percent_text(share: Fraction) -> str:
    return number_text(share * 100) + "%"


def whole_chips(amount: Fraction, chip: Decimal) -> int:
    """An amount in the user's units as a count of smallest chips."""
    count = amount / Fraction(chip)
    if count.denominator > 1:
        raise InputError(
            f"{number_text(amount)} is not a multiple of the smallest chip, {number_text(chip)}: "
            "round it, or use a smaller chip."
        )
    return count.numerator


def round_half_up(share: Fraction, chips: int = 1) -> int:
    """`share` times `chips`, to the nearest whole number. Integers alone make this exact and quick."""
    numerator, denominator = share.as_integer_ratio()
    return (2 * numerator * chips + denominator) // (2 * denominator)
