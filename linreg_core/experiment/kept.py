"""A tab's recent work as versioned text for the browser's storage: an index, and each upload apart."""

import hashlib
import json
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from linreg_core.common.stored import added, build, compressed, decompressed, fields_of, parse, reading
from linreg_core.experiment.document import from_document, to_document, to_json
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import MAX_WORKS, KeptFile, Work
from linreg_core.experiment.lessons.desk import Desk
from linreg_core.experiment.outline import in_outline
from linreg_core.experiment.sources import Upload

FORMAT, VERSION = "Linreg Lab tab", 1

MAX_CHARACTERS = 2_200_000  # of uploads. Browsers allow a site 2.5 to 5 million, and the index needs some.
_MAX_BYTES = 8 * 2**20  # a larger file is not even compressed to see whether it fits
_MAX_TABLE_CELLS = 400_000

_packed: weakref.WeakKeyDictionary[Upload, tuple[str, str]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class _Entry:
    experiment: dict[str, Any]  # as in an experiment file, with an upload in outline
    lesson: str
    is_touched: bool
    caution: str
    file: KeptFile | None
    notes: str = added("")


@dataclass(frozen=True)
class _Index:
    entries: tuple[_Entry, ...]
    draft: str  # pasted cells that could not be read
    desk: str = added("")  # compressed, with an `_Entry` for each experiment


@dataclass(frozen=True)
class Snapshot:
    index: str
    contents: dict[str, str]  # by digest
    too_large: list[Work]


@dataclass(frozen=True)
class Restored:
    """Uploads in `works` are still unread."""

    works: list[Work]
    draft: str
    desk: Desk


def desk_snapshot(desk: Desk) -> Snapshot:
    """Apart from the rest, since it changes far less often."""
    kept = Snapshot("", {}, [])
    if desk == Desk():
        return kept
    fields = fields_of(desk, {Experiment: lambda each: fields_of(_entry(Work(each), {}, kept))})
    return replace(kept, index=compressed(json.dumps(fields).encode()))


def snapshot(works: list[Work], draft: str, unread_contents: Mapping[str, str], desk: Snapshot) -> Snapshot:
    """The desk's uploads get the room first, and then the newest."""
    kept = Snapshot("", dict(desk.contents), [])
    entries = tuple(_entry(work, unread_contents, kept) for work in works)
    index = {"format": FORMAT, "version": VERSION, **fields_of(_Index(entries, draft, desk.index))}
    return replace(kept, index=json.dumps(index, separators=(",", ":")))


def _entry(work: Work, unread_contents: Mapping[str, str], kept: Snapshot) -> _Entry:
    """Adds any upload to `kept`. Of one that does not fit, all but its content is kept."""
    experiment, file = work.experiment, work.unread
    content = unread_contents.get(file.digest, "") if file else ""
    if isinstance(upload := work.source, Upload):
        digest, content = _packed.get(upload) or _packed.setdefault(upload, _pack(upload, experiment))
        file = KeptFile(
            upload.name, work.title, upload.pasted, upload.overrides, upload.content is None, digest
        )
        selection = replace(experiment.selection, source=in_outline(experiment.selection))
        experiment = replace(experiment, selection=selection)
    if (
        file
        and content
        and sum(map(len, (kept.contents | {file.digest: content}).values())) <= MAX_CHARACTERS
    ):
        kept.contents[file.digest] = content
    elif file:
        file = replace(file, digest="")
        kept.too_large.append(work)
    return _Entry(to_document(experiment), work.lesson, work.is_touched, work.caution, file, work.notes)


def restore(index: str, with_data: Callable[[Work], Experiment]) -> Restored:
    """`with_data` reads the upload, if any, of one of the desk's experiments."""
    with reading("tab's earlier work"):
        stored, desk = build(_Index, parse(index.encode(), FORMAT, VERSION)), Desk()
        if stored.desk:
            fields = json.loads(decompressed(stored.desk, _MAX_BYTES))
            desk = build(Desk, fields, {Experiment: lambda each: with_data(_work(build(_Entry, each)))})
        return Restored([_work(entry) for entry in stored.entries[:MAX_WORKS]], stored.draft, desk)


def _work(entry: _Entry) -> Work:
    experiment = from_document(entry.experiment)
    return Work(experiment, entry.lesson, entry.is_touched, entry.caution, entry.file, notes=entry.notes)


def unpack(content: str) -> bytes:
    with reading("tab's copy of the file"):
        return decompressed(content, _MAX_BYTES)


def _pack(upload: Upload, experiment: Experiment) -> tuple[str, str]:
    """The digest and the text of an upload's content; both empty if it is too large."""
    content = upload.content
    if content is None and upload.table.frame.size <= _MAX_TABLE_CELLS:
        content = to_json(experiment, unused_columns=True)
    if content is None or len(content) > _MAX_BYTES:
        return "", ""
    text = compressed(content, level=4)
    return (hashlib.sha256(content).hexdigest()[:16], text) if len(text) <= MAX_CHARACTERS else ("", "")
