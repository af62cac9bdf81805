"""The exercises of chapter 14, why the margin helps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.problem import Problem
from svmlib.solvers.methods import solve


def _leave_one_out(problem: Problem) -> list[int]:
    rows = np.arange(problem.n)
    fits = (solve(problem.subset(rows != k)) for k in rows)
    scores = [fit.decision_function(problem.X[[k]])[0] for k, fit in enumerate(fits)]
    return np.flatnonzero(problem.y * scores <= 1e-9).tolist()


@exercise("14.1")
def on_a_line(support: Any, errors: Any) -> str:
    problem = Problem([0, 1, 3, 9], [-1, -1, 1, 1])
    expect(
        sorted(support) == solve(problem).support.tolist(),
        "On a line, which two points hold the band? Give their numbers, from 0.",
    )
    expect(
        sorted(errors) != sorted(support),
        "A support vector may be an error, but need not be. Retrain without each.",
    )
    expect(
        sorted(errors) == _leave_one_out(problem),
        "Without a point, the boundary is midway across the gap that remains.",
    )
    return "The bound allows two errors, and there is one."


@exercise("14.2")
def two_balls(answer: Any) -> str:
    radii, distances = np.array([1, 2, 0.5]), np.array([10, 7, 3])
    found = at_values(answer, r=radii, s=distances)
    diameter, margin = distances + 2 * radii, distances - 2 * radii
    expect(
        not close(found, (diameter / margin) ** 2),
        "Nearly: M is the band's full width, 2/‖w‖. Mind the factor.",
    )
    expect(
        close(found, (2 * diameter / margin) ** 2),
        "Find the least that M can be, and the most that Δ can be.",
    )
    return "Neither the number of points nor the number of features appears."


@exercise("14.3")
def quick_leave_one_out(function: Callable[..., Any]) -> str:
    for C in 1, 0.2:
        problem = datasets.overlapping_example().problem(C)
        retrained: list[Problem] = []

        def counting(other: Problem, seen: list[Problem] = retrained) -> Any:
            seen.append(other)
            return solve(other)

        answer = function(problem, counting)
        expect(
            answer == len(_leave_one_out(problem)),
            f"Wrong count at C = {C}. Judge each point by the SVM trained without it.",
        )
        expect(
            len(retrained) <= 1 + len(solve(problem).support),
            "The count is right, but some of those solves were not needed.",
        )
    return "The same count, for one solve per support vector."


@exercise("14.4")
def always_the_majority(accuracy: Any, balanced: Any) -> str:
    y = np.repeat([-1, 1], [980, 20])
    right = y == -1
    expect(close(accuracy, right.mean()), "Accuracy is the share right, from 0 to 1.")
    expect(
        close(balanced, np.mean([right[y == side].mean() for side in (-1, 1)])),
        "Find the share right in each class alone, then average the two.",
    )
    return "The second number shows that it has learnt nothing."
