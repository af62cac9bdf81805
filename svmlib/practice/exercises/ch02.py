"""Checks for chapter 2: the maximum margin."""

from typing import Any

import numpy as np

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.problem import Problem
from svmlib.solvers.methods import solve


@exercise("2.1")
def three_points(weights: Any, bias: Any, margin: Any) -> str:
    problem = Problem([[1, 1], [3, 2], [2, 5]], [-1, 1, 1])
    best, w = solve(problem), np.array(weights, float).ravel()
    expect(w.size == 2, "w has two entries, one for each feature.")
    scores = problem.y * (problem.X @ w + float(bias))
    worst = scores.argmin()
    expect(scores[worst] > 0, f"Point {worst} is not on its correct side of your line.")
    expect(
        abs(scores[worst] - 1) < 0.02,
        "Your line separates the points, but the smallest y·f(x) must be exactly 1. "
        "Check b, and then the scale.",
    )
    expect(
        close(w, best.w) and close(bias, best.b),
        "That band is allowed, but there is a wider one. Must it touch every point?",
    )
    expect(not close(margin, best.margin / 2), "M is the full width of the band.")
    expect(close(margin, best.margin), "w and b are right. How does M depend on ‖w‖?")
    return "Two points are enough to hold this band; the third has room to spare."


@exercise("2.2")
def two_points(slope: Any, bias: Any) -> str:
    p, q = np.array([[1, -3, 2], [4, 2, 9]])
    w, b = (at_values(formula, p=p, q=q) for formula in (slope, bias))
    expect(close(w * (q - p), [2] * 3), "From p to q the score must rise from -1 to 1.")
    expect(close(w * q + b, [1] * 3), "w is right. Now choose b so that q scores 1.")
    return "The boundary is at the midpoint, and the margin is q - p."


@exercise("2.3")
def nailed(margin_through: Any) -> str:
    data = datasets.running_example()
    for nail in np.array([[3, 2], [4, 2.5], [2, 3.5]]):
        # Adding each point's image through the nail forces the boundary on to it.
        Z = data.y[:, None] * (data.X - nail)
        truth = solve(Problem([*Z, *-Z], [1] * len(Z) + [-1] * len(Z))).margin
        given = margin_through(data.X.copy(), data.y.copy(), nail.copy())
        expect(
            not close(given, solve(data.problem()).margin),
            "That is the margin with no nail. What must the nail's score be?",
        )
        expect(close(given, truth), "Add one constraint, solve, and return 2/‖w‖.")
    return "A constraint more can only make the margin narrower, or leave it alone."
