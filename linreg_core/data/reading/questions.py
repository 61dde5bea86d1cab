"""Columns that can be read in two ways, and the check that stops them being used until one is chosen."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from linreg_core.common.errors import InputError

ATTRS_KEY = "unsettled"


@dataclass(frozen=True)
class Answer:
    """One of the two ways to read a column.

    Attributes:
        label: A short text for a button, such as "1,200 is 1200".
        overrides: The `read_table` arguments that choose this reading, for this column alone.
            `merge_overrides` adds them to those already in use.
    """

    label: str
    overrides: dict[str, Any]


@dataclass(frozen=True)
class Question:
    """A choice between two readings of a column, which the file does not settle.

    Attributes:
        text: Names the column, the value in doubt and both readings, in words fit to show a user.
        answers: The two readings.
        doubtful: Identifies the values in doubt: a regular expression found in such text cells, or a list
            of numbers that may be codes for missing. The column can be used once it holds none of them.
    """

    text: str
    answers: tuple[Answer, Answer]
    doubtful: str | list[float]


def attach_questions(frame: pd.DataFrame, questions: dict[str, Question]) -> None:
    """Record the questions in `frame.attrs`, which follows the frame through copies and filters."""
    for column, question in questions.items():
        first, second = (
            ", ".join(f"{key}={value!r}" for key, value in answer.overrides.items())
            for answer in question.answers
        )
        message = f"{question.text} Read the file again with {first} or with {second}."
        frame.attrs.setdefault(ATTRS_KEY, {})[column] = {"message": message, "doubtful": question.doubtful}


def require_settled(frame: pd.DataFrame, columns: Iterable[Hashable]) -> None:
    """Raise `InputError` if one of these columns still holds values that can be read in two ways.

    Args:
        frame: Any frame. Only one from `read_table`, or a copy or part of one, carries questions.
        columns: The names of the columns about to be used.
    """
    unsettled = frame.attrs.get(ATTRS_KEY, {})
    for column in columns:
        if column in unsettled and column in frame:
            cells, doubtful = frame[column], unsettled[column]["doubtful"]
            if isinstance(doubtful, str):
                is_text = cells.dtype.kind == "O" and pd.api.types.infer_dtype(cells) != "date"
                in_doubt = is_text and cells.astype("str").str.contains(doubtful).any()
            else:
                in_doubt = cells.isin(doubtful).any()
            if in_doubt:
                raise InputError(unsettled[column]["message"])
