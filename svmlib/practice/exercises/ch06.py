"""The exercises of chapter 6, the soft margin."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.problem import Problem
from svmlib.solvers.methods import solve
from svmlib.symbolic import Labels, holds, ones, sizes, vector


@exercise("6.1")
def read_the_multipliers(answer: Any) -> str:
    C, margins = 2, [2.5, 0.25, -1, 1, 0]
    expect(len(answer) == len(margins), "Give one entry for each of the five points.")
    for i, (given, margin) in enumerate(zip(answer, margins, strict=True)):
        if margin == 1:
            expect(given is None, f"Point {i} is on its margin. Does KKT fix its λ?")
            continue
        expect(given is not None, f"KKT does fix the multiplier of point {i}.")
        expect(
            close(given, C * (margin < 1)),
            f"Look again at point {i}: which is positive, its slack or its surplus?",
        )
    return "How far a point trespasses makes no difference to its multiplier."


@exercise("6.2")
def two_points(w: Any, low: Any, high: Any) -> str:
    problem = Problem([[1], [3]], [-1, 1], C=0.25)
    best = solve(problem)
    hard = solve(problem.with_C(np.inf))
    expect(
        not close(w, hard.w), "That is the hard margin's w. Is its λ inside the box?"
    )
    expect(close(w, best.w), "Maximise the dual inside the box, then form w from λ.")
    expect(not close(low, high), "w is right. Is there a free support vector to fix b?")
    expect(
        close([low, high], best.bias_interval),
        "w is right. A point at C needs y f(x) ≤ 1: each gives one end of b's range.",
    )
    return "With both points at C, the band can slide until it loses one of them."


@exercise("6.3")
def squared_slack(answer: Any) -> str:
    n, d = sizes("n d")
    Z, y, C = (
        sp.MatrixSymbol("Z", n, d),
        Labels("y", n, 1),
        sp.Symbol("C", positive=True),
    )
    w, b, xi, lam = vector("w", d), vector("b", 1), vector("xi", n), vector("lambda", n)
    objective = (w.T * w + C * xi.T * xi) / 2
    lagrangian = objective - lam.T * (Z * w + y * b - ones(n) + xi)
    given = {y.T * lam: 0, sp.MatrixSymbol("Q", n, n): Z * Z.T}
    without_w = lagrangian.subs(w, w - lagrangian.diff(w))
    answer = sp.nsimplify(answer, rational=True)  # 0.5 means a half
    expect(not answer.has(w, b, xi), "No w, b or ξ may be left in the dual.")
    expect(answer.has(C), "This time C stays in the dual function.")
    best_xi = (xi - lagrangian.diff(xi) / C).expand().doit()
    expect(
        holds(answer, without_w.subs(xi, best_xi), given=given),
        "L is a bowl in ξ: find its bottom, and put it into both terms that hold ξ.",
    )
    return "Q has become Q + I/C, and the box has no lid."


@exercise("6.4")
def hinge_objective(function: Callable[..., Any]) -> str:
    data = datasets.overlapping_example()
    for C in 1.0, 0.1, 5.0:
        problem = data.problem(C)
        best = solve(problem)
        answer = function(best.w, best.b, problem.X, problem.y, C)
        averaged = best.w @ best.w / 2 + C * best.slack.mean()
        expect(not close(answer, averaged), "Add the hinge losses up; do not average.")
        expect(
            close(answer, best.objective),
            f"Wrong at C = {C:g}. Check the ½, the C, and that no loss is negative.",
        )
    return "At each optimum your function gives the optimal objective."
