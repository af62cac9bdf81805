import numpy as np
import pytest

from svmlib import datasets
from svmlib.figures import hyperplanes

PROBLEM = datasets.running_example().problem()
W, B = np.array([3, 4]), -18


def named(ax, label):
    return [artist for artist in ax.get_children() if artist.get_label() == label]


def test_perpendiculars_run_along_the_normal_to_the_line():
    (ax,) = hyperplanes.draw_sides(PROBLEM, W, B, range(6), perpendiculars=True).axes
    (strokes,) = named(ax, "shortest way to the line")
    starts, feet = np.array(strokes.get_segments()).transpose(1, 0, 2)
    assert starts == pytest.approx(PROBLEM.X)
    assert feet @ W + B == pytest.approx(0)
    assert (starts - feet) @ [4, -3] == pytest.approx(0)


def test_the_shadow_is_as_long_as_the_distance():
    (ax,) = hyperplanes.draw_projection(W, B, x=(2, 5), p=(2, 3)).axes
    lengths = [np.linalg.norm(q - p) for p, q in ax.collections[0].get_segments()]
    assert lengths == pytest.approx([8 / 5, 8 / 5])


def test_each_level_is_named_on_its_own_line():
    (ax,) = hyperplanes.draw_levels(W, B, (2, 3), (6, 0), [5, 10]).axes
    spots = {text.get_text(): text.get_position() for text in ax.texts}
    assert [W @ spots[f"f = {k}"] + B for k in (5, 10)] == pytest.approx([5, 10])


def test_a_band_stops_at_the_nearest_point():
    ax = hyperplanes.draw_bands(PROBLEM, {"a": (W, B), "b": (W, -20)}).axes[0]
    edges = [line.get_xydata()[0] @ W + B for line in named(ax, "margins, f = ±1")]
    assert edges == pytest.approx([-2, 2])


def test_two_pairs_stop_the_weights():
    (ax,) = hyperplanes.draw_weight_plane(PROBLEM, (0.5, 1)).axes
    assert len(named(ax, "pairs that stop it")) == 2
    assert len(named(ax, "other pairs")) == 7


def test_the_histogram_counts_every_point():
    (ax,) = hyperplanes.draw_distances(PROBLEM, (PROBLEM.X @ W + B) / 5, "mm").axes
    assert sum(bar.get_height() for bar in ax.patches) == PROBLEM.n
