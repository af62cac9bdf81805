"""Checks for appendix B: true or false."""

from typing import Any

import numpy as np

from svmlib.errors import NotSeparableError
from svmlib.practice.feedback import WrongAnswer, close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.problem import Problem
from svmlib.solvers.exact import solve_exact
from svmlib.solvers.rational import ExactSolution


def _hard_margin(points: Any, labels: Any) -> ExactSolution:
    try:
        return solve_exact(Problem(points, labels))
    except NotSeparableError:
        raise WrongAnswer("No hyperplane separates your two classes.") from None


@exercise("B.1")
def uneven_split(points: Any, labels: Any) -> str:
    best = _hard_margin(points, labels)
    expect(best.multipliers_are_unique, "Your λ is not unique. Try fewer points.")
    signs = best.problem.y[best.support]
    negative, positive = (signs < 0).sum(), (signs > 0).sum()
    expect(
        negative != positive,
        f"Each class has {positive}. Can one point push against two?",
    )
    return f"The support vectors split {negative} to {positive}, yet their λ balance."


@exercise("B.2")
def knife_edge(special_C: Any) -> str:
    places = np.array([1, 3, 4])
    truth = [_hard_margin([[0], [a]], [-1, 1]).multipliers[0] for a in places]
    given = at_values(special_C, a=places)
    expect(not close(given, 2 / places), "That is w. Which multiplier produces it?")
    expect(close(given, truth), "Find the multipliers of the hard margin.")
    return "Below this C the points have slack; above it their multipliers are free."


@exercise("B.3")
def needless_mistake(points: Any, labels: Any, price: Any) -> str:
    problem = _hard_margin(points, labels).problem.with_C(price)
    best = solve_exact(problem)
    data = problem.exact
    expect(price > 0, "C must be positive.")
    expect(problem.n <= 3, "Three points are enough.")
    wrong = [data.y * (data.X @ best.w + b) < 0 for b in best.bias_interval]
    expect(
        np.all(wrong, axis=0).any(),
        "No point is sure to be misclassified. Try cheaper slack and unequal classes.",
    )
    return "The soft margin gave up a point that it could have had, for a wider band."
