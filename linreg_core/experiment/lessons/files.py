"""Lessons as versioned JSON, in a file or a link. A hand-in is written the same way."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES
from linreg_core.common.stored import build, fields_of, parse, reading, require_version
from linreg_core.experiment.document import check_savable, from_document, read_source, to_document
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.experiment.links import DICTIONARY, link_content, link_text, without_data
from linreg_core.experiment.sources import Upload, is_private

T = TypeVar("T")

FORMAT, VERSION = "Linreg Lab lesson", 1
_MOST_LINKED_CELLS = 20_000

# As in links.py, this is part of the format: never edit it.
_DICTIONARY = DICTIONARY + (
    b'{"format":"Linreg Lab lesson","version":1,"title":"","steps":[{"experiment":{"format":"Linreg Lab '
    b'experiment","version":1,"source":0,"race":[{"optimizer":"sgd","learning_rate":0.3,"batch_size":null,'
    b'"scaling":"stretch"},{"optimizer":"momentum","learning_rate":0.1,"batch_size":null,"scaling":"stretch"},'
    b'{"optimizer":"nesterov","learning_rate":0.07,"batch_size":null,"scaling":"stretch"},{"optimizer":'
    b'"adagrad","learning_rate":1.0,"batch_size":null,"scaling":"stretch"},{"optimizer":"adam",'
    b'"learning_rate":0.1,"batch_size":null,"scaling":"stretch"}],"hidden":[]}},"instructions":"","question":'
    b'{"kind":"none","text":"","choices":[],"right_choice":"","quantity":"slope","tolerance":2.0,"goal":'
    b'"loss","limit":null,"epochs":null},"explanation":"","page":"train","holds_back":false,"rows_check":""}],'
    b'"varies":false,"sources":[{"kind":"'
)


def dump(instance: Any, format: str, version: int, describe: Callable[[Experiment], dict[str, Any]]) -> bytes:
    """A dataclass that holds experiments. Each of their sources is written once, in a list of its own."""
    sources: list[dict[str, Any]] = []

    def write(experiment: Experiment) -> dict[str, Any]:
        document = describe(experiment)
        if document["source"] not in sources:
            sources.append(document["source"])
        return document | {"source": sources.index(document["source"])}

    document = {"format": format, "version": version, **fields_of(instance, {Experiment: write})}
    return json.dumps(document | {"sources": sources}, separators=(",", ":"), allow_nan=False).encode()


def load(kind: type[T], content: bytes, format: str, version: int) -> T:
    document = parse(content, format, version)
    sources = [read_source(each) for each in document.pop("sources")]
    return build(kind, document, {Experiment: lambda stored: from_document(stored, sources.__getitem__)})


def holds_private_data(lesson: Lesson) -> bool:
    return any(is_private(step.experiment.selection.source) for step in lesson.steps)


def public(experiment: Experiment) -> Experiment:
    return without_data(experiment) if is_private(experiment.selection.source) else experiment


def save_lesson(lesson: Lesson, include_private: bool = False) -> bytes:
    """Private data goes in only when asked for, and then with its unused columns."""

    def describe(experiment: Experiment) -> dict[str, Any]:
        check_savable(shared := experiment if include_private else public(experiment))
        return to_document(shared)

    if len(content := dump(lesson, FORMAT, VERSION, describe)) > MAX_FILE_BYTES:
        raise InputError(f"The lesson file would pass the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return content


def is_lesson(content: bytes) -> bool:
    return bool(
        re.match(rb"\W*\{", content[:100]) and re.search(rb'"format"\s*:\s*"Linreg Lab lesson"', content)
    )


def open_lesson(content: bytes) -> Lesson:
    with reading("lesson file"):
        return load(Lesson, content, FORMAT, VERSION)


def lesson_query(lesson: Lesson, include_private: bool = False) -> dict[str, str] | None:
    """None if it does not fit in a link."""
    sources = {step.experiment.selection.source for step in lesson.steps if include_private}
    if sum(each.table.frame.size for each in sources if isinstance(each, Upload)) > _MOST_LINKED_CELLS:
        return None
    text = link_text(save_lesson(lesson, include_private), _DICTIONARY)
    return {"v": str(VERSION), "lesson": text} if text else None


def lesson_in(query: Mapping[str, str]) -> Lesson | None:
    """None if the address holds no lesson."""
    if "lesson" not in query:
        return None
    with reading("link"):
        require_version(int(query["v"]), VERSION)
        lesson = load(Lesson, link_content(query["lesson"], _DICTIONARY), FORMAT, VERSION)
        lesson.require_complete()
        return lesson
