"""A summary of a table's columns, and a first guess at what to predict from what."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.data.column import Kind, as_numbers, kind_of
from linreg_core.data.reading.arrays import spread_sample
from linreg_core.data.reading.values.kinds import DATE, is_value, kinds_of


def _words(pattern: str) -> re.Pattern[str]:
    """Finds any of these as a whole word of a name."""
    return re.compile(rf"(?i)(?<![^\W_])(?:{pattern})(?![^\W\d_])")


_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|idx|row|no|nr|obs|serial|code|zip)\W*$|^#$|^unnamed|^id[\W_])|[a-z]I[Dd]$"
    r"|(?i:^(trial|run|sample|subject|student|participant|rank)( (number|#))?$)"
)
_TARGET_NAME = _words(
    r"y$|y(?= )|target|label|outcome|response|mpg|close|(obs_)?value$"
    r"|\w*(price|sales|charges|cost|salary|score|revenue|profit)\w*"
)
_CALENDAR_NAME = _words("year|yyyy|yr|month|^mm$|^day|date|jahr|monat|datum|année|año|fecha|time_period")
_CLOCK_NAME = _words(
    r"time|timestamp|elapsed|millis|hour|^lap$|^week$|zeit|temps|tiempo|tempo|tijd|^(?-i:t)(?=$| ?[(\[/_])"
)
_ERROR_NAME = _words(
    r"err(or)?s?|[xy]err|unc\w*ty|unc|sd|std|stdev|stddev|se|sem|sigma|σ\w?|ci|fehler|deviation"
)
_ERROR_OF = re.compile(r"(?:[Δδdsu]_?|u\()(\w+)\)?")  # such as dy or u(y), if y is a column too
_COUNT_NAME = _words(r"bed(room)?s?|bath(room)?s?|rooms|floors|stories|doors|cylinders|children|siblings")
_PLACE_NAME = _words(r"lat|lon|lng|\w*latitude|\w*longitude")
# What survey tools record about each response.
_SURVEY_NAME = re.compile(
    r"(?i)timestamp|zeitstempel|horodateur|marca temporal|(start|end|recorded) ?date|(start|completion) time"
    r"|progress|finished|status|duration \(in seconds\)"
)
_RUN_NAME = re.compile(r"(?i)(?<![^\W_])(?:run|trial|data ?set|series|versuch|essai)[ _]?#?\d+|^latest(?=:)")
_COPY_NAME = re.compile(r"(.*?)(?: \((\d+)\)|[._ ]?(\d\d?))?( ?[(\[].*)?")
_GUESS_ROWS = 20_000
_MANY_VALUES = 20
_ORDERED_SHARE = 0.9  # of its steps must go the same way for a time to order the rows


def describe_columns(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    """Each column's type, missing count and correlation with the target."""
    y = _numbers(frame[target])
    return pd.DataFrame(
        [
            (name, kind_of(column), column.isna().sum(), _correlation(_numbers(column), y))
            for name, column in frame.items()
        ],
        columns=["column", "type", "missing", "correlation"],
    ).set_index("column")


