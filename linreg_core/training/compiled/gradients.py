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
) -> list[tf.Tensor]:
    """The gradient of `count` tiles and, for a full batch of rows, their loss, for the verdict."""

    def add_tile(at: tf.Tensor, totals: list[tf.Tensor]) -> tuple[tf.Tensor, list[tf.Tensor]]:
        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_sum(losses(tiles, at, w, shape), axis=1, keepdims=True)
        return at + 1, list(map(tf.add, totals, [tape.gradient(loss, w), loss]))

    zeros = [tf.zeros_like(w), *[tf.zeros_like(w[:, :1])] * (losses is whole_columns)]
    return list(tf.while_loop(lambda at, _: at < first + count, add_tile, (first, zeros))[1])
