"""Hold an answer to the primal against an answer to the dual."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmlib.certificate import examine
from svmlib.display import Displayed, Table, number, vector
from svmlib.errors import InputError
from svmlib.gram import KernelGram, gram_of
from svmlib.problem import Problem
from svmlib.solution import describe_gap
from svmlib.tolerances import GAP, KKT, TIE


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayed):
    """The verdict of `compare`.

    `gap` is the relative duality gap between the primal's (w, b) and the dual's λ, and
    `faults` names whatever differs.
    """

    primal: Any
    dual: Any
    primal_objective: float
    dual_objective: float
    gap: float
    faults: tuple[str, ...]
    same_multipliers: bool

    @property
    def ok(self) -> bool:
        """Whether the two agree."""
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def _blocks(self) -> list[str | Table]:
        both = self.primal, self.dual
        rows: list[tuple[str, ...]] = [
            ("objective", number(self.primal_objective), number(self.dual_objective))
        ]
        if self.primal.problem.kernel is None:
            rows.append(("w", vector(self.primal.w), vector(self.dual.w)))
        rows.append(("b", number(self.primal.b, 1), number(self.dual.b, 1)))
        rows.append(("margin 2/‖w‖", *(number(s.approximate().margin) for s in both)))
        verdict = "agree" if self.ok else f"disagree on {', '.join(self.faults)}"
        blocks: list[str | Table] = [
            f"Primal and dual {verdict}.",
            Table(("", "primal", "dual"), rows),
            "Relative gap between the primal's (w, b) and the dual's λ: "
            f"{describe_gap(self.gap)}.",
        ]
        if self.ok and not self.same_multipliers:
            blocks.append(
                "Their multipliers differ, and both are optimal: λ is not unique."
            )
        return blocks


def compare(primal: Any, dual: Any) -> Comparison:
    """Whether two solutions of one problem agree, recomputed from the data.

    The first supplies (w, b) and the second λ. Multipliers that differ are no
    disagreement, since the optimal λ need not be unique.
    """
    if not all(hasattr(solution, "approximate") for solution in (primal, dual)):
        raise InputError("compare takes two solutions: compare(primal, dual).")
    first, second = primal.approximate(), dual.approximate()
    problem = first.problem
    _check_same_data(problem, second.problem)
    linear = first._w is not None and second._w is not None
    gram = gram_of(problem) if linear else KernelGram(problem)
    normal, other = (
        s._w if linear else problem.y * s.multipliers for s in (first, second)
    )
    # A huge C magnifies a margin of 1 - 1e-16; the slightest stretch takes that away.
    proof = min(
        (
            examine(gram, s * normal, s * first.b, second.multipliers)
            for s in (1, 1 + TIE)
        ),
        key=lambda proof: proof.gap,
    )
    margins = problem.y * second.decision_function(problem.X)
    allowed = KKT * (1 + np.abs(margins)) + 8 * proof.noise
    apart = np.abs(margins - proof.margins) > allowed
    # w is unique, but an objective that is off by e lets it move by √(2e).
    distance = (
        (normal - other) @ (normal - other) if linear else gram.square(normal - other)
    )
    checks = {
        "C": problem.C == second.problem.C,
        "the objective": proof.holds(2 * GAP),
        "w": distance <= 8 * (GAP * proof.primal + proof.allowance),
        "the values of f": not apart.any(),
    }
    difference = np.abs(first.multipliers - second.multipliers).max()
    return Comparison(
        primal,
        dual,
        proof.primal,
        proof.dual,
        proof.gap,
        faults=tuple(name for name, holds in checks.items() if not holds),
        same_multipliers=bool(difference <= KKT * first.multipliers.max()),
    )


def _check_same_data(one: Problem, other: Problem) -> None:
    same = {
        "points": np.array_equal(one.X, other.X),
        "labels": np.array_equal(one.y, other.y),
        "kernels": one.kernel == other.kernel,
    }
    for name, holds in same.items():
        if not holds:
            raise InputError(f"These solve different problems: their {name} differ.")
