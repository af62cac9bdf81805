"""Small problems with known optima, which every solver must get right."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from svmlib import Problem, solve, solve_dual, solve_primal
from svmlib.kernels import Polynomial
from svmlib.solvers.methods import METHODS

ROUTES = {"primal": solve_primal, "dual": solve_dual} | {
    name: partial(solve, method=name) for name in ("auto", *METHODS)
}


@dataclass(frozen=True)
class Case:
    """The answers are fractions. No objective: not separable. No λ: not unique."""

    name: str
    X: list
    y: list
    C: float = math.inf
    kernel: Polynomial | None = None
    objective: str | None = None
    bias: str | None = None
    w: str | None = None
    multipliers: str | None = None
    ill_conditioned: bool = False

    @property
    def problem(self):
        return Problem(self.X, self.y, self.C, self.kernel)

    def floats(self, field):
        return np.array([float(Fraction(v)) for v in getattr(self, field).split()])


CASES = [
    Case(
        "three points",
        [[3, 3], [4, 3], [1, 1]],
        [1, 1, -1],
        objective="1/4",
        bias="-2 -2",
        w="1/2 1/2",
        multipliers="1/4 0 1/4",
    ),
    Case(
        "four points",
        [[0, 0], [2, 2], [2, 0], [3, 0]],
        [-1, -1, 1, 1],
        objective="1",
        bias="-1 -1",
        w="1 -1",
        multipliers="1/2 1/2 1 0",
    ),
    Case(
        "on the margin, multiplier zero",
        [[0, 0], [0, -1], [-2, 0]],
        [-1, -1, 1],
        objective="1/2",
        bias="-1 -1",
        w="-1 0",
        multipliers="1/2 0 1/2",
    ),
    Case(
        "two points on a line",
        [[1], [3]],
        [-1, 1],
        objective="1/2",
        bias="-2 -2",
        w="1",
        multipliers="1/2 1/2",
    ),
    Case(
        "at C with no slack",
        [[1], [3]],
        [-1, 1],
        C=0.5,
        objective="1/2",
        bias="-2 -2",
        w="1",
        multipliers="1/2 1/2",
    ),
    Case(
        "no free support vector",
        [[0], [1], [4], [7]],
        [-1, -1, 1, 1],
        C=0.01,
        objective="7/200",
        bias="-1 3/10",
        w="1/10",
        multipliers="1/100 1/100 1/100 1/100",
    ),
    Case(
        "square",
        [[0, 0], [0, 1], [2, 0], [2, 1]],
        [-1, -1, 1, 1],
        objective="1/2",
        bias="-1 -1",
        w="1 0",
    ),
    Case(
        "repeated points",
        [[0, 0], [0, 0], [2, 1], [2, 1], [3, 3]],
        [-1, -1, 1, 1, 1],
        objective="2/5",
        bias="-1 -1",
        w="4/5 2/5",
    ),
    Case(
        "one point, both labels, hard", [[1, 2], [1, 2], [0, 0], [3, 3]], [1, -1, -1, 1]
    ),
    Case(
        "one point, both labels, soft",
        [[1, 2], [1, 2], [0, 0], [3, 3]],
        [1, -1, -1, 1],
        C=2,
        objective="37/9",
        bias="-1 -1",
        w="1/3 1/3",
        multipliers="2 2 1/9 1/9",
    ),
    Case("xor, hard", [[1, 1], [-1, -1], [-1, 1], [1, -1]], [1, 1, -1, -1]),
    Case(
        "xor, soft",
        [[1, 1], [-1, -1], [-1, 1], [1, -1]],
        [1, 1, -1, -1],
        C=10,
        objective="40",
        bias="-1 1",
        w="0 0",
        multipliers="10 10 10 10",
    ),
    Case(
        "majority wins",
        [[-4], [1], [-8], [2], [0], [5], [-0.5]],
        [-1, 1, 1, 1, 1, 1, -1],
        C=100,
        objective="400",
        bias="1 1",
        w="0",
    ),
    Case("hulls that touch", [[0, 0], [2, 0], [1, 0], [1, 3]], [-1, -1, 1, 1]),
    Case(
        "hulls that nearly touch",
        [[0, 0], [2, 0], [1, 0.0001], [1, 3]],
        [-1, -1, 1, 1],
        objective="200000000",
        ill_conditioned=True,
        bias="-1 -1",
        w="0 20000",
        multipliers="100000000 100000000 200000000 0",
    ),
    Case(
        "more features than points",
        [[1, 0, 2, 0, 1], [0, 1, 0, 3, 1], [2, 2, 1, 0, 1]],
        [1, -1, 1],
        objective="4/27",
        bias="1/3 1/3",
        w="2/9 0 2/9 -4/9 0",
        multipliers="2/27 4/27 2/27",
    ),
    Case(
        "overlap",
        [[0, 3], [1, 4], [3, 3], [0, 5], [3, 0], [2, 0], [4, 1], [1, 1], [5, 0]],
        [1, 1, 1, 1, 1, -1, -1, -1, -1],
        C=1,
        objective="7/2",
        bias="-2 -2",
        w="0 1",
        multipliers="1/3 0 2/3 0 1 0 1 1 0",
    ),
    Case(
        "overlap, tiny C",
        [[0, 3], [1, 4], [3, 3], [0, 5], [3, 0], [2, 0], [4, 1], [1, 1], [5, 0]],
        [1, 1, 1, 1, 1, -1, -1, -1, -1],
        C=1e-07,
        objective="159999911/200000000000000",
        bias="249999/250000 9999973/10000000",
        w="-1/2000000 1/1250000",
        multipliers="1e-7 1e-7 1e-7 0 1e-7 1e-7 1e-7 1e-7 1e-7",
    ),
    Case(
        "overlap, huge C",
        [[0, 3], [1, 4], [3, 3], [0, 5], [3, 0], [2, 0], [4, 1], [1, 1], [5, 0]],
        [1, 1, 1, 1, 1, -1, -1, -1, -1],
        C=1000000.0,
        objective="6000001/2",
        ill_conditioned=True,
        bias="-2 -2",
        w="0 1",
    ),
    Case(
        "large units",
        [[300000.0, 300000.0], [400000.0, 300000.0], [100000.0, 100000.0]],
        [1, 1, -1],
        objective="1/40000000000",
        bias="-2 -2",
        w="1/200000 1/200000",
        multipliers="1/40000000000 0 1/40000000000",
    ),
    Case(
        "small units",
        [[3e-05, 3e-05], [4e-05, 3e-05], [1e-05, 1e-05]],
        [1, 1, -1],
        objective="2500000000",
        bias="-2 -2",
        w="50000 50000",
        multipliers="2500000000 0 2500000000",
    ),
    Case(
        "far from the origin",
        [[100003.0, 100003.0], [100004.0, 100003.0], [100001.0, 100001.0]],
        [1, 1, -1],
        objective="1/4",
        bias="-100002 -100002",
        w="1/2 1/2",
        multipliers="1/4 0 1/4",
    ),
    Case(
        "xor, squared kernel",
        [[1, 1], [-1, -1], [-1, 1], [1, -1]],
        [1, 1, -1, -1],
        kernel=Polynomial(2),
        objective="1/4",
        bias="0 0",
        multipliers="1/8 1/8 1/8 1/8",
    ),
    Case(
        "five points, squared kernel",
        [[1], [2], [4], [5], [6]],
        [1, 1, -1, -1, 1],
        C=100,
        kernel=Polynomial(2),
        objective="22/3",
        bias="9 9",
        multipliers="0 5/2 0 22/3 29/6",
    ),
]
