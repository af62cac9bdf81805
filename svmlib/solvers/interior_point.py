"""The primal-dual interior-point method, with Mehrotra's predictor and corrector.

With A = [YX, y] and u = (w, b), Newton's method is applied to the KKT conditions

    w = (YX)ᵀλ,   yᵀλ = 0,   λ + μ = C,   Au + ξ - 1 = s,   λᵢsᵢ = μᵢξᵢ = τ

while τ falls to zero, and (s, ξ, λ, μ) stay positive. Eliminating these four leaves
d + 1 equations for the step in u, so an iteration costs O(nd²). A hard margin has no ξ
and no μ. With a kernel, X is a square root of its matrix.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from svmlib.gram import Gram, LinearGram
from svmlib.inputs import Array
from svmlib.solvers.loop import State
from svmlib.tolerances import EPS

TO_THE_WALL = 0.995  # the share of the way to the boundary that a step may go


def interior_point(gram: Gram) -> Iterator[State]:
    """Iterates whose details are `s`, `xi`, `mu` and `tau`, the mean product."""
    problem = gram.problem
    y, A = problem.y, np.empty((gram.features.shape[1] + 1, problem.n))
    A[:-1], A[-1] = gram.features.T, 1
    A *= y  # Stored as Aᵀ, whose long rows suit the processor.
    u, slacks, prices = _start(gram, len(A))
    while True:
        margins, tau = u @ A, float(np.vdot(slacks, prices)) / slacks.size
        details = {"s": slacks[0], "tau": tau}
        if not problem.is_hard:
            details |= {"xi": slacks[1], "mu": prices[1]}
        lam = np.minimum(prices[0], problem.bounds)
        if isinstance(gram, LinearGram):
            yield State(lam, y * margins - u[-1], gram.widen(u[:-1]), u[-1], details)
        else:
            yield State(lam, details=details)
        if tau * slacks.size <= EPS * prices[0].sum():
            return
        try:
            du, d_slacks, d_prices = _predict_and_correct(
                A, u, margins, slacks, prices, tau
            )
        except LinAlgError:
            return
        length = min(1, TO_THE_WALL * _room(slacks, d_slacks, prices, d_prices))
        u = u + length * du
        slacks, prices = slacks + length * d_slacks, prices + length * d_prices


def _start(gram: Gram, unknowns: int) -> tuple[Array, Array, Array]:
    """u = 0, the slacks (s, ξ) and their prices (λ, μ), with yᵀλ = 0."""
    y, bounds = gram.problem.y, gram.problem.bounds
    if gram.problem.is_hard:
        bounds = np.full(len(y), 1 / (gram.diagonal.mean() or 1))
    positive, negative = bounds[y > 0].sum(), bounds[y < 0].sum()
    lam = bounds * min(positive, negative) / np.where(y > 0, positive, negative) / 2
    prices = np.array([lam] if gram.problem.is_hard else [lam, bounds - lam])
    return np.zeros(unknowns), np.ones_like(prices), prices


def _predict_and_correct(
    A: Array, u: Array, margins: Array, slacks: Array, prices: Array, tau: float
) -> tuple[Array, Array, Array]:
    """Two Newton steps that share one factorisation; the second is the one to take."""
    sign = np.array([1.0, -1.0])[: len(slacks)]  # Δμ = -Δλ
    ratios = slacks / prices
    weights = 1 / ratios.sum(axis=0)
    scaled = A * np.sqrt(weights)
    system = scaled @ scaled.T
    system[np.diag_indices(len(u) - 1)] += 1
    system[np.diag_indices(len(u))] *= 1 + 4 * EPS  # in case features repeat
    factor = cho_factor(system, check_finite=False)
    pull = A @ prices[0] - np.append(u[:-1], 0)

    def newton(aim: Array) -> tuple[Array, Array, Array]:
        """The step towards the slacks `aim`, which are the wanted products / prices."""
        shortfall = 1 - margins + sign @ aim
        du = cho_solve(factor, pull + A @ (weights * shortfall), check_finite=False)
        d_prices = sign[:, None] * (weights * (shortfall - du @ A))
        return du, aim - slacks - ratios * d_prices, d_prices

    _, d_slacks, d_prices = newton(np.zeros_like(slacks))
    length = min(1, _room(slacks, d_slacks, prices, d_prices))
    reached = (
        np.vdot(slacks + length * d_slacks, prices + length * d_prices) / slacks.size
    )
    return newton((tau * (reached / tau) ** 3 - d_slacks * d_prices) / prices)


def _room(slacks: Array, d_slacks: Array, prices: Array, d_prices: Array) -> float:
    """The length of step at which the first slack or price would reach zero."""
    fastest = -min((d_slacks / slacks).min(), (d_prices / prices).min())
    return float(1 / fastest) if fastest > 0 else np.inf
