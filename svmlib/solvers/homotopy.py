"""Follow the soft margin's optimum from C = 0 to infinity, in rational arithmetic.

Each point is held at λ = 0, held at λ = C, or *free* and on the margin. Given these
three sets, the KKT equations are a linear system whose right side is linear in C. Its
solution stays optimal until a free multiplier reaches a bound or a held point reaches
the margin. That point changes set, and the next piece begins.

When several points want to change at the same C, the first in row order does, and the
system is solved again. These steps of length zero are Murty's least-index rule on a
small quadratic programme, the one for dλ/dC over the points on the margin, so they
cannot cycle. Nor can the system become singular: if (x, 1) is a combination of the free
points' (x, 1), then f(x) is constant along the piece, and x never asks to be freed.

Ties are decided exactly, so nothing here depends on a tolerance or on the units.
A quantity p + q t that moves along a piece is stored as the row [p, q].
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from flint import fmpq, fmpq_mat

from svmlib.errors import TooLargeError
from svmlib.inputs import Array
from svmlib.problem import Problem

MAX_STEPS_PER_POINT = 100  # real data take 1 to 3; contrived data, exponentially many


@dataclass(frozen=True)
class Piece:
    """The optimum from `start` to the next piece's start."""

    start: fmpq
    at_C: Array
    free: list[int]
    multipliers: list[list[fmpq]]
    w: fmpq_mat
    b: list[fmpq]  # f at point 0

    def multiplier_lines(self) -> Array:
        """The row [p, q] of every point's multiplier."""
        lines = np.outer(self.at_C, [0, 1]).astype(object)
        lines[self.free] = self.multipliers
        return lines


