"""The primal and the dual as two cvxpy programmes, neither of which knows the other.

Both are posed on centred points, in units that put the multipliers near 1:
multiplying the points by √unit and dividing C by unit just divides λ by unit.
"""

import warnings
from collections.abc import Callable

import cvxpy as cp
import numpy as np

from svmlib import tolerances
from svmlib.errors import NotConvergedError, TooLargeError
from svmlib.gram import Gram, LinearGram, gram_of
from svmlib.inputs import Array
from svmlib.problem import Problem, require_problem
from svmlib.solution import Solution
from svmlib.solvers.finish import finish
from svmlib.solvers.loop import State, measure
from svmlib.solvers.separability import require_separable

Answer = tuple[Array, Array] | None  # λ and w
Programme = Callable[[Array, Array, Array | None], Answer]


def solve_primal(problem: Problem) -> Solution:
    """Minimise ½‖w‖² + C Σ ξᵢ subject to yᵢ(wᵀxᵢ + b) ≥ 1 - ξᵢ and ξᵢ ≥ 0.

    λ is read from the constraints. With a kernel, the points are the rows of a square
    root of its matrix. `record` holds the answer as cvxpy gave it.
    """
    return _solve(problem, _primal, "primal")


def solve_dual(problem: Problem) -> Solution:
    """Maximise Σ λᵢ - ½ λᵀQλ subject to yᵀλ = 0 and 0 ≤ λᵢ ≤ C.

    w and b are recovered from λ. `record` holds the answer as cvxpy gave it.
    """
    return _solve(problem, _dual, "dual")


def _primal(X: Array, y: Array, C: Array | None) -> Answer:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    objective, margins = cp.sum_squares(w) / 2, cp.multiply(y, X @ w + b)
    if C is None:
        constraint = margins >= 1
    else:
        xi = cp.Variable(len(y), nonneg=True)
        objective, constraint = objective + C @ xi, margins >= 1 - xi
    solved = _run(cp.Problem(cp.Minimize(objective), [constraint]))
    return (np.asarray(constraint.dual_value), np.asarray(w.value)) if solved else None


def _dual(X: Array, y: Array, C: Array | None) -> Answer:
    lam, Z = cp.Variable(len(y), nonneg=True), y[:, None] * X
    objective = cp.sum(lam) - cp.sum_squares(Z.T @ lam) / 2  # λᵀQλ, as Q = ZZᵀ
    constraints = [y @ lam == 0] + ([] if C is None else [lam <= C])
    solved = _run(cp.Problem(cp.Maximize(objective), constraints))
    return (np.asarray(lam.value), Z.T @ lam.value) if solved else None


def _run(programme: cp.Problem) -> bool:
    """Whether Clarabel gave an answer. How good it is, the duality gap will say."""
    accuracy = dict.fromkeys(("tol_gap_abs", "tol_gap_rel", "tol_feas"), tolerances.TIE)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            programme.solve(solver=cp.CLARABEL, equilibrate_enable=False, **accuracy)
        except cp.SolverError:
            return False
    return programme.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE, cp.USER_LIMIT)


def _solve(problem: Problem, programme: Programme, name: str) -> Solution:
    require_problem(problem)
    gram = gram_of(problem)
    _check_size(gram, name)
    require_separable(gram)
    y, X = problem.y, gram.features
    if problem.C == 0:
        return finish(gram, np.zeros(problem.n), None, name)
    X = X if X.shape[1] else np.zeros((problem.n, 1))
    best = None
    for unit in _units(gram):
        C = None if problem.is_hard else problem.bounds / unit
        if (answer := programme(X * np.sqrt(unit), y, C)) is None:
            continue
        lam = np.clip(unit * answer[0], 0, problem.bounds)
        w = np.sqrt(unit) * answer[1]
        state = State(lam, w=gram.widen(w) if isinstance(gram, LinearGram) else None)
        raw = measure(gram, state, 0)
        if best is None or (raw.gap, -raw.dual) < (best.gap, -best.dual):
            best = raw
        if best.gap <= tolerances.NEARLY_OPTIMAL:
            break
    if best is None:
        raise NotConvergedError(
            f"cvxpy could not solve the {name} in any units. Standardise the "
            "features, or use svmlib.solve.",
            measure(gram, State(np.zeros(problem.n)), 0),
        )
    return finish(gram, best.multipliers, best.w, name, (best,))


def _units(gram: Gram) -> list[float]:
    """Guesses at the size of the multipliers, the likeliest first."""
    natural = 1 / ((gram.features**2).sum(axis=1).mean() or 1)
    guesses = [min(natural * 1e4**k, gram.problem.C) for k in range(7)]
    return list(dict.fromkeys(guesses))


def _check_size(gram: Gram, name: str) -> None:
    if isinstance(gram, LinearGram):
        size, limit, of = gram.X.size, tolerances.MAX_CVXPY_VALUES, "feature values"
    else:
        size, limit, of = (
            gram.problem.n,
            tolerances.MAX_CVXPY_KERNEL_ROWS,
            "points with a kernel",
        )
    if size > limit:
        raise TooLargeError(
            f"solve_{name} takes at most {limit:,} {of}, not {size:,}. "
            "Use svmlib.solve."
        )
