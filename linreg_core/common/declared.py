"""A setting is declared once, as a dataclass field. Validation, widgets, links and docs read it here."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from linreg_core.common.errors import InputError

MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Declaration:
    label: str
    help: str
    kind: type  # bool, int, float, str for one of `choices`, or tuple for any of them
    default: Any
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] | None = None  # value -> label
    stops: tuple[float, ...] | None = None  # the notches of its slider. Any other value can be typed.
    unset: str | None = None  # what None means, where it is allowed
    private: bool = False  # its value tells something about the data, so it stays out where the data does

    def allows(self, value: Any) -> bool:
        if value is None:
            return bool(self.unset)
        if self.choices is not None:
            chosen = value if self.kind is tuple and isinstance(value, tuple) else [value]
            return isinstance(value, self.kind) and all(
                isinstance(c, str) and c in self.choices for c in chosen
            )
        is_flag = isinstance(value, bool | np.bool_)
        if self.kind is bool:
            return is_flag
        number: Any = value if isinstance(value, Real) and not is_flag else math.nan
        return self.low <= number <= self.high and (self.kind is float or number == int(number))

    def check(self, value: Any) -> Any:
        """Return `value` as a plain Python value, or raise InputError."""
        if not self.allows(value):
            raise InputError(f"{self.label} must be {self.allowed}, not {value!r:.40}.")
        return None if value is None else self.kind(value)

    def read(self, text: str) -> Any:
        """A number as someone typed it. A comma is a decimal mark, except in a whole number."""
        if not text.strip():
            return self.check(None) if self.unset else self.default
        try:
            number = float(text.replace(",", "" if self.kind is int else ".").replace("−", "-"))
        except ValueError:
            return self.check(text)
        return self.check(int(number) if number.is_integer() else number)

    def clamp(self, value: float) -> float:
        return min(self.high, max(self.low, value))

    @property
    def allowed(self) -> str:
        if self.choices is not None:
            return ("any of " if self.kind is tuple else "one of ") + ", ".join(self.choices)
        if self.kind is bool:
            return "true or false"
        if self.kind is int:
            return f"a whole number from {self.low:,.0f} to {self.high:,.0f}"
        return f"a number from {self.low:g} to {self.high:g}"


def declare(default: Any, label: str, help: str, *, kind: type | None = None, **limits: Any) -> Any:
    """A field that is a setting. `limits` are the rest of its `Declaration` and, if it is new, `absent`.

    `absent` is its value in stored documents that lack it; see `stored.py`.
    """
    metadata = {"absent": limits.pop("absent")} if "absent" in limits else {}
    metadata["declaration"] = Declaration(label, help, kind or type(default), default, **limits)
    return dataclasses.field(default=default, metadata=metadata)


def declared_as_in(owner: Any, name: str) -> Any:
    """A field that is the same setting as the field `name` of another dataclass."""
    field = owner.__dataclass_fields__[name]
    return dataclasses.field(default=field.default, metadata=field.metadata)


def declarations(owner: Any) -> dict[str, Declaration]:
    """The declared fields of a dataclass or of one of its instances."""
    fields = dataclasses.fields(owner)
    return {field.name: field.metadata["declaration"] for field in fields if "declaration" in field.metadata}


def validate(instance: Any, skip: tuple[str, ...] = ()) -> None:
    """Check and normalise each declared field of a frozen dataclass."""
    for name, declaration in declarations(instance).items():
        if name not in skip:
            object.__setattr__(instance, name, declaration.check(getattr(instance, name)))


def log_stops(low: int, high: int, mantissas: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)) -> tuple[float, ...]:
    """Round numbers from 10**low to 10**high, about evenly spaced on a log scale."""
    return (*(float(f"{m}e{power}") for power in range(low, high) for m in mantissas), 10.0**high)
