"""`read_table`: the steps from a file to a `Table`, in order."""

import io
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.data.reading.questions import Question
from linreg_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: list[str]
    source_rows: np.ndarray
    sheets: tuple[str, ...]
    sheet: str | None
    questions: dict[str, Question]


def read_table(source: str | PathLike[str] | bytes, *, name: str | None = None, **overrides: Any) -> Table:
    try:
        frame = pd.read_csv(
            io.BytesIO(source) if isinstance(source, bytes) else source, sep=None, engine="python"
        )
    except Exception as error:
        raise InputError(f"{name or 'The file'} could not be read: {error}") from error
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number"), "float64"))
    return Table(frame, [], np.arange(len(frame)) + 2, (), None, {})
