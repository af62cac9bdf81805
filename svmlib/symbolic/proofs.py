"""Prove identities and signs, or raise. Nothing here tries numbers and hopes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import sympy as sp
from sympy.core.function import Application
from sympy.matrices.expressions.matexpr import MatrixElement

from svmlib.errors import InputError
from svmlib.symbolic.entries import Entries, Entry, Total
from svmlib.symbolic.objects import (
    Labels,
    MatrixSum,
    Relation,
    Symmetric,
    eq,
    ge,
    shape,
    sizes_of,
)
from svmlib.symbolic.printing import latex, text
from svmlib.symbolic.showing import Piece, joined, laid_out, pieces, publish, words

Given = Mapping[Any, Any] | None


class ProofError(AssertionError):
    """A claim is false, or the helpers could not prove it."""


def exact(value: Any) -> sp.Basic:
    """Return a sympy formula, refusing floats: their rounding would spoil a proof."""
    expr = sp.sympify(value, strict=True)
    if not isinstance(expr, sp.Expr):
        raise InputError(f"{value} is not a scalar or a matrix formula.")
    if expr.has(sp.Float, sp.nan, sp.zoo, sp.oo, -sp.oo):
        raise InputError(f"{expr} is not exact and finite. For 0.5 write sp.S.Half.")
    if any(atom.is_real is False for atom in expr.atoms(sp.AtomicExpr)):
        raise InputError(f"{expr} is not real.")
    return expr


def checked_given(given: Given, formulas: Sequence[sp.Basic]) -> dict[Any, Any]:
    """Return the assumptions as formulas, once sure that their symbols make sense."""
    facts = {exact(key): exact(value) for key, value in (given or {}).items()}
    for key, value in facts.items():
        if key.is_number:
            raise InputError(f"The number {key} cannot be given a value.")
        if value != 0 and shape(key) != shape(value):
            raise InputError(f"{key} is {shape(key)}, but {value} is {shape(value)}.")
    everything = sp.Tuple(*formulas, *facts, *facts.values())
    if any(size.has(*facts) for size in sizes_in(everything)):
        raise InputError("A size cannot be given. Use write_out to fix the sizes.")
    names = [symbol.name for symbol in everything.free_symbols]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"Two different symbols are both called {twice[0]}.")
    return facts


def sizes_in(formulas: sp.Basic) -> set[sp.Expr]:
    """Return the sizes of all the matrices and sums in some formulas."""
    found: set[sp.Expr] = set()
    for part in sp.preorder_traversal(formulas):
        if isinstance(part, sp.MatrixExpr):
            found.update(sizes_of(part))
        if isinstance(part, sp.Sum):
            found.update(last - first + 1 for _, first, last in part.limits)
    return found - {sp.S.One}


def differences(lhs: sp.Basic, rhs: sp.Basic, facts: dict) -> Iterable[sp.Expr]:
    """Yield each entry of lhs - rhs in standard form. The number 0 fits any shape."""
    if shape(lhs) != shape(rhs) and lhs != 0 and rhs != 0:
        raise ProofError(f"The two sides have shapes {shape(lhs)} and {shape(rhs)}.")
    rows, columns = shape(rhs if lhs == 0 else lhs)
    # A A⁻¹, or a product that is given, may show only when the brackets are gone.
    has_product = any(
        isinstance(key, sp.MatMul) and key.shape != (1, 1) for key in facts
    )
    lhs, rhs = (
        side.expand().doit()
        if side.has(sp.Inverse) or (has_product and side.is_Matrix)
        else side
        for side in (lhs, rhs)
    )
    entries = Entries({key: value for key, value in facts.items() if key.is_symbol})
    rules = [
        as_rule(entries.standard(key), entries.standard(value))
        for key, value in facts.items()
        if not key.is_symbol and shape(key) == (1, 1)
    ]
    entries.given = dict(facts)
    for i, j in product(entries.every(rows, "i"), entries.every(columns, "j")):
        difference = entries.standard(lhs, i, j) - entries.standard(rhs, i, j)
        for rule in rules:
            difference = sp.expand(difference.subs(rule)).subs(rule)
        yield sp.expand(difference)


def as_rule(key: sp.Expr, value: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """Solve key = value for the key's longest term, which can then be replaced."""
    term = max(sp.ordered(sp.Add.make_args(key)), key=sp.count_ops)
    number, rest = term.as_coeff_Mul()
    return {} if rest.is_number else {rest: (value - key + term) / number}


def is_zero(expanded: sp.Expr) -> bool:
    """Tell whether an entry simplifies to 0, working no harder than its form needs."""
    exponents = {power.exp for power in expanded.atoms(sp.Pow)}
    functions = expanded.atoms(Application)
    is_algebra = all(
        isinstance(f, Entry | Total | sp.KroneckerDelta) for f in functions
    )
    if is_algebra and all(e.is_Integer and e > 0 for e in exponents):
        return expanded == 0
    if all(e.is_Integer for e in exponents) and sp.cancel(sp.together(expanded)) == 0:
        return True
    return sp.simplify(expanded) == 0


