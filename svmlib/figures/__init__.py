"""Pictures of problems and solutions, and the strokes and style they are made of."""

from svmlib.figures import style
from svmlib.figures.geometry import plot
from svmlib.figures.primitives import (
    draw_arrow,
    draw_band,
    draw_hull,
    draw_line,
    draw_margins,
    draw_points,
    draw_segments,
    frame,
    number_points,
    ring_points,
)

__all__ = [
    "draw_arrow",
    "draw_band",
    "draw_hull",
    "draw_line",
    "draw_margins",
    "draw_points",
    "draw_segments",
    "frame",
    "number_points",
    "plot",
    "ring_points",
    "style",
]
