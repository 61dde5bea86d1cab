"""A path or bytes: what kind of file it is, and its text."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3": "an SQLite database",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)\s*<(!doctype|html|\?xml|table|head|meta|body)\b": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON",
}
WHAT_IS_READ = "Save the table as CSV, text, xlsx, xls or ods."
SCAN_BYTES = 2**18  # small enough to stay in the processor's cache while it is searched
SIGNATURE_BYTES = 1000  # enough to get past the white space that may open a web page or JSON
# Binary data gives itself away by control characters, of which text has only a stray one here and there.
CONTROL_CHARACTER = rb"[\x00-\x08\x0e-\x19]"
BINARY_CHECK_BYTES = 4096
BYTES_PER_STRAY_CONTROL = 20
ANY_MESS = 1.0  # charset_normalizer's limit on odd-looking text, lifted because tables are not prose


@dataclass(frozen=True)
class Text:
    """UTF-8 text, with the facts that later steps need, gathered in one pass."""

    data: memoryview
    line_count: int
    has_quotes: bool
    is_ascii: bool

    @classmethod
    def of(cls, data: bytes | memoryview) -> "Text":
        view, line_count, has_quotes, is_ascii = memoryview(data), 1, False, True
        for start in range(0, len(view), SCAN_BYTES):
            block = bytes(view[start : start + SCAN_BYTES])
            codes = np.frombuffer(block, np.uint8)
            line_count += max(int(np.count_nonzero(codes == end)) if end in block else 0 for end in b"\r\n")
            has_quotes = has_quotes or b'"' in block
            is_ascii = is_ascii and block.isascii()
        return cls(view, line_count, has_quotes, is_ascii)


def load(source: str | PathLike[str] | bytes) -> memoryview:
    if isinstance(source, bytes | bytearray):
        _check_size(len(source))
        return memoryview(source)
    if not isinstance(source, str | PathLike):
        raise InputError(f"A table is read from a path or from bytes, not from {type(source).__name__}.")
    try:
        path = Path(source)
        if not path.is_file():
            raise InputError("There is no such file.")
        _check_size(path.stat().st_size)
        with pa.OSFile(str(path)) as file:  # Arrow reuses its memory, which reads several times faster
            return memoryview(file.read_buffer()).cast("B")
    except (OSError, UnicodeError) as error:
        raise InputError(f"The file cannot be opened: {error}") from error


def is_workbook(data: memoryview) -> bool:
    return bytes(data[:SIGNATURE_BYTES]).startswith(WORKBOOK_SIGNATURES)


def decode(data: memoryview, encoding: str | None, notes: list[str]) -> Text:
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, bytes(data[:SIGNATURE_BYTES]).removeprefix(b"\xef\xbb\xbf")):
            raise InputError(f"This is {kind}, not a table. {WHAT_IS_READ}")
    text = Text.of(data)
    if encoding is not None:
        try:
            text = Text.of(str(data, encoding).removeprefix("\ufeff").encode())
        except (LookupError, ValueError) as error:
            raise InputError(f"The file cannot be read with the encoding {encoding!r}: {error}") from error
    elif not text.is_ascii:
        match = charset_normalizer.from_bytes(
            bytes(data),
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            threshold=ANY_MESS,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise _not_text()
        text = Text.of(str(match).encode())
        if match.encoding == "cp1252":
            notes.append("Read the text as Windows-1252. If letters look wrong, give the encoding.")
    head = bytes(text.data[:BINARY_CHECK_BYTES])
    if len(re.findall(CONTROL_CHARACTER, head)) > 1 + len(head) / BYTES_PER_STRAY_CONTROL:
        raise _not_text()
    return text


def _not_text() -> InputError:
    return InputError(
        f"This is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. {WHAT_IS_READ} "
        "For other text, give the encoding."
    )


def _check_size(size: int) -> None:
    if size == 0:
        raise InputError("The file is empty.")
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit.")
