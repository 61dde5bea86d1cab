"""An event file for TensorBoard, written with TensorFlow alone."""

import tempfile
import time
from pathlib import Path

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.formats.history import history_of
from linreg_core.formats.shared.files import zipped
from linreg_core.formats.shared.graph import predict_function
from linreg_core.training.run import Run

SNIPPET = """\
python -m zipfile -e tensorboard_log.zip .
tensorboard --logdir logs
"""

_MAX_WEIGHT_VALUES = 200_000  # past this the weights are logged every few epochs; the loss always is


def write(run: Run) -> bytes:
    history, now = history_of(run), time.time()
    losses = history.columns.get_loc("intercept")
    tags = [name if at < losses else f"weights/{name}" for at, name in enumerate(history.columns)]
    stride = 1 + history.size // _MAX_WEIGHT_VALUES
    graph = predict_function(run.model).get_concrete_function().graph.as_graph_def()
    events = [
        tf.compat.v1.Event(wall_time=now, file_version="brain.Event:2"),
        tf.compat.v1.Event(wall_time=now, graph_def=graph.SerializeToString()),
    ]
    for epoch, values in enumerate(history.to_numpy().clip(-3e38, 3e38).tolist()):  # scalars are float32
        event = tf.compat.v1.Event(wall_time=now, step=epoch)
        logged = tags if epoch % stride == 0 or epoch == run.epochs else tags[:losses]
        for tag, value in zip(logged, values, strict=False):
            event.summary.value.add(tag=tag, simple_value=value)
        events.append(event)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "events")
        with tf.io.TFRecordWriter(str(path)) as writer:
            for event in events:
                writer.write(event.SerializeToString())
        return zipped({f"logs/events.out.tfevents.{int(now)}.linreg": path.read_bytes()})
