"""Pictures of classifiers with many classes: their regions, and grids of digits."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svmlib.datasets import Dataset
from svmlib.figures import primitives as draw
from svmlib.figures import style
from svmlib.inputs import Array

STEPS = 400  # grid nodes along each side of a map


def draw_regions(
    data: Dataset, maps: Mapping[str, Callable[[Array], Array]], include: Any = None
) -> list[Axes]:
    """Draw data with two features over maps of the classes that claim each spot.

    A spot with one claim takes that class's colour; one with none is grey, and one
    with several is hatched.

    Args:
        data: Points of up to ten classes.
        maps: For each panel, its title and a function. The function takes points, and
            gives a table of booleans with a column for each class in sorted order.
        include: More points that the view must contain.

    Returns:
        The panels.
    """
    fig, _ = style.figure(len(maps), size=(4.5 * len(maps) + 0.5, 4.3), sharey=True)
    shown = data.X if include is None else np.vstack([data.X, include])
    for ax, (title, claims) in zip(fig.axes, maps.items(), strict=True):
        draw.frame(ax, shown, data.feature_names, pad=0.05, equal=False)
        draw.draw_points(ax, data.X, data.y)
        _map(ax, claims)
        style.label(ax, title=title)
        ax.label_outer()
    style.legend(fig, columns=5)
    return fig.axes


def _map(ax: Axes, claims: Callable[[Array], Array]) -> None:
    low, high = draw.view(ax)
    across, up = np.linspace(low, high, STEPS).T
    nodes = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    table = np.asarray(claims(nodes), bool).reshape(STEPS, STEPS, -1)
    count = table.sum(axis=2)
    areas: list[tuple[Array, str | None, str, str | None]] = [
        (table[..., k] & (count == 1), None, style.tint(colour, 0.18), None)
        for k, colour in enumerate(style.CLASS_COLOURS[: table.shape[2]])
    ]
    areas.append((count == 0, "claimed by none", style.tint(style.GREY, 0.55), None))
    areas.append((count > 1, "claimed by several", style.YELLOW, "///"))
    for mask, name, colour, hatch in areas:
        if mask.any():
            area = ax.contourf(
                across, up, mask, [0.5, 1], colors=colour, hatches=[hatch]
            )
            area.set(edgecolor=style.GOLD, linewidth=0, gid=name, zorder=0.4)
            ax.contour(
                across, up, mask, [0.5], colors=style.GREY, linewidths=0.5, zorder=1
            )
            if name:  # a filled contour has no legend entry of its own
                (key,) = ax.fill([], [], label=name, linewidth=0, hatch=hatch)
                key.set(facecolor=colour, edgecolor=style.GOLD)


def draw_images(
    rows: Any, titles: Sequence[Any], columns: int = 10, signed: bool = False
) -> Figure:
    """Show each row of 64 numbers as an 8-by-8 image, under its title.

    Ink is dark. `signed` numbers, such as weights, are blue where positive and orange
    where negative, each image on its own scale.
    """
    images = np.asarray(rows, dtype=float).reshape(-1, 8, 8)
    columns = min(columns, len(images))
    lines = -(-len(images) // columns)
    fig, _ = style.figure(columns, lines, size=(0.92 * columns, 1.2 * lines))
    for ax in fig.axes:
        ax.set_axis_off()
    for ax, image, title in zip(fig.axes[: len(images)], images, titles, strict=True):
        top = np.abs(image).max()
        colours = style.DIVERGING if signed else "gray_r"
        ax.imshow(image, cmap=colours, vmin=-top if signed else 0, vmax=top)
        style.label(ax, title=style.plain(title))
    return fig
