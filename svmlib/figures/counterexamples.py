"""Small pictures of small problems, for settling a claim at a glance."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

from svmlib.figures import primitives as draw
from svmlib.figures import style
from svmlib.figures.geometry import plot
from svmlib.figures.lagrange import FEASIBLE, STAR, draw_objective

RIVAL_COLOURS = style.PURPLE, style.GREEN


def draw_cases(
    cases: Mapping[str, Any],
    *,
    star: Any = None,
    rivals: Sequence[tuple[str, Any, Any]] = (),
    numbers: bool = True,
    height: float = 3.8,
) -> Figure:
    """Titled solutions or problems side by side, in one view and with one legend.

    `star` is a new point in the plane. `rivals` are one or two other classifiers, each
    as (name, w, b): their boundaries in the plane, or their graphs over one feature.
    `height` is that of a row of several panels, in inches.
    """
    spots = [getattr(case, "problem", case).X for case in cases.values()]
    include = np.vstack(spots if star is None else [*spots, star])
    size = (7.0, 2.8) if len(cases) == 1 else (8.6, height)
    fig, axes = style.figure(len(cases), size=size, squeeze=False)
    for ax, (title, case) in zip(axes.flat, cases.items(), strict=True):
        look: dict[str, Any] = {"legend": False, "arrow": False, "numbers": numbers}
        plot(case, ax, title=title, include=include, **look).label_outer()
        if star is not None:
            ax.scatter(*star, label="new point", **STAR)
        for (name, w, b), colour in zip(rivals, RIVAL_COLOURS, strict=False):
            normal = w if len(w) == 2 else [*w, -1]  # the line wx + b - height = 0
            draw.draw_line(ax, normal, b, color=colour, label=name)
    names = {name for ax in axes.flat for name in ax.get_legend_handles_labels()[1]}
    columns = max(2, (len(names) + 1) // 2)
    style.legend(axes[0, 0] if len(cases) == 1 else fig, columns=columns)
    return fig


def draw_minimum(
    f: sp.Expr, g: sp.Expr, best: Any, span: Sequence[float], name: str = "f"
) -> Figure:
    """A function of one variable, the set where g ≤ 0, and the optimum `best`."""
    (variable,) = f.free_symbols
    fig, ax = style.figure(size=(6, 2.4))
    draw_objective(ax, f, g, variable, best, span, name)
    style.legend(ax)
    return fig


def draw_slack_choice(margin: Any) -> Figure:
    """The slacks allowed at each value of y f(x), and the cheapest one at `margin`."""
    fig, ax = style.figure(size=(6.6, 2.6))
    margins = np.array([-1, 1, 2.5])
    hinge = np.maximum(0, 1 - margins)
    ax.fill_between(margins, hinge, 2, color=FEASIBLE, label="allowed slack")
    ax.plot(margins, hinge, color=style.INK, label="hinge loss")
    ax.scatter(float(margin), max(0, 1 - float(margin)), label="our points", **STAR)
    style.label(ax, "y f(x)", "slack ξ")
    style.legend(ax)
    return fig