def remainder(lhs: sp.Basic, rhs: sp.Basic, facts: dict) -> sp.Expr:
    """Return an entry of lhs - rhs that does not simplify to 0, or else 0."""
    for difference in differences(lhs, rhs, facts):
        if not is_zero(difference):
            return difference
    return sp.S.Zero


def holds(lhs: Any, rhs: Any, *, given: Given = None) -> bool:
    """Tell whether lhs = rhs can be proved, displaying nothing. See `prove`."""
    sides = exact(lhs), exact(rhs)
    facts = checked_given(given, sides)
    try:
        return remainder(*sides, facts) == 0
    except ProofError:
        return False


def require_equal(formulas: Sequence[sp.Basic], facts: dict) -> None:
    """Raise `ProofError` unless each formula equals the next."""
    for lhs, rhs in pairwise(formulas):
        if (left := remainder(lhs, rhs, facts)) != 0:
            raise ProofError(
                f"Cannot prove that {text(lhs)} = {text(rhs)}. "
                f"The difference of the two sides keeps {left}."
            )


def prove(*sides: Any, given: Given = None, name: str | None = None) -> None:
    """Prove that the sides are equal and display that, or raise `ProofError`.

    Sides are scalars, Σ forms, explicit matrices or matrices of symbolic size. A 1×1
    matrix may be equated with a scalar, and any matrix with 0. `given` holds the
    assumptions, such as `{w: Z.T * lam, y.T * lam: 0}`. `name`, in LaTeX, goes in
    front. The note beside the formula says what was assumed and how general it is.
    """
    if len(sides) < 2:
        raise InputError("An identity needs at least two sides.")
    formulas = [exact(side) for side in sides]
    facts = checked_given(given, formulas)
    require_equal(formulas, facts)
    shown = [a for a, b in pairwise([*formulas, None]) if text(a) != text(b)]
    statement = eq(*([name] if name else []), *shown)
    if len(statement.sides) == 1:
        statement = eq(*formulas[:2])
    publish(laid_out(statement), scope(formulas, facts))


def prove_nonnegative(
    *sides: Any,
    given: Given = None,
    nonnegative: Sequence[Any] = (),
    name: str | None = None,
) -> None:
    """Prove that the sides are equal and that every entry of the last is at least 0.

    The last side must show its sign: it is built by sums and products from squares,
    norms, vᵀv, symbols declared positive, and the formulas assumed `nonnegative`.
    """
    if not sides:
        raise InputError("There is no formula to prove anything about.")
    formulas = [exact(side) for side in sides]
    assumed = [exact(formula) for formula in nonnegative]
    facts = checked_given(given, formulas + assumed)
    require_equal(formulas, facts)
    if not plainly_nonnegative(formulas[-1], assumed, facts):
        raise ProofError(
            f"Cannot prove that {text(formulas[-1])} ≥ 0. "
            "If it is true, add a last side that is a sum of squares."
        )
    statement = ge(eq(*([name] if name else []), *formulas), 0)
    publish(laid_out(statement), scope(formulas, facts, assumed))


def plainly_nonnegative(expr: sp.Basic, assumed: list[sp.Basic], facts: dict) -> bool:
    """Tell whether the way that a formula is written shows its entries to be >= 0."""

    def each(parts: Iterable[sp.Basic]) -> bool:
        return all(plainly_nonnegative(part, assumed, facts) for part in parts)

    if expr.is_nonnegative:
        return True
    if any(shape(a) == shape(expr) and remainder(expr, a, facts) == 0 for a in assumed):
        return True
    if (parts := signed_parts(expr, facts)) is not None and each(parts):
        return True
    if isinstance(expr, sp.MatMul) and is_square(expr.as_coeff_matrices()[1], facts):
        return each([expr.as_coeff_matrices()[0]])
    return all(
        entry.is_nonnegative or sp.factor(entry).is_nonnegative
        for entry in differences(expr, sp.S.Zero, facts)
    )


def signed_parts(expr: sp.Basic, facts: dict) -> Sequence[sp.Basic] | None:
    """Return formulas whose being >= 0 makes `expr` >= 0, if its form offers any."""

    def any_index() -> sp.Dummy:
        return sp.Dummy("k", integer=True, nonnegative=True)

    match expr:
        case sp.Add() | sp.Mul() | sp.HadamardProduct():
            return expr.args
        case sp.Transpose() | sp.Trace() | sp.DiagMatrix() | MatrixElement():
            return expr.args[:1]
        case sp.Sum() if all(a == 0 and (b + 1).is_positive for _, a, b in expr.limits):
            return [expr.function.xreplace({k: any_index() for k in expr.variables})]
        case MatrixSum():
            return [expr.args[0].xreplace({expr.args[1]: any_index()})]
        case sp.Pow() if expr.exp.is_even:
            (base,) = differences(expr.base, sp.S.Zero, facts)
            return [] if base.is_real else None
    return None


