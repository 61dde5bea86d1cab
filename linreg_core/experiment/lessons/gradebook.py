"""A class's hand-ins, checked again: as a table, as a CSV and as everyone's lines on one chart."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.progress import Steps, as_part
from linreg_core.common.words import count
from linreg_core.experiment.lessons.checking import Check, checking
from linreg_core.experiment.lessons.collection import Received
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.experiment.replay import replay
from linreg_core.figures.marks import Chart, series
from linreg_core.figures.picture import Picture
from linreg_core.formats.shared.files import to_csv


@dataclass(frozen=True, eq=False)
class Gradebook:
    lesson: Lesson
    received: Sequence[Received]
    checks: list[list[Check]]  # by student, and then by step

    @property
    def marked(self) -> int:
        """How many steps can be right or wrong."""
        return sum(step.question.is_marked for step in self.lesson.steps)

    def score(self, row: int) -> int:
        return sum(check.is_right is True for check in self.checks[row])

    def as_csv(self) -> bytes:
        rows = []
        for row, each in enumerate(self.received):
            attempt = each.hand_in.attempt
            cells: dict[str, object] = {
                "Student": attempt.name,
                "Right": self.score(row),
                "Out of": self.marked,
            }
            for number, (step, progress, check) in enumerate(
                zip(self.lesson.steps, attempt.progress, self.checks[row], strict=True), 1
            ):
                if step.question.takes_answer:
                    cells[f"Step {number} answer"] = progress.answer
                if step.question.is_about_a_run:
                    cells[f"Step {number} run"] = (check.found or check.message).replace("−", "-")
                if step.question.is_marked:
                    cells[f"Step {number} right"] = {True: "1", False: "0", None: ""}[check.is_right]
            rows.append(
                cells | {"Notes": attempt.notes, "Handed in (UTC)": each.hand_in.made, "File": each.file}
            )
        return to_csv(pd.DataFrame(rows))


def grading(lesson: Lesson, received: Sequence[Received]) -> Steps[Gradebook]:
    """No result that a hand-in states is trusted: only its answers and experiments are read."""
    checks: list[list[Check]] = []
    for row, each in enumerate(received):
        attempt = each.hand_in.attempt
        checks.append([])
        for at, progress in enumerate(attempt.progress):
            checks[-1].append(
                (yield from as_part(checking(lesson, at, attempt.name, progress), row, len(received)))
            )
    return Gradebook(lesson, received, checks)


def class_chart(received: Sequence[Received], at: int) -> Steps[Chart | str]:
    """The lines of one step, or why there are none. Points are drawn only if they are everyone's."""
    drawn: list[tuple[object, Chart, list[Chart]]] = []
    for row, each in enumerate(received):
        with suppress(InputError):
            if experiment := each.hand_in.attempt.progress[at].experiment:
                run = yield from as_part(replay(experiment), row, len(received))
                picture = Picture(run.data, run.settings.intercept, transformed=False)
                if picture.along and run.outcome.status != "diverged":
                    lines = picture.curves(run.model, "solid", "")
                    drawn.append((picture.axes_names, picture.chart("class", "Everyone's lines"), lines))
    if not drawn:
        return "No hand-in has a line here. That needs one numeric column, and a run that did not diverge."
    usual = Counter(names for names, _, _ in drawn).most_common(1)[0][0]
    charts = [chart for names, chart, _ in drawn if names == usual]
    lines = [line for names, _, own in drawn if names == usual for line in own]
    is_shared = all(np.array_equal(chart["cloud"]["y"], charts[0]["cloud"]["y"]) for chart in charts)
    note = f"{len(charts):,} of {count(len(received), 'hand-in')}."
    note += " The others have no line on these axes." * (len(charts) < len(received))
    note += " Their points differ, and are not drawn." * (not is_shared)
    x, y = (np.concatenate([np.append(line[side], np.nan) for line in lines]) for side in "xy")
    ranges = {
        name: np.median([chart[name]["range"] for chart in charts], axis=0).tolist()
        for name in ("xAxis", "yAxis")
    }
    points = {name: values for name, values in charts[0]["cloud"].items() if name != "rowLabels"}
    return charts[0] | {
        **{name: charts[0][name] | {"range": ends} for name, ends in ranges.items()},
        "cloud": points if is_shared else None,
        "series": [series(x, y, "crowd", "solid", "one student")],
        "aside": [],
        "note": note,
    }
