"""Write any entry of a formula in one standard form, whatever its sizes.

A matrix product is a sum over an index, so every entry of a matrix formula, like
every Σ form, is a polynomial in sums of products of entries. Multiply those out, split
each sum into independent sums and rename the indices in a fixed way: formulas that
differ only by the rules of matrix algebra then become the same sympy expression.
Every step keeps the value, so equal standard forms are a proof.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby, permutations, product
from typing import Any

import sympy as sp
from sympy.core.function import Application
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import BooleanFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from svmlib.errors import InputError
from svmlib.symbolic.objects import (
    Labels,
    MatrixSum,
    Norm,
    Row,
    Symmetric,
    shape,
    sizes_of,
)

ZERO = sp.S.Zero
POINTWISE = (sp.Pow, Application, Relational, BooleanFunction, ExprCondPair)
Bound = Mapping[sp.Symbol, sp.Expr]


class Entry(sp.Function):
    """`Entry(A, i, j)`: a real number about which nothing else is known."""

    is_real = True

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0].name}{list(self.args[1:])}"


class Sign(Entry):
    """An entry that is +1 or -1."""

    is_nonzero = True

    def _eval_power(self, exponent: sp.Expr) -> sp.Expr | None:
        if exponent.is_Integer:
            return self if exponent.is_odd else sp.S.One
        return None

    def _eval_Abs(self) -> sp.Expr:
        return sp.S.One


class Mirrored(Entry):
    """An entry of a symmetric matrix: its two indices are kept in order."""

    @classmethod
    def eval(cls, name: sp.Symbol, *place: sp.Expr) -> "Mirrored | None":
        ordered = tuple(sorted(place, key=sp.default_sort_key))
        return None if place == ordered else cls(name, *ordered)


class Total(sp.Function):
    """`Total(term, index, size, index, size, ...)`: a sum in standard form."""

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_is_nonnegative(self) -> bool | None:
        return self.args[0].is_nonnegative or None


class Summed(sp.Function):
    """A factor `Summed(k)` marks its term as summed over k, until the sum is closed."""


def depth(expr: sp.Basic) -> int:
    """Count how deeply closed sums are nested, so that each level has its own names."""
    return isinstance(expr, Total) + max(map(depth, expr.args), default=0)


def orders(term: sp.Expr, over: set[sp.Basic]) -> Iterator[list[sp.Basic]]:
    """Yield the indices sorted by the part that they play, with ties in every order."""

    def part(index: sp.Basic) -> str:
        anonymous = {k: sp.Symbol("this" if k == index else "other") for k in over}
        factors = (f for f in sp.Mul.make_args(term) if f.has(index))
        return str(sorted(str(f.xreplace(anonymous)) for f in factors))

    ties = [permutations(tied) for _, tied in groupby(sorted(over, key=part), part)]
    for choice in product(*ties):
        yield [index for tied in choice for index in tied]


class Entries:
    """Puts entries in standard form, replacing each key of `given` by its value."""

    def __init__(self, given: Mapping[sp.Basic, sp.Basic]) -> None:
        self.given = dict(given)
        self.ranges: dict[sp.Basic, sp.Expr] = {}
        self.inverses: dict[sp.Basic, sp.Dummy] = {}

    def index(self, size: sp.Expr, name: str = "k") -> sp.Dummy:
        """Return a new index that runs from 0 to size - 1."""
        index = sp.Dummy(name, integer=True, nonnegative=True)
        self.ranges[index] = size
        return index

    def every(self, size: sp.Expr, name: str) -> list[sp.Expr]:
        """Return each index below a size that is a number, or else a general index."""
        if size.is_Integer:
            return [sp.Integer(k) for k in range(size)]
        return [self.index(size, name)]

    def standard(
        self, expr: sp.Basic, i: Any = ZERO, j: Any = ZERO, bound: Bound | None = None
    ) -> sp.Expr:
        """Return entry (i, j) in standard form. A scalar is its own entry (0, 0)."""
        opened = self._open(expr, i, j, bound or {})
        if not isinstance(opened, sp.Expr) or not opened.has(Summed, sp.KroneckerDelta):
            return opened
        return sp.Add(*map(self._close, sp.Add.make_args(sp.expand(opened))))

    def _sum(self, size: sp.Expr, term: Any) -> sp.Expr:
        if size.is_Integer:
            return sp.Add(*map(term, self.every(size, "k")))
        k = self.index(size)
        return Summed(k) * term(k)

    def _open(self, expr: sp.Basic, i: Any, j: Any, bound: Bound) -> sp.Expr:
        """Return entry (i, j) with its sums marked. `bound` renames summed indices."""
        if expr in bound:
            return bound[expr]
        if expr in self.given and not expr.has(*bound):
            value = self.given.pop(expr)  # put aside, in case the value mentions it
            opened = ZERO if value == 0 else self._open(value, i, j, {})
            self.given[expr] = value
            return opened
        if expr.is_Matrix and sp.Tuple(*sizes_of(expr)).has(*bound):
            raise InputError(f"The size of {expr} depends on a sum's index.")
        if expr.is_Matrix:
            return self._matrix(expr, i, j, bound)
        return self._scalar(expr, bound)

    def _matrix(self, expr: sp.Basic, i: Any, j: Any, bound: Bound) -> sp.Expr:
        def at(part: sp.Basic, row: Any = i, column: Any = j) -> sp.Expr:
            return self._open(part, row, column, bound)

        def chain(factors: list[sp.Basic], row: Any) -> sp.Expr:
            first, *rest = self._regrouped(factors, bound)
            if not rest:
                return at(first, row)
            inner = shape(first)[1]
            return self._sum(inner, lambda k: at(first, row, k) * chain(rest, k))

        match expr:
            case sp.MatrixSymbol():
                place = [
                    k for k, size in zip((i, j), expr.shape, strict=True) if size != 1
                ]
                kind = {Labels: Sign, Symmetric: Mirrored}.get(type(expr), Entry)
                return kind(sp.Dummy(expr.name, dummy_index=0), *place)
            case sp.MatrixBase() if i.is_Integer and j.is_Integer:
                return at(expr[i, j], ZERO, ZERO)
            case sp.ZeroMatrix():
                return ZERO
            case sp.OneMatrix():
                return sp.S.One
            case sp.Identity():
                return sp.KroneckerDelta(i, j)
            case sp.Transpose():
                return at(expr.arg, j, i)
            case sp.DiagMatrix() if expr.args[0].cols == 1:
                return sp.KroneckerDelta(i, j) * at(expr.args[0], i, ZERO)
            case Row():
                return self._element(expr.args[0], expr.args[1], i, bound)
            case sp.MatAdd():
                return sp.Add(*map(at, expr.args))
            case sp.HadamardProduct():
                return sp.Mul(*map(at, expr.args))
            case sp.MatMul():
                numbers = [at(a, ZERO, ZERO) for a in expr.args if not a.is_Matrix]
                matrices = [a for a in expr.args if a.is_Matrix]
                return sp.Mul(*numbers) * chain(matrices, i)
            case MatrixSum():
                term, index, size = expr.args
                if not (index.is_Symbol and size.is_nonnegative):
                    raise InputError(f"{expr} needs an index, and a size of 0 or more.")
                return self._sum(
                    size, lambda k: self._open(term, i, j, {**bound, index: k})
                )
            case sp.MatPow() if expr.exp.is_Integer and expr.exp > 0:
                return chain([expr.base] * int(expr.exp), i)
            case sp.MatPow() if expr.exp.is_Integer and expr.exp < -1:
                return chain([sp.Inverse(expr.base)] * int(-expr.exp), i)
            case sp.MatPow() if expr.exp == -1:
                return self._inverse(expr.base, i, j, bound)
        raise InputError(f"The proof helpers cannot take an entry of {expr}.")

    def _regrouped(self, factors: list[sp.Basic], bound: Bound) -> list[sp.Basic]:
        """Bracket the first factors, if their product or its transpose is given."""
        for key in self.given:
            is_product = isinstance(key, sp.MatMul) and isinstance(key.T, sp.MatMul)
            if is_product and not key.has(*bound):
                for run, whole in (key.args, key), (key.T.args, sp.Transpose(key)):
                    if tuple(factors[: len(run)]) == run:
                        return [whole, *factors[len(run) :]]
        return factors

    def _inverse(self, matrix: sp.Basic, i: Any, j: Any, bound: Bound) -> sp.Expr:
        size = shape(matrix)[0]
        if size.is_Integer and i.is_Integer and j.is_Integer:
            cells = sp.Matrix(
                size, size, lambda r, c: self.standard(matrix, r, c, bound)
            )
            return cells.inv()[i, j]
        if isinstance(matrix, sp.DiagMatrix):
            return sp.KroneckerDelta(i, j) / self.standard(matrix, i, i, bound)
        if matrix.has(*bound):
            raise InputError(f"The proof helpers cannot sum over {matrix} inverted.")
        name = self.inverses.setdefault(matrix, sp.Dummy(f"({matrix})^-1"))
        return (Mirrored if matrix == matrix.T else Entry)(name, i, j)

    def _element(self, matrix: sp.Basic, i: Any, j: Any, bound: Bound) -> sp.Expr:
        place = [self.standard(k, bound=bound) for k in (i, j)]
        for k, size in zip(place, shape(matrix), strict=True):
            if k.is_Symbol and self.ranges.setdefault(k, size) != size:
                raise InputError(
                    f"An index of {matrix} must run over {size} values, "
                    f"but elsewhere it runs over {self.ranges[k]}."
                )
        return self._open(matrix, place[0], place[1], bound)

    def _scalar(self, expr: sp.Basic, bound: Bound) -> sp.Expr:
        def at(part: sp.Basic, i: Any = ZERO, j: Any = ZERO) -> sp.Expr:
            return self._open(part, i, j, bound)

        match expr:
            case MatrixElement():
                return self._element(expr.parent, expr.i, expr.j, bound)
            case sp.Trace():
                return self._sum(shape(expr.arg)[0], lambda k: at(expr.arg, k, k))
            case Norm():
                v = expr.args[0]
                square = sp.MatMul(sp.Transpose(v), v)
                return sp.sqrt(self.standard(sp.Trace(square), bound=bound))
            case sp.Sum():
                return self._sigma(expr, bound)
            case _ if any(shape(part) != (1, 1) for part in expr.args):
                raise InputError(f"{expr} has a matrix where a number should be.")
            case sp.Add() | sp.Mul():
                return expr.func(*map(at, expr.args))
            case sp.Pow() if expr.exp.is_Integer and expr.exp > 0:
                return sp.Mul(*(at(expr.base) for _ in range(expr.exp)))
            case sp.KroneckerDelta():
                pair = [at(index) for index in expr.args[:2]]
                if expr.delta_range and expr.delta_range[0] == 0:  # as diff writes it
                    for index in pair:
                        self.ranges.setdefault(index, expr.delta_range[1] + 1)
                return sp.KroneckerDelta(*pair)
        if isinstance(expr, POINTWISE):
            return expr.func(*(self.standard(a, bound=bound) for a in expr.args))
        if expr.is_Atom or not expr.has(sp.MatrixExpr, *bound, *self.given):
            return expr
        raise InputError(f"The proof helpers cannot read {expr}. Try .doit() first.")

    def _sigma(self, expr: sp.Sum, bound: Bound) -> sp.Expr:
        *inner, (index, first, last) = expr.limits
        term = sp.Sum(expr.function, *inner) if inner else expr.function
        size = last - first + 1
        is_size = size.is_Integer or (first == 0 and size.is_Symbol)
        if not (is_size and size.is_nonnegative) or expr.function.is_Matrix:
            raise InputError(f"Write {expr} with total(term, index, size).")
        if size.has(*bound) or first.has(*bound):
            raise InputError(f"The limits of {expr} depend on another sum's index.")
        return self._sum(
            size, lambda k: self._open(term, ZERO, ZERO, {**bound, index: first + k})
        )

    def _close(self, term: sp.Expr) -> sp.Expr:
        """Carry out the marked sums of one product."""
        summed = {mark.args[0] for mark in term.atoms(Summed)}
        term = term.xreplace({Summed(k): sp.S.One for k in summed})
        term = self._without_deltas(term, summed)
        groups = [(f.free_symbols & summed, f) for f in sp.Mul.make_args(term)]
        for k in summed:  # factors that share an index belong to the same sum
            linked = [group for group in groups if k in group[0]]
            groups = [group for group in groups if k not in group[0]]
            over = {k}.union(*(indices for indices, _ in linked))
            groups.append((over, sp.Mul(*(factor for _, factor in linked))))
        return sp.Mul(*(self._renamed(factor, over) for over, factor in groups))

    def _without_deltas(self, term: sp.Expr, summed: set[sp.Basic]) -> sp.Expr:
        """Use Σ_k δ(k, i) f(k) = f(i), and drop each such k from `summed`."""
        for factor in sp.Mul.make_args(term):
            if not isinstance(factor, sp.KroneckerDelta):
                continue
            a, b = sorted(factor.args, key=lambda k: k in summed)
            if b in summed and self.ranges.get(a) == self.ranges[b]:
                summed.remove(b)
                return self._without_deltas(term.xreplace({b: a}), summed)
            rest = term / factor
            if a.is_Symbol and b.is_Symbol and b not in summed and rest.has(b):
                return factor * self._without_deltas(rest.xreplace({b: a}), summed)
        return term

    def _renamed(self, term: sp.Expr, over: set[sp.Basic]) -> sp.Expr:
        """Return the sum with its indices named in the way that sorts first."""
        if not over:
            return term
        if term == 1:
            return sp.Mul(*(self.ranges[k] for k in over))
        level = "k" * (depth(term) + 1)
        names = [
            sp.Dummy(f"{level}{place}", dummy_index=1, integer=True, nonnegative=True)
            for place in range(len(over))
        ]
        candidates = []
        for order in orders(term, over):
            renamed = term.xreplace(dict(zip(order, names, strict=True)))
            limits = zip(names, (self.ranges[k] for k in order), strict=True)
            candidates.append(Total(renamed, *sp.flatten(limits)))
        return min(candidates, key=str)
