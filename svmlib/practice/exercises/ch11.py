"""The exercises of chapter 11, the path in C."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmlib import datasets
from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values
from svmlib.solvers.path import RegularizationPath, regularization_path


def _running_path(unit: float = 1) -> RegularizationPath:
    data = datasets.running_example()
    return regularization_path(data.X * unit, data.y)


@exercise("11.1")
def three_points(breakpoints: Any) -> str:
    truth = regularization_path([0, 2, 4], [-1, 1, 1]).breakpoints
    expect(
        np.size(breakpoints) == len(truth),
        "Count again. Can the point at 4 have λ > 0 while the one at 2 has room?",
    )
    expect(close(breakpoints, truth), "Write w in terms of C. When does it reach 2/M?")
    return "One straight piece, and then the hard margin."


@exercise("11.2")
def next_piece(w: Any, lowest: Any) -> str:
    path = _running_path()
    start, end = path.breakpoints[4:6]
    prices = [0.9 * start + 0.1 * end, (start + end) / 2]
    found = np.transpose([at_values(entry, C=prices) for entry in w])
    expect(
        close(found, [path.at(C).w for C in prices]),
        "A free multiplier that reaches the ceiling stays there. Which one did?",
    )
    expect(not close(lowest, end), "w is right, but that is the piece's upper end.")
    expect(close(lowest, start), "w is right. Which inequality fails first as C falls?")
    return "There point 5 reaches its margin, and the walk goes on."


@exercise("11.3")
def other_units(answer: Any) -> str:
    truth = _running_path(10).hard_margin_C
    expect(
        not close(answer, _running_path(10**0.5).hard_margin_C),
        "That is how w changes. But w = Σ λᵢyᵢxᵢ, and the xᵢ have changed too.",
    )
    expect(close(answer, truth), "f must stay the same. What must w do, and then λ?")
    return "A value of C means nothing until the units are fixed."


@exercise("11.4")
def read_the_path(function: Callable[..., Any]) -> str:
    data = datasets.overlapping_example()
    path = regularization_path(data.X, data.y)
    ws = np.array([path.at(C).w for C in path.breakpoints])
    hints = {
        0.2: "Between two breakpoints, w is linear in C itself, not in log C.",
        2.5: "Between two breakpoints, blend the w of both.",
        0.01: "Below the first breakpoint: where does the path start, at C = 0?",
        50.0: "After the last breakpoint, does w still move?",
    }
    for C, hint in hints.items():
        expect(close(function(C, path.breakpoints, ws), path.at(C).w, 1e-6), hint)
    return "A short table holds the answer for every C."
