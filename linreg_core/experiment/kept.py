"""A tab's recent work as versioned text for the browser's storage: an index, and each upload apart."""

import base64
import hashlib
import json
import weakref
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from linreg_core.common.stored import build, expect, fields_of, parse, reading
from linreg_core.experiment.document import from_json, to_document, to_json
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import MAX_WORKS, KeptFile, Work
from linreg_core.experiment.lessons import LESSONS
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


@dataclass(frozen=True)
class _Index:
    entries: tuple[_Entry, ...]
    draft: str  # pasted cells that could not be read


@dataclass(frozen=True)
class Snapshot:
    index: str
    contents: dict[str, str]  # by digest
    too_large: list[Work]


def snapshot(works: list[Work], draft: str, unread_contents: Mapping[str, str]) -> Snapshot:
    """The newest uploads get the room first. Of one that does not fit, all but its content is kept."""
    entries, contents, too_large = [], dict[str, str](), []
    for work in works:
        experiment, file = work.experiment, work.unread
        content = unread_contents.get(file.digest, "") if file else ""
        if isinstance(upload := work.source, Upload):
            digest, content = _packed.get(upload) or _packed.setdefault(upload, _pack(upload, experiment))
            file = KeptFile(
                upload.name, work.title, upload.pasted, upload.overrides, upload.content is None, digest
            )
            selection = replace(experiment.selection, source=in_outline(experiment.selection))
            experiment = replace(experiment, selection=selection)
        if file and content and sum(map(len, (contents | {file.digest: content}).values())) <= MAX_CHARACTERS:
            contents[file.digest] = content
        elif file:
            file = replace(file, digest="")
            too_large.append(work)
        entries.append(_Entry(to_document(experiment), work.lesson, work.is_touched, work.caution, file))
    index = {"format": FORMAT, "version": VERSION, **fields_of(_Index(tuple(entries), draft))}
    return Snapshot(json.dumps(index, separators=(",", ":")), contents, too_large)


def restore(index: str) -> tuple[list[Work], str]:
    """The works, with their uploads still unread, and the draft."""
    with reading("tab's earlier work"):
        stored = build(_Index, parse(index.encode(), FORMAT, VERSION))
        works = [
            Work(
                from_json(json.dumps(entry.experiment).encode()),
                entry.lesson if entry.lesson in LESSONS else "",
                entry.is_touched,
                entry.caution,
                entry.file,
            )
            for entry in stored.entries[:MAX_WORKS]
        ]
        return works, stored.draft


def unpack(content: str) -> bytes:
    with reading("tab's copy of the file"):
        unpacker = zlib.decompressobj()
        try:
            unpacked = unpacker.decompress(base64.b64decode(content), _MAX_BYTES + 1)
        except zlib.error as error:
            raise ValueError from error
        expect(unpacker.eof)
        return unpacked


def _pack(upload: Upload, experiment: Experiment) -> tuple[str, str]:
    """The digest and the text of an upload's content; both empty if it is too large."""
    content = upload.content
    if content is None and upload.table.frame.size <= _MAX_TABLE_CELLS:
        content = to_json(experiment, unused_columns=True)
    if content is None or len(content) > _MAX_BYTES:
        return "", ""
    text = base64.b64encode(zlib.compress(content, 4)).decode()
    return (hashlib.sha256(content).hexdigest()[:16], text) if len(text) <= MAX_CHARACTERS else ("", "")
