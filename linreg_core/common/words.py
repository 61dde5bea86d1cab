"""Small helpers for sentences that a person reads."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context

_RELIABLE_DIGITS = 12  # digits after these may be rounding error


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(words: Sequence[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def number_text(value: float, digits: int = 4) -> str:
    """`digits` significant digits, with an exponent only where plain digits would be hard to read."""
    # Rounding twice keeps 1.0625 and 1.06249999999999 from being written differently.
    reliable = f"{value:.{max(digits, _RELIABLE_DIGITS)}g}"
    rounded = float(Context(digits, ROUND_HALF_UP).create_decimal(reliable)) + 0.0
    if 1e4 <= abs(rounded) < 1e15 and abs(rounded) < 10.0 ** (digits + 4):
        text = f"{rounded:,.15g}"
    else:
        text = f"{rounded:.{max(digits, 5)}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return "−" + text[1:] if rounded < 0 else text


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(max(1, round(seconds)), "second")
