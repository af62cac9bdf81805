"""Proof helpers for the notebooks. They check and display; the notebooks derive.

    n, d = sizes("n d")
    Z, lam = sp.MatrixSymbol("Z", n, d), vector("lambda", n)
    prove_nonnegative(lam.T * Z * Z.T * lam, Norm(Z.T * lam) ** 2)

Symbols and matrices are real. A claim that cannot be proved raises `ProofError`.
"""

from svmlib.symbolic.objects import (
    Labels,
    Norm,
    Row,
    Symmetric,
    entry,
    eq,
    ge,
    indices,
    le,
    lt,
    ones,
    scalar,
    sizes,
    total,
    vector,
)
from svmlib.symbolic.printing import latex, text
from svmlib.symbolic.proofs import (
    ProofError,
    holds,
    multiply_out,
    prove,
    prove_nonnegative,
)
from svmlib.symbolic.showing import show, show_problem
from svmlib.symbolic.values import evaluate, satisfied, write_out

__all__ = [
    "Labels",
    "Norm",
    "ProofError",
    "Row",
    "Symmetric",
    "entry",
    "eq",
    "evaluate",
    "ge",
    "holds",
    "indices",
    "latex",
    "le",
    "lt",
    "multiply_out",
    "ones",
    "prove",
    "prove_nonnegative",
    "satisfied",
    "scalar",
    "show",
    "show_problem",
    "sizes",
    "text",
    "total",
    "vector",
    "write_out",
]
