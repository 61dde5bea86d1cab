"""A path or bytes, and the text in them."""

import codecs
import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES
from linreg_core.data.reading.files.signatures import WHAT_IS_READ

# The encodings that are recognised, and what a note calls those that a file does not mark.
ENCODINGS = {
    "utf-8": None,
    "utf-8-sig": None,
    "utf-16": None,
    "cp1252": "Windows-1252",
    "cp932": "Shift-JIS",
    "gb18030": "GBK",
    "cp949": "Korean (Windows-949)",
    "cp1251": "Windows-1251",
}
SCAN_BYTES = 2**18  # small enough to stay in the processor's cache while it is searched
SAMPLED_BLOCKS = 2  # of those with bytes beyond ASCII, to detect the encoding from
PLAIN_WORD_COUNT = 4  # a few words in ASCII show the alphabet that a lone accent belongs to
# No byte below "0" is ever part of a longer character, except in UTF-16, which its first bytes give away.
WORD, WORD_BYTES = rb"[0-\xff]+", bytes(range(ord("0"), 256))
# Binary data gives itself away by control characters, of which text has only a stray one here and there.
CONTROL_CHARACTER = rb"[\x00-\x08\x0e-\x19]"
BINARY_CHECK_BYTES = 4096
BYTES_PER_STRAY_CONTROL = 20


@dataclass(frozen=True)
class Text:
    """UTF-8 text, with the facts that later steps need, gathered in one pass."""

    data: memoryview
    line_count: int
    has_quotes: bool
    is_ascii: bool
    encoding: str = "utf-8"  # of the file that it came from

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


def load(source: str | PathLike[str] | bytes, may_cut: bool = False) -> memoryview:
    """The file's bytes. One over the size limit is refused, or with `may_cut` is cut there."""
    if isinstance(source, bytes | bytearray):
        return memoryview(source)[: _size_to_read(len(source), may_cut)]
    if not isinstance(source, str | PathLike):
        raise InputError(f"A table is read from a path or from bytes, not from {type(source).__name__}.")
    try:
        path = Path(source)
        if not path.is_file():
            raise InputError("There is no such file.")
        size = _size_to_read(path.stat().st_size, may_cut)
        with pa.OSFile(str(path)) as file:  # Arrow reuses its memory, which reads several times faster
            return memoryview(file.read_buffer(size)).cast("B")
    except (OSError, UnicodeError) as error:
        raise InputError(f"The file cannot be opened: {error}") from error


def decode(data: memoryview, encoding: str | None, notes: list[str], is_lenient: bool = False) -> Text:
    """The text of a file. If lenient, bytes that do not fit the encoding become "�"."""
    used = encoding or _detect(data)
    try:
        text = Text.of(data)
        if not (text.is_ascii and codecs.lookup(used).name == "utf-8"):  # nothing to convert
            content = str(data, used, "replace" if is_lenient else "strict")
            text = Text.of(content.removeprefix("\ufeff").encode())
    except (LookupError, ValueError) as error:
        if encoding is None:
            raise _not_text() from error
        raise InputError(
            f"The file cannot be read with the encoding {used!r}: {error}. Set another."
        ) from error
    head = bytes(text.data[:BINARY_CHECK_BYTES])
    if len(re.findall(CONTROL_CHARACTER, head)) > 1 + len(head) / BYTES_PER_STRAY_CONTROL:
        raise _not_text()
    if encoding is None and (name := ENCODINGS.get(used)):
        notes.append(f"Read the text as {name}. If letters look wrong, set the encoding.")
    return replace(text, encoding=used)


def _detect(data: memoryview) -> str:
    import chardet

    words = _telling_words(data)
    found = chardet.detect(words, include_encodings=ENCODINGS, max_bytes=len(words) + 1, compat_names=False)
    if found["encoding"] is None:
        raise _not_text()
    return found["encoding"]


def _telling_words(data: memoryview) -> bytes:
    """The different words that tell encodings apart, however far down they are.

    A table is mostly digits. Given those too, chardet takes "Höhe" for Japanese.
    """
    words: dict[bytes, None] = {}
    start = block_count = 0
    while start < len(data) and block_count < SAMPLED_BLOCKS:
        block = bytes(data[start : start + SCAN_BYTES])
        if not block.isascii():
            if start + len(block) < len(data):
                block = block.rstrip(WORD_BYTES) or block  # a word that is cut goes with the next block
            words |= dict.fromkeys(re.findall(WORD, block))
            block_count += 1
        start += len(block)
    plain = [word for word in words if word.isalpha()][:PLAIN_WORD_COUNT]
    return b" ".join(word for word in words if word in plain or not word.isascii())


def _not_text() -> InputError:
    return InputError(
        f"This is not a workbook, nor text in a known encoding. {WHAT_IS_READ} "
        "If it is text, set the encoding."
    )


def _size_to_read(size: int, may_cut: bool) -> int:
    if size == 0:
        raise InputError("The file is empty.")
    if size > MAX_FILE_BYTES and not may_cut:
        raise InputError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit.")
    return min(size, MAX_FILE_BYTES)
