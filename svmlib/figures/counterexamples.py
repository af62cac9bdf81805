"""Small pictures of small problems, for settling a claim at a glance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from svmlib.figures import primitives as draw
from svmlib.figures import style
from svmlib.figures.geometry import plot
from svmlib.figures.lagrange import FEASIBLE, STAR


def draw_cases(
    cases: Mapping[str, Any],
    *,
    star: Any = None,
    rival: tuple[str, Any, Any] | None = None,
    numbers: bool = True,
) -> Figure:
    """Titled solutions side by side, in one view and with one legend.

    In the plane, `star` is a new point and `rival` another line, as (name, w, b).
    """
    spots = [case.problem.X for case in cases.values()]
    include = np.vstack(spots if star is None else [*spots, star])
    size = (7.0, 2.8) if len(cases) == 1 else (8.6, 3.6)
    fig, axes = style.figure(len(cases), size=size, squeeze=False)
    for ax, (title, case) in zip(axes.flat, cases.items(), strict=True):
        look: dict[str, Any] = {"legend": False, "arrow": False, "numbers": numbers}
        plot(case, ax, title=title, include=include, **look)
        if star is not None:
            ax.scatter(*star, label="new point", **STAR)
        if rival is not None:
            draw.draw_line(ax, *rival[1:], color=style.PURPLE, label=rival[0])
    style.legend(axes[0, 0] if len(cases) == 1 else fig, columns=5)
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
