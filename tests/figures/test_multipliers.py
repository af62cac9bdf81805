"""The pictures of the multipliers show the solution's own numbers."""

import numpy as np
import pytest

import svmlib
from svmlib.figures import multipliers, style


@pytest.fixture
def ax():
    return style.figure()[1]


@pytest.fixture
def exact():
    return svmlib.solve_exact(svmlib.datasets.running_example().problem())


def line(ax, label):
    return next(drawn for drawn in ax.lines if drawn.get_label() == label).get_xydata()


def test_the_bridge_joins_the_nearest_points_of_the_hulls(ax, exact):
    multipliers.draw_bridge(ax, exact)
    assert np.allclose(line(ax, "shortest bridge"), [[3.2, 1.4], [4, 3]])


def test_the_star_is_on_the_summit(ax):
    multipliers.draw_hill(
        ax, lambda s, t: -((s - 1) ** 2) - (t - 2) ** 2, (1, 2), [-2, -1]
    )
    assert ax.collections[-1].get_offsets().tolist() == [[1, 2]]


def test_the_forces_point_into_the_band_and_cancel(ax, exact, monkeypatch):
    arrows = []
    monkeypatch.setattr(
        multipliers.draw, "draw_arrow", lambda _, *at, **look: arrows.append(at)
    )
    multipliers.draw_forces(ax, exact, exact.multipliers, scale=8)
    starts, pushes = np.transpose(arrows, (1, 0, 2))
    assert starts.tolist() == [[2, 2], [4, 1], [4, 3]]
    assert np.allclose(pushes, np.outer([2, 3, -5], [1, 2]) / 5**0.5)
    assert ax.texts[3].get_text() == "λ = 5/8"


def test_the_staircase_places_each_point_by_margin_and_multiplier(ax):
    solution = svmlib.solve(svmlib.datasets.overlapping_example().problem(C=1))
    multipliers.draw_staircase(ax, solution)
    negative = [[2.8, 0], [1.4, 0], [1, 0.6], [-0.8, 1]]
    assert np.allclose(ax.collections[0].get_offsets(), negative)
    assert line(ax, "allowed by KKT")[1:3].tolist() == [[1, 1], [1, 0]]


def test_the_hinge_bends_at_one(ax):
    multipliers.draw_losses(ax)
    assert line(ax, "hinge loss").tolist() == [[-2, 3], [1, 0], [3, 0]]


def test_images_stand_side_by_side(ax):
    multipliers.draw_images(ax, [[1, 2, 3, 4], [5, 6, 7, 8]], "two")
    assert ax.images[0].get_array()[1].tolist() == [0, 3, 4, 0, 0, 7, 8, 0]
