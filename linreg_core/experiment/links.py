"""An experiment as a query string: `v` is the format version, `e` the compressed document."""

from collections.abc import Mapping
from dataclasses import replace

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_LINK_CHARACTERS
from linreg_core.common.stored import compressed, decompressed, public_part, reading, require_version
from linreg_core.experiment.document import VERSION, from_json, to_json
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.outline import in_outline
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Upload, is_private

_MAX_DOCUMENT_BYTES = 500_000
_MAX_CELLS = 20_000

# Text that the compressor may refer to, which makes links short enough for a coarse QR code.
# It is part of the format, not a list of defaults: never edit it.
DICTIONARY = (
    b'"kind":"table","name":"","pasted":false,"row_steps":[2,1,1,1],"columns":[{"name":"","type":"number",'
    b'"values":[{"kind":"absent","columns":[],"width":0,"too_large":false}{"kind":"points","x":[],"y":[],'
    b'"x_name":"x","y_name":"y","x_is_date":false,"private":false}{"kind":"sample","name":"standardize"zeros'
    b'{"format":"Linreg Lab experiment","version":1,"source":{"kind":"generated","points":500,"slope":0.22,'
    b'"intercept":0.78,"noise":0.1,"seed":0,"spread":0.5,"features":1,"correlation":0.0,"outliers":0.0,'
    b'"curvature":0.0,"noise_growth":0.0},"target":"y","features":["x"],"preparation":{"degree":1,'
    b'"test_share":0.0,"seed":0},"settings":{"optimizer":"sgd","learning_rate":0.1,"epochs":200,'
    b'"batch_size":null,"scaling":"decorrelate","intercept":true,"l1":0.0,"l2":0.0,"start":"random","seed":0,'
    b'"momentum":0.9,"beta_1":0.9,"beta_2":0.999,"rho":null},"race":[{"optimizer":"sgd","learning_rate":0.03,'
    b'"batch_size":null,"scaling":"decorrelate"},{"optimizer":"momentum","learning_rate":0.03,'
    b'"batch_size":null,"scaling":"decorrelate"},{"optimizer":"nesterov","learning_rate":0.03,'
    b'"batch_size":null,"scaling":"decorrelate"},{"optimizer":"adagrad","learning_rate":0.3,'
    b'"batch_size":null,"scaling":"decorrelate"},{"optimizer":"rmsprop","learning_rate":0.03,'
    b'"batch_size":null,"scaling":"decorrelate"},{"optimizer":"adam","learning_rate":0.1,'
    b'"batch_size":null,"scaling":"decorrelate"}],"view":{"log_loss":false,"residuals":"none",'
    b'"this_step":false,"across":1,"up":0,"hidden":[]}}'
)


def to_query(experiment: Experiment, include_private: bool = False) -> dict[str, str]:
    """Private data goes in only when asked for. Data that stays out, or does not fit, is marked absent."""
    source = experiment.selection.source
    is_wanted = not isinstance(source, Absent) and (include_private or not is_private(source))
    query = (_whole(experiment) if is_wanted else None) or _whole(without_data(experiment))
    if query is None:
        raise InputError("These settings are too long for a link. Save an experiment file instead.")
    return query


def fits_in_link(experiment: Experiment) -> bool:
    return _whole(experiment) is not None


def from_query(query: Mapping[str, str]) -> Experiment | None:
    """None if the address holds no experiment."""
    if "v" not in query and "e" not in query:
        return None
    with reading("link"):
        require_version(int(query["v"]), VERSION)
        return from_json(link_content(query["e"], DICTIONARY))


def link_text(content: bytes, dictionary: bytes) -> str:
    """Empty if it does not fit."""
    text = compressed(content, dictionary, 9) if len(content) < _MAX_DOCUMENT_BYTES else ""
    return text * (len(text) <= MAX_LINK_CHARACTERS)


def link_content(text: str, dictionary: bytes) -> bytes:
    if len(text) > MAX_LINK_CHARACTERS:
        raise InputError(f"It is longer than the limit of {MAX_LINK_CHARACTERS:,} characters.")
    return decompressed(text, _MAX_DOCUMENT_BYTES, dictionary)


def _whole(experiment: Experiment) -> dict[str, str] | None:
    selection = experiment.selection
    if isinstance(selection.source, Upload):
        frame = selection.source.table.frame
        if len(frame) * len(experiment.columns(frame.columns)) > _MAX_CELLS:
            return None
    text = link_text(to_json(experiment, unused_columns=False), DICTIONARY)
    return {"v": str(VERSION), "e": text} if text else None


def without_data(experiment: Experiment) -> Experiment:
    selection = experiment.selection
    match selection.source:
        case Upload():
            absent = in_outline(selection)
        case Absent():
            absent = selection.source
        case source:
            absent = Absent(too_large=not is_private(source), edited=is_private(source))
    if not isinstance(experiment.settings.start, str):
        absent = replace(absent, start_left_out=True)
    # The names of the columns stay out too, and so does a hand-set start, which is a line through the data.
    public = public_part(replace(experiment, selection=Selection(preparation=selection.preparation), kept=()))
    return replace(public, selection=replace(public.selection, source=absent, target="", features=()))
