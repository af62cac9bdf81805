"""Turn nearly optimal multipliers into exact zeros, exact Cs and a certificate.

Near the optimum it is plain which multipliers are at a bound. Put them there, and one
linear system gives the rest. A doubtful point may cost a few active-set steps more.
"""

from collections import deque
from itertools import islice

import numpy as np

from svmlib.certificate import certify
from svmlib.gram import Gram, LinearGram, gram_of
from svmlib.inputs import Array
from svmlib.problem import Problem
from svmlib.solution import Iterate, Solution
from svmlib.solvers.active_set import active_set
from svmlib.solvers.box import is_free
from svmlib.solvers.loop import State, best_bias
from svmlib.tolerances import ON_MARGIN, RANK


def finish(problem: Problem, multipliers: Array, method: str) -> Solution:
    """The certified `Solution` next to some nearly optimal multipliers."""
    return finish_from(gram_of(problem), multipliers, None, method)


def finish_from(
    gram: Gram,
    multipliers: Array,
    w: Array | None,
    method: str,
    record: tuple[Iterate, ...] = (),
) -> Solution:
    """The same, with the method's own w if it has one."""
    problem, bounds = gram.problem, gram.problem.bounds
    lam = np.clip(np.asarray(multipliers, float), 0, bounds)
    if isinstance(gram, LinearGram) and w is not None:
        scores = gram.points @ w
    else:
        scores = gram.scores(problem.y * lam)
    excess = problem.y * (scores + best_bias(problem, scores)) - 1

    # Of a multiplier and its constraint's excess, one is zero: take the smaller.
    reach = min(1, lam.sum() * gram.diagonal.mean()) or 1
    push = lam - excess * lam.max() / reach
    trusted = np.abs(excess) > ON_MARGIN * reach if w is None else True
    guess = np.where(
        trusted & (push <= 0), 0, np.where(trusted & (push >= bounds), bounds, lam)
    )
    state = _settle(gram, guess, excess)

    # A point on the margin with λ = 0 may be left with 1e-17. If it is needed after
    # all, it enters again.
    lam = state.multipliers
    guess = np.where(lam <= ON_MARGIN * lam.max(), 0, lam)
    guess = np.where(lam >= (1 - ON_MARGIN) * bounds, bounds, guess)
    if not np.array_equal(guess, lam):
        state = _settle(gram, guess, excess)
    w = state.w
    if isinstance(gram, LinearGram) and w is None:
        w = (problem.y * state.multipliers) @ gram.points
    return certify(gram, state.multipliers, w, method, record)


def _settle(gram: Gram, guess: Array, excess: Array) -> State:
    """The active-set method's last state, from a guess that may be out of balance."""
    y, bounds = gram.problem.y, gram.problem.bounds
    lam, imbalance = guess.copy(), y @ guess
    if abs(imbalance) > RANK * lam.sum():
        # Free multipliers make it up first, then those nearest to the margin.
        direction = -np.sign(imbalance) * y
        room = np.minimum(np.where(direction > 0, bounds - lam, lam), abs(imbalance))
        order = np.lexsort((np.abs(excess), ~is_free(lam, bounds)))
        before = np.cumsum(room[order]) - room[order]
        lam[order] += direction[order] * np.clip(
            abs(imbalance) - before, 0, room[order]
        )
        lam = np.clip(lam, 0, bounds)
    steps = deque(
        islice(active_set(gram, lam), 1000 + 10 * min(len(y), 1000)), maxlen=1
    )
    return steps[0] if steps else State(lam)
