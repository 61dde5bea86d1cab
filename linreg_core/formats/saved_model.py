"""A zipped TensorFlow SavedModel."""

import tempfile
from pathlib import Path

from linreg_core.common.lazy_tensorflow import tf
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
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, signatures=module.__call__)
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return zipped({**files, "assets.extra/columns.json": metadata(model)})
