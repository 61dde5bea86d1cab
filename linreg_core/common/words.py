"""Small helpers for sentences that a person reads."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context
from typing import Any

_RELIABLE_DIGITS = 12  # digits after these may be rounding error
SHORT_NAME_LENGTH = 40
_WORD = re.compile(r"\S{1,16}\s*")  # cut into pieces in a script without spaces


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(words: Sequence[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def rows_text(labels: Any, most: int = 6) -> str:
    """Such as "row 4", or "rows 4, 9 and 12 more"."""
    named = [str(label) for label in labels[:most]]
    named += [f"{len(labels) - most:,} more"] * (len(labels) > most)
    return f"row{'s' * (len(labels) > 1)} {joined(named)}"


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


def figure_text(value: float, digits: int = 4) -> str:
    """For a table, where a figure may be undefined."""
    return number_text(value, digits) if math.isfinite(value) else "–"


def p_text(p_value: float) -> str:
    return "< 0.0001" if p_value < 1e-4 else figure_text(p_value, 2)


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def plus_minus(value: float, margin: float) -> str:
    """Such as "120.7 ± 1.0", rounded by the Particle Data Group's rule.

    A margin keeps two digits if it starts with 100 to 354, and one if with 355 to 949. From 950 it rounds up
    to 1.0 of the next place. The value ends at the same place.
    """
    if not (math.isfinite(value) and math.isfinite(margin)):
        return number_text(value) if math.isfinite(value) else "–"
    if margin <= abs(value) * 10.0**-_RELIABLE_DIGITS:
        return f"{number_text(value, _RELIABLE_DIGITS - 2)} ± 0"
    leading, exponent = f"{margin:.2e}".split("e")
    place = int(exponent) - (float(leading) < 3.55)
    size = math.floor(math.log10(max(abs(value), margin)))
    shared = size if size < -4 or place > 4 else 0  # a power of ten, written once for both

    def rounded(number: float) -> str:
        return f"{round(number, -place) / 10.0**shared + 0.0:,.{max(0, shared - place)}f}".replace("-", "−")

    text = f"{rounded(value)} ± {rounded(margin)}"
    return f"({text})e{shared}" if shared else text


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(max(1, round(seconds)), "second")


def short_names(names: Sequence[str], limit: int = SHORT_NAME_LENGTH) -> dict[str, str]:
    """Each name in about `limit` characters. Survey headings often start alike, so what differs is kept."""
    if all(len(name) <= limit for name in names):  # the usual case, and each new run asks several times
        return {name: name for name in names}
    words = {name: tuple(_WORD.findall(name)) for name in names}
    starts = Counter(each[:end] for each in words.values() for end in range(len(each) + 1))
    short = {name: name if len(name) <= limit else _shortened(words[name], starts, limit) for name in names}
    uses = Counter(short.values())
    return {name: text if uses[text] == 1 else name for name, text in short.items()}


def _shortened(words: tuple[str, ...], starts: Counter[tuple[str, ...]], limit: int) -> str:
    """`starts` counts the names that begin with each run of words."""
    positions = range(len(words))
    kept = {0, *(at for at in positions if starts[words[: at + 1]] < starts[words[:at]])}
    last = max(kept)
    bracket = max((at for at in positions[1:last] if words[at][0] in "[("), default=last)
    # The end often holds a unit. The shared start stays out, since narrow menus cut a name's end off.
    for run in (positions[-1:], positions[last:], positions[bracket:last][::-1]):
        for at in run:
            if sum(len(words[each]) for each in {*kept, at}) >= limit:
                break
            kept.add(at)
    pieces = (words[at] if at in kept else "… " * (at - 1 in kept) for at in positions)
    return "".join(pieces).strip()
