"""What several formats share: metadata, zip archives and CSV that a spreadsheet cannot mistake for code."""

import codecs
import io
import json
import zipfile
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linreg_core.model.model import Model

# A cell that starts with one of these signs is a formula to a spreadsheet, unless it is only a number.
_FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"[+\-]?[\d.,]*(?:[eE][+\-]?\d+)?%?"


def metadata(model: Model) -> str:
    """JSON that says what each column of the input matrix is."""
    return json.dumps(
        {
            "inputs": model.basis.input_names,
            "output": model.basis.target.name,
            "encoding": (
                "Raw values. A category is 0 or 1 in each of its columns; a date is days since 1970-01-01; "
                "a time is seconds."
            ),
            **({"fitted": model.origin["fitted"]} if "fitted" in model.origin else {}),
        }
    )


def zipped(files: Mapping[str, bytes | str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compresslevel=1) as archive:
        for name, content in files.items():
            # Compressing a large table would take several times as long as the rest of the export.
            archive.writestr(
                name, content, zipfile.ZIP_DEFLATED if len(content) < 5e6 else zipfile.ZIP_STORED
            )
    return buffer.getvalue()


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = []
    for _, column in frame.items():
        if column.dtype.kind == "M":
            column = column.astype("str")
        cells = pa.array(_as_text(column) if column.dtype.kind == "O" else column, from_pandas=True)
        if column.dtype.kind == "f" and decimal != ".":
            cells = pc.replace_substring(cells.cast(pa.string()), ".", decimal)
        columns.append(cells)
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)  # without it Excel reads the file in the system's old code page
    table = pa.table(columns, names=list(_as_text(frame.columns.to_series())))
    pyarrow.csv.write_csv(table, buffer, pyarrow.csv.WriteOptions(delimiter=separator))
    return buffer.getvalue()


def _as_text(cells: pd.Series) -> pd.Series:
    cells = cells.astype("str")
    return cells.mask(cells.str.contains(_FORMULA_START) & ~cells.str.fullmatch(_NUMBER), "'" + cells)
