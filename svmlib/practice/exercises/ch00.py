"""Checks for chapter 0: start here."""

from typing import Any

import numpy as np

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.problem import Problem
from svmlib.solvers.methods import solve


@exercise("0.1")
def by_eye(middle: Any, width: Any) -> str:
    best = solve(Problem([[1], [2], [6], [9]], [-1, -1, 1, 1]))
    expect(close(middle, -best.b / best.w), "Only the two nearest the gap matter.")
    expect(close(width, best.margin), "Measure the band from one edge to the other.")
    return "You have solved an SVM with one feature."


@exercise("0.2")
def four_moves(lowest_value: Any) -> str:
    prices = np.array([1, 2, -3])
    parabolas = [np.polynomial.Polynomial([2 * a, -3 * a, 1]) for a in prices]
    places = [parabola.deriv().roots()[0] for parabola in parabolas]
    given = at_values(lowest_value, a=prices)
    expect(not close(given, places), "That is the best t. Now substitute it.")
    values = [parabola(t) for parabola, t in zip(parabolas, places, strict=True)]
    expect(close(given, values), "Solve for a zero derivative in t, then use subs.")
    return "These are the moves that derive the SVM's dual in chapter 4."


@exercise("0.3")
def first_solve(support: Any) -> str:
    data = datasets.running_example()
    given, before = set(support), set(solve(data.problem()).support)
    data.X[3] = 5, 5
    expect(given != before, "Those are the tour's. Move point 3, and solve again.")
    expect(
        given == set(solve(data.problem()).support),
        "Read .support from the solution. Points are numbered from 0.",
    )
    return "A point stops being a support vector when it leaves the band's edge."
