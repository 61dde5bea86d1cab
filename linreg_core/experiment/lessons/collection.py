"""The hand-ins that a teacher has dropped, and what was wrong with any file among them."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_HAND_IN_BYTES, MAX_HAND_INS, MAX_UNPACKED_BYTES
from linreg_core.common.words import joined
from linreg_core.experiment.lessons.hand_in import HandIn, read_hand_in
from linreg_core.experiment.lessons.lesson import Lesson, name_key
from linreg_core.experiment.sources import Upload

_MOST_FAULTS = 400


@dataclass(frozen=True, eq=False)
class Received:
    file: str
    hand_in: HandIn

    @property
    def size(self) -> int:
        """The bytes of its tables in memory."""
        sources = {
            each.experiment.selection.source for each in self.hand_in.attempt.progress if each.experiment
        }
        return sum(source.size for source in sources if isinstance(source, Upload))


@dataclass(frozen=True, eq=False)
class Collection:
    received: tuple[Received, ...] = ()
    faults: tuple[str, ...] = ()

    def with_files(self, files: Iterable[tuple[str, bytes]]) -> "Collection":
        """Of two downloads of one student's attempt, the later one counts."""
        by_attempt, faults = {_attempt_key(each): each for each in self.received}, list(self.faults)
        room = MAX_UNPACKED_BYTES - sum(each.size for each in self.received)
        for name, content in _unzipped(files, faults):
            try:
                new = Received(name, read_hand_in(content))
                if old := by_attempt.get(_attempt_key(new)):
                    spare, new = sorted([new, old], key=lambda each: each.hand_in.made)
                    faults.append(f"{spare.file}: It repeats {new.file}, which is used as it is no older.")
                elif len(by_attempt) >= MAX_HAND_INS or (room := room - new.size) < 0:
                    raise InputError(
                        f"The limit is {MAX_HAND_INS} hand-ins, with {MAX_UNPACKED_BYTES // 2**20} MB of "
                        "data."
                    )
                by_attempt[_attempt_key(new)] = new
            except InputError as error:
                faults.append(f"{name}: {error}")
        return Collection(tuple(by_attempt.values()), tuple(dict.fromkeys(faults))[-_MOST_FAULTS:])

    def lessons(self, known: Iterable[Lesson]) -> list[Lesson]:
        """The most handed in comes first. The teacher's own copy is trusted over any that students carry."""
        carried = Counter(each.hand_in.attempt.lesson for each in self.received)
        trusted = {lesson.identity: lesson for lesson, _ in reversed(carried.most_common())}
        trusted |= {lesson.identity: lesson for lesson in reversed(list(known))}
        handed_in = Counter(each.hand_in.attempt.lesson.identity for each in self.received)
        return [trusted[identity] for identity, _ in handed_in.most_common()]

    def of(self, lesson: Lesson) -> list[Received]:
        own = (each for each in self.received if each.hand_in.attempt.lesson.identity == lesson.identity)
        return sorted(own, key=lambda each: name_key(each.hand_in.attempt.name))

    def remarks(self, lesson: Lesson) -> list[str]:
        """On each file that is not in this lesson's table, or needs a second look."""
        own, remarks = self.of(lesson), list(self.faults)
        for each in self.received:
            if each not in own:
                title = each.hand_in.attempt.lesson.shown_title
                other = (
                    "another version of this lesson"
                    if title == lesson.shown_title
                    else f"another lesson, “{title}”"
                )
                remarks.append(f"{each.file}: It is for {other}.")
        for part, words in enumerate(["come from one browser tab, under different names", "bear one name"]):
            groups: dict[str, list[str]] = {}
            for each in own:
                groups.setdefault(_attempt_key(each)[part], []).append(each.file)
            remarks += [f"{joined(files)} {words}. Each has a row." for files in groups.values() if files[1:]]
        return remarks


def _attempt_key(received: Received) -> tuple[str, str]:
    return received.hand_in.attempt.token, name_key(received.hand_in.attempt.name)


def _unzipped(files: Iterable[tuple[str, bytes]], faults: list[str]) -> Iterator[tuple[str, bytes]]:
    """One file at a time. What cannot be unpacked is added to `faults`."""
    for name, content in files:
        if not content.startswith(b"PK"):
            yield name, content
            continue
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            faults.append(f"{name}: This zip file is damaged.")
            continue
        # A Mac adds a hidden companion for each file.
        members = [
            each
            for each in archive.infolist()
            if not (each.is_dir() or PurePosixPath(each.filename).name.startswith("."))
        ]
        if len(members) > 4 * MAX_HAND_INS or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
            faults.append(
                f"{name}: The limit for a zip is {4 * MAX_HAND_INS:,} files and "
                f"{MAX_UNPACKED_BYTES // 2**20} MB."
            )
            continue
        for member in members:
            try:
                with archive.open(member) as packed:
                    yield member.filename, packed.read(MAX_HAND_IN_BYTES + 1)
            except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
                faults.append(f"{member.filename}: It is damaged, or locked with a password.")