def is_square(factors: list[sp.MatrixExpr], facts: dict) -> bool:
    """Tell whether a product of matrices is vᵀv for some vector v."""
    half = len(factors) // 2
    if not half or factors[0].rows != 1 or factors[-1].cols != 1:
        return False
    left, right = sp.MatMul(*factors[:half]), sp.MatMul(*factors[half:])
    return remainder(sp.Transpose(left), right, facts) == 0


def scope(
    formulas: Sequence[sp.Basic], facts: dict, nonnegative: Sequence[sp.Basic] = ()
) -> list[Piece]:
    """Say how general a proof is, judging from the formulas themselves."""
    everything = sp.Tuple(*formulas, *facts, *facts.values())
    sizes = sizes_in(everything)
    general = sp.Tuple(*sizes).free_symbols
    symbols = sorted(everything.free_symbols - general, key=str)
    if general:
        names = sorted(general, key=lambda size: (size.name != "n", size.name))
        listed = joined((pieces(size)[0] for size in names), r"\text{ and }", " and ")
        claim = [words("proved for all "), listed]
        if fixed := sorted(size for size in sizes if size.is_Integer):
            claim.append(words(f" (other sizes: {', '.join(map(str, fixed))})"))
    elif not symbols:
        claim = [words("checked exactly, for these numbers")]
    elif sizes:
        claim = [words("proved at this size, for all values")]
    elif len(symbols) <= 4:
        listed = joined((pieces(symbol)[0] for symbol in symbols), ", ", ", ")
        claim = [words("proved for all "), listed]
    else:
        claim = [words("proved for all values of these symbols")]
    powers = everything.atoms(sp.Pow, sp.MatPow)
    divisors = [p.base for p in powers if p.exp.is_negative and not p.base.is_nonzero]
    if any(not isinstance(getattr(v, "parent", None), Labels) for v in divisors):
        claim.append(words(" where defined"))
    conditions = [joined(pieces(c)) for s in symbols for c in declared(s)]
    conditions += [joined(pieces(eq(*fact))) for fact in facts.items()]
    conditions += [joined(pieces(ge(formula, 0))) for formula in nonnegative]
    note = [joined([Piece(r"\checkmark\ ", "✓ "), *claim], "", "")]
    for place, condition in enumerate(conditions):
        note[-1] = joined([note[-1], words(",")], "", "")
        opening = Piece(r"\ ", "") if place else Piece(r"\text{ given }", "given ")
        note.append(joined([opening, condition], "", ""))
    return note


def declared(symbol: sp.Basic) -> list[Any]:
    """Return what was assumed about a symbol when it was made."""
    if isinstance(symbol, Labels):
        return [Piece(rf"{latex(symbol)}_i = \pm 1", f"{text(symbol)}_i = ±1")]
    if isinstance(symbol, Symmetric):
        return [eq(symbol, sp.Transpose(symbol))]
    if symbol.is_Matrix or symbol.is_integer:
        return []
    signs = {"positive": ">", "negative": "<", "nonnegative": "≥", "nonpositive": "≤"}
    true = [sign for fact, sign in signs.items() if getattr(symbol, f"is_{fact}")]
    return [Relation(sign, (symbol, 0)) for sign in true[:1]]


def usual_way_round(term: sp.MatrixExpr) -> sp.MatrixExpr:
    """Choose between a 1×1 product and its transpose: 1ᵀλ, yᵀλ and λᵀZw."""

    def rank(candidate: sp.MatrixExpr) -> tuple[bool, bool, str]:
        printed = text(candidate)
        start = next(word for word in [*printed.split(), "ᵀ"] if "ᵀ" in word)[0]
        return start not in "1y", start not in "λμ", printed

    return min(term, term.T, key=rank) if shape(term) == (1, 1) else term


def multiply_out(expr: sp.MatrixExpr, *, given: Given = None) -> sp.MatrixExpr:
    """Remove the brackets from a matrix formula, and collect like terms.

    A 1×1 product and its transpose are like terms. Terms that `given` makes zero are
    left out. The result is proved equal to `expr` before it is returned.
    """
    expanded = expr.doit().expand().doit()
    collected: dict[sp.MatrixExpr, sp.Expr] = {}
    for term in expanded.args if isinstance(expanded, sp.MatAdd) else [expanded]:
        if not holds(term, 0, given=given):
            number, matrices = term.as_coeff_mmul()
            like = (other for other in collected if holds(other, matrices))
            key = next(like, usual_way_round(matrices.doit()))
            collected[key] = collected.get(key, 0) + number
    terms = (number * matrices for matrices, number in collected.items())
    result = sum(terms, sp.ZeroMatrix(*expr.shape))
    require_equal([expr, result], checked_given(given, [expr]))
    return result
