"""What kind of file some bytes are, going by how they start."""

import re
from typing import Literal

from linreg_core.common.errors import InputError

Format = Literal["workbook", "Parquet", "Stata", "text"]

WHAT_IS_READ = "Save the table as CSV, text, xlsx, xls, ods, JSON records, Parquet or Stata."
SIGNATURE_BYTES = 1000  # enough to get past the white space that may open a web page
ZIP, OLD_OFFICE, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
STATA = rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00\x01]"  # the older one: version, byte order, 1, padding
OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyp(?:hei|avif|mif)": "an image",
    rb"RIFF....(?:WAVE|AVI )|\x00...ftyp|ID3[\x02-\x04]|OggS\x00": "a sound or video file",
    rb"BZh\d1AY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb".{257}ustar(?:\x00|  \x00)": "a tar archive",
    GZIP: "an archive within an archive",
    rb"\$FL[23]@\(#\)|.{0,200}SPSS PORT FILE": "an SPSS file",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file",
    rb"RD[ABX][23]\n|[XB]\n\x00\x00\x00[\x02\x03]": "an R data file",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file",
    rb"\x89HDF\r\n|CDF[\x01\x02\x05]": "an HDF5 or NetCDF file",
    rb"ARROW1\x00|FEA1\x00": "a Feather file",
    rb"\x93NUMPY": "a NumPy array file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"SQLite format 3": "an SQLite database",
    rb"\x00\x01\x00\x00Standard (?:Jet|ACE)": "an Access database",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)\s*<(!doctype|html|\?xml|table|head|meta|body|document)\b": "a web page or XML",
}


def format_of(data: memoryview) -> Format:
    """How to read the file. One that is known not to be readable is refused by name."""
    head = bytes(data[:SIGNATURE_BYTES])
    if head.startswith(OLD_OFFICE):
        _refuse_other_office_files(data)
    if head.startswith((ZIP, OLD_OFFICE)):
        return "workbook"
    if head.startswith(b"PAR1") and (head[4:5] == b"\x15" or bytes(data[-4:]) == b"PAR1"):
        return "Parquet"
    if re.match(STATA, head):
        return "Stata"
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, head.removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise not_read(kind)
    return "text"


def not_read(kind: str) -> InputError:
    return InputError(f"This is {kind}, which cannot be read. {WHAT_IS_READ}")


def _refuse_other_office_files(data: memoryview) -> None:
    """Old Office files share a signature, and differ in the names of the streams within."""

    def has_stream(name: str) -> bool:
        return bool(re.search(re.escape(name.encode("utf-16-le")), data))

    if not has_stream("Workbook"):
        for stream, kind in {
            "WordDocument": "a Word document",
            "PowerPoint Document": "a presentation",
        }.items():
            if has_stream(stream):
                raise not_read(kind)
