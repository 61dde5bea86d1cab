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
ALWAYS_STORED = object()


@dataclass(frozen=True)
class Declaration:
    label: str
    help: str
    kind: type  # bool, int, float, or str for one of `choices`
    default: Any
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] | None = None  # value -> label
    stops: tuple[float, ...] | None = None  # the notches of its slider
    unset: str | None = None  # what None means, where it is allowed
    # For a field added after the first release: its value in documents that lack it. Never change this.
    absent: Any = ALWAYS_STORED

    def check(self, value: Any) -> Any:
        """Return `value` as a plain Python value, or raise InputError."""
        if value is None and self.unset:
            return None
        is_flag = isinstance(value, bool | np.bool_)
        if self.choices is not None:
            valid = isinstance(value, str) and value in self.choices
        elif self.kind is bool:
            valid = is_flag
        else:
            number: Any = value if isinstance(value, Real) and not is_flag else math.nan
            valid = self.low <= number <= self.high and (self.kind is float or number == int(number))
        if not valid:
            raise InputError(f"{self.label} must be {self.allowed}, not {value!r:.40}.")
        return self.kind(value)

    def clamp(self, value: float) -> float:
        return min(self.high, max(self.low, value))

    @property
    def allowed(self) -> str:
        if self.choices is not None:
            return "one of " + ", ".join(self.choices)
        if self.kind is bool:
            return "true or false"
        if self.kind is int:
            return f"a whole number from {self.low:,.0f} to {self.high:,.0f}"
        return f"a number from {self.low:g} to {self.high:g}"


def declare(default: Any, label: str, help: str, *, kind: type | None = None, **limits: Any) -> Any:
    declaration = Declaration(label, help, kind or type(default), default, **limits)
    return dataclasses.field(default=default, metadata={"declaration": declaration})


def declarations(owner: Any) -> dict[str, Declaration]:
    """The declared fields of a dataclass or of one of its instances."""
    return {
        field.name: field.metadata["declaration"] for field in dataclasses.fields(owner) if field.metadata
    }


def validate(instance: Any, skip: tuple[str, ...] = ()) -> None:
    """Check and normalise each declared field of a frozen dataclass."""
    for name, declaration in declarations(instance).items():
        if name not in skip:
            object.__setattr__(instance, name, declaration.check(getattr(instance, name)))


def log_stops(low: int, high: int, mantissas: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)) -> tuple[float, ...]:
    """Round numbers from 10**low to 10**high, about evenly spaced on a log scale."""
    return (*(float(f"{m}e{power}") for power in range(low, high) for m in mantissas), 10.0**high)
