"""Pictures of solvers at work: routes over the dual's feasible set, and falling gaps.

With two negative points and then a positive one, yᵀλ = 0 is a plane, and the box cuts
an equilateral triangle from it. The triangle is drawn with true lengths and angles.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmlib.certificate import movable
from svmlib.errors import InputError
from svmlib.figures import primitives, style
from svmlib.inputs import Array
from svmlib.problem import Problem
from svmlib.solution import Iterate
from svmlib.solvers.methods import METHODS

PLANE = np.array([[-1, 1, 0], [1, 1, 2]]) / np.sqrt([[2], [6]])  # orthonormal rows
FLOOR = 1e-10  # smaller gaps are drawn at this height


def on_plane(multipliers: Any) -> Array:
    """Where three multipliers, or each row of them, fall in the triangle's picture."""
    return np.asarray(multipliers, float) @ PLANE.T


def draw_feasible_set(
    ax: Axes,
    problem: Problem,
    height: Callable[[Array], Any] | None = None,
    title: str | None = None,
) -> None:
    """The triangle, with the contours of D or of another function of λ."""
    if problem.y.tolist() != [-1, -1, 1] or not 0 < problem.C < np.inf:
        raise InputError("The triangle needs the labels -1, -1, +1 and a finite C > 0.")
    C, Q, grid = problem.C, problem.Q, np.linspace(1e-3, 1 - 1e-3, 100)
    points = C * np.array([[t * (1 - s), t * s, t] for t in grid for s in grid])
    height = height or (lambda lam: lam.sum() - lam @ Q @ lam / 2)
    values = np.array([height(lam) for lam in points])
    levels = np.quantile(values, 1 - np.linspace(1, 0, 11) ** 2)
    x, z, values = (v.reshape(len(grid), -1) for v in (*on_plane(points).T, values))
    shades = [style.tint(style.SKY, s) for s in np.linspace(0.04, 0.7, len(levels) - 1)]
    ax.contourf(x, z, values, levels, colors=shades)
    ax.contour(
        x, z, values, levels[1:-1], colors="white", linewidths=0.7, linestyles="-"
    )

    corners = on_plane(C * np.array([[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]]))
    ax.plot(*corners.T, color=style.GREY, linewidth=1.3)
    walls = (r"$\lambda_1 = 0$", -60), (r"$\lambda_2 = C$", 0), (r"$\lambda_0 = 0$", 60)
    centre = corners[:3].mean(axis=0)
    for (name, angle), start, end in zip(walls, corners, corners[1:], strict=False):
        across, up = centre + 1.2 * (0.3 * start + 0.7 * end - centre)
        ax.text(
            across, up, name, rotation=angle, ha="center", va="center", color=style.INK
        )
    ax.text(0, -0.05 * C, r"$\lambda = 0$", ha="center", va="top", color=style.INK)
    ax.set(xlim=(-0.78 * C, 0.78 * C), ylim=(-0.14 * C, 1.4 * C), aspect="equal")
    ax.set_axis_off()
    style.label(ax, title=title)


def draw_route(ax: Axes, route: Any, color: str = style.INK, **look: Any) -> None:
    """Successive values of λ, joined up, on the triangle's picture."""
    usual: dict[str, Any] = {"marker": "o", "markersize": 3.5, "linewidth": 1.3}
    ax.plot(*on_plane(route).T, color=color, **(usual | look))


def mark_optimum(ax: Axes, multipliers: Any) -> None:
    """A star at the optimal λ, on the triangle's picture."""
    star: dict[str, Any] = {
        "marker": "*",
        "markersize": 14,
        "markeredgecolor": style.INK,
    }
    draw_route(
        ax, [multipliers], style.YELLOW, linewidth=0, label="optimum", zorder=4, **star
    )


