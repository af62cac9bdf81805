"""The exercises of chapter 12, kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmlib import kernels
from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.problem import Problem
from svmlib.solvers.methods import solve


@exercise("12.1")
def three_points(multipliers: Any, bias: Any) -> str:
    best = solve(Problem([-1, 0, 1], [1, -1, 1], kernel=kernels.Polynomial(2)))
    lam = np.array(multipliers, dtype=float).ravel()
    expect(len(lam) == 3, "Give one multiplier for each of the three points.")
    expect(lam.min() >= 0, "A multiplier is never negative: the sign is in yᵢ.")
    expect(close(lam[1], lam[0] + lam[2]), "These multipliers break Σ λᵢyᵢ = 0.")
    expect(
        close(lam, best.multipliers),
        "Feasible, but not the maximum. Check K: did you add the 1 before squaring?",
    )
    expect(close(bias, best.b), "λ is right. For b, use f(x) = y at the middle point.")
    return "Now expand f: it is a parabola, and the boundary is its two roots."


@exercise("12.2")
def product_features(features: Any) -> str:
    X = np.random.default_rng(0).uniform(-2, 2, (12, 2))
    Phi = np.column_stack([at_values(f, x0=X[:, 0], x1=X[:, 1]) for f in features])
    first, second = X @ X.T, np.outer(X[:, 0], X[:, 0]) + 4
    expect(
        not close(Phi @ Phi.T, first + second),
        "Features side by side give the sum of two kernels, not their product.",
    )
    expect(
        close(Phi @ Phi.T, first * second),
        "φ(x)ᵀφ(z) is not the kernel. Expand the product, and give each side the "
        "square root of each coefficient.",
    )
    return "The same recipe shows that any product of kernels is a kernel."


@exercise("12.3")
def identity_kernel(positive: Any, negative: Any, bias: Any) -> str:
    best = solve(Problem(np.eye(10), [1] * 3 + [-1] * 7, kernel="precomputed"))
    expect(min(positive, negative) >= 0, "A multiplier is never negative.")
    expect(close(3 * positive, 7 * negative), "These multipliers break Σ λᵢyᵢ = 0.")
    expect(
        close([positive, negative], best.multipliers[[0, -1]]),
        "Balanced, but not optimal. With K = I, what is f at a training point?",
    )
    expect(close(bias, best.b), "λ is right. For b, use f(x) = y at any point.")
    return "Away from its training points, this machine just names the larger class."


@exercise("12.4")
def sigmoid_counterexample(points: Any) -> str:
    x = np.array(points, dtype=float).ravel()
    expect(2 <= len(x) <= 100, "Give between 2 and 100 numbers.")
    expect(np.isfinite(x).all(), "The numbers must be finite.")
    eigenvalues = np.linalg.eigvalsh(np.tanh(np.outer(x, x)))
    expect(
        eigenvalues[0] < -1e-10 * eigenvalues[-1],
        "This matrix has no eigenvalue below zero, rounding apart. Try points of "
        "different sizes, one of them where tanh has levelled off.",
    )
    return "No feature map can have these inner products."


@exercise("12.5")
def distance_of_means(function: Callable[..., Any]) -> str:
    rng = np.random.default_rng(0)
    for positives in 4, 2:
        Phi = rng.normal(size=(8, 5))
        y = rng.permutation(np.where(np.arange(8) < positives, 1.0, -1.0))
        truth = np.linalg.norm(Phi[y > 0].mean(axis=0) - Phi[y < 0].mean(axis=0))
        answer = function(Phi @ Phi.T, y)
        expect(not close(answer, truth**2), "That is the square of the distance.")
        expect(
            close(answer, truth),
            "Write the difference of the means as Φᵀc. What is c?"
            if positives == 4
            else "Right for classes of equal size, but not for unequal ones.",
        )
    return "Lengths, distances and angles in feature space all follow from K."
