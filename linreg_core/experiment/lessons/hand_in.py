"""A hand-in: a report for a person to read, which also carries the attempt for the teacher's checks."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from linreg_core.analysis.report import Section
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_HAND_IN_BYTES
from linreg_core.common.markup import Text
from linreg_core.common.progress import finished
from linreg_core.common.stored import compressed, decompressed, expect, reading
from linreg_core.experiment.document import check_savable, to_document
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.attempt import Attempt, Progress
from linreg_core.experiment.lessons.checking import checking, prompt
from linreg_core.experiment.lessons.files import dump, load, public
from linreg_core.experiment.replay import replay, require_small
from linreg_core.experiment.reporting import notes_section, privacy_note, sections_for
from linreg_core.formats.report import page

FORMAT, VERSION = "Linreg Lab hand-in", 1
_META = "linreg-lab-hand-in"
_CARRIED = re.compile(rb'<meta name="%s" content="([\w-]*)' % _META.encode())
MARKS = {True: "✓", False: "✗", None: ""}


@dataclass(frozen=True)
class HandIn:
    attempt: Attempt
    made: str  # in UTC, such as 2030-01-31 14:05:09


def write_hand_in(attempt: Attempt) -> bytes:
    if not attempt.name.strip():
        raise InputError("Type your name first.")
    hand_in = HandIn(_carried(attempt), f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
    sources = [each.experiment.selection.source for each in attempt.progress if each.experiment]
    heading = Section(
        "", [Text(f"Handed in {hand_in.made[:-3]} UTC.", lead=f"{attempt.name}."), *privacy_note(sources)]
    )
    body: list[Section | list[Section]] = [heading]
    body += [_answer(attempt, at) for at in range(len(attempt.progress))]
    body += notes_section(attempt.notes)
    first_uses: dict[Experiment, int] = {}
    for number, progress in enumerate(attempt.progress, 1):
        if (experiment := progress.experiment) and first_uses.setdefault(experiment, number) == number:
            body += _report(experiment, number)
    carried = dump(hand_in, FORMAT, VERSION, _describe)
    content = page(attempt.lesson.shown_title, body, {_META: compressed(carried)})
    if max(len(content), len(carried)) > MAX_HAND_IN_BYTES:
        raise InputError(
            f"The hand-in would pass the limit of {MAX_HAND_IN_BYTES // 2**20} MB. Use less data."
        )
    return content


def read_hand_in(content: bytes) -> HandIn:
    if len(content) > MAX_HAND_IN_BYTES:
        raise InputError(f"It is larger than a hand-in's limit of {MAX_HAND_IN_BYTES // 2**20} MB.")
    if not (carried := _CARRIED.search(content)):
        raise InputError(
            "It is not a hand-in. Students get theirs from Download hand-in, after the last step."
        )
    with reading("hand-in"):
        hand_in = load(HandIn, decompressed(carried[1].decode(), MAX_HAND_IN_BYTES), FORMAT, VERSION)
        expect(hand_in.attempt.progress)
        return hand_in


def _carried(attempt: Attempt) -> Attempt:
    """The lesson goes without its data, and each step with just the experiment that counts."""
    steps = tuple(replace(step, experiment=public(step.experiment)) for step in attempt.lesson.steps)
    progress = tuple(Progress(each.answer, each.experiment) for each in attempt.progress)
    return replace(attempt, lesson=replace(attempt.lesson, steps=steps), progress=progress)


def _describe(experiment: Experiment) -> dict[str, Any]:
    try:
        require_small(experiment)
        check_savable(experiment)
    except InputError:  # it could not be checked anyway, and the report says why
        experiment = public(experiment)
    return to_document(experiment, unused_columns=False)


def _answer(attempt: Attempt, at: int) -> Section:
    step, progress = attempt.lesson.steps[at], attempt.progress[at]
    check = finished(checking(attempt.lesson, at, attempt.name, progress))
    parts = [Text(step.instructions, "note"), Text("", lead=prompt(attempt.lesson, at, attempt.name))]
    if step.question.takes_answer:
        parts.append(Text(progress.answer.strip() or "Not answered.", "info"))
    parts.append(
        Text(f"{MARKS[check.is_right]} {check.message}".strip(), "good" if check.is_right else "warning")
    )
    parts.append(Text("This step was not opened." * (progress.experiment is None), "note"))
    return Section(f"Step {at + 1}", [each for each in parts if each.text or each.lead])


def _report(experiment: Experiment, number: int) -> list[Section | list[Section]]:
    title = f"The experiment of step {number}"
    try:
        return [Section(title, []), sections_for(experiment, finished(replay(experiment)))]
    except InputError as error:
        return [Section(title, [Text(str(error), "warning")])]
