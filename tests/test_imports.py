"""Importing does nothing: heavy libraries load when they are first needed, each in a fresh process here."""

import os
import subprocess
import sys

from tests.support.server import ROOT


def run(code):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("TF_", "XLA_", "KMP_"))
    }
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_reading_loads_no_tensorflow_and_sets_no_variable_and_training_no_keras():
    run("""
import os, sys
before = dict(os.environ)
import linreg_core as lr
frame = lr.read_table(b"x,y\\n1,2\\n2,5\\n4,6\\n").frame
assert dict(os.environ) == before
data = lr.Dataset(frame, "y", ["x"])
lr.load_model(lr.export(lr.least_squares(data), "json")).predict(frame)
assert not {"tensorflow", "keras", "onnx", "streamlit"} & sys.modules.keys() and "XLA_FLAGS" not in os.environ
os.environ["XLA_FLAGS"] = "--xla_cpu_enable_fast_math=false"
lr.train(data)
assert "while_loop" in os.environ["XLA_FLAGS"] and os.environ["XLA_FLAGS"].endswith("fast_math=false")
assert "onnx" not in sys.modules
""")


def test_the_app_starts_without_the_libraries_of_some_formats():
    run("""
import sys
import tensorflow
del tensorflow.lite
sys.modules.update(dict.fromkeys(["tensorflow.lite", "tensorflow.lite.tools", "onnx", "keras"]))
import linreg_core as lr
from linreg_core.ui.server import app
app._warm_up()
model = lr.train(lr.Dataset(lr.generate(), "y", ["x"])).model
for format in ("tflite", "onnx", "keras"):
    try:
        lr.export(model, format)
    except lr.InputError as error:
        assert "not installed" in str(error)
    else:
        raise AssertionError(format)
assert lr.export(model, "tfjs")
""")
