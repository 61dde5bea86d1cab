"""One visitor's work: the current experiment, which is the only truth, and what they have set aside."""

from dataclasses import replace
from typing import Any

from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Selection
from linreg_core.experiment.lessons import Lesson
from linreg_core.experiment.sources import Points, Sample, Source, Upload
from linreg_core.ui.state.memo import Memo
from linreg_core.ui.state.visitor import own

_UNDO_STEPS = 100


def shelf_of(source: Source) -> str:
    if isinstance(source, Upload):
        return "paste" if source.pasted else "file"
    return {Recipe: "generate", Sample: "sample", Points: "draw"}.get(type(source), "absent")


class Workspace:
    def __init__(self) -> None:
        self.experiment = Experiment()
        self.shelves: dict[str, Selection] = {}  # the last selection of each kind of source
        self.drawings: list[Selection] = []  # earlier states of the drawn points, for undo
        self.own: Experiment | None = None  # the visitor's work, while a lesson or a file is open
        self.lesson: Lesson | None = None
        self.linked_source: Source | None = None  # private data that came in the link itself
        self.is_pasting = False  # the paste box is open, whatever data is in use
        self.memo = Memo()

    @property
    def open_shelf(self) -> str:
        return "paste" if self.is_pasting else shelf_of(self.experiment.selection.source)

    def change(self, **settings: Any) -> None:
        self.experiment = self.experiment.with_settings(**settings)

    def change_view(self, **view: Any) -> None:
        self.experiment = replace(self.experiment, view=replace(self.experiment.view, **view))

    def change_selection(self, **changes: Any) -> None:
        self.select(replace(self.experiment.selection, **changes))

    def prepare(self, **changes: Any) -> None:
        self.change_selection(preparation=replace(self.experiment.selection.preparation, **changes))

    def select(self, selection: Selection) -> None:
        if isinstance(selection.source, Upload):
            self.lesson = None
        self.load(self.experiment.with_selection(selection))

    def load(self, experiment: Experiment) -> None:
        """Every change of data passes here, so that drawn points can always be had back."""
        if experiment.selection != self.experiment.selection:
            self.memo.keep_only("frame", "canvas")  # the rest would keep the old data alive
        shelf, drawn = shelf_of(experiment.selection.source), self.shelves.get("draw")
        if shelf == "draw" and drawn and drawn.source != experiment.selection.source:
            self.drawings = [*self.drawings[-_UNDO_STEPS:], drawn]
        self.experiment, self.shelves[shelf], self.is_pasting = experiment, experiment.selection, False

    def undo_drawing(self) -> None:
        if self.drawings:
            self.shelves["draw"] = self.drawings.pop()
            self.select(self.shelves["draw"])

    def visit(self, experiment: Experiment, lesson: Lesson | None = None) -> None:
        """Open a lesson or a file, keeping the visitor's own work one click away."""
        has_work = self.experiment != Experiment() and shelf_of(self.experiment.selection.source) != "absent"
        if self.lesson is None and (lesson or has_work):
            self.own = self.experiment
        self.load(experiment)
        self.lesson = lesson

    def come_back(self) -> None:
        """A lesson can be opened again, but anything else is set aside in its turn."""
        own, self.own, self.lesson = self.own, None if self.lesson else self.experiment, None
        if own is not None:
            self.load(own)


def workspace() -> Workspace:
    return own(Workspace)
