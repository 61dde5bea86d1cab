"""One tab's recent work: a bounded list, with the current piece first."""

from dataclasses import dataclass, field
from typing import Any

from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Sample, Source, Upload, title_of

MAX_WORKS = 12
_MAX_BYTES = 600 * 2**20  # three files of the largest size, each beside its table


@dataclass(eq=False)
class Work:
    """One data set with its reading, columns and settings."""

    experiment: Experiment = field(default_factory=Experiment)
    lesson: str = ""  # the title of the lesson or hand-in that it came from
    is_touched: bool = False  # it has been changed since it was opened
    caution: str = ""  # how it may differ from what a link's author had
    unread: "KeptFile | None" = None  # its upload as the tab kept it, while its source is `Absent`
    linked_source: Source | None = None  # private data that came in the link itself
    awaited: "Work | None" = None  # the link whose file this one was offered as, and was not
    lent: Source | None = None  # data that came with a lesson or hand-in, and can be had from there again
    notes: str = ""  # for the report
    undo: list[Selection] = field(default_factory=list)  # earlier states of its drawn points

    def accept(self) -> None:
        """The visitor has read the caution, and wants this data all the same."""
        self.caution, self.awaited = "", None

    @property
    def source(self) -> Source:
        return self.experiment.selection.source

    @property
    def shelf(self) -> str:
        """The kind of its source."""
        upload = self.source if isinstance(self.source, Upload) else self.unread
        if upload:
            return "paste" if upload.pasted else "file"
        return {Recipe: "generate", Sample: "sample", Points: "draw"}.get(type(self.source), "absent")

    @property
    def title(self) -> str:
        if self.lesson and not self.holds_own_data:
            return f"Lesson: {self.lesson}"
        return self.unread.title if self.unread else title_of(self.source)

    @property
    def holds_own_data(self) -> bool:
        """Whether its data could not be had again from a menu."""
        if self.source is self.lent:
            return False
        return (
            bool(self.source.x)
            if isinstance(self.source, Points)
            else not isinstance(self.source, Recipe | Sample)
        )

    @property
    def is_own(self) -> bool:
        """Whether it holds anything that the visitor brought or changed."""
        return self.is_touched or self.holds_own_data or bool(self.notes)


@dataclass(frozen=True)
class KeptFile:
    """An upload as a tab keeps it. Its content is stored apart, under `digest`, since that rarely changes."""

    name: str
    title: str
    pasted: bool
    overrides: dict[str, Any]
    is_table: bool  # the content is an experiment file, since there is no original to read again
    digest: str  # empty if it is too large to keep


class History:
    def __init__(self) -> None:
        self.works = [Work()]

    @property
    def current(self) -> Work:
        return self.works[0]

    @property
    def own(self) -> Work | None:
        """The latest work that is no lesson's."""
        return next((work for work in self.works if not work.lesson), None)

    def on_shelf(self, shelf: str) -> Work | None:
        return next((w for w in self.works if w.shelf == shelf and (w.holds_own_data or not w.lesson)), None)

    def put_first(self, work: Work) -> list[Work]:
        """Make `work` current. Returns any work with the visitor's own data that had to make room."""

        def is_superseded(other: Work) -> bool:
            # Browsing the samples or the lessons should not fill the list.
            is_alike = bool(other.lesson) == bool(work.lesson) and (other.lesson or other.shelf == work.shelf)
            return bool(is_alike) and not other.is_own

        self.works = [
            work,
            *(other for other in self.works if other is not work and not is_superseded(other)),
        ]
        dropped = []
        while (is_heavy := sum(map(_size, self.works)) > _MAX_BYTES) or len(self.works) > MAX_WORKS:
            others = [other for other in reversed(self.works[1:]) if _size(other) or not is_heavy]
            if not others:
                break
            dropped.append(min(others, key=lambda other: (other is self.own, other.holds_own_data)))
            self.works.remove(dropped[-1])
        return [each for each in dropped if each.holds_own_data]


def _size(work: Work) -> int:
    return work.source.size if isinstance(work.source, Upload) else 0
