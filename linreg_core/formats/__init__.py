"""Model -> bytes. A format is one module and one entry in `FORMATS`."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.formats import (
    formula,
    history,
    json_model,
    keras_file,
    onnx_file,
    report,
    saved_model,
    script,
    tensorboard_log,
    tfjs,
    tflite,
)
from linreg_core.formats.shared.precision import require_float32, require_float32_inputs
from linreg_core.model.model import Model
from linreg_core.training.run import Run


@dataclass(frozen=True)
class Format:
    label: str
    file_name: str
    purpose: str
    write: Callable[[Any], bytes]
    # Loads the file, with {row} for one row of inputs; None if the file is its own snippet.
    snippet: str | None
    language: str = "python"
    needs_run: bool = False  # `write` takes the Run, not its Model
    keeps_diverged: bool = False  # it records the training, which is worth having even then
    check: Callable[[Model], object] = lambda _: None  # raises InputError if the model does not fit


FORMATS = {
    "report": Format(
        "Report",
        "report.html",
        "The data, settings, charts and statistics as one page that opens offline and prints.",
        report.write,
        "",
        needs_run=True,
        keeps_diverged=True,
    ),
    "keras": Format(
        "Keras",
        "model.keras",
        "For Keras 3.10 or later.",
        keras_file.write,
        keras_file.SNIPPET,
        check=require_float32_inputs,
    ),
    "savedmodel": Format(
        "SavedModel",
        "saved_model.zip",
        "For TensorFlow Serving, in float64.",
        saved_model.write,
        saved_model.SNIPPET,
    ),
    "tflite": Format(
        "TFLite",
        "model.tflite",
        "For phones and small devices, in float32.",
        tflite.write,
        tflite.SNIPPET,
        check=require_float32,
    ),
    "onnx": Format(
        "ONNX",
        "model.onnx",
        "For ONNX Runtime in any language, in float64.",
        onnx_file.write,
        onnx_file.SNIPPET,
    ),
    "tfjs": Format(
        "TensorFlow.js",
        "tfjs_model.zip",
        "A graph model for web pages, in float32.",
        tfjs.write,
        tfjs.SNIPPET,
        "javascript",
        check=require_float32,
    ),
    "json": Format(
        "JSON",
        "model.json",
        "Terms, coefficients, encodings, settings and metrics. Evaluate opens it again for prediction.",
        json_model.write,
        json_model.SNIPPET,
    ),
    "formula": Format(
        "Spreadsheet formula",
        "formula.txt",
        "Paste it into row 2 of a sheet and fill down.",
        formula.write,
        None,
        "text",
        check=formula.write,
    ),
    "formula_decimal_comma": Format(
        "Formula with decimal commas",
        "formula.txt",
        "For a sheet that writes 1,5 and puts semicolons between arguments. Paste it into row 2 and fill "
        "down. Its functions have their English names.",
        partial(formula.write, decimal=","),
        None,
        "text",
        check=formula.write,
    ),
    "script": Format(
        "Python script with your data",
        "training_script.zip",
        "A short script that trains the same model in plain TensorFlow. The zip holds your training rows.",
        script.write,
        script.SNIPPET,
        "bash",
        needs_run=True,
    ),
    "tensorboard": Format(
        "TensorBoard log",
        "tensorboard_log.zip",
        "Loss, weights and the computation graph.",
        tensorboard_log.write,
        tensorboard_log.SNIPPET,
        "bash",
        needs_run=True,
        keeps_diverged=True,
    ),
    "history": Format(
        "Training history",
        "history.csv",
        "Loss and coefficients at every epoch, as CSV.",
        history.write,
        history.SNIPPET,
        needs_run=True,
        keeps_diverged=True,
    ),
}

# Keras and TensorFlow's converters keep global state while they work.
_one_at_a_time = threading.Lock()


def check(subject: Model | Run, format: str) -> None:
    """Raise InputError, saying why, if `subject` cannot be exported in this format."""
    if not isinstance(format, str) or format not in FORMATS:
        raise InputError(f"There is no export format {format!r}. Choose one of {', '.join(FORMATS)}.")
    chosen = FORMATS[format]
    if not isinstance(subject, Run if chosen.needs_run else Model | Run):
        wanted = "run" if chosen.needs_run else "run.model"
        raise InputError(f"Export {wanted} as {format}, not a {type(subject).__name__}.")
    model = subject.model if isinstance(subject, Run) else subject
    if model.origin.get("status") == "diverged" and not chosen.keeps_diverged:
        raise InputError("This run diverged, so it has no model worth keeping. Lower the learning rate.")
    chosen.check(model)


@contextmanager
def _leaving_no_files() -> Iterator[None]:
    """TensorFlow's savers write a helper module on first use, and would leave it in the temporary folder."""
    imported = set(sys.modules)
    try:
        yield
    finally:
        for name in set(sys.modules) - imported:
            if name.startswith("__autograph_generated_file"):
                Path(str(sys.modules[name].__file__)).unlink(missing_ok=True)


def usual_format(model: Model) -> str:
    """Keras, unless it would change this model's predictions."""
    try:
        FORMATS["keras"].check(model)
    except InputError:
        return "savedmodel"
    return "keras"


def export(subject: Model | Run, format: str) -> bytes:
    """The contents of a file that holds a model, or the record of its training.

    Args:
        subject: A run, or a model. "report", "script", "tensorboard" and "history" need the run.
        format: A key of `FORMATS`, such as "keras", "onnx", "json" or "formula".

    Raises:
        InputError: The run diverged, or the format cannot hold this model or lacks its library.
    """
    check(subject, format)
    chosen = FORMATS[format]
    try:
        if chosen.needs_run:
            return chosen.write(subject)
        with _one_at_a_time, _leaving_no_files():
            return chosen.write(subject.model if isinstance(subject, Run) else subject)
    except ImportError as error:  # each format imports its library only now, so the others still work
        raise InputError(f"{chosen.label} needs a library that is not installed: {error}.") from error


def snippet(run: Run, format: str) -> str:
    """Code that loads the file, with the first training row as its example."""
    template = FORMATS[format].snippet
    if template is None:
        return export(run, format).decode()
    inputs = run.model.basis.inputs([column[:1] for column in run.data.train.values])
    return template.replace("{row}", repr([float(column[0]) for column in inputs]))
