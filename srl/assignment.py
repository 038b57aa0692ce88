"""The best one-to-one choice from a table of scores."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment


def assign(scores: Sequence[Sequence[float]]) -> dict[int, int]:
    """The column of each row that gets one, for the greatest total. A row left out scores zero."""
    if not scores:
        return {}
    rows, columns = linear_sum_assignment(np.maximum(scores, 0.0), maximize=True)
    return {row: at for row, at in zip(rows.tolist(), columns.tolist(), strict=True) if scores[row][at] > 0}
