"""Weighted ridge regression, with closed-form scores for groups of rows left out.

Rifkin, Yeo and Poggio, "Regularized least-squares classification", 2003.
"""

import numpy as np
from scipy import linalg

from analysis.audio.features.arrays import Array

ROWS_AT_ONCE = 4_096


class Ridge:
    """W = (XᵀDX + λI)⁻¹XᵀDY, for X track × feature with a column of ones, and weights D."""

    def __init__(
        self, points: Array, targets: Array, penalty: float, importance: Array | None = None
    ) -> None:
        self._targets = targets
        self._roots = np.sqrt(np.ones(len(points)) if importance is None else importance)[:, None]
        pieces = [slice(n, n + ROWS_AT_ONCE) for n in range(0, len(points), ROWS_AT_ONCE)]
        used = np.flatnonzero(points.any(0))

        def design(piece: slice) -> Array:
            rows = points[piece][:, used]
            weighted: Array = np.column_stack([rows, np.ones(len(rows))]) * self._roots[piece]
            return weighted

        gram = penalty * np.eye(len(used) + 1)
        for rows in map(design, pieces):
            gram += rows.T @ rows
        root = linalg.cholesky(gram, lower=True)
        self._whitened = np.empty((len(points), len(gram)), np.float32)  # U, where H = UUᵀ
        for piece in pieces:
            self._whitened[piece] = linalg.solve_triangular(root, design(piece).T, lower=True).T
        moments = self._whitened.T @ (targets * self._roots).astype(np.float32)
        self._residuals = targets * self._roots - self._whitened @ moments
        solution = linalg.solve_triangular(root.T, moments)
        self.coefficients, self.intercept = (
            np.zeros((points.shape[1], len(targets.T))),
            solution[-1],
        )
        self.coefficients[used] = solution[:-1]

    def held_out(self, groups: list[Array]) -> Array:
        """Each group's scores by a fit without it: y − (I − H)_gg⁻¹ r_g, for residuals r."""
        errors = np.empty_like(self._residuals)
        for group in groups:
            rows, residuals = self._whitened[group].astype(float), self._residuals[group]
            if len(rows) <= rows.shape[1]:
                errors[group] = np.linalg.solve(np.eye(len(rows)) - rows @ rows.T, residuals)
            else:  # the same by Woodbury's identity, in the smaller dimension
                inner = np.eye(rows.shape[1]) - rows.T @ rows
                errors[group] = residuals + rows @ np.linalg.solve(inner, rows.T @ residuals)
        scores: Array = self._targets - errors / self._roots
        return scores
