"""Judge anyone's candidate: the KKT conditions, and primal against dual."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmlib import inputs
from svmlib.display import Displayed, Table, listing, number
from svmlib.errors import InputError
from svmlib.gram import KernelGram, LinearGram
from svmlib.inputs import Array
from svmlib.problem import Problem
from svmlib.solution import Kind, kind_of
from svmlib.tolerances import KKT, ROUNDING

MAX_POINTS_SHOWN = 12


@dataclass(frozen=True)
class Condition:
    """One KKT condition: its largest residual, and the points that break it."""

    name: str
    formula: str
    residual: Any
    ok: bool
    points: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class KKTReport(Displayed):
    """The verdict of `check_kkt`. `report[name]` is one of its `conditions`.

    `margins` holds yᵢf(xᵢ), and `kinds` each point's `Kind`, or None where the point
    breaks a condition.
    """

    problem: Problem
    conditions: tuple[Condition, ...]
    margins: Array
    slack: Array
    multipliers: Array
    kinds: tuple[Kind | None, ...]
    exact: bool
    tolerance: float

    @property
    def ok(self) -> bool:
        """Whether every condition holds, which proves the candidate optimal."""
        return all(condition.ok for condition in self.conditions)

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> Condition:
        return {condition.name: condition for condition in self.conditions}[name]

    def _blocks(self) -> list[str | Table]:
        how = (
            "exactly"
            if self.exact
            else f"to a relative tolerance of {self.tolerance:g}"
        )
        failed = ", ".join(c.name for c in self.conditions if not c.ok)
        verdict = f"Not optimal. Broken: {failed}." if failed else f"KKT holds {how}."
        rows = [
            (
                c.name,
                c.formula,
                "≈ 0" if c.ok and not self.exact else number(c.residual),
                "✓"
                if c.ok
                else "✗" + f" at point {listing(c.points)}" * bool(c.points),
            )
            for c in self.conditions
        ]
        header = ("condition", "formula", "residual", "holds")
        return [verdict, Table(header, rows), *self._by_point()]

    def _by_point(self) -> list[str | Table]:
        groups = {kind: [] for kind in (None, *Kind)}  # type: dict[Any, list[int]]
        for i, kind in enumerate(self.kinds):
            groups[kind].append(i)
        # Points that break a condition come first, then the kinds take turns.
        turns = [
            (k * bool(kind), i)
            for kind in groups
            for k, i in enumerate(groups[kind], 1)
        ]
        shown = sorted(i for _, i in sorted(turns)[:MAX_POINTS_SHOWN])
        rows = [
            (
                i,
                f"{self.problem.y[i]:+.0f}",
                number(self.margins[i], scale=1),
                number(self.slack[i], scale=1),
                number(self.multipliers[i]),
                self.kinds[i] or "breaks a condition",
            )
            for i in shown
        ]
        table = Table(("point", "y", "y·f", "ξ", "λ", "kind"), rows)
        if len(shown) == self.problem.n:
            return [table]
        counts = [f"{k or 'broken'}: {len(v):,}" for k, v in groups.items() if v]
        return [
            table,
            f"{len(shown)} of {self.problem.n:,} points. {'; '.join(counts)}.",
        ]


def check_kkt(
    problem: Problem, w: Any, b: Any, multipliers: Any, tolerance: float = KKT
) -> KKTReport:
    """Check each KKT condition at a candidate (w, b, λ), with ξᵢ = max(0, 1 - yᵢf(xᵢ)).

    If the candidate is given in integers and fractions, the check is exact and has no
    tolerance. With a kernel, pass None for w.
    """
    if (w is None) != (problem.kernel is not None):
        raise InputError("Pass w for a linear problem, and None for w with a kernel.")
    if not 0 <= tolerance < 1:
        raise InputError(f"tolerance must be at least 0 and below 1, not {tolerance}.")
    given = {
        "w": [] if w is None else inputs.as_vector(w, "w", problem.d, "features"),
        "b": inputs.as_vector(b, "b", 1, "hyperplane"),
        "multipliers": inputs.as_vector(
            multipliers, "multipliers", problem.n, "points"
        ),
    }
    w, (b,), lam = (inputs.as_floats(value, name) for name, value in given.items())
    exact = problem.is_rational and all(map(inputs.is_exact, given.values()))
    data: Any = problem.exact if exact else problem
    if exact:
        w, (b,), lam = map(inputs.as_fractions, given.values())
    tol: Any = 0 if exact else tolerance
    signed, bounds = data.y * lam, data.bounds
    total = np.abs(lam).sum()
    gram = (
        LinearGram(problem, problem.X)
        if problem.kernel is None
        else KernelGram(problem)
    )

    if problem.kernel is None:
        scores, square = data.X @ w, w @ w
    else:
        scores = data.gram() @ signed if exact else gram.scores(signed)
        square = signed @ scores
    margins = data.y * (scores + b)
    off, small = 0, 0  # how far a margin may be from 1, and a multiplier from 0
    if not exact:
        normal = w if problem.kernel is None else signed
        off = tol + 4 * (gram.noise(normal) + ROUNDING * abs(b))
        small = tol * min(
            np.abs(lam).max(), max(square, 1 / (gram.diagonal.max() or 1))
        )
    short = margins < 1 - off
    slack = np.where(short & (not problem.is_hard), 1 - margins, 0 * lam)

    def each(name: str, formula: str, residuals: Array, broken: Array) -> Condition:
        points = tuple(np.flatnonzero(broken).tolist())
        residual = np.abs(residuals[broken]).max(initial=0)
        return Condition(name, formula, residual, not points, points)

    balanced = bool(abs(signed.sum()) <= tol * total)
    conditions = [
        Condition("stationarity in b", "Σ λᵢyᵢ = 0", abs(signed.sum()), balanced),
        each("dual feasibility", "λᵢ ≥ 0", lam, lam < -small),
    ]
    if isinstance(gram, LinearGram):
        # Where Σ λᵢyᵢ = 0 the origin is free, and a near one keeps more digits.
        X = gram.points if balanced and not exact else data.X
        residuals = np.abs(w - signed @ X)
        blur = (
            0 if exact else 4 * ROUNDING * np.abs(lam) @ np.abs(problem.X).max(axis=1)
        )
        ok = bool(residuals.max() <= tol * np.abs(w).max() + blur)
        conditions.insert(
            0, Condition("stationarity in w", "w = Σ λᵢyᵢxᵢ", residuals.max(), ok)
        )
    pulling = np.abs(lam) > small
    if problem.is_hard:
        loose = pulling & (np.abs(margins - 1) > off)
        conditions += [
            each("primal feasibility", "yᵢf(xᵢ) ≥ 1", 1 - margins, short),
            each(
                "complementary slackness",
                "λᵢ(yᵢf(xᵢ) - 1) = 0",
                lam * (margins - 1),
                loose,
            ),
        ]
        at_bound = np.zeros(problem.n, bool)
    else:
        at_bound = np.abs(bounds - lam) <= tol * bounds
        loose = pulling & (margins > 1 + off)
        conditions += [
            each("upper bound", "λᵢ ≤ C", lam - bounds, (lam > bounds) & ~at_bound),
            each(
                "complementary slackness",
                "λᵢ(yᵢf(xᵢ) - 1 + ξᵢ) = 0",
                lam * (margins - 1),
                loose,
            ),
            each(
                "slack only at C",
                "(C - λᵢ)ξᵢ = 0",
                (bounds - lam) * slack,
                short & ~at_bound,
            ),
        ]
    broken = {i for condition in conditions for i in condition.points}
    tidy = np.where(at_bound, bounds, np.where(pulling, lam, 0))
    points = zip(margins, tidy, bounds, np.broadcast_to(off, problem.n), strict=True)
    kinds = tuple(None if i in broken else kind_of(*p) for i, p in enumerate(points))
    return KKTReport(problem, tuple(conditions), margins, slack, lam, kinds, exact, tol)
