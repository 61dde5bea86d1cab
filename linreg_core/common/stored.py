"""Reading what users stored: versioned JSON that may be truncated, edited or from a later release."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from linreg_core.common.declared import ALWAYS_STORED, declarations
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES

T = TypeVar("T")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn any fault in stored content into an InputError about `what`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"This {what} cannot be opened. {error}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError(f"This {what} cannot be opened: it is cut short or has been edited.") from None


def parse(content: bytes, format: str, version: int) -> dict[str, Any]:
    """The JSON object in `content`, once it is known to be of this format and no later than `version`."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    document = json.loads(content)
    if not isinstance(document, dict) or document.get("format") != format:
        raise InputError(f"It is not a {format}.")
    require_version(document["version"], version)
    return document


def require_version(found: int, newest: int) -> None:
    expect(type(found) is int and found >= 1)
    if found > newest:
        raise InputError(
            f"It was made by a newer Linreg Lab (format version {found}; this one reads up to {newest}). "
            "Upgrade to open it."
        )


def expect(condition: object) -> None:
    if not condition:
        raise ValueError("unexpected content")


def build(kind: type[T], fields: dict[str, Any]) -> T:
    """A dataclass from its stored fields. A default never fills a gap, since defaults may change."""
    fields = _when_absent(kind) | fields
    expect(fields.keys() == {field.name for field in dataclasses.fields(kind)})  # type: ignore[arg-type]
    return kind(
        **{name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
    )


def fields_of(instance: Any) -> dict[str, Any]:
    """The inverse of `build`. A later field is left out while it has the value that its absence means."""
    implied = _when_absent(instance)
    fields = dataclasses.asdict(instance)
    return {name: value for name, value in fields.items() if name not in implied or value != implied[name]}


def _when_absent(owner: Any) -> dict[str, Any]:
    return {
        name: each.absent for name, each in declarations(owner).items() if each.absent is not ALWAYS_STORED
    }
