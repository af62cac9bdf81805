"""The exercises of chapter 5, support vectors and inference."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.problem import Problem
from svmlib.solvers.methods import solve
from svmlib.symbolic import holds


@exercise("5.1")
def hyperplane_from_multipliers(w: Any, b: Any) -> str:
    problem = Problem([[1, 2], [0, 0], [3, 4], [5, 4]], [-1, -1, 1, 1])
    best = solve(problem)
    expect(
        not close(w, best.multipliers @ problem.X),
        "Each point enters the sum for w with the sign of its label.",
    )
    expect(close(w, best.w), "Check w: it is the sum of λᵢyᵢxᵢ.")
    expect(not close(b, -best.b), "That is yᵢb. Did you start from 1 rather than yᵢ?")
    expect(close(b, best.b), "w is right. For b, use a point whose λ is positive.")
    return "Both support vectors give this b; the other two points would not."


@exercise("5.2")
def margin_from_multipliers(answer: Any) -> str:
    S, norm = sp.symbols("S norm", positive=True)
    answer = sp.nsimplify(answer, rational=True)  # 0.5 means a half
    expect(answer.free_symbols == {S}, "Give a formula in S alone.")
    (length,) = sp.solve(norm**2 / 2 - (S - norm**2 / 2), norm)
    expect(not holds(answer, 1 / length), "That is half of the band; M is all of it.")
    expect(
        holds(answer, 2 / length),
        "At the optimum the two objectives are equal, and λᵀQλ is ‖w‖².",
    )
    return "The narrower the band, the harder the points push."


@exercise("5.3")
def decide_without_w(function: Callable[..., Any]) -> str:
    problem = datasets.running_example().problem()
    best, new = solve(problem), np.array([[3, 3], [0, 1], [5, -1], [7, 2.5]])
    lam, y = best.multipliers[best.support], problem.y[best.support]
    answer = function(lam, y, best.b, new @ problem.X[best.support].T)
    truth = best.decision_function(new)
    expect(np.shape(answer) == truth.shape, "Return one value for each row of `inner`.")
    expect(not close(answer, np.sign(truth)), "Return f(x) itself, not its sign.")
    expect(not close(answer, truth - best.b), "Every value is off by the same amount.")
    expect(close(answer, truth), "Weight each inner product by λᵢ and by yᵢ.")
    return "Your function never saw a coordinate. In chapter 12 there will be none."


@exercise("5.4")
def witness(answer: Any) -> str:
    X, y = np.array([[0, 0], [4, 0], [0, 4], [1, 2]]), np.array([-1, -1, -1, 1])
    u = np.array(answer, dtype=float).ravel()
    expect(len(u) == len(y), "Give one weight for each of the four points.")
    expect(u.min() >= 0, "No weight may be negative.")
    expect(
        close([u[y < 0].sum(), u[y > 0].sum()], [1, 1]),
        "Each class's weights must add up to 1.",
    )
    expect(
        close(u[y < 0] @ X[y < 0], u[y > 0] @ X[y > 0]),
        "The two weighted averages are different points.",
    )
    return "The positive point lies inside the negative triangle."
