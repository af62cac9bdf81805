"""Pictures behind kernels: points lifted onto a bowl, and f as a sum of bumps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from svmlib.errors import InputError
from svmlib.figures import primitives as draw
from svmlib.figures import style, views
from svmlib.inputs import Array
from svmlib.solution import Solution

TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def draw_lifting(solution: Solution) -> Figure:
    """Show a linear solution on the features (x₀, x₁, x₀² + x₁²) in 2-D and in 3-D."""
    X, y = solution.problem.X, solution.problem.y
    cut = _cut(solution)
    fig, (flat, unused) = style.figure(2, size=(9, 4.3), width_ratios=[1, 1.25])
    unused.remove()
    space: Any = fig.add_subplot(unused.get_subplotspec(), projection="3d")
    style.dress(space)

    draw.frame(flat, X[:, :2], equal=True)
    inner = style.NEGATIVE if solution.w[2] > 0 else style.POSITIVE
    flat.add_patch(Polygon(cut[:, :2], color=style.tint(inner)))
    flat.plot(*cut[:, :2].T, **draw.level_look(0))
    draw.draw_points(flat, X[:, :2], y)
    style.label(flat, "$x_0$", "$x_1$", "In the plane: a circle")

    space.computed_zorder = False
    reach = np.sqrt(X[:, 2].max())
    radii = np.linspace(0, reach, 9)[:, None]
    bowl = radii * CIRCLE[:, 0], radii * CIRCLE[:, 1], radii**2 + 0 * TURN
    space.plot_wireframe(*bowl, rstride=1, cstride=10, color=style.GREY, linewidth=0.3)
    across, along = np.meshgrid([-reach, reach], [-reach, reach])
    w, b = solution.w, solution.b
    height = -(w[0] * across + w[1] * along + b) / w[2]
    space.plot_surface(across, along, height, color=style.GREY, alpha=0.25, shade=False)
    space.plot(*cut.T, **draw.level_look(0))
    draw.draw_points(space, X, y, depthshade=False)
    space.view_init(9, -62)
    space.set_box_aspect((1, 1, 0.85), zoom=1.15)
    space.set_zlabel("$x_0^2 + x_1^2$", color=style.INK)
    style.label(space, "$x_0$", "$x_1$", "Lifted onto a bowl: a plane")
    style.legend(fig)
    return fig


def _cut(solution: Solution) -> Array:
    """Points along the curve in which the boundary meets the bowl."""
    (*tilt, rise), b = solution.w, solution.b
    if np.dot(tilt, tilt) <= 4 * rise * b or rise == 0:
        raise InputError("This boundary does not cut the bowl in a circle.")
    centre = -np.array(tilt) / (2 * rise)
    circle = centre + np.sqrt(centre @ centre - b / rise) * CIRCLE
    return np.column_stack([circle, (circle**2).sum(axis=1)])


def draw_bumps(ax: Axes, solution: Solution) -> None:
    """With one feature and a kernel: each term λᵢyᵢk(xᵢ, x), and their sum with b."""
    problem = solution.problem
    if problem.kernel is None or problem.d != 1:
        raise InputError("Bumps are drawn for a kernel and one feature.")
    spots = views.frame_line(ax, problem)
    x = np.linspace(*ax.get_xlim(), 400)
    terms = problem.kernel(x[:, None], problem.X) * solution.multipliers * problem.y
    for i in solution.support:
        colour = style.POSITIVE if problem.y[i] > 0 else style.NEGATIVE
        ax.fill_between(x, terms[:, i], color=colour, alpha=0.2, linewidth=0)
    ax.plot(x, terms.sum(axis=1) + solution.b, color=style.INK, label="f(x)")
    draw.draw_points(ax, spots, problem.y)
    height = 1.1 * max(1.5, solution.multipliers.max())
    ax.set(ylim=(-height, height), yticks=[-1, 0, 1], ylabel="f(x), and the label y")


def draw_landscape(ax: Axes, solution: Solution) -> None:
    """With two features: the boundary, and the value of f as shades of each class."""
    problem = solution.problem
    draw.frame(ax, problem.X, problem.feature_names)
    x, y, f = views.on_grid(solution, draw.view(ax))
    sides = (style.NEGATIVE, (0.4, 0.25, 0.1)), (style.POSITIVE, (0.1, 0.25, 0.4))
    shades = [style.tint(colour, part) for colour, parts in sides for part in parts]
    ax.contourf(x, y, f, [-1, -0.5, 0, 0.5, 1], colors=shades, extend="both")
    ax.contour(x, y, f, [0], colors=style.INK, linewidths=1.2)
    draw.draw_points(ax, problem.X, problem.y, s=14)
