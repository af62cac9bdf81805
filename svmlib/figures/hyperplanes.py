"""Pictures of one hyperplane: its sides, its normal, distances and its empty band."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Arc

from svmlib.figures import primitives as draw
from svmlib.figures import style
from svmlib.figures.lagrange import FEASIBLE, STAR, view_grid
from svmlib.inputs import Array
from svmlib.problem import Problem


def _feet(X: Any, w: Array, b: float) -> Array:
    """The points of the hyperplane that are nearest to the rows of X."""
    return X - np.multiply.outer(X @ w + b, w) / (w @ w)


def _shade_sides(ax: Axes, w: Any, b: Any) -> None:
    for end, colour in (-np.inf, style.NEGATIVE), (np.inf, style.POSITIVE):
        draw.draw_band(ax, w, b, 0, end, facecolor=style.tint(colour, 0.07))
    draw.draw_line(ax, w, b, label="f = 0")


def _draw_data(ax: Axes, problem: Problem) -> None:
    draw.frame(ax, problem.X, problem.feature_names, equal=True)
    draw.draw_points(ax, problem.X, problem.y, draw.class_names(problem.classes))


def _right_angle(ax: Axes, corner: Array, first: Array, second: Array) -> None:
    one, two = (0.22 * arm / np.linalg.norm(arm) for arm in (first, second))
    mark = corner + np.array([one, one + two, two])
    ax.plot(*mark.T, color=style.INK, linewidth=0.8)


def draw_sides(
    problem: Problem, w: Any, b: Any, texts: Any = None, perpendiculars: bool = False
) -> Figure:
    """The points, the line wᵀx + b = 0 and its two sides, with a text by each point."""
    fig, ax = style.figure(size=(7.4, 4.2))
    w, X = np.array(w, dtype=float), problem.X
    _draw_data(ax, problem)
    _shade_sides(ax, w, b)
    if perpendiculars:
        look = {"label": "shortest way to the line", "gid": "perpendiculars"}
        draw.draw_segments(ax, X, _feet(X, w, float(b)), **look)
    if texts is not None:
        draw.number_points(ax, X, texts, fontsize=11)
    style.legend(ax)
    return fig


def draw_dimensions() -> Figure:
    """A hyperplane and its normal in one, two and three dimensions."""
    fig, (line, plane, slot) = style.figure(3, size=(9.0, 2.9))
    line.set(xlim=(-1, 1), ylim=(-1, 1))
    for end, colour in (-1, style.NEGATIVE), (1, style.POSITIVE):
        line.plot([0, end], [0, 0], color=style.tint(colour, 0.4), linewidth=5)
    line.scatter(0, 0, color=style.INK, s=60, zorder=6)
    draw.draw_arrow(line, (0, 0), (0.5, 0))
    line.text(0.4, 0.1, "w", color=style.GREEN, fontsize=12)
    draw.frame(plane, [(-1, -1), (1, 1)], pad=0)
    _shade_sides(plane, (3, 4), 0)
    draw.draw_arrow(plane, (0, 0), (0.33, 0.44), "w")
    slot.remove()
    space: Any = fig.add_subplot(1, 3, 3, projection="3d")
    u, v = np.meshgrid([-1, 1], [-1, 1])
    space.plot_surface(
        u, v, -0.3 * u, color=style.GREY, alpha=0.35, edgecolor=style.INK
    )
    space.quiver(0, 0, 0, 0.3, 0, 1, color=style.GREEN, arrow_length_ratio=0.2)
    space.text(0.4, 0, 1, "w", color=style.GREEN, fontsize=12)
    space.set(xlim=(-1, 1), ylim=(-1, 1), zlim=(-0.8, 1.2))
    space.set_box_aspect((1, 1, 1), zoom=1.25)
    titles = "d = 1: a point", "d = 2: a line", "d = 3: a plane"
    for ax, title in zip((line, plane, space), titles, strict=True):
        ax.set_axis_off()
        style.label(ax, title=title)
    return fig


def draw_levels(w: Any, b: Any, p: Any, q: Any, levels: Any) -> Figure:
    """Lines of equal score, two points p and q of the line f = 0, and its normal."""
    fig, ax = style.figure(size=(6.4, 4.0))
    w, p, q = (np.array(v, dtype=float) for v in (w, p, q))
    draw.frame(ax, [(-0.5, -0.8), (8.5, 5.2)], pad=0)
    _shade_sides(ax, w, b)
    unit = w / np.linalg.norm(w)
    angle = np.degrees(np.arctan(-w[0] / w[1]))
    for level in levels:
        draw.draw_line(ax, w, b, level, color=style.GREY, linewidth=0.7, zorder=1)
        spot = _feet((p + q) / 2, w, float(b - level))
        ground = style.tint(style.POSITIVE if level > 0 else style.NEGATIVE, 0.07)
        text = f"f = {level}".replace("-", "\N{MINUS SIGN}")
        look: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 9}
        ax.text(*spot, text, rotation=angle, backgroundcolor=ground, **look)
    draw.draw_arrow(ax, p, q - p, color=style.PURPLE, linewidth=2.5)
    draw.draw_arrow(ax, p, unit, "w / ‖w‖")
    _right_angle(ax, p, w, q - p)
    ax.scatter(*np.transpose([p, q]), color=style.INK, s=25, zorder=6)
    for name, point in ("p", p), ("q", q):
        ax.text(*(point - 0.45 * unit), name, fontsize=12, ha="center")
    return fig


def draw_projection(w: Any, b: Any, x: Any, p: Any) -> Figure:
    """The vector from p, on the line, to x, and its shadow on the normal."""
    fig, ax = style.figure(size=(6.4, 4.2))
    w, x, p = (np.array(v, dtype=float) for v in (w, x, p))
    foot = _feet(x, w, float(b))
    shadow, unit = x - foot, w / np.linalg.norm(w)
    draw.frame(ax, [x, p, foot, p + 1.2 * shadow], pad=0.22)
    _shade_sides(ax, w, b)
    draw.draw_segments(ax, [p, foot], [p + shadow, x], color=style.GOLD, linewidth=5)
    draw.draw_segments(ax, x, p + shadow, linestyle=":")
    draw.draw_arrow(ax, p, x - p, color=style.PURPLE)
    draw.draw_arrow(ax, p, unit)
    _right_angle(ax, foot, shadow, p - foot)
    _right_angle(ax, p + shadow, -shadow, foot - p)
    ends = sorted(np.degrees(np.arctan2(v[1], v[0])) for v in (w, x - p))
    ax.add_patch(Arc(tuple(p), 1, 1, theta1=ends[0], theta2=ends[1], color=style.INK))
    ax.scatter(*np.transpose([x, p, foot]), color=style.INK, s=30, zorder=6)
    middle, along = np.radians(np.mean(ends)), (p - foot) / np.linalg.norm(p - foot)
    names = [
        ("θ", p + 0.68 * np.array([np.cos(middle), np.sin(middle)]), style.INK),
        ("x", x + 0.25 * unit, style.INK),
        ("p", p - 0.25 * unit, style.INK),
        ("foot", foot - 0.33 * unit, style.INK),
        ("w / ‖w‖", p + 0.6 * unit + 0.55 * along, style.GREEN),
        ("x − p", (x + p) / 2 - 0.3 * unit - 0.2 * along, style.PURPLE),
        ("distance", (x + foot) / 2 - 0.6 * along, style.INK),
    ]
    for name, spot, colour in names:
        ax.text(*spot, name, color=colour, fontsize=12, ha="center", va="center")
    return fig


def draw_bands(problem: Problem, lines: dict[str, tuple[Any, Any]]) -> Figure:
    """For each titled separating line (w, b), the widest empty band centred on it."""
    fig, axes = style.figure(len(lines), sharey=True, sharex=True)
    for ax, (title, (w, b)) in zip(axes, lines.items(), strict=True):
        w, b = np.array(w, dtype=float), float(b)
        scores = problem.y * (problem.X @ w + b)
        _draw_data(ax, problem)
        draw.draw_margins(ax, w / scores.min(), b / scores.min())
        nearest = problem.X[np.isclose(scores, scores.min())]
        draw.ring_points(ax, nearest, problem.n)
        style.label(ax, title=title)
        ax.label_outer()
    return fig


def draw_weight_plane(problem: Problem, best: Any) -> Figure:
    """Every w for which some b meets the constraints, and the shortest, `best`."""
    fig, ax = style.figure(size=(7.4, 4.2))
    best = np.array(best, dtype=float)
    length = np.linalg.norm(best)
    names = "$w_0$", "$w_1$"
    draw.frame(ax, length * np.array([(-0.5, -0.3), (2.1, 1.9)]), pad=0)
    style.label(ax, *names)
    positive, negative = problem.X[problem.y > 0], problem.X[problem.y < 0]
    pairs = (positive[:, None] - negative).reshape(-1, 2)
    grid = view_grid(ax)
    room = (np.stack(grid, axis=-1) @ pairs.T).min(axis=-1)
    ax.contourf(*grid, room, [2, room.max()], colors=[FEASIBLE], zorder=0)
    ax.fill([], [], color=FEASIBLE, label="allowed w")
    for pair in pairs:
        tight = np.isclose(pair @ best, 2)
        look = {"label": "pairs that stop it"} if tight else {"label": "other pairs"}
        colour = style.INK if tight else style.LIGHT
        draw.draw_line(
            ax, pair, -2, color=colour, linewidth=1.2, zorder=1 + tight, **look
        )
    radii = length * np.array([0.5, 1, 1.5])
    ax.contour(*grid, np.hypot(*grid), radii, colors=style.SKY, linewidths=1)
    ax.plot([], [], color=style.SKY, linewidth=1, label="circles of equal ‖w‖")
    draw.draw_arrow(ax, (0, 0), best)
    ax.scatter(*best, label="the shortest allowed w", **STAR)
    style.legend(ax)
    return fig


def draw_distances(problem: Problem, signed: Array, unit: str) -> Figure:
    """A histogram of each class's signed distances, which are measured in `unit`."""
    fig, ax = style.figure(size=(7.4, 2.5))
    bins = np.abs(signed).max() * np.linspace(-1, 1, 51)
    colours = style.NEGATIVE, style.POSITIVE
    names = draw.class_names(problem.classes)
    for side, colour, name in zip((-1, 1), colours, names, strict=True):
        ax.hist(signed[problem.y == side], bins, color=colour, label=style.plain(name))
    ax.axvline(0, color=style.INK, label="f = 0")
    style.label(ax, f"signed distance ({unit})", "count")
    style.legend(ax)
    return fig
