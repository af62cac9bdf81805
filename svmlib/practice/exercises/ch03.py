"""Checks for chapter 3: Lagrange multipliers, KKT and duality."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values

u, v, x, lam = sp.symbols("u v x lambda", real=True)


def _broken(
    f: sp.Expr, fences: Sequence[sp.Expr], at: dict, prices: Sequence[Any]
) -> list[str]:
    """The KKT conditions that a candidate breaks by more than a rounded decimal."""
    L = f + sum(price * g for price, g in zip(prices, fences, strict=True))
    g = np.array([fence.subs(at) for fence in fences], float)
    residuals = {
        "primal feasibility": g.max(),
        "dual feasibility": -min(prices),
        "complementary slackness": np.abs(g * np.array(prices, float)).max(),
        "stationarity": max(abs(L.diff(unknown).subs(at)) for unknown in at),
    }
    return [name for name, residual in residuals.items() if residual > 5e-3]


@exercise("3.1")
def two_fences(point: Any, prices: Any) -> str:
    expect(np.size(point) == np.size(prices) == 2, "Give two pairs of numbers.")
    at = dict(zip((u, v), point, strict=True))
    broken = _broken(u**2 + v**2, [5 - u - 2 * v, 2 - u], at, list(prices))
    expect(
        not broken,
        f"That breaks {' and '.join(broken)}. With L = f + λ₀g₀ + λ₁g₁, try each "
        "choice of active constraints until all four conditions hold.",
    )
    return "Both fences push, and the optimum is in the corner between them."


@exercise("3.2")
def dual_function(answer: Any) -> str:
    prices = np.arange(1, 8)
    given = at_values(answer, **{"lambda": prices, "lam": prices})
    L = u**2 + 2 * v**2 + lam * (3 - u - v)
    D = sp.lambdify(lam, L.subs(sp.solve([L.diff(u), L.diff(v)], [u, v])))
    expect(
        not close(given, D(-prices)),
        "Mind the sign: write the constraint as g ≤ 0 before you add λg.",
    )
    expect(close(given, D(prices)), "Set ∂L/∂u and ∂L/∂v to 0, and substitute in L.")
    return "It peaks at the road's multiplier, and its height there is p*."


@exercise("3.3")
def kkt_checker(satisfies_kkt: Any) -> str:
    for a, point, price in product((-1, 0, 1, 2), range(-1, 3), (-2, 0, 1, 2, 4)):
        broken = _broken(x**2, [a - x], {x: point}, [price])
        verdict = bool(satisfies_kkt(a, point, price))
        case = f"a = {a}, x = {point}, λ = {price}"
        expect(verdict or broken, f"You reject {case}, which meets every condition.")
        expect(
            not (verdict and broken),
            f"You accept {case}, which breaks {' and '.join(broken)}.",
        )
    return "It accepts the optimum for each fence, and nothing else."


@exercise("3.4")
def impostor(answer: Any) -> str:
    expect(np.size(answer) == 2, "Give a pair of numbers, (x, λ).")
    point, price = answer
    f, g = (x - 1) ** 2, 4 - x**2
    broken = _broken(f, [g], {x: point}, [price])
    expect(not broken, f"That breaks {' and '.join(broken)}. Sketch the feasible set.")
    lowest = min(f.subs(x, end) for end in sp.solve(g, x))
    expect(
        f.subs(x, point) > 2 * lowest,
        "That is the true optimum. The feasible set has another piece.",
    )
    return "Without convex constraints, KKT does not prove that a point is optimal."
