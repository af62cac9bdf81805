"""The exercises of chapter 7, interior point."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values


@exercise("7.1")
def strength_for_a_gap(answer: Any) -> str:
    n, gap = 500, 0.001
    expect(not close(answer, gap / n), "Each point has two products: λᵢsᵢ and μᵢξᵢ.")
    expect(close(answer, gap / (2 * n)), "The gap is the sum of all the products.")
    return "More points need a weaker barrier for the same gap."


@exercise("7.2")
def hard_weight(answer: Any) -> str:
    lam, s = np.array([2, 3, 0.5]), np.array([5, 0.25, 7])
    given = at_values(answer, lambda_i=lam, s_i=s)
    expect(not close(given, -lam / s), "Mind the sign: Δλᵢ = θᵢ(hᵢ - Δmᵢ).")
    expect(
        close(given, lam / s),
        "The tangent of a product has two terms. Replace Δsᵢ in it, and solve for Δλᵢ.",
    )
    return "It is huge on the margin, where sᵢ vanishes, and tiny off it."


@exercise("7.3")
def summit(answer: Callable[[float], Any]) -> str:
    C = 1 / 4
    for tau in 1, 0.1, 0.001:
        t = float(answer(tau))
        expect(0 < t < C, f"For τ = {tau}, your t is not strictly between the walls.")
        expect(
            close(2 - 4 * t + 2 * tau / t, 2 * tau / (C - t)),
            f"For τ = {tau}, the slope is not zero at your t. There are four "
            "logarithms: two walls for each of two multipliers.",
        )
    return "The summit starts in the middle of the box and ends on the wall at C."