def draw_gaps(
    ax: Axes, records: Mapping[str, Sequence[Iterate]], title: str | None = None
) -> None:
    """Each record's best gap so far against its iterations, on logarithmic axes.

    A record that is named after a method gets that method's colour.
    """
    for k, (name, record) in enumerate(records.items()):
        k = list(METHODS).index(name) if name in METHODS else k
        gaps = np.minimum.accumulate([max(it.gap, FLOOR) for it in record[1:]])
        ax.loglog(
            [it.iteration for it in record[1:]],
            gaps,
            color=style.CURVE_COLOURS[k],
            marker=style.CLASS_MARKERS[k],
            markevery=[-1],
            linewidth=1.8,
            label=style.plain(name),
        )
    ax.set_ylim(FLOOR / 3, 3)
    style.label(ax, "iterations", "relative duality gap", title)


def draw_iterate(
    ax: Axes,
    problem: Problem,
    w: Any,
    b: Any,
    title: str,
    ringed: Any,
    rings: str = "in the guess",
    loudest: Any = (),
) -> None:
    """Numbered points with a hyperplane that need not be optimal.

    `rings` names the `ringed` points in the legend. Each of the `loudest` is joined to
    its margin by a stroke.
    """
    X, y = problem.X, problem.y
    primitives.frame(ax, X, problem.feature_names)
    primitives.draw_margins(ax, w, b)
    primitives.draw_points(ax, X, y)
    primitives.ring_points(ax, X[list(ringed)], label=rings)
    for i in loudest:
        foot = X[i] + (y[i] - X[i] @ w - b) * w / (w @ w)
        look = {"color": style.SLACK, "linewidth": 2.2, "label": "loudest complaint"}
        primitives.draw_segments(ax, X[i], foot, **look)
    primitives.number_points(ax, X)
    style.label(ax, title=title)
    ax.label_outer()


def draw_wishes(ax: Axes, problem: Problem, iterate: Iterate, title: str) -> None:
    """The bias that each point wishes for, and which way its λᵢyᵢ has room to move."""
    wishes = problem.y - problem.K @ (problem.y * iterate.multipliers)
    rise, fall = movable(problem, iterate.multipliers)
    top, bottom = wishes[rise].max(), wishes[fall].min()
    if top - bottom > 1e-6:
        ax.axhspan(bottom, top, color=style.tint(style.SLACK, 0.25), label="conflict")
    else:
        ax.axhline((top + bottom) / 2, color=style.INK, linewidth=1, label="b")
    for who, marker, colour, name in (
        (rise & ~fall, "^", style.GREEN, "riser"),
        (fall & ~rise, "v", style.GOLD, "faller"),
        (rise & fall, "D", style.INK, "free: both"),
    ):
        ax.plot(np.flatnonzero(who), wishes[who], marker, c=colour, ms=8, label=name)
    ax.set(xticks=range(problem.n), xlim=(-0.5, problem.n - 0.5))
    style.label(ax, "point", "wish", title)
    ax.label_outer()


def draw_central_path(
    left: Axes, right: Axes, problem: Problem, path: Mapping[float, tuple[Array, Array]]
) -> None:
    """The multipliers against τ, and the boundary at a few values of τ.

    `path` maps each τ, largest first, to (w, b) and a table whose first row is λ.
    """
    taus, curves = list(path), np.array([table[0] for _, table in path.values()]).T
    ends: dict[float, list[str]] = {}
    for i, (curve, label) in enumerate(zip(curves, problem.y, strict=True)):
        colour, dashes = (style.POSITIVE, "-") if label > 0 else (style.NEGATIVE, "--")
        left.semilogx(taus, curve, color=colour, linestyle=dashes)
        ends.setdefault(round(curve[-1] / problem.C, 1), []).append(str(i))
    for height, names in ends.items():
        left.text(taus[-1] / 1.3, height * problem.C, ", ".join(names), va="center")
    left.set_xlim(taus[0], taus[-1] / 8)
    style.label(left, "τ, falling", "multiplier", "The multipliers, by point")

    primitives.frame(right, problem.X, problem.feature_names)
    shown = taus[len(taus) // 5 :: len(taus) // 5][:3]
    for tau, strength in zip(shown, (0.3, 0.6, 1), strict=True):
        u, colour = path[tau][0], style.tint(style.INK, strength)
        primitives.draw_line(right, u[:-1], u[-1], color=colour, label=f"τ = {tau:.2g}")
    style.legend(right)
    primitives.draw_points(right, problem.X, problem.y)
    primitives.number_points(right, problem.X)
    style.label(right, title="The boundary")
