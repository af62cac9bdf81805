"""The exercises of chapter 4, the dual."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.problem import Problem
from svmlib.solvers.methods import solve
from svmlib.symbolic import Labels, holds, ones, sizes, vector


@exercise("4.1")
def three_points(answer: Any) -> str:
    problem = Problem([[0, 0], [2, 0], [0, 4]], [-1, 1, 1])
    lam = np.array(answer, dtype=float).ravel()
    expect(len(lam) == 3, "Give one multiplier for each of the three points.")
    expect(lam.min() >= 0, "A multiplier is never negative: the sign is in yᵢ.")
    expect(close(lam[0], lam[1:].sum()), "These multipliers break Σ λᵢyᵢ = 0.")
    expect(
        close(lam, solve(problem).multipliers),
        "Feasible, but not the maximum. Did you keep the ½ in front of λᵀQλ?",
    )
    return "The nearer positive point has the larger multiplier."


@exercise("4.2")
def margin_bound(answer: Any) -> str:
    problem = datasets.running_example().problem()
    lam = np.array([0, 2, 0, 2, 0, 0]) / 5
    floor = lam.sum() - lam @ problem.Q @ lam / 2
    expect(not close(answer, floor), "That is D(λ), a bound on ½‖w‖². Now bound M.")
    expect(
        not close(answer, solve(problem).margin),
        "That is the true margin. This λ is not optimal, so it proves less.",
    )
    expect(
        close(answer, 2 / np.sqrt(2 * floor)),
        "Compute D(λ), then put ½‖w‖² ≥ D(λ) together with M = 2/‖w‖.",
    )
    return (
        "It is the distance between points 1 and 3, which the band must pass between."
    )


@exercise("4.3")
def penalised_bias(answer: Any) -> str:
    n, d = sizes("n d")
    Z, y, lam = sp.MatrixSymbol("Z", n, d), Labels("y", n, 1), vector("lambda", n)
    w, b, one = vector("w", d), vector("b", 1), ones(n)
    lagrangian = (w.T * w + b.T * b) / 2 - lam.T * (Z * w + y * b - one)
    without_w = lagrangian.subs(w, w - lagrangian.diff(w))
    answer = sp.nsimplify(answer, rational=True)  # 0.5 means a half
    expect(not answer.has(w, b), "The dual function contains neither w nor b.")
    given = {sp.MatrixSymbol("Q", n, n): Z * Z.T}
    expect(
        not holds(answer, without_w, given=given | {b: 0}),
        "That is the usual dual function. Here b does not drop out: solve for it.",
    )
    expect(
        holds(answer, without_w, given=given | {b: b - lagrangian.diff(b)}),
        "Set both gradients to zero, and substitute for both w and b.",
    )
    return "Q has become Q + yyᵀ, and the constraint yᵀλ = 0 has gone."


@exercise("4.4")
def own_dual(function: Callable[..., Any]) -> str:
    data = datasets.running_example()
    for X in data.X, data.X * [1, 2] - [5, 3]:
        answer = function(X.astype(float), data.y.astype(float))
        expect(answer is not None, "No λ came back. Is the dual unbounded as posed?")
        lam, truth = np.ravel(answer), solve(Problem(X, data.y)).multipliers
        expect(lam.shape == truth.shape, "Return one multiplier for each point.")
        expect(lam.min() > -1e-4, "Some multipliers are negative.")
        expect(abs(lam @ data.y) < 1e-4, "These multipliers break yᵀλ = 0.")
        expect(
            np.allclose(lam, truth, atol=1e-3),
            "Feasible, but not the maximum. Check the ½, and the labels in Z.",
        )
    return "Your dual finds the optimal multipliers on two data sets."