def suggest_columns(frame: pd.DataFrame, unsettled: tuple[str, ...] = ()) -> tuple[str, str]:
    """A target and a feature.

    If a time orders the rows, it is the feature and the first measurement is the target. Otherwise the
    target is the last measurement, and the feature is what goes best with it. Row numbers, IDs,
    uncertainties and `unsettled` columns come last, and side-by-side runs are not mixed.
    """
    head, spaced = frame[:_GUESS_ROWS], frame[:: 1 + len(frame) // _GUESS_ROWS]
    names = list(frame)
    kinds = {
        name: _kind_once_settled(head[name]) if name in unsettled else kind_of(frame[name]) for name in names
    }
    numeric = [name for name in names if kinds[name] != "category"]
    if not numeric:
        raise InputError("The table has no column of numbers, so there is nothing to predict.")
    if len(names) == 1:
        raise InputError(f'The table has only one column, "{names[0]}". A fit needs a target and a feature.')
    distinct, runs = spaced.nunique(), _runs(names)
    is_survey = any("?" in name or name == "ResponseId" for name in names)
    merits = {
        name: (
            distinct[name] > 1,
            not _is_error(name, names),
            not (_is_identifier(name, head[name]) or (is_survey and _SURVEY_NAME.fullmatch(name))),
            kinds[name] != "category",
        )
        for name in names
    }
    useful = [name for name in numeric if all(merits[name])]
    dated = [name for name in numeric if kinds[name] == "date" or _CALENDAR_NAME.search(name)]
    # A time that follows another measurement, as in "length, time", was itself measured.
    firsts = {runs[name]: name for name in reversed(useful) if name not in dated}.values()
    clocks = [name for name in firsts if kinds[name] == "time" or _CLOCK_NAME.search(name)]
    axes = [name for name in useful if name in (*dated, *clocks) and _orders_rows(head[name])]

    def as_target(name: str) -> tuple[bool, ...]:
        is_clock = name in clocks and name != useful[-1]
        return (
            *merits[name],
            not (name in dated or name in axes or is_clock),
            name not in dated,
            not (_COUNT_NAME.search(name) or _PLACE_NAME.search(name)),
            bool(_TARGET_NAME.search(name)),
            runs[name] in (None, next(filter(None, runs.values()), None)),
            distinct[name] > min(_MANY_VALUES, spaced[name].count() / 3),
            name not in unsettled,
        )

    target = max(numeric if axes else reversed(numeric), key=as_target)
    y = _numbers(spaced[target])

    def as_feature(name: str) -> tuple[float, ...]:
        strength = np.nan_to_num(abs(_correlation(_numbers(spaced[name]), y)))
        is_usable = kinds[name] != "category" or distinct[name] <= min(MAX_CATEGORIES, len(spaced) / 2)
        is_same_run = None in (runs[name], runs[target]) or runs[name] == runs[target]
        return (
            is_usable,
            is_same_run,
            *merits[name],
            distinct[name] * (name in axes),
            not _COUNT_NAME.search(name),
            name not in unsettled,
            strength * np.sqrt(spaced[name].notna().mean()),
        )

    return target, max((name for name in names if name != target), key=as_feature)


def _kind_once_settled(column: pd.Series) -> Kind:
    """What a column that awaits an answer is likely to become."""
    if kind_of(column) != "category":
        return kind_of(column)
    cells = spread_sample(pa.array(column.dropna().astype("str"), pa.string()))
    kinds = kinds_of(cells)
    if 2 * is_value(kinds).sum() < len(cells):
        return "category"
    return "date" if 2 * np.sum(kinds == DATE) > len(cells) else "number"


def _runs(names: list[str]) -> dict[str, str | None]:
    """Which of several side-by-side runs each column belongs to, if any."""
    named = {name: found[0].lower() if (found := _RUN_NAME.search(name)) else None for name in names}
    if len(set(named.values()) - {None}) > 1:
        return named
    # Otherwise runs show as several names that each repeat with a number: t, x, t (2), x (2).
    parts = {name: found.groups("") for name in names if (found := _COPY_NAME.fullmatch(name))}
    stems = Counter((stem, unit) for stem, _, _, unit in parts.values())
    numbered = {
        name: a or b or "first" for name, (stem, a, b, unit) in parts.items() if stems[stem, unit] > 1
    }
    has_runs = sum(times > 1 for times in stems.values()) > 1
    return {name: numbered.get(name) if has_runs else None for name in names}


def _is_error(name: str, names: list[str]) -> bool:
    def bare(text: str) -> str:
        return re.sub(r" [(\[/].*", "", text)

    of = _ERROR_OF.fullmatch(bare(name))
    return bool(
        "±" in name or "+/-" in name or _ERROR_NAME.search(name) or (of and of[1] in map(bare, names))
    )


def _orders_rows(column: pd.Series) -> bool:
    """Whether the column mostly rises, or mostly falls, from each row to the next."""
    if (values := _numbers(column.dropna())) is None:  # dates or times that await an answer
        return column.nunique() > _ORDERED_SHARE * column.count()
    steps = np.sign(np.diff(values))
    moves = steps[steps != 0]
    has_enough = len(np.unique(values)) > min(_MANY_VALUES, len(values) / 3)
    return has_enough and max(np.sum(moves > 0), np.sum(moves < 0)) >= _ORDERED_SHARE * len(moves)


def _is_identifier(name: str, column: pd.Series) -> bool:
    if kind_of(column) != "number":
        return bool(_ID_NAME.search(name))
    values = as_numbers(column.dropna(), "number")
    if _ID_NAME.search(name):
        return bool((values == np.round(values)).all())
    if (
        len(values) < 3
        or name.lower() in ("x", "t")
        or _CALENDAR_NAME.search(name)
        or _CLOCK_NAME.search(name)
    ):
        return False
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _numbers(column: pd.Series) -> Array | None:
    kind = kind_of(column)
    return None if kind == "category" else as_numbers(column, kind)


def _correlation(x: Array | None, y: Array | None) -> float:
    if x is None or y is None:
        return np.nan
    both = np.isfinite(x) & np.isfinite(y)
    if both.sum() < 3:
        return np.nan
    if not both.all():
        x, y = x[both], y[both]
    with np.errstate(all="ignore"):
        x, y = x - x.mean(), y - y.mean()
        return float(x @ y / np.sqrt(x @ x) / np.sqrt(y @ y))
