"""Display formulas in a notebook, broken into lines that fit a printed page."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sympy as sp
from IPython.display import display
from sympy.core.relational import Relational
from sympy.printing.pretty.pretty_symbology import greek_unicode

from svmlib.errors import InputError
from svmlib.symbolic.objects import Relation, eq
from svmlib.symbolic.printing import Latex, Text, latex, text

LINE_WIDTH = 84  # characters of plain text, about the width of a printed page
NEW_LINE = r" \\[3pt] "  # leaves air between fractions
SIGNS = {"=": "=", "≤": r"\le", "≥": r"\ge", "<": "<", ">": ">", "≠": r"\ne"}
SYMPY_SIGNS = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠"}
COMMANDS = {**greek_unicode, "lambda": "λ", "nabla": "∇", "partial": "∂", "top": "ᵀ"}
COMMANDS |= {"text": "", "lVert": "‖", "rVert": "‖", "sum": "Σ", "infty": "∞"}


class Piece(NamedTuple):
    """A stretch of a line that is never broken, in both notations."""

    latex: str
    text: str


class Formula(Piece):
    """What Jupyter displays."""

    def __repr__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"


def words(phrase: str) -> Piece:
    """Return a few words of ours, to stand among symbols."""
    return Piece(rf"\text{{{phrase}}}", phrase)


def joined(parts: Iterable[Piece], gap: str = " ", text_gap: str = " ") -> Piece:
    """Return several pieces as one."""
    parts = list(parts)
    return Piece(gap.join(p.latex for p in parts), text_gap.join(p.text for p in parts))


def width(parts: Iterable[Piece]) -> int:
    """Estimate the printed width. A matrix is as wide as its longest row."""
    return sum(max(map(len, part.text.split(";"))) + 1 for part in parts)


def pieces(item: Any) -> list[Piece]:
    """Split a name (in LaTeX), a formula or a relation where a line may break."""
    if isinstance(item, Piece):
        return [item]
    if isinstance(item, str):
        plain = re.sub(r"\\([A-Za-z]+)", lambda m: str(COMMANDS.get(m[1], m[1])), item)
        return [Piece(item, re.sub(r"[{}\\]", "", plain))]
    if isinstance(item, Relational):
        item = Relation(SYMPY_SIGNS.get(item.rel_op, item.rel_op), item.args)
    if isinstance(item, Relation):
        return [part for side in sides(item) for part in side]
    expr = sp.sympify(item)
    if not isinstance(expr, sp.Add):
        return [Piece(latex(expr), text(expr))]
    terms = zip(Latex().terms(expr), Text().terms(expr), strict=True)
    return [Piece(tex, plain.replace("**", "^")) for tex, plain in terms]


def sides(relation: Relation) -> list[list[Piece]]:
    """Return the pieces of each side. All but the first start with the sign."""
    sign = Piece(SIGNS[relation.sign], relation.sign)
    start, *rest = relation.sides
    first = sides(start) if isinstance(start, Relation) else [pieces(start)]
    others = map(pieces, rest)
    return [*first, *([joined([sign, side[0]]), *side[1:]] for side in others)]


def wrapped(parts: Sequence[Piece], room: int) -> list[Piece]:
    """Fill lines with the pieces, and indent each line after the first."""
    lines: list[list[Piece]] = [[]]
    for part in parts:
        if lines[-1] and width([*lines[-1], part]) > room:
            lines.append([Piece(r"\quad {}", "  ")])
        lines[-1].append(part)
    return [joined(line) for line in lines]


def rows_of(head: Piece, bodies: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """Return rows of two columns: the head once, and each body on lines of its own."""
    room = LINE_WIDTH - width([head])
    lines = [line for body in bodies for line in wrapped(body, room)]
    return [[Piece("", "") if k else head, line] for k, line in enumerate(lines)]


def aligned(rows: Sequence[Sequence[Piece]]) -> Piece:
    """Return rows of two columns as one piece."""
    indent = max(len(head.text) for head, _ in rows)
    body = NEW_LINE.join(f"{head.latex} &{line.latex}" for head, line in rows)
    plain = (f"{head.text:>{indent}} {line.text}".rstrip() for head, line in rows)
    return Piece(rf"\begin{{aligned}}{body}\end{{aligned}}", "\n".join(plain))


def laid_out(statement: Any) -> Piece:
    """Return a statement on one line if it fits, or else aligned at its signs."""
    parts = pieces(statement)
    if width(parts) <= LINE_WIDTH:
        return joined(parts)
    if isinstance(statement, Relation):
        first, *others = sides(statement)
        if width(first) <= LINE_WIDTH // 3:
            return aligned(rows_of(joined(first), others))
        return aligned(rows_of(Piece("", ""), [first, *others]))
    return aligned(rows_of(Piece("", ""), [parts]))


def publish(formula: Piece, note: Sequence[Piece] = ()) -> None:
    """Display a formula, with a note in small type beside it or under it."""
    if note:
        lines = wrapped(note, LINE_WIDTH + 10)
        small = [Piece(rf"{{\scriptsize {p.latex}}}", f"  {p.text}") for p in lines]
        if len(formula.text) + width(note) * 0.7 <= LINE_WIDTH:
            formula = joined([formula, *small], r" \qquad ")
        else:
            rows = joined([formula, *small], r" \\ &", "\n")
            formula = Piece(
                rf"\begin{{aligned}}&{rows.latex}\end{{aligned}}", rows.text
            )
    display(Formula(*formula))


def show(*items: Any, when: Any = None) -> None:
    """Display formulas without claiming anything about them.

    `show("L", L)` displays L = ...; a string is a name, in LaTeX, and must be your own
    text, never a user's. `show(eq(w, v), ge(lam, 0))` lists relations, side by side
    if they fit, and `when` is a relation from which they follow.
    """
    if not all(isinstance(item, Relation | Relational) for item in items):
        items = (eq(*items),)
    statements = [laid_out(item) for item in items]
    if when is not None:
        arrow = Piece(r"\quad \Longrightarrow \quad", "⟹")
        statements[0] = joined([laid_out(when), arrow, statements[0]])
    if width(statements) + 4 * len(items) <= LINE_WIDTH or len(items) == 1:
        publish(joined(statements, r", \qquad ", ",   "))
    else:
        publish(aligned(rows_of(Piece("", ""), [[s] for s in statements])))


def show_problem(
    goal: str, objective: Any, over: Sequence[Any], subject_to: Sequence[Any] = ()
) -> None:
    """Display "minimise" or "maximise" `objective` over unknowns, with constraints."""
    if goal not in ("minimise", "maximise"):
        raise InputError(f'The goal is "minimise" or "maximise", not {goal!r}.')
    unknowns = joined((joined(pieces(unknown)) for unknown in over), ", ", ", ")
    head = Piece(
        rf"\underset{{{unknowns.latex}}}{{\text{{{goal}}}}} \quad",
        f"{goal} over {unknowns.text}:",
    )
    rows = rows_of(head, [pieces(objective)])
    such_that = Piece(r"\text{subject to} \quad", "subject to:")
    publish(aligned(rows + rows_of(such_that, [pieces(c) for c in subject_to])))
