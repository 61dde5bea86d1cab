"""The rows that are left out of a table, and the caller's wish to keep some of them."""

from collections.abc import Sequence

import numpy as np

from linreg_core.data.reading.wording import name_rows

MAX_LISTED_ROWS = 100  # for each reason
MAX_ROW_NUMBER = 2**31  # beyond any grid, yet small enough for NumPy's integers


class Skipped:
    """Notes each skipped row, unless it is one to keep."""

    def __init__(self, keep_rows: Sequence[int] = ()) -> None:
        self.kept_positions = np.unique([min(row, MAX_ROW_NUMBER) - 1 for row in keep_rows]).astype(int)
        self.reasons: dict[int, str] = {}  # by row number

    def is_kept(self, positions: np.ndarray) -> np.ndarray:
        return np.isin(positions, self.kept_positions)

    def add(self, positions: np.ndarray, reason: str, notes: list[str], sentence: str | None = None) -> None:
        """Record a short reason, and note "Skipped row 3" followed by `sentence` or else that reason."""
        if len(positions := positions[~self.is_kept(positions)]):
            notes.append(f"Skipped {name_rows(positions)}{sentence or ' ' + reason}.")
            # Of a long run, the rows at its ends are those next to the table.
            half = MAX_LISTED_ROWS // 2
            self.reasons |= dict.fromkeys(
                (np.union1d(positions[:half], positions[-half:]) + 1).tolist(), reason
            )
