"""Sequential minimal optimisation: the best move of two multipliers at a time.

Point i wants the bias yᵢ - wᵀxᵢ. Raise λᵢyᵢ for the point that wants the most, and
lower λⱼyⱼ by as much for the partner that promises the largest gain,

    (what i wants - what j wants)² / (2 ‖xᵢ - xⱼ‖²).

That second-order choice of j is LIBSVM's. A step needs only rows i and j of K.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import daxpy

from svmlib.certificate import movable
from svmlib.gram import Gram
from svmlib.solvers.box import first_best
from svmlib.solvers.loop import State
from svmlib.tolerances import RANK, ROUNDING, TIE

SHRINK_ABOVE = 1000  # points
ROUND = 100  # steps taken among the same candidates


def smo(gram: Gram) -> Iterator[State]:
    """Iterates from λ = 0. Their details are the `pair` (i, j) and the `step`."""
    y, bounds = gram.problem.y, gram.problem.bounds
    lam, scores = np.zeros(len(y)), np.zeros(len(y))
    yield State(lam, scores)
    while True:
        # Each label, or an infinity where λᵢyᵢ has no room to rise, or to fall.
        rise, fall = movable(gram.problem, lam)
        rising, falling = np.where(rise, y, -np.inf), np.where(fall, y, np.inf)
        up, down = rising - scores, falling - scores
        conflict = up.max() - down.min()
        if conflict <= 10 * ROUNDING:
            return
        # Shrinking: a point in conflict with no other sits out this round.
        rows = np.flatnonzero(
            (up > down.min()) | (down < up.max()) | (len(y) <= SHRINK_ABOVE)
        )
        among = rows if 2 * len(rows) < len(y) else slice(None)
        points = np.arange(len(y))[among].tolist()
        rising, falling, half = rising[among], falling[among], gram.diagonal[among] / 2
        zero = np.zeros(len(points))
        flat = zero + (RANK * half.max() or 1 / bounds.max())

        for _ in range(ROUND):
            known = scores[among]
            up = rising - known
            i = first_best(up, conflict)
            row = gram.row(points[i])
            slopes = np.maximum(known - falling + up[i], zero)
            halves = np.maximum(half - row[among] + half[i], flat)  # ½‖xᵢ - xⱼ‖²
            j = first_best(slopes * slopes / halves)
            if (conflict := slopes[j]) <= 0:
                break

            p, q = points[i], points[j]
            moves = (i, p, y[p]), (j, q, -y[q])
            rooms = [bounds[k] - lam[k] if sign > 0 else lam[k] for _, k, sign in moves]
            step = min(slopes[j] / (2 * halves[j]), *rooms)
            for (place, k, sign), room in zip(moves, rooms, strict=True):
                wall = bounds[k] if sign > 0 else 0
                lam[k] = wall if room <= step * (1 + TIE) else lam[k] + sign * step
                top, bottom = (bounds[k], 0) if y[k] > 0 else (0, bounds[k])
                rising[place] = -np.inf if lam[k] == top else y[k]
                falling[place] = np.inf if lam[k] == bottom else y[k]
            scores = daxpy(row - gram.row(q), scores, a=step)
            yield State(lam, scores, details={"pair": (p, q), "step": float(step)})