class Homotopy:
    """The three sets of points, and the steps that keep them optimal."""

    def __init__(self, problem: Problem) -> None:
        X = np.vectorize(lambda v: fmpq(v.numerator, v.denominator))(problem.exact.X)
        y = problem.y.astype(int)
        self.origin = X[0]  # so that the floats of _shortlist lose no digits to it
        self.X, self.y = X - self.origin, y
        self.rounded = self.X.astype(float)
        self.Z = self.X * y.astype(object)[:, None]
        self.at_C = np.zeros(len(y), bool)
        self.free: list[int] = []
        self.pull = np.full(X.shape[1], fmpq(0))  # Σ yᵢxᵢ over the points held at C

    def pieces(self) -> Iterator[Piece]:
        """The pieces of positive length, in order. The last one has no end."""
        self._find_first_sets()
        steps = self._follow(fmpq_mat([[0, 1]]), fmpq_mat(len(self.pull), 2))
        for _, tied in groupby(steps, key=lambda piece: piece.start):
            yield deque(tied, maxlen=1).pop()

    def _find_first_sets(self) -> None:
        """Find the sets that are optimal as C tends to 0.

        There the smaller class is wholly at C, and the larger one must match its total.
        Guess that it does so with its points of least yᵢvᵀxᵢ, where v joins the class
        means. The guess is optimal if an offset is added to w that makes it parallel
        to v. Then follow the optimum as that offset shrinks to nothing.
        """
        X, y = self.X, self.y
        small, large = sorted([np.flatnonzero(y > 0), np.flatnonzero(y < 0)], key=len)
        v = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
        nearest = large[np.argsort(self.Z[large] @ v, kind="stable")[: len(small)]]
        self.free = [int(nearest[-1])]
        self.at_C[small] = self.at_C[nearest[:-1]] = True
        self.pull = self.Z[self.at_C].sum(axis=0)

        # Up to this C, f varies by at most 1 over the data: too little for both classes
        # to reach their margins, so the sets stay as they are.
        C = 1 / (len(small) * (np.ptp(X, axis=0) ** 2).sum() or fmpq(1))
        offset = (v - self.pull - self.Z[self.free[0]]) * C
        shrinking = fmpq_mat([[entry, -entry] for entry in offset])
        for _ in self._follow(fmpq_mat([[C, 0]]), shrinking, stop=fmpq(1)):
            pass

    def _follow(
        self, C: fmpq_mat, offset: fmpq_mat, stop: fmpq | None = None
    ) -> Iterator[Piece]:
        """Let t grow from 0, with the bound C(t) and w = Zᵀλ + offset(t)."""
        t = fmpq(0)
        limit = MAX_STEPS_PER_POINT * len(self.y)
        for _ in range(limit):
            piece = self._solve(t, C, offset)
            yield piece
            event = self._next_event(piece, C)
            if event is None or (stop is not None and event[0] >= stop):
                return
            t, point, to_C = event
            self._move(point, to_C)
        raise TooLargeError(
            f"This path takes more than the limit of {limit:,} steps. "
            "Use svmlib.solve at the values of C that you need."
        )

    def _solve(self, t: fmpq, C: fmpq_mat, offset: fmpq_mat) -> Piece:
        """Solve yᵢf(xᵢ) = 1 on the free points, and yᵀλ = 0, for their λ and b."""
        Z, y = fmpq_mat(self.Z[self.free].tolist()), self.y[self.free].tolist()
        held = fmpq_mat(len(self.pull), 1, self.pull.tolist()) * C + offset
        Q = (Z * Z.transpose()).tolist()
        system = [[*row, label] for row, label in zip(Q, y, strict=True)] + [[*y, 0]]
        right = [[1 - p, -q] for p, q in (Z * held).tolist()]
        right += (C * -int(self.y[self.at_C].sum())).tolist()
        *multipliers, b = fmpq_mat(system).solve(fmpq_mat(right)).tolist()
        w = held + Z.transpose() * fmpq_mat(multipliers)
        return Piece(t, self.at_C.copy(), self.free.copy(), multipliers, w, b)

    def _next_event(self, piece: Piece, C: fmpq_mat) -> tuple[fmpq, int, bool] | None:
        """When a KKT inequality first breaks, at which point, and if it goes to C."""
        events = []
        for i, (p, q) in zip(self.free, piece.multipliers, strict=True):
            if q < 0:
                events.append((-p / q, i, False))
            elif q > C[0, 1]:
                events.append(((C[0, 0] - p) / (q - C[0, 1]), i, True))
        for i in self._shortlist(piece.w, float(min(events)[0]) if events else np.inf):
            p, q = (fmpq_mat([self.X[i].tolist()]) * piece.w).entries()
            p, q, label = p + piece.b[0], q + piece.b[1], int(self.y[i])
            if (q * label > 0) if self.at_C[i] else (q * label < 0):
                events.append(((label - p) / q, i, False))
                if events[-1][0] == piece.start:
                    break  # no later row can come before this one
        return min(events, default=None)

    def _shortlist(self, exact_w: fmpq_mat, deadline: float) -> list[int]:
        """The held points that may be first to reach the margin, by the deadline.

        Exact arithmetic on all n points would be slow. Floats, with a bound on their
        rounding error, bracket each point's arrival and rule out nearly all.
        """
        X, y, anchor = self.rounded, self.y, self.free[0]
        w = np.array(exact_w.tolist(), float)
        scores, sizes = X @ w, np.abs(X) @ np.abs(w)
        distance = scores - scores[anchor] + np.outer(y[anchor] - y, [1, 0])
        error = (sizes + sizes[anchor] + np.abs(distance)) * (len(w) + 4) * 2.0**-52
        side = np.where(self.at_C, -y, y)
        room, speed = side * distance[:, 0], -side * distance[:, 1]
        may, must = speed > -error[:, 1], speed > error[:, 1]
        may[self.free] = must[self.free] = False
        earliest = (room - error[:, 0])[may] / (speed + error[:, 1])[may]
        latest = (room + error[:, 0])[must] / (speed - error[:, 1])[must]
        return np.flatnonzero(may)[earliest <= latest.min(initial=deadline)].tolist()

    def _move(self, point: int, to_C: bool) -> None:
        """Free a held point, or hold a free one at 0 or at C."""
        if point in self.free:
            self.free.remove(point)
        else:
            self.free.append(point)
        self.pull = self.pull + self.Z[point] * (to_C - int(self.at_C[point]))
        self.at_C[point] = to_C
