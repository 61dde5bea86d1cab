"""Summary figures and correlations of a model's features and target."""

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.model.arithmetic import Tree, evaluated

MOST_SUMMARISED = 20


def drawable(data: Dataset) -> list[Tree]:
    """The target, and each feature or, of one with a category in it, each factor."""
    own = (each.factors if each.categories else [each.tree] for each in data.basis.features)
    trees = (tree for factors in own for tree in factors if not isinstance(tree, float))
    return list(dict.fromkeys([data.target_tree, *trees]))


def values_for(data: Dataset, rows: Rows, tree: Tree) -> Array:
    """One of `drawable`. A category gives the position of each row's level."""
    if tree == data.target_tree:
        return rows.y
    return evaluated(tree, dict(zip(data.basis.by_name, rows.values, strict=True)))


def summarise(data: Dataset) -> tuple[list[Tree], pd.DataFrame, Array]:
    """The first numeric ones of `drawable`, their figures and their correlations, over the rows in use."""
    categories = [column.name for column in data.basis.columns if column.levels]
    trees = [tree for tree in drawable(data) if tree not in categories][:MOST_SUMMARISED]
    rows = data.all_rows
    centred, figures = np.empty((len(trees), len(rows))), []
    with np.errstate(all="ignore"):
        for tree, out in zip(trees, centred, strict=True):
            values = values_for(data, rows, tree)
            length = np.linalg.norm(np.subtract(values, mean := values.mean(), out=out))
            figures.append((mean, length / np.sqrt(len(rows) - 1), values.min(), values.max()))
            out /= length if np.ptp(figures[-1][2:]) else np.nan
        return trees, pd.DataFrame(figures, columns=["mean", "sd", "min", "max"]), centred @ centred.T
