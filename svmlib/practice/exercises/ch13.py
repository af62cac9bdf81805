"""The exercises of chapter 13, many classes."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import brentq

from svmlib import datasets, kernels
from svmlib.estimator import SVC
from svmlib.practice.feedback import close, exercise, expect
from svmlib.problem import Problem
from svmlib.solvers.methods import solve


@exercise("13.1")
def alphabet(machines: Any, images: Any, votes: Any) -> str:
    labels = np.repeat(np.arange(26), 100)
    pairs = list(combinations(range(26), 2))
    expect(machines != 2 * len(pairs), "A against B is the same as B against A.")
    expect(machines == len(pairs), "There is one machine for each pair of letters.")
    expect(
        images == np.isin(labels, pairs[0]).sum(),
        "A machine sees all the images of its two letters, and no others.",
    )
    expect(
        votes == sum(0 in pair for pair in pairs),
        "A letter can get a vote only from a machine that knows it.",
    )
    return "Most of the machines know nothing of the true letter, yet it can still win."


@exercise("13.2")
def triangle_of_ties(corners: Any) -> str:
    X = np.vstack([datasets.running_example().X, [6, 1], [6, 3]])
    model = SVC(C=np.inf, kernel="linear").fit(X, list("RRRSSSTT"))
    given = np.array(corners, dtype=float).squeeze()
    expect(given.shape == (3, 2), "Give three points, each with two coordinates.")
    on_line = np.abs(given @ model.coef_.T + model.intercept_) < 0.02
    for i, lines in enumerate(on_line):
        expect(lines.sum() == 2, f"Your corner {i} is not on two of the boundaries.")
    expect(len(np.unique(on_line, axis=0)) == 3, "Two of your corners are the same.")
    return "Inside this triangle the three duels go round in a circle."


@exercise("13.3")
def knockout(function: Callable[..., Any]) -> str:
    classes = list("ABCD")
    for winners in product(*combinations(classes, 2)):  # every possible tournament
        _play(function, classes, winners)
    return "Right on every tournament of four classes, with three duels instead of six."


def _play(function: Callable[..., Any], classes: list[str], winners: Any) -> None:
    results = dict(zip(combinations(classes, 2), winners, strict=True))
    played = []

    def duel(*pair: str) -> str:
        played.append(pair)
        return results[min(pair), max(pair)]

    champion = function(list(classes), duel)
    expect(len(played) == len(classes) - 1, "A knockout of k classes has k - 1 duels.")
    expect(
        champion == reduce(duel, classes),
        "Return the last champion. Each challenger meets the winner of the last duel.",
    )


@exercise("13.4")
def unmasked(radius: Any) -> str:
    middle, right = (
        solve(Problem([-1, 0, 1], y, kernel=kernels.Polynomial(2))).decision_function
        for y in ([-1, 1, -1], [-1, -1, 1])
    )
    expect(
        not close(radius, brentq(lambda x: middle(x)[0], 0, 1)),
        "That is where S stops saying yes. It wins while its score is the largest.",
    )
    expect(
        close(radius, brentq(lambda x: (middle(x) - right(x))[0], 0, 1)),
        "Find the positive x at which the scores of S and T are equal.",
    )
    return "A score that can bend can be highest in the middle."
