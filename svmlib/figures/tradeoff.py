"""The optimum drawn against C, from a regularisation path."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svmlib.figures import style
from svmlib.inputs import Array
from svmlib.solution import Solution
from svmlib.solvers.path import RegularizationPath

FEW = 12  # up to this many points are told apart, and their breakpoints marked


def plot_each_multiplier(fits: list[Solution]) -> Figure:
    """One panel per point of a small problem: its λ in each fit, under λ = C."""
    y, prices = fits[0].problem.y, [fit.problem.C for fit in fits]
    table = np.array([fit.multipliers for fit in fits])
    fig, axes = style.figure(3, -(-len(y) // 3), size=(9, 5), sharex=True, sharey=True)
    for i, ax in enumerate(axes.flat[: len(y)]):
        ax.axline((0, 0), slope=1, color=style.LIGHT, lw=3, label="the ceiling, λ = C")
        side = int(y[i] > 0)
        look = {"color": style.CLASS_COLOURS[side], "marker": style.CLASS_MARKERS[side]}
        name = f"a {('negative', 'positive')[side]} point"
        ax.plot(prices, table[:, i], ls="none", ms=2.5, label=name, **look)
        style.label(ax, "$C$", rf"$\lambda_{{{i}}}$", f"point {i}")
    style.legend(fig)
    return fig


def trace(path: RegularizationPath, low: float, high: float) -> list[Solution]:
    """Solutions from `low` to `high`, close enough to draw on a logarithmic axis."""
    prices = np.geomspace(low, high, 300)
    if path.problem.n <= FEW:
        prices = np.union1d(prices, path.breakpoints.clip(low, high))
    return [path.at(C) for C in prices]


def count_errors(fit: Solution) -> int:
    """How many of its own training points a solution gets wrong."""
    problem = fit.problem
    return int((fit.predict(problem.X) != problem.label(problem.y)).sum())


def plot_path(path: RegularizationPath, fits: list[Solution]) -> Figure:
    """The multipliers, the margin, the total slack and the errors of a `trace`."""
    fig, axes = style.figure(2, 2, size=(9, 6.2), sharex=True)
    (shares, margin), (slack, errors) = axes
    prices = np.array([fit.problem.C for fit in fits])
    _draw_shares(shares, fits, prices)
    margin.plot(prices, [fit.margin for fit in fits], color=style.GREEN)
    slack.plot(prices, [fit.slack.sum() for fit in fits], color=style.PURPLE)
    draw_errors(errors, fits)
    style.label(margin, y=r"$2 / \Vert w \Vert$", title="Margin")
    style.label(slack, "$C$", r"$\sum \xi_i$", "Total slack")
    if path.problem.n > FEW:
        margin.set_yscale("log")
        for ax in slack, errors:
            ax.set_yscale("symlog", linthresh=1, linscale=0.4)
            ax.set_ylim(bottom=-0.1)
    else:
        margin.set_ylim(bottom=0)
    for ax in axes.flat:
        mark_breakpoints(ax, path, prices[0], prices[-1])
    style.legend(fig)
    return fig


def draw_errors(ax: Axes, fits: list[Solution]) -> None:
    """The number of training errors against C."""
    counts = [count_errors(fit) for fit in fits]
    ax.step([fit.problem.C for fit in fits], counts, where="mid", color=style.INK)
    ax.set_ylim(-0.1, 1.15 * max(*counts, 1))
    ax.locator_params(axis="y", integer=True)
    style.label(ax, "$C$", "points", "Training errors")


def draw_bias(ax: Axes, fits: list[Solution]) -> None:
    """Every optimal b against C, and the midpoint that svmlib uses."""
    prices = [fit.problem.C for fit in fits]
    low, high = np.transpose([fit.bias_interval for fit in fits])
    shade = style.tint(style.GREEN, 0.3)
    ax.fill_between(prices, low, high, color=shade, label="every optimal b")
    ax.plot(prices, (low + high) / 2, color=style.GREEN, label="the midpoint")
    style.label(ax, "$C$", "$b$", "Bias")


def mark_breakpoints(
    ax: Axes, path: RegularizationPath, low: float, high: float
) -> None:
    """A log axis for C, with the breakpoints, if few, and the hard margin shaded."""
    ax.set(xscale="log", xlim=(low, high))
    if path.problem.n <= FEW:
        ax.xaxis.set_major_formatter("{x:g}")
        for C in path.breakpoints:
            ax.axvline(C, color=style.LIGHT, lw=1, zorder=1, label="breakpoint")
    if path.hard_margin_C is not None:
        shade = style.tint(style.GOLD, 0.18)
        ax.axvspan(path.hard_margin_C, high, color=shade, zorder=0, label="hard margin")


def _draw_shares(ax: Axes, fits: list[Solution], prices: Array) -> None:
    """λ/C as one row of colour per point; a crowd is sorted by its total."""
    shares = np.array([fit.multipliers for fit in fits]).T / prices
    few = len(shares) <= FEW
    rows = np.arange(len(shares))
    order = rows if few else np.argsort(shares.sum(axis=1), kind="stable")
    mesh = ax.pcolormesh(
        prices, rows, shares[order], cmap=style.SEQUENTIAL, vmin=0, vmax=1, zorder=0.5
    )
    ax.figure.colorbar(mesh, ax=ax, label=r"$\lambda_i / C$", ticks=[0, 0.5, 1])
    if few:
        ax.set_yticks(rows)
    style.label(ax, y="point" if few else "points, sorted", title="Multipliers")
