"""The proof helpers prove true claims, refuse false ones, and print what they check."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from svmlib.errors import InputError
from svmlib.symbolic import (
    Labels,
    Norm,
    ProofError,
    Row,
    Symmetric,
    entry,
    eq,
    evaluate,
    ge,
    holds,
    indices,
    latex,
    le,
    lt,
    multiply_out,
    ones,
    prove,
    prove_nonnegative,
    satisfied,
    scalar,
    show,
    show_problem,
    showing,
    sizes,
    text,
    total,
    vector,
    write_out,
)

n, d = sizes("n d")
i, j, k = indices("i j k")
X, Z = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("Z", n, d)
A, B, Q = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), Symmetric("Q", n, n)
w, x, b = vector("w", d), vector("x", d), vector("b", 1)
lam, xi, mu = vector("lambda", n), vector("xi", n), vector("mu", n)
y, one = Labels("y", n, 1), ones(n)
Y = sp.DiagMatrix(y)
C, t, s = sp.Symbol("C", positive=True), *sp.symbols("t s", real=True)
DUAL = one.T * lam - lam.T * Z * Z.T * lam / 2
PAIR = lam[i] * lam[j] * y[i] * y[j] * Row(X, i).T * Row(X, j)
SIGMA_DUAL = total(lam[i], i, n) - total(total(PAIR, j, n), i, n) / 2
SOFT = w.T * w / 2 + C * one.T * xi - lam.T * (Z * w + y * b - one + xi) - mu.T * xi
VALUES = {X: [[1, 1], [2, 2], [4, 3]], y: [-1, -1, 1], Z: [[-1, -1], [-2, -2], [4, 3]]}


@pytest.fixture
def shown(monkeypatch):
    formulas = []
    monkeypatch.setattr(showing, "display", formulas.append)
    return formulas


TRUE = [
    ((t + 1) ** 2, t**2 + 2 * t + 1, None),
    (sp.sin(t) ** 2 + sp.cos(t) ** 2, 1, None),
    (t * s, t**2, {s: t}),
    (sp.Matrix([[t, 1]]) * sp.Matrix([t, 2]), t**2 + 2, None),
    (sp.Matrix([t, 1]) * 2, sp.Matrix([2 * t, 2]), None),
    (lam.T * Z * w, w.T * Z.T * lam, None),
    (lam.T * Q * xi, xi.T * Q * lam, None),
    (Y * Y, sp.Identity(n), None),
    (Y * one, y, None),
    (y.T * y, n, None),
    (sp.DiagMatrix(lam) * xi, sp.DiagMatrix(xi) * lam, None),
    (sp.DiagMatrix(lam) * Y, Y * sp.DiagMatrix(lam), None),
    (sp.DiagMatrix(lam).I * lam, one, None),
    (sp.HadamardProduct(lam, y), Y * lam, None),
    (Q * (Q.I * lam + xi), lam + Q * xi, None),
    (sp.Trace(A * B), sp.Trace(B * A), None),
    (lam.T * y * b + w.T * w, Norm(w) ** 2, {y.T * lam: 0}),
    (lam.T * y * b + w.T * w, w.T * w, {-y.T * lam: 0}),
    (w.T * w, lam.T * Q * lam, {w: Z.T * lam, Q: Z * Z.T}),
    (lam.T * (Z * w + xi), lam.T * xi, {Z.T * lam: 0}),
    (lam.T * Z * x, w.T * x, {Z.T * lam: w}),
    (t * scalar(w.T * x) + t * s, 3 * t, {scalar(w.T * x) + s: 3}),
    (DUAL, SIGMA_DUAL, {Z: Y * X}),
    (Z.T * lam, total(lam[i] * y[i] * Row(X, i), i, n), {Z: Y * X}),
    (entry(Z * w + y * b, i), y[i] * scalar(w.T * Row(X, i) + b), {Z: Y * X}),
    (total(lam[i], i, n) ** 2, total(total(lam[i] * lam[j], i, n), j, n), None),
    (sp.diff(total(w[k] ** 2, k, d), w[j]), 2 * w[j], None),
    (Norm(C * w), C * Norm(w), None),
    (Norm(w / Norm(w)), 1, None),
    (sp.Abs(y[i] * t), sp.Abs(t), None),
    (
        total(sp.Max(0, entry(Z * w, i)), i, n),
        total(sp.Max(0, scalar(w.T * Row(Z, j))), j, n),
        None,
    ),
]
FALSE = [
    ((t + 1) ** 2, t**2 + 1, None),
    (sp.sqrt(t**2), t, None),
    (t + sp.Rational(1, 10**40), t, None),
    (t * s, t**2, None),
    (sp.Matrix([t, 1]), sp.Matrix([t, 2]), None),
    (sp.Matrix([t, 1]), sp.Matrix([[t, 1]]), None),
    (A * B, B * A, None),
    (A, A.T, None),
    (Q * A, A * Q, None),
    (Q.I, A.I, None),
    (A.I, A.I.T, None),
    (lam.T * A * xi, xi.T * A * lam, None),
    (lam * xi.T, xi * lam.T, None),
    (lam, lam.T, None),
    (one, 1, None),
    (one * one.T, sp.Identity(n), None),
    (sp.DiagMatrix(lam) ** 2, sp.Identity(n), None),
    (Y, sp.Identity(n), None),
    (y[i] * y[j], 1, None),
    (one.T * one, d, None),
    (lam.T * y * b + w.T * w, w.T * w, None),
    (lam.T * y * b + w.T * w, w.T * w, {one.T * lam: 0}),
    (xi.T * Z * w, 0, {Z.T * lam: 0}),
    (lam.T * A * xi, 0, {A * lam: 0}),
    (t * scalar(w.T * x) - t * s, 3 * t, {scalar(w.T * x) + s: 3}),
    (DUAL, SIGMA_DUAL, None),
    (DUAL, SIGMA_DUAL, {Z: X}),
    (-DUAL, SIGMA_DUAL, {Z: Y * X}),
    (total(lam[i], i, n) ** 2, total(lam[i] ** 2, i, n), None),
    (total(lam[i] * xi[i], i, n), total(lam[i], i, n) * total(xi[i], i, n), None),
    (total(A[i, i], i, n), total(total(A[i, j], i, n), j, n), None),
    (total(lam[i], i, n), 0, {lam[i]: 0}),  # an assumption about one point only
    (total(xi[i] * t, i, n), lam.T * xi, {t: lam[i]}),  # this i is not the sum's
    (total(sp.Abs(lam[i]), i, n), sp.Abs(total(lam[i], i, n)), None),
    (Norm(t * w), t * Norm(w), None),
    (Norm(w + x), Norm(w) + Norm(x), None),
    (Norm(w) ** 2 * Norm(x) ** 2, scalar(w.T * x) ** 2, None),  # true when d = 1
]


@pytest.mark.parametrize(("lhs", "rhs", "facts"), TRUE)
def test_true_identities_are_proved_and_spoilt_by_a_sign(lhs, rhs, facts, shown):
    prove(lhs, rhs, given=facts)
    assert len(shown) == 1
    assert not holds(lhs, -rhs, given=facts)
    assert not holds(2 * lhs, rhs, given=facts)


@pytest.mark.parametrize(("lhs", "rhs", "facts"), FALSE)
def test_false_identities_raise_and_display_nothing(lhs, rhs, facts, shown):
    with pytest.raises(ProofError):
        prove(lhs, rhs, given=facts)
    assert not shown


def test_substitution_leaves_the_index_of_a_sum_alone():
    formula = total(Row(X, i), i, n) + Row(X, i)
    assert holds(formula.subs(i, 0), X.T * one + Row(X, 0))


def test_every_link_of_a_chain_is_checked():
    with pytest.raises(ProofError, match="Cannot prove that 2 t = 3 t"):
        prove(t + t, 2 * t, 3 * t, 2 * t)


def combinations_of(inner):
    return st.one_of(
        st.builds(sp.MatMul, inner, inner),
        st.builds(sp.MatAdd, inner, inner),
        st.builds(sp.Transpose, inner),
    )


SQUARES = st.recursive(
    st.sampled_from([A, B, Q, Y, lam * y.T, one * one.T, sp.DiagMatrix(lam)]),
    combinations_of,
    max_leaves=3,
)
NUMBERS = {
    A: [[3, -1, 4], [1, 5, -9], [2, 6, 5]],
    B: [[2, 7, 1], [-8, 2, 8], [1, 8, -3]],
    Q: [[1, 4, 2], [4, 13, 5], [2, 5, -6]],
    lam: [17, 3, -20],
    y: [1, -1, 1],
}


@given(SQUARES, SQUARES)
def test_whatever_is_proved_is_true_at_numbers(first, second):
    for lhs, rhs in [
        (first * second, second * first),
        (first, first.T),
        (lam.T * first * y, y.T * first * lam),
        (one.T * first * second * one, one.T * second * first * one),
    ]:
        if holds(lhs, rhs):
            assert np.array_equal(evaluate(lhs, NUMBERS), evaluate(rhs, NUMBERS))
    assert holds(lam.T * first * second * y, y.T * second.T * first.T * lam)


@given(SQUARES)
def test_writing_out_agrees_with_numpy(matrix):
    written = np.array(write_out(matrix, NUMBERS), dtype=float)
    assert np.array_equal(written, evaluate(matrix, NUMBERS))


@pytest.mark.parametrize(
    ("sides", "assumed"),
    [
        ([t**2 - 2 * t + 1], []),
        ([t**2 + 2 * t + 2, (t + 1) ** 2 + 1], []),
        ([lam.T * Z * Z.T * lam], []),
        ([lam.T * Z * Z.T * lam, Norm(Z.T * lam) ** 2], []),
        ([C * (w - x).T * (w - x)], []),
        ([lam.T * (Z * w - one) + C * one.T * xi], [lam, Z * w - one, xi]),
        ([total(lam[i] * xi[i] ** 2, i, n)], [lam]),
        ([scalar(w.T * x) ** 2], []),
    ],
)
def test_signs_are_proved_and_their_opposites_are_not(sides, assumed, shown):
    prove_nonnegative(*sides, nonnegative=assumed)
    assert "≥ 0" in shown[0].text
    with pytest.raises(ProofError):
        prove_nonnegative(*(-side for side in sides), nonnegative=assumed)


@pytest.mark.parametrize(
    ("sides", "assumed"),
    [
        ([t**2 - 1], []),
        ([sp.Symbol("z") ** 2], []),  # z may be complex
        ([t**2 - 1, t**2], []),
        ([lam.T * Q * lam], []),
        ([lam.T * A * A * lam], []),
        ([lam * lam.T], []),
        ([t * w.T * w], []),
        ([lam.T * xi], [lam]),
        ([lam - xi], [lam, xi]),
        ([total(lam[i], i, n)], [lam[i]]),
        ([y[i]], []),
    ],
)
def test_unproved_signs_raise(sides, assumed):
    with pytest.raises(ProofError):
        prove_nonnegative(*sides, nonnegative=assumed)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prove(t), "two sides"),
        (lambda: prove_nonnegative(), "no formula"),
        (lambda: prove(0.1 * t, t / 10), "not exact"),
        (lambda: prove(t / 0, t / 0), "not exact and finite"),
        (lambda: prove(t > 0, t > 0), "not a scalar or a matrix"),
        (lambda: prove(t, sp.Symbol("t")), "both called t"),
        (lambda: prove(w, w, given={w: lam}), r"is \(d, 1\), but"),
        (lambda: prove(y.T * y, 3, given={n: 3}), "size cannot be given"),
        (lambda: prove(total(lam[i], i, d), one.T * lam), "must run over n"),
        (lambda: prove(sp.Sum(lam[i], (i, 1, n)), one.T * lam), "with total"),
        (lambda: prove(sp.exp(A + B), sp.exp(A) * sp.exp(B)), "matrix where a number"),
        (lambda: prove(sp.sign(w), sp.sign(w[0])), "matrix where a number"),
        (lambda: prove(Norm(sp.I * w) ** 2, -(Norm(w) ** 2)), "not real"),
        (lambda: prove(total(total(w, j, i), i, n), n * i * w), "a sum's index"),
        (lambda: prove(total(w, i, n - 5), (n - 5) * w), "size of 0 or more"),
        (lambda: prove(1, 2, given={1: 2}), "number 1 cannot be given"),
        (lambda: write_out(total(Row(X, i), i, n), VALUES | {i: 2}), "needs an index"),
        (lambda: scalar(w), "1×1"),
        (lambda: show_problem("min", t, [t]), "minimise"),
        (lambda: evaluate(DUAL, VALUES), "no value for lambda"),
        (lambda: evaluate(DUAL, {**VALUES, lam: [1, 2]}), "n = 3"),
        (lambda: evaluate(y, {y: [0, 1]}), r"\+1 or -1"),
        (lambda: write_out(Q, {Q: [[0, 1], [2, 0]]}), "symmetric"),
        (lambda: write_out(w.T * w, {}), "size d"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


u = vector("u", 3)


@pytest.mark.parametrize(
    ("lhs", "rhs", "facts", "note"),
    [
        (lam.T * Z * w, w.T * Z.T * lam, None, "proved for all n and d"),
        (w.T * x, x.T * x, {w: x}, "proved for all d, given w = x"),
        (u.T * u, Norm(u) ** 2, None, "proved at this size, for all values"),
        (C * (t + 1), C * t + C, None, "proved for all C, t, given C > 0"),
        ((t**2 - t) / t, t - 1, None, "proved for all t where defined"),
        (Y * one, y, None, "proved for all n, given y_i = ±1"),
        (sp.S.Half + sp.S.Half, 1, None, "checked exactly, for these numbers"),
    ],
)
def test_the_scope_comes_from_the_formulas(lhs, rhs, facts, note, shown):
    prove(lhs, rhs, given=facts)
    assert shown[0].text.endswith(f"✓ {note}")


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (SOFT, "1/2 wᵀ w + C 1ᵀ ξ - λᵀ (Z w + b y + ξ - 1) - μᵀ ξ"),
        (DUAL, "1ᵀ λ - 1/2 λᵀ Z Zᵀ λ"),
        (SIGMA_DUAL, "Σ_i λ_i - 1/2 Σ_i Σ_j λ_i λ_j y_i y_j x_iᵀ x_j"),
        (x + t * w, "x + t w"),
        (scalar(-w.T * x) - t, "-wᵀ x - t"),
        (2 * one.T * lam, "2 · 1ᵀ λ"),
        (1 - scalar(w.T * x + b), "1 - (wᵀ x + b)"),
        (scalar(w.T * x + b) / Norm(w), "(wᵀ x + b)/‖w‖"),
        (-scalar(w.T * x) * w / Norm(w) ** 2, "-(wᵀ x)/‖w‖^2 w"),
        (scalar(w.T * x) ** 2, "(wᵀ x)^2"),
        (total(lam[i], i, n) * total(xi[i], i, n), "(Σ_i λ_i) Σ_i ξ_i"),
        (sp.Transpose(Z * w), "(Z w)ᵀ"),
        (t - t**2 / 2, "t - 1/2 t^2"),
        (t**2 - 2 * t + 1, "t^2 - 2 t + 1"),
        (1 / (2 * C), "1/(2 C)"),
    ],
)
def test_formulas_read_as_on_a_blackboard(expr, expected):
    assert text(expr) == expected


def test_latex_has_no_bold_and_the_half_in_front():
    expected = r"1^{\top} \lambda - \frac{1}{2} \lambda^{\top} Z Z^{\top} \lambda"
    assert latex(DUAL) == expected


@given(
    st.lists(
        st.tuples(
            st.fractions(-3, 3, max_denominator=4),
            st.integers(-2, 2),
            st.integers(-2, 2),
        ),
        max_size=4,
    )
)
def test_printed_scalars_read_back_as_the_same_formula(terms):
    expr = sp.Add(*(sp.S(c) * t**p * (s - t) ** q for c, p, q in terms))
    read = sp.parse_expr(text(expr), {"t": t, "s": s}, transformations="all")
    assert sp.cancel(sp.together(read - expr)) == 0


def test_problems_and_names_are_displayed(shown):
    show_problem("maximise", DUAL, [lam], [le(0, lam, C * one), eq(y.T * lam, 0)])
    show(r"\nabla_w L", SOFT.diff(w))
    show(ge(lam, 0), t <= 1)
    show(eq(xi, 0), when=lt(lam, C * one))
    assert [formula.text for formula in shown] == [
        "maximise over λ: 1ᵀ λ - 1/2 λᵀ Z Zᵀ λ\n"
        "     subject to: 0 ≤ λ ≤ C 1\n"
        "                 yᵀ λ = 0",
        "∇_w L = w - Zᵀ λ",
        "λ ≥ 0,   t ≤ 1",
        "λ < C 1 ⟹ ξ = 0",
    ]
    assert shown[1]._repr_latex_().startswith(r"$\displaystyle \nabla_w L = w -")


def test_wide_formulas_are_broken_into_lines(shown):
    wide = write_out(lam.T * one * one.T * lam, {n: 8})
    show("D", wide)
    lines = shown[0].text.splitlines()
    assert len(lines) > 2
    assert max(map(len, lines)) <= showing.LINE_WIDTH + 2
    assert shown[0].text.split() == ["D", "=", *text(wide).split()]
    assert shown[0].latex.count(r"\\") == len(lines) - 1


def test_multiplying_out_collects_transposes_and_uses_what_is_given():
    assert multiply_out((w + x).T * (w + x)) == w.T * w + 2 * w.T * x + x.T * x
    stationary = SOFT.subs({w: Z.T * lam, mu: C * one - lam})
    assert holds(multiply_out(stationary), DUAL - y.T * lam * b)
    assert multiply_out(stationary, given={y.T * lam: 0}) == DUAL


def test_evaluating_at_numbers():
    values = {**VALUES, lam: [1, 2, 3], w: [3, 4], b: -1, i: 2}
    assert evaluate(DUAL, values) == evaluate(SIGMA_DUAL, values) == 6 - (49 + 16) / 2
    assert evaluate(total(lam[i] * y[i] * Row(X, i), i, n), values).tolist() == [7, 4]
    assert evaluate(entry(Y * X * w + y * b, i) / Norm(w), values) == 23 / 5
    assert evaluate(total(sp.Max(0, entry(Z * w, i)), i, n), values) == 24


@pytest.mark.parametrize(
    ("multipliers", "feasible"),
    [
        ([1, 1, 2], True),
        ([1, 1, 1], False),
        ([2, -1, 1], False),
        ([2, 1, 3], False),
        ([1, np.nan, 2], False),
    ],
)
def test_each_relation_must_be_satisfied(multipliers, feasible):
    values = {**VALUES, lam: multipliers, C: 2}
    assert satisfied([le(0, lam, C * one), eq(y.T * lam, 0)], values) == feasible
    relations = [ge(C * one, lam, 0), eq(0, y.T * lam)]
    assert satisfied(relations, values) == feasible


def test_a_strict_inequality_has_no_tolerance():
    assert satisfied([lt(0, t, 1)], {t: 0.5})
    assert not satisfied([lt(0, t, 1)], {t: 1})


def test_writing_out_is_exact_and_names_the_entries():
    w0, w1, b0 = sp.symbols("w_0 w_1 b", real=True)
    assert write_out(Z * w + y * b, VALUES)[2] == 4 * w0 + 3 * w1 + b0
    values = {**VALUES, lam: [Fraction(1, 3), 0, Fraction(1, 3)], C: Fraction(1, 7)}
    assert write_out(C * DUAL, values) == sp.Rational(-1, 126)
