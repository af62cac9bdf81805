"""Pictures of what the multipliers mean: a hill, a bridge, forces and a staircase."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmlib.figures import primitives as draw
from svmlib.figures import style
from svmlib.figures.geometry import MAX_NUMBERED
from svmlib.solution import Solution


def draw_hill(
    ax: Axes, height: Callable[..., Any], summit: Any, levels: Sequence[float]
) -> None:
    """Contours of a function of two multipliers, with a star on its summit."""
    top = np.asarray(summit, dtype=float)
    grid = np.meshgrid(*[np.linspace(0, 2.5 * top.max(), 200)] * 2)
    heights = height(*grid)
    shades = [style.tint(style.SKY, s) for s in np.linspace(0.1, 0.8, len(levels))]
    ax.contourf(*grid, heights, [*levels, height(*top) + 1], colors=shades)
    lines = ax.contour(*grid, heights, levels, colors=style.GREY, linewidths=0.7)
    ax.clabel(lines, fontsize=8, colors=style.INK)
    ax.scatter(
        top[0], top[1], marker="*", s=240, color=style.YELLOW, edgecolors=style.INK
    )
    ax.set_aspect("equal")


def draw_bridge(ax: Axes, solution: Solution) -> None:
    """The two convex hulls, and the shortest segment between them, found from λ."""
    solution = solution.approximate()
    X, y, lam = solution.problem.X, solution.problem.y, solution.multipliers
    draw.frame(ax, X, solution.problem.feature_names)
    ends = []
    for side, colour in (-1, style.NEGATIVE), (1, style.POSITIVE):
        draw.draw_hull(ax, X[y == side], colour)
        ends.append(np.average(X[y == side], axis=0, weights=lam[y == side]))
    draw.draw_points(ax, X, y, draw.class_names(solution.problem.classes))
    look: Any = {"color": style.PURPLE, "linewidth": 2.5, "label": "shortest bridge"}
    ax.plot(*np.transpose(ends), marker="o", markersize=4, zorder=5, **look)


def draw_forces(
    ax: Axes, solution: Solution, multipliers: Any, scale: float, pad: float = 0.2
) -> None:
    """A solution, with an arrow of length `scale` × λᵢ where point i holds the band."""
    X, y = solution.problem.X, solution.problem.y
    w = np.asarray(solution.w, dtype=float)
    draw.frame(ax, X, solution.problem.feature_names, pad=pad)
    draw.draw_margins(ax, w, solution.b)
    draw.draw_points(ax, X, y)
    for point, side, strength in zip(X, y, multipliers, strict=True):
        outward = side * w / np.linalg.norm(w)
        ax.annotate(
            f"λ = {strength}",
            point,
            xytext=outward * (29, 17),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=9,
            path_effects=style.HALO,
        )
        if strength > 0:
            push = -scale * float(strength) * outward
            draw.draw_arrow(
                ax, point, push, color=style.PURPLE, linewidth=2.2, zorder=3
            )
            draw.ring_points(ax, point, facecolors="white", label="support vector")


def _name_zones(ax: Axes) -> None:
    """Shade 0 < y f(x) < 1, and name the three stretches of the axis."""
    left, right = ax.get_xlim()
    ax.axvspan(0, 1, color=style.tint(style.GREY, 0.08), zorder=0)
    zones = {
        left / 2: "misclassified",
        0.5: "inside\nthe band",
        (1 + right) / 2: "outside the band",
    }
    look: Any = {"ha": "center", "va": "top", "fontsize": 9, "color": style.INK}
    for place, name in zones.items():
        ax.text(place, 0.98, name, transform=ax.get_xaxis_transform(), **look)


def draw_staircase(ax: Axes, solution: Solution) -> None:
    """Each point's λ against its y f(x), on the step that the KKT conditions allow."""
    solution = solution.approximate()
    problem, C = solution.problem, solution.problem.C
    margins = problem.y * solution.decision_function(problem.X)
    left, right = min(margins.min(), -0.5) - 0.6, 4
    look: Any = {"color": style.LIGHT, "linewidth": 6, "label": "allowed by KKT"}
    ax.plot([left, 1, 1, right], [C, C, 0, 0], zorder=1, **look)
    spots = np.column_stack([margins, solution.multipliers])
    draw.draw_points(ax, spots, problem.y, draw.class_names(problem.classes))
    ax.set(xlim=(left, right), ylim=(-0.2 * C, 1.45 * C))
    ax.set_yticks([0, C], ["0", "C"])
    _name_zones(ax)
    style.label(ax, x=r"$y_i f(x_i)$", y=r"$\lambda_i$")
    if problem.n <= MAX_NUMBERED:
        draw.number_points(ax, spots)


def draw_images(ax: Axes, rows: Any, title: str) -> None:
    """Each row of pixels as a square picture, side by side under a title."""
    side = round(len(rows[0]) ** 0.5)
    images = np.pad(np.reshape(rows, (-1, side, side)), [(0, 0), (0, 0), (1, 1)])
    ax.imshow(np.hstack(list(images)), cmap="gray_r")
    ax.set_axis_off()
    style.label(ax, title=title)


def draw_losses(ax: Axes) -> None:
    """The hinge loss and the count of errors, against y f(x)."""
    margins = np.array([-2, 1, 3])
    ax.plot(margins, np.maximum(0, 1 - margins), linewidth=2.2, label="hinge loss")
    ax.plot([-2, 0, 0, 3], [1, 1, 0, 0], linestyle=style.DASHED, label="errors: 1 or 0")
    ax.set(xlim=(-2, 3), ylim=(-0.15, 3.2), yticks=range(4))
    _name_zones(ax)
    style.label(ax, x=r"$y_i f(x_i)$", y="what the point pays")
