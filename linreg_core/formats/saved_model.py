"""A zipped TensorFlow SavedModel."""

import sys
import tempfile
from pathlib import Path

import tensorflow as tf

from linreg_core.formats.shared.files import metadata, zipped
from linreg_core.formats.shared.graph import predict_function
from linreg_core.model.model import Model

SNIPPET = """\
import shutil
import tensorflow as tf

shutil.unpack_archive("saved_model.zip", "saved_model")
model = tf.saved_model.load("saved_model")
print(model(tf.constant([{row}], tf.float64)).numpy())
"""


def write(model: Model) -> bytes:
    module = tf.Module()
    module.__call__ = predict_function(model)
    imported = set(sys.modules)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, signatures=module.__call__)
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    # The first save has AutoGraph write a helper module, which it would leave in the temporary folder.
    for name in set(sys.modules) - imported:
        if name.startswith("__autograph_generated_file"):
            Path(str(sys.modules[name].__file__)).unlink(missing_ok=True)
    return zipped({**files, "assets.extra/columns.json": metadata(model)})
