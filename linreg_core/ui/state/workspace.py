"""One visitor's work: the current experiment, which is the only truth, and their recent ones."""

from dataclasses import replace
from typing import Any

from linreg_core.experiment.corrections import Refused
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import History, Work
from linreg_core.experiment.lessons.collection import Collection
from linreg_core.experiment.lessons.desk import Desk
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points
from linreg_core.ui.state.memo import Memo
from linreg_core.ui.state.visitor import own

_UNDO_STEPS = 100
_OF_LESSONS = ("desk snapshot", "grades", "grades watch")
_OF_ANY_DEGREE = ("first degree", "degrees", "degrees watch")


class Workspace:
    """`change…` alters the current work. `bring` and `open` start another, and leave it in the history."""

    def __init__(self) -> None:
        self.history = History()
        self.desk = Desk()
        self.collection = Collection()
        self.memo = Memo()
        self.is_pasting = False  # the paste box is open, whatever data is in use
        self.draft = ""  # pasted cells that could not be read
        self.refused: Refused | None = None  # the latest file, cells or correction, if it could not be used
        self.dropped: list[str] = []  # the titles of work that the history has just had to let go

    @property
    def work(self) -> Work:
        return self.history.current

    @property
    def experiment(self) -> Experiment:
        return self.work.experiment

    @experiment.setter
    def experiment(self, experiment: Experiment) -> None:
        if experiment.selection != self.experiment.selection:
            is_same_but_degree = (
                experiment.selection.at_first_degree == self.experiment.selection.at_first_degree
            )
            # The rest would keep the old data alive.
            self.memo.keep_only(
                "frame", "canvas", "cells.data", *_OF_LESSONS, *_OF_ANY_DEGREE * is_same_but_degree
            )
        self.work.is_touched |= experiment != self.experiment
        self.work.experiment = experiment

    @property
    def holds_back(self) -> bool:
        """Whether a lesson's step keeps its answer until the student has tried."""
        return bool(self.desk.attempt and self.desk.attempt.holds_back(self.experiment))

    @property
    def hides_answer(self) -> bool:
        return self.holds_back or self.experiment.hides_answer

    @property
    def open_shelf(self) -> str:
        return "paste" if self.is_pasting else self.work.shelf

    def change(self, **settings: Any) -> None:
        self.experiment = self.experiment.with_settings(**settings)

    def change_view(self, **view: Any) -> None:
        self.experiment = replace(self.experiment, view=replace(self.experiment.view, **view))

    def change_study(self, **changes: Any) -> None:
        self.experiment = replace(self.experiment, study=replace(self.experiment.study, **changes))

    def change_selection(self, **changes: Any) -> None:
        self.select(replace(self.experiment.selection, **changes))

    def prepare(self, **changes: Any) -> None:
        self.change_selection(preparation=replace(self.experiment.selection.preparation, **changes))

    def select(self, selection: Selection) -> None:
        """Change the current work's data or columns."""
        if isinstance(self.work.source, Points) and selection.source != self.work.source:
            self.work.undo = [*self.work.undo[-_UNDO_STEPS:], self.experiment.selection]
        self.experiment = self.experiment.with_selection(selection)

    def undo_drawing(self) -> None:
        if self.work.undo:
            self.experiment = self.experiment.with_selection(self.work.undo.pop())

    @property
    def own_experiment(self) -> Experiment:
        """What new data takes its settings from. A lesson's settings were chosen for the lesson's data."""
        return (self.history.own or Work()).experiment

    def bring(self, selection: Selection) -> None:
        """Start on other data with the visitor's own settings."""
        self.open(Work(self.own_experiment.with_selection(selection)))

    def vary(self, selection: Selection) -> None:
        """Start on other data with the settings on screen, staying in any lesson that asks for this."""
        self.open(Work(self.experiment.with_selection(selection), self.work.lesson))

    def open(self, work: Work) -> None:
        if work.experiment.selection != self.experiment.selection:
            self.memo.keep_only(*_OF_LESSONS)
        self.dropped += [each.title for each in self.history.put_first(work)]
        self.is_pasting, self.refused = False, None

    def borrow(self, experiment: Experiment, title: str) -> None:
        """Open an experiment that a lesson or a hand-in keeps."""
        self.open(Work(experiment, title, lent=experiment.selection.source))

    def dismiss_refused(self) -> None:
        self.refused = None
        self.memo.forget("cells.refused")


def workspace() -> Workspace:
    return own(Workspace)
