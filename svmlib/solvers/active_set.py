"""The active-set method, on the dual.

Keep a working set of free multipliers, and hold the rest at 0 or C. Go towards the best
point of that face. If a multiplier meets a bound on the way, it leaves the set. On
arrival, the point that most breaks its KKT condition enters; if none does, stop.

Every free multiplier is strictly inside the box, so the step after an entry has a
positive length and raises the dual. No face is reached twice, and so there is no cycle.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.certificate import movable
from svmlib.gram import Gram, LinearGram
from svmlib.inputs import Array
from svmlib.solvers.box import advance, first_best, is_free
from svmlib.solvers.face import face_step
from svmlib.solvers.loop import State
from svmlib.tolerances import TIE


def active_set(gram: Gram, start: Array | None = None) -> Iterator[State]:
    """Iterates from `start`, or from λ = 0.

    Their details are index arrays: the points that `entered` before the step, those
    that `left` at its end, and the working set, `free`, after it.
    """
    y, bounds = gram.problem.y, gram.problem.bounds
    lam = np.zeros(len(y)) if start is None else start
    free, entered = np.flatnonzero(is_free(lam, bounds)), np.zeros(0, int)
    visited = set()
    while True:
        working = np.union1d(free, entered)
        step = face_step(gram, y * lam, working)
        lam, taken = lam.copy(), 1.0
        if len(working):
            direction = y[working] * step.change
            lam[working], taken = advance(
                lam[working], direction, bounds[working], step.length
            )
        if taken == np.inf:
            return
        free = np.flatnonzero(is_free(lam, bounds))
        details = {
            "entered": entered,
            "left": np.setdiff1d(working, free),
            "free": free,
        }
        if taken < step.length:
            yield State(lam, details=details)
            entered = entered[:0]
            continue

        if isinstance(gram, LinearGram):
            assert step.w is not None
            scores, noise = gram.points @ step.w, gram.noise(step.w)
        else:
            scores, noise = gram.scores(y * lam), gram.noise(y * lam)
        b = float((y - scores)[free].mean()) if len(free) else None
        yield State(lam, scores, step.w, b, details)
        entered = _worst_offenders(gram, lam, scores, noise)
        face = hash((free.tobytes(), (lam > 0).tobytes()))
        if not len(entered) or face in visited:  # Only rounding can bring a face back.
            return
        visited.add(face)


def _worst_offenders(gram: Gram, lam: Array, scores: Array, noise: Array) -> Array:
    """The point that most wants another b; a pair, if no free point can balance it."""
    y = gram.problem.y
    rise, fall = movable(gram.problem, lam)
    free = rise & fall
    # The b that would put each point on its margin, less the commoner label at the
    # margin, so that tiny scores are not rounded away beside 1.
    wanted = y - np.sign(y[free].sum() if free.any() else y[lam == 0].sum()) - scores
    allowed = TIE * min(1, np.abs(scores).max()) + noise
    if free.any():
        b = wanted[free].mean()
        excess = np.where(rise, wanted - b, b - wanted) - allowed - allowed[free].max()
        excess[free] = 0
        return np.array([first_best(excess)] if excess.max() > 0 else [], int)
    up = np.where(rise, wanted - allowed, -np.inf)
    down = np.where(fall, -wanted - allowed, -np.inf)
    conflict = up.max() + down.max()
    pair = (
        [first_best(up, conflict), first_best(down, conflict)] if conflict > 0 else []
    )
    return np.array(pair, int)
