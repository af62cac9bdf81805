"""Gradient projection, on the dual: step uphill, and return to the feasible set.

    λ ← project(λ + t ∇D(λ)),   ∇D(λ) = 1 - Qλ

The step size t is Barzilai and Borwein's, the inverse of the curvature that the last
step met. Such steps may lower D for a while, which is what breaks the zigzag. One that
would take D below its last few values is cut back to the best point along it.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from svmlib.gram import Gram
from svmlib.inputs import Array
from svmlib.solvers.box import is_free, project
from svmlib.solvers.loop import State

MEMORY = 10  # values of D that a step is compared with


def gradient_projection(gram: Gram) -> Iterator[State]:
    """Iterates from λ = 0. Their details are the `size` t and the `share` taken."""
    y, bounds = gram.problem.y, gram.problem.bounds
    lam, scores, size = np.zeros(len(y)), np.zeros(len(y)), first_size(gram)
    heights = deque([0.0], maxlen=MEMORY)  # recent values of D, less the current one
    yield State(lam, scores)
    while True:
        gradient = level_gradient(gram, lam, scores)
        target = project(lam + size * gradient, y, bounds)
        direction = target - lam
        slope, curvature = gradient @ direction, gram.square(y * direction)
        if slope <= 0:
            return
        share = 1.0 if slope - curvature / 2 > min(heights) else slope / curvature
        lam = target if share == 1 else lam + share * direction
        scores = gram.scores(y * lam)
        yield State(lam, scores, details={"size": size, "share": share})
        gain = share * slope - share**2 * curvature / 2
        heights = deque([*(height - gain for height in heights), 0.0], maxlen=MEMORY)
        size = next_size(size, direction, curvature)


def level_gradient(gram: Gram, lam: Array, scores: Array) -> Array:
    """1 - Qλ, less the multiple of y that the free points share.

    A move with yᵀλ = 0 does not feel that part, which would only cost digits.
    """
    y, free = gram.problem.y, is_free(lam, gram.problem.bounds)
    wanted = y - scores
    return y * (wanted - wanted[free].mean()) if free.any() else y * wanted


def first_size(gram: Gram) -> float:
    """1 / trace(Q), for centred points: a step that cannot overshoot."""
    n = gram.problem.n
    trace = gram.diagonal.sum() - gram.square(np.ones(n)) / n
    return float(1 / trace) if trace > 0 else float(gram.problem.bounds.max())


def next_size(size: float, direction: Array, curvature: float) -> float:
    """The Barzilai-Borwein size, which may grow a thousandfold where D is flat."""
    length = float(direction @ direction)
    return length / max(curvature, length / (1000 * size))
