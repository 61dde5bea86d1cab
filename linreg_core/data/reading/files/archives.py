"""The table inside a gzip file or a zip archive."""

import gzip
import io
import re
import zipfile
import zlib

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from linreg_core.data.reading.files.signatures import GZIP, WHAT_IS_READ, ZIP, not_read
from linreg_core.data.reading.wording import listed, quoted, too_large_unpacked

# Documents that are zip archives, by a member that only they have.
DOCUMENTS = {
    "word/": "a Word document",
    "ppt/": "a presentation",
    "index/document.iwa": "an Apple Numbers, Pages or Keynote document",
}
OPEN_DOCUMENTS = {b"text": "a text document", b"presentation": "a presentation", b"graphics": "a drawing"}
MEDIA_TYPE_BYTES = 100
# What archivers and data portals pack beside a table.
CLUTTER = r"(?i)(^|/)(__macosx/|\.[^/]|thumbs\.db|desktop\.ini)|/$"
ABOUT = r"(?i)(^|/)(meta/|read_?me|licen[cs]e|citation|codebook|datapackage)|metadata"
TABLE = r"(?i)\.(csv|tsv|tab|txt|dat|data|xls[xmb]?|ods|jsonl?|parquet|dta)$"
ENCRYPTED = 0x1  # among a member's flags
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def unpacked(data: memoryview, notes: list[str], first_bytes: int | None = None) -> memoryview:
    """The file within an archive, or `data` if it is not one. A workbook is not an archive.

    Unpacking stops at the size limit. With `first_bytes`, a larger file is cut there instead of refused.
    """
    try:
        if bytes(data[:2]) == GZIP:
            with gzip.open(io.BytesIO(data)) as file:
                content = file.read(MAX_FILE_BYTES + 1)
        elif bytes(data[:4]) == ZIP:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _is_workbook(archive):
                    return data
                member = _only_table(archive)
                with archive.open(member) as packed:
                    content = packed.read(MAX_FILE_BYTES + 1)
                notes.append(f"Read {quoted(member.filename)} from the zip archive.")
        else:
            return data
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            "The archive or workbook is damaged or incomplete. Save or download it again."
        ) from error
    if len(content) > MAX_FILE_BYTES:
        if first_bytes is None:
            raise too_large_unpacked("file", MAX_FILE_BYTES)
        content = content[:first_bytes]
    if not content:
        raise InputError("The packed file is empty.")
    return memoryview(content)


def check_workbook(data: memoryview) -> None:
    """Refuse a zip that is no workbook, or that would unpack to too much."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            is_workbook, members = _is_workbook(archive), archive.infolist()
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("The workbook is damaged or incomplete. Save or download it again.") from error
    if not is_workbook:
        raise not_read("an archive within an archive")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise too_large_unpacked("workbook", MAX_UNPACKED_BYTES)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    names = [name.lower().replace("\\", "/") for name in archive.namelist()]
    for start, kind in DOCUMENTS.items():
        if any(name.startswith(start) for name in names):
            raise not_read(f"{kind} and not a workbook")
    if "mimetype" in archive.namelist() and _can_unpack(member := archive.getinfo("mimetype")):
        with archive.open(member) as file:
            if other := OPEN_DOCUMENTS.get(file.read(MEDIA_TYPE_BYTES).rpartition(b".")[2]):
                raise not_read(f"{other} and not a workbook")
    return any(name.startswith(("xl/", "content.xml")) for name in names)


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not re.search(CLUTTER, member.filename)]
    members = [member for member in members if not re.search(ABOUT, member.filename)] or members
    tables = [member for member in members if re.search(TABLE, member.filename)]
    if len(tables) > 1:
        names = listed(quoted(member.filename) for member in tables)
        raise InputError(f"The zip archive holds several tables: {names}. Unpack it and choose one.")
    if not tables and len(members) != 1:
        raise InputError(f"The zip archive holds no table. {WHAT_IS_READ}")
    if not _can_unpack(member := (tables or members)[0]):
        raise InputError("The zip archive has a password or an unusual compression. Unpack it first.")
    return member


def _can_unpack(member: zipfile.ZipInfo) -> bool:
    """Python unpacks the other methods without a bound on the memory that they take."""
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return is_usual and not member.flag_bits & ENCRYPTED
