"""Checks for chapter 1: hyperplanes."""

from typing import Any

import numpy as np

from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values


@exercise("1.1")
def distance_and_foot(distance: Any, nearest: Any) -> str:
    w, b, x = np.array([2, -1, 2]), -3, np.array([1, 4, -2])
    score, length = w @ x + b, np.linalg.norm(w)
    expect(not close(distance, score), "That is the score. Turn it into a distance.")
    expect(not close(distance, -score / length), "Keep the sign: which side is x on?")
    expect(close(distance, score / length), "Divide the score by ‖w‖, not its square.")
    expect(np.size(np.array(nearest)) == 3, "The nearest point has three coordinates.")
    step = np.array(nearest, float).ravel() - x
    expect(
        abs(w @ step + score) < 0.02,
        "The distance is right, but your point is not on the plane: find its score.",
    )
    expect(
        close(step, -score * w / length**2),
        "Your point is on the plane, but the shortest way there is parallel to w.",
    )
    return "The foot is x minus the signed distance times the unit normal."


@exercise("1.2")
def band_width(width: Any) -> str:
    w_0, w_1, c = np.array([[3, -1, 2], [4, 2, -7], [1, 3, 5]])
    given = at_values(width, w_0=w_0, w_1=w_1, c=c, b=[2, -3, 1])
    half = c / np.hypot(w_0, w_1)
    expect(not close(given, half), "That reaches only from f = 0 to one of the lines.")
    expect(close(given, 2 * half), "What is the signed distance where the score is c?")
    return "The shorter w is, the wider the band."


@exercise("1.3")
def mirror(reflect: Any) -> str:
    rng = np.random.default_rng(0)
    for d in 2, 5:
        X, w, b = rng.normal(size=(4, d)), 3 * rng.normal(size=d), 1.5
        images = np.asarray(reflect(X.copy(), w.copy(), b), dtype=float)
        expect(images.shape == X.shape, "Return one row for each row of X.")
        expect(
            not np.allclose(images @ w + b, 0),
            "Those are the feet of the perpendiculars. A mirror image is as far again.",
        )
        expect(
            close(images @ w + b, -(X @ w + b)),
            "An image has the opposite score. Did you use b, and divide by ‖w‖ twice?",
        )
        moves = images - X
        expect(
            close(moves, np.outer(moves @ w, w) / (w @ w)),
            "The scores are right, but each point must move parallel to w.",
        )
    return "Each point keeps its foot, and its signed distance changes sign."
