"""Columns that can be read in several ways, and the check that stops their use until one is chosen."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.data.reading.wording import quoted

ATTRS_KEY = "unsettled"
ANY_TEXT = "."


@dataclass(frozen=True)
class Answer:
    """One way to read a column.

    Attributes:
        label: A short text for a button, such as "1,200 is 1200".
        overrides: The `read_table` arguments that choose this reading, for this column alone.
            `merge_overrides` adds them to those already in use.
    """

    label: str
    overrides: dict[str, Any]


@dataclass(frozen=True)
class Question:
    """A choice between readings of a column, which the file does not settle.

    Attributes:
        text: Names the column, the value in doubt and the readings, in words fit to show a user.
        answers: The readings. A column of names has only one, "These are categories".
        doubtful: Identifies the values in doubt: a regular expression found in such text cells, or a list
            of numbers that may be codes for missing. The column can be used once it holds none of them.
        settled_by: "category" or "time" if a model's feature of that kind needs no answer to predict.
    """

    text: str
    answers: tuple[Answer, ...]
    doubtful: str | list[float]
    settled_by: str | None = None


class Choice(NamedTuple):
    """An answer before its column is known: a by-column argument of `read_table`, and its value."""

    label: str
    argument: str
    value: Any


CATEGORIES = Choice("These are categories", "types", "text")


def reading_choice(label: str, reading: str) -> Choice:
    return Choice(label, "readings", [reading])


@dataclass(frozen=True)
class Doubt:
    """A question before its column is known. Its text continues "In column “a”, "."""

    text: str
    choices: list[Choice]
    doubtful: str | list[float] = ANY_TEXT
    settled_by: str | None = None

    def question(self, name: str, read_name: str) -> Question:
        answers = (Answer(label, {argument: {read_name: value}}) for label, argument, value in self.choices)
        return Question(
            f"In column {quoted(name)}, {self.text}", tuple(answers), self.doubtful, self.settled_by
        )


def attach_questions(frame: pd.DataFrame, questions: dict[str, Question]) -> None:
    """Record the questions in `frame.attrs`, which follows the frame through copies and filters."""
    for column, question in questions.items():
        ways = " or with ".join(
            ", ".join(f"{key}={value!r}" for key, value in answer.overrides.items())
            for answer in question.answers
        )
        frame.attrs.setdefault(ATTRS_KEY, {})[column] = {
            "message": f"{question.text} Read the file again with {ways}.",
            "doubtful": question.doubtful,
            "settled_by": question.settled_by,
        }


def require_settled(
    frame: pd.DataFrame, columns: Iterable[Hashable], kinds: Mapping[Any, str] | None = None
) -> None:
    """Raise `InputError` if one of these columns still holds values that can be read in several ways.

    Args:
        frame: Any frame. Only one from `read_table`, or a copy or part of one, carries questions.
        columns: The names of the columns about to be used.
        kinds: By column, the kind of feature that a trained model takes it for. See `Question.settled_by`.
    """
    unsettled = frame.attrs.get(ATTRS_KEY, {})
    for column in columns:
        if column in unsettled and column in frame:
            if kinds and kinds[column] == unsettled[column].get("settled_by"):
                continue
            cells, doubtful = frame[column], unsettled[column]["doubtful"]
            if isinstance(doubtful, str):
                is_text = cells.dtype.kind == "O" and pd.api.types.infer_dtype(cells) not in ("date", "time")
                in_doubt = is_text and cells.astype("str").str.contains(doubtful).any()
            else:
                in_doubt = cells.isin(doubtful).any()
            if in_doubt:
                raise InputError(unsettled[column]["message"])
