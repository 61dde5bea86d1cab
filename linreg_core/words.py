"""Small helpers for sentences that a person reads."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float, digits: int = 4) -> str:
    """`digits` significant digits, with an exponent only where plain digits would be hard to read."""
    rounded = float(f"{value:.{digits}g}") + 0.0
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
