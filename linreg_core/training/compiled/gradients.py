"""The gradient of one batch's summed loss, a tile of rows at a time, in each form that rows come in.

A row is [inputs, y] and w ends in −1, so their product is minus the error. Rows of zeros add nothing.
"""

from __future__ import annotations

from collections.abc import Callable

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.training.compiled.memory import COLUMN_TILE
from linreg_core.training.losses import Shape, row_losses

# Takes the tiles, the position of one, the weights of each run and the loss. Gives each row's loss by run.
TileLosses = Callable[["tf.Tensor", "tf.Tensor", "tf.Tensor", Shape], "tf.Tensor"]


def squares(tiles: tf.Tensor, at: tf.Tensor, w: tf.Tensor, _: Shape) -> tf.Tensor:
    residuals = tf.matmul(w, tiles[at], transpose_b=True)
    return residuals * residuals


def shuffled_rows(tiles: tf.Tensor, at: tf.Tensor, w: tf.Tensor, shape: Shape) -> tf.Tensor:
    rows = tiles[at]
    return row_losses(-tf.matmul(w, rows, transpose_b=True), shape, rows[:, -1])


def whole_columns(table: tf.Tensor, at: tf.Tensor, w: tf.Tensor, shape: Shape) -> tf.Tensor:
    """With each column's values side by side, the processor works on several rows at once."""
    corner = tf.stack([0, 0, tf.cast(at, tf.int32) * COLUMN_TILE])
    columns = tf.slice(table, corner, [1, tf.shape(table)[1], COLUMN_TILE])[0]
    return row_losses(-tf.matmul(w, columns), shape, columns[-1])


def summed(
    losses: TileLosses, tiles: tf.Tensor, first: tf.Tensor, count: tf.Tensor, w: tf.Tensor, shape: Shape
) -> tuple[tf.Tensor, tf.Tensor]:
    """The gradient and the loss of `count` tiles. XLA drops the loss where nothing reads it."""

    def add_tile(at: tf.Tensor, gradient: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, ...]:
        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_sum(losses(tiles, at, w, shape), axis=1, keepdims=True)
        return at + 1, gradient + tape.gradient(loss, w), total + loss

    zeros = tf.zeros_like(w)
    return tf.while_loop(lambda at, *_: at < first + count, add_tile, (first, zeros, zeros[:, :1]))[1:]
