"""The exact minimum of |R·w − z|² + λ·Σ|wⱼ|, the lasso.

At the minimum the error's gradient is balanced by a subgradient s of the penalty: 2·Rᵀ(z − R·w) = s, with
|sⱼ| ≤ λ, and sⱼ = λ·sign(wⱼ) wherever wⱼ is not zero. The dual problem finds s by minimising |R⁻ᵀ·s/2 − z|²
within those bounds, which bounded least squares does exactly. The weights whose sⱼ is on a bound form the
active set, and all other penalised weights are zero.
"""

import numpy as np
import scipy

from linreg_core.common.arrays import Array
from linreg_core.training.algebra import inverse, solve, triangular


def lasso(upper: Array, strength: float, is_penalised: np.ndarray) -> tuple[Array, Array]:
    """The weights w and the subgradient s. `upper` is the factor [R, z], and `strength` is λ."""
    size, target = len(is_penalised), upper[:-1, -1]
    dual_matrix = inverse(upper[:-1, :-1]).T[:, is_penalised] / 2
    # The solver's tolerance is absolute, so its columns and its target are scaled to length 1.
    lengths, target_length = np.linalg.norm(dual_matrix, axis=0), np.linalg.norm(target[is_penalised]) or 1.0
    bound = strength * lengths / target_length
    dual = scipy.optimize.lsq_linear(
        dual_matrix / lengths, target / target_length, (-bound, bound), "bvls", tol=1e-15, max_iter=20 * size
    )
    weights, subgradient = np.zeros((2, size))
    subgradient[is_penalised] = dual.x * target_length / lengths
    is_active = ~is_penalised
    is_active[is_penalised] = dual.active_mask != 0
    if is_active.any():
        # Solving on the active set alone leaves the other weights at exactly zero.
        active = triangular(upper[:, [*np.flatnonzero(is_active), -1]])
        shrinkage = solve(active[:-1, :-1], subgradient[is_active] / 2, transposed=True)
        weights[is_active] = solve(active[:-1, :-1], active[:-1, -1] - shrinkage)
    return weights, subgradient
