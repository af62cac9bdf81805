"""Sequential minimal optimisation: the best move of two multipliers at a time.

Point i wants the bias yᵢ - wᵀxᵢ. Raise λᵢyᵢ for the point that wants the most, and
lower λⱼyⱼ by as much for the partner that promises the largest gain,

    (what i wants - what j wants)² / (2 ‖xᵢ - xⱼ‖²).

That second-order choice of j is LIBSVM's. A step needs only rows i and j of K.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.gram import Gram
from svmlib.solvers.box import first_best
from svmlib.solvers.loop import State
from svmlib.tolerances import RANK, ROUNDING, TIE


def smo(gram: Gram) -> Iterator[State]:
    """Iterates from λ = 0. Their details are the `pair` (i, j) and the `step`."""
    y, bounds, diagonal = gram.problem.y, gram.problem.bounds, gram.diagonal
    lam, scores = np.zeros(len(y)), np.zeros(len(y))
    # Each label, or an infinity where λᵢyᵢ has no room to rise, or to fall.
    rising, falling = np.where(y > 0, y, -np.inf), np.where(y < 0, y, np.inf)
    flat = np.full(len(y), RANK * diagonal.max() or 1 / bounds.max())
    zero = np.zeros(len(y))
    yield State(lam, scores)
    while True:
        up, down = rising - scores, falling - scores
        conflict = up.max() - down.min()
        if conflict <= ROUNDING:
            return
        i = first_best(up, conflict)
        row = gram.row(i)
        slopes = np.maximum(up[i] - down, zero)
        curvatures = np.maximum(diagonal - row - row + diagonal[i], flat)
        gains = slopes * slopes / curvatures
        j = first_best(gains, gains.max())

        moves = (i, y[i]), (j, -y[j])
        rooms = [bounds[k] - lam[k] if sign > 0 else lam[k] for k, sign in moves]
        step = min(slopes[j] / curvatures[j], *rooms)
        for (k, sign), room in zip(moves, rooms, strict=True):
            wall = bounds[k] if sign > 0 else 0
            lam[k] = wall if room <= step * (1 + TIE) else lam[k] + sign * step
            room_up, room_down = (lam[k] < bounds[k], lam[k] > 0)[:: int(y[k])]
            rising[k] = y[k] if room_up else -np.inf
            falling[k] = y[k] if room_down else np.inf
        scores += step * (row - gram.row(j))
        yield State(lam, scores, details={"pair": (i, j), "step": float(step)})
