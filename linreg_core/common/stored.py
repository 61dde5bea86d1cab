"""What users store: dataclasses as versioned JSON, which may come back cut short, edited or too new.

A dataclass is stored field by field. To add a field to a stored one, give it a value for documents that
lack it: `declare(..., absent=...)` for a setting, or `added(...)` for anything else. That value is part of
the format and never changes, whereas a default may.
"""

import base64
import dataclasses
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from types import MappingProxyType, NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES

T = TypeVar("T")
Special = Mapping[Any, Callable[[Any], Any]]  # how to write, or read, dataclasses that have their own way
_NONE: Special = MappingProxyType({})


def added(absent: Any, **options: Any) -> Any:
    """A field that the first release did not have. `absent` is also its default."""
    return dataclasses.field(default=absent, metadata={"absent": absent}, **options)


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
    """The fields of the JSON object in `content`, if it is of this format and no later than `version`."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return opened(json.loads(content), format, version)


def opened(document: Any, format: str, version: int) -> dict[str, Any]:
    if not isinstance(document, dict) or document.pop("format", None) != format:
        raise InputError(f"It is not a {format}.")
    require_version(document.pop("version"), version)
    return document


def compressed(content: bytes, dictionary: bytes = b"", level: int = 6) -> str:
    """As text that is safe in an address. `dictionary` is text that the compressor may refer to."""
    packer = zlib.compressobj(level, zdict=dictionary)
    return _as_text(packer.compress(content) + packer.flush())


def decompressed(text: str, most_bytes: int, dictionary: bytes = b"") -> bytes:
    """Call this while `reading`. zlib's checksum catches any edit."""
    packed, unpacker = base64.urlsafe_b64decode(text + "=="), zlib.decompressobj(zdict=dictionary)
    expect(_as_text(packed) == text.rstrip("=").replace("+", "-").replace("/", "_"))
    try:
        content = unpacker.decompress(packed, most_bytes + 1)
    except zlib.error as error:
        raise ValueError from error
    expect(unpacker.eof and not unpacker.unused_data)
    return content


def _as_text(packed: bytes) -> str:
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def is_ours(content: bytes) -> bool:
    """Whether this is a document that Linreg Lab saved, and not a table that happens to be JSON too."""
    return bool(re.match(rb"\W*\{", content[:100]) and re.search(rb'"format"\s*:\s*"Linreg Lab', content))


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


def fields_of(instance: Any, special: Special = _NONE, /, **given: Any) -> dict[str, Any]:
    """A dataclass as plain JSON values. `given` holds any fields that the caller has written itself.

    An added field is left out while it has its absent value, so earlier releases can still open the result.
    """
    return {
        field.name: given[field.name]
        if field.name in given
        else _written(getattr(instance, field.name), special)
        for field in dataclasses.fields(instance)
        if "absent" not in field.metadata or getattr(instance, field.name) != field.metadata["absent"]
    }


def _written(value: Any, special: Special) -> Any:
    if dataclasses.is_dataclass(value):
        return special[type(value)](value) if type(value) in special else fields_of(value, special)
    return [_written(each, special) for each in value] if isinstance(value, tuple) else value


def build(kind: type[T], stored: dict[str, Any], special: Special = _NONE, /, **given: Any) -> T:
    """The inverse of `fields_of`. `given` holds any fields that the caller has read itself."""
    fields, values = _fields(kind), dict(given)  # type: ignore[arg-type]
    if unknown := stored.keys() - fields.keys():
        raise InputError(
            f"It holds {min(unknown)!r:.40}, which this Linreg Lab does not know: it was made by a newer "
            "one, or has been edited."
        )
    for name, (field, hint) in fields.items():
        if name in stored:
            # A declared setting is checked by its own dataclass, which gives a better message.
            values[name] = _read(Any if "declaration" in field.metadata else hint, stored[name], special)
        elif name not in given:
            values[name] = field.metadata["absent"]
    return kind(**values)


@cache
def _fields(kind: Any) -> dict[str, tuple[dataclasses.Field[Any], Any]]:
    hints = get_type_hints(kind)
    return {field.name: (field, hints[field.name]) for field in dataclasses.fields(kind)}


def _read(hint: Any, value: Any, special: Special) -> Any:
    if isinstance(hint, UnionType) and NoneType in get_args(hint):
        return None if value is None else _read(get_args(hint)[0], value, special)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return special[hint](value) if hint in special else build(hint, value, special)
    if get_origin(hint) is tuple:
        expect(isinstance(value, list))
        return tuple(_read(get_args(hint)[0], each, special) for each in value)
    if get_origin(hint) is dict:
        expect(isinstance(value, dict))
    if hint in (str, bool, int, float):
        expect(type(value) is hint or (hint, type(value)) == (float, int))
    return tuple(_read(Any, each, special) for each in value) if isinstance(value, list) else value


def public_part(instance: T) -> T:
    """A copy that says nothing about the user's table: each field that might is back at its default.

    Only a value that its declaration allows stays: a number, a flag or a fixed choice. So a new field that
    holds a column's name or a row's label is left out without anyone having to remember it.
    """
    changes: dict[str, Any] = {}
    for field in dataclasses.fields(instance):  # type: ignore[arg-type]
        value, declaration = getattr(instance, field.name), field.metadata.get("declaration")
        if dataclasses.is_dataclass(value):
            changes[field.name] = public_part(value)
        elif isinstance(value, tuple) and value and all(map(dataclasses.is_dataclass, value)):
            changes[field.name] = tuple(map(public_part, value))
        elif not (declaration and declaration.allows(value) and not declaration.private):
            factory = field.default_factory
            changes[field.name] = field.default if factory is dataclasses.MISSING else factory()
    return dataclasses.replace(instance, **changes)  # type: ignore[type-var]
