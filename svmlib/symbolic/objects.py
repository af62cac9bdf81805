"""The pieces that formulas are made of: sympy's matrices, and the few that it lacks."""

from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from svmlib.errors import InputError


class Vector(sp.MatrixSymbol):
    """A column of symbols, whose entry `v[i]` may have a symbolic index."""

    def __getitem__(self, key: Any) -> sp.Expr:
        return super().__getitem__(key if isinstance(key, tuple) else (key, 0))


class Labels(Vector):
    """A vector whose entries are +1 or -1, so that each one squares to 1."""


class Symmetric(sp.MatrixSymbol):
    """A square matrix that equals its transpose."""

    def _eval_transpose(self) -> "Symmetric":
        return self


class Row(sp.MatrixExpr):
    """`Row(X, i)` is x_i: row i of X, written as a column vector."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[0].cols, sp.S.One

    def _entry(self, k: sp.Expr, _: sp.Expr, **hints: Any) -> sp.Expr:
        return self.args[0][self.args[1], k]


class Norm(sp.Expr):
    """`Norm(v)` is the Euclidean length of the vector v, a scalar."""

    is_commutative = True
    is_nonnegative = True


class MatrixSum(sp.MatrixExpr):
    """A sum of vectors or matrices over an index; `total` makes one."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[0].shape

    @property
    def free_symbols(self) -> set[sp.Basic]:
        term, index, size = self.args
        return (term.free_symbols - {index}) | size.free_symbols

    def _entry(self, i: sp.Expr, j: sp.Expr, **hints: Any) -> sp.Expr:
        return MatrixElement(self, i, j)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> "MatrixSum | None":
        return self if old == self.args[1] else None  # the index is the sum's own


@dataclass(frozen=True)
class Relation:
    """A chain such as 0 <= x <= 1, entry by entry; `eq`, `le` and `ge` make one."""

    sign: str
    sides: tuple[Any, ...]


def sizes(names: str) -> Any:
    """Return symbols for sizes: `n, d = sizes("n d")`."""
    return sp.symbols(names, integer=True, positive=True)


def indices(names: str) -> Any:
    """Return symbols that number points or features: `i, j = indices("i j")`."""
    return sp.symbols(names, integer=True, nonnegative=True)


def vector(name: str, size: Any) -> Vector:
    """Return a column of unknowns. One of size 1 serves as a scalar among matrices."""
    return Vector(name, size, 1)


def ones(size: Any) -> sp.OneMatrix:
    """Return the column whose entries are all 1."""
    return sp.OneMatrix(size, 1)


def shape(expr: sp.Basic) -> tuple[sp.Expr, sp.Expr]:
    """Return the rows and columns of a formula. A scalar has one of each."""
    rows, columns = expr.shape if expr.is_Matrix else (1, 1)
    return sp.S(rows), sp.S(columns)


def sizes_of(matrix: sp.Basic) -> tuple[sp.Expr, ...]:
    """Return a matrix's rows and columns, and its number of terms if it is a sum."""
    return shape(matrix) + (matrix.args[2:] if isinstance(matrix, MatrixSum) else ())


def scalar(expr: Any) -> sp.Expr:
    """Return a 1×1 product as a scalar, to divide by or to add to other scalars."""
    if shape(expr) != (1, 1):
        raise InputError(f"Only a 1×1 matrix is a scalar; {expr} is {shape(expr)}.")
    if isinstance(expr, sp.MatMul):
        number, matrices = expr.as_coeff_matrices()
        return number * sp.Trace(sp.MatMul(*matrices) if matrices[1:] else matrices[0])
    return sp.Trace(expr) if expr.is_Matrix else expr


def entry(expr: sp.MatrixExpr, i: Any, j: Any = 0) -> sp.Expr:
    """Return one entry of a matrix formula, without multiplying the formula out."""
    return MatrixElement(expr, i, j)


def total(term: Any, index: sp.Symbol, size: Any) -> sp.Expr:
    """Return the sum of a scalar or a vector over index = 0, ..., size - 1."""
    term = sp.sympify(term, strict=True)
    if shape(term) == (1, 1):
        return sp.Sum(scalar(term), (index, 0, size - 1))
    return MatrixSum(term, index, size)


def eq(*sides: Any) -> Relation:
    """Return the statement a = b, for `show` and `show_problem`."""
    return Relation("=", sides)


def le(*sides: Any) -> Relation:
    """Return the statement a <= b, or a <= b <= c, for `show` and `show_problem`."""
    return Relation("≤", sides)


def lt(*sides: Any) -> Relation:
    """Return the statement a < b, or a < b < c, for `show` and `show_problem`."""
    return Relation("<", sides)


def ge(*sides: Any) -> Relation:
    """Return the statement a >= b, for `show` and `show_problem`."""
    return Relation("≥", sides)
