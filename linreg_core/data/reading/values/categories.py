"""Text as categories: several spellings of one answer, and codes that must not be taken for others."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.data.reading.arrays import Cells, contiguous, matches
from linreg_core.data.reading.questions import Doubt, reading_choice
from linreg_core.data.reading.wording import listed, quoted

MAX_SPELLINGS = 10 * MAX_CATEGORIES  # a column with more different cells is free text
FREE_TEXT_CHECK_CELLS = 10_000  # free text shows too many different cells within these first ones
CODE = re.compile(r"[^\W\d]{1,2}|(?:([^\W\d])\1){2,4}")  # such as "aa" or "aabb", in lower case
SHORT_ANSWERS = {"y", "n", "no", "ja", "si", "sí", "sì", "ok", "ne", "da", "да"}
REGIONS = ["EMEA", "APAC", "LATAM"]  # beside these, NA is North America


def answer_of(text: str) -> str:
    """What is the same in "Yes", "YES", "yes." and "Ｙｅｓ". A short code such as "Aa" keeps its case."""
    folded = _plain(text).casefold()
    return _plain(text) if CODE.fullmatch(folded) and folded not in SHORT_ANSWERS else folded


def merge_spellings(cells: Cells, readings: Collection[str]) -> tuple[Cells, str | None, Doubt | None]:
    """The cells with one spelling for each answer, what was merged, and a doubt if case may matter."""
    if "match case" in readings or len(cells[:FREE_TEXT_CHECK_CELLS].unique()) > MAX_SPELLINGS:
        return cells, None, None
    if len(tally := pc.value_counts(cells.drop_null())) > MAX_SPELLINGS:
        return cells, None, None
    counts = dict(zip(tally.field("values").to_pylist(), tally.field("counts").to_pylist(), strict=True))
    groups, cases = defaultdict(list), defaultdict(list)
    for spelling in counts:
        groups[answer_of(spelling).casefold() if "ignore case" in readings else answer_of(spelling)].append(
            spelling
        )
    for answer in groups:
        cases[answer.casefold()].append(answer)
    doubt = None
    if twins := next((answers for answers in cases.values() if len(answers) > 1), None):
        shown = listed(map(quoted, twins))
        doubt = Doubt(
            f"{shown} differ only in case. They could be different codes, or spellings of one answer.",
            [
                reading_choice(f"{shown} are different", "match case"),
                reading_choice(f"{shown} are the same", "ignore case"),
            ],
            settled_by="category",
        )
    if len(groups) == len(counts):
        return cells, None, doubt
    chosen = _usual_spellings(list(groups.values()), counts)
    encoded = contiguous(cells).dictionary_encode()
    merged = pa.array([chosen[spelling] for spelling in encoded.dictionary.to_pylist()]).take(encoded.indices)
    example = next(group for group in groups.values() if len(group) > 1)
    return merged, f"read spellings such as {listed(map(quoted, example))} as one category.", doubt


def may_hold_na(cells: Cells) -> bool:
    """Whether the cells are codes among which NA could be Namibia or North America."""
    codes = cells[:FREE_TEXT_CHECK_CELLS].drop_null().unique()
    is_code = matches(codes, "[A-Z]{2}")
    is_yes_or_no = matches(codes, "YES|NO|SI|JA|OK").all()
    return bool(
        matches(codes, "|".join(REGIONS)).any() or (2 * is_code.sum() >= len(codes) and not is_yes_or_no)
    )


def na_doubt() -> Doubt:
    return Doubt(
        "“NA” could be a code like the others, or mean that the value is missing.",
        [
            reading_choice("NA is a category", "NA is a category"),
            reading_choice("NA is missing", "NA is missing"),
        ],
        doubtful="^NA$",
    )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(".。")


def _usual_spellings(groups: list[list[str]], counts: dict[str, int]) -> dict[str, str]:
    """For each spelling, the one that stands for its group."""
    # Capitals sort first, so "Yes" beside "no" would change which category is the baseline.
    with_capitals = all(any(not spelling[:1].islower() for spelling in group) for group in groups)

    def merit(spelling: str) -> tuple[bool, bool, int, bool]:
        suits = spelling[:1].islower() != with_capitals
        return suits, spelling == _plain(spelling), counts[spelling], not spelling.isupper()

    return {spelling: max(group, key=merit) for group in groups for spelling in group}
