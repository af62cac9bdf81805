import base64
import json
import math
import re
from fractions import Fraction
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest

from svmlib import (
    InputError,
    Problem,
    TooLargeError,
    datasets,
    kernels,
    regularization_path,
    solve,
)
from svmlib.figures import beat_the_margin, path_slider, playground, step_through
from svmlib.solvers.methods import METHODS

RUNNING, OVERLAP = datasets.running_example(), datasets.overlapping_example()
XOR = [(0, 0), (1, 1), (0, 1), (1, 0)], [1, 1, -1, -1]
MAKERS = {
    "beat": beat_the_margin,
    "playground": playground,
    "path": lambda p: path_slider(
        regularization_path(p.X, p.label(p.y), feature_names=p.feature_names)
    ),
    "steps": lambda p: step_through(solve(p, "smo", record=True)),
}


def point(toy, action, spot):
    x, y = toy.canvas.pixels(spot).tolist()
    toy.handle({"type": action, "x": x, "y": y})


def drag(toy, start, end):
    point(toy, "press", start)
    point(toy, "drag", end)


def control(toy, name):
    return next(c for c in toy.scene["controls"] if c["name"] == name)


def choose(toy, name, choice):
    """Press the button with this text, or go to this stop, counting -1 as the last."""
    known = control(toy, name)
    index = (
        known["options"].index(choice) if known["options"] else choice % known["count"]
    )
    toy.handle({"type": "set", "name": name, "index": index})


def parsed(toy, part):
    return ElementTree.fromstring(f"<div>{toy.scene[part]}</div>")


def words(toy, part="status"):
    return " ".join(parsed(toy, part).itertext())


def shapes(toy, look, part="picture"):
    return [e for e in parsed(toy, part).iter() if look in e.get("class", "").split()]


def f_along(toy, look, solution):
    """A solution's f at the vertices of the drawn paths with this look."""
    routes = " ".join(path.get("d") for path in shapes(toy, look))
    pixels = np.array(re.findall(r"-?[\d.]+", routes), float).reshape(-1, 2)
    origin = toy.canvas.pixels([0, 0])
    return solution.decision_function(
        (pixels - origin) / (toy.canvas.pixels([1, 1]) - origin)
    )


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
class TestEveryFigure:
    def test_shows_a_widget_a_picture_and_fixed_text(self, make):
        toy = make(RUNNING.problem())
        bundle, _ = toy._repr_mimebundle_()
        assert "application/vnd.jupyter.widget-view+json" in bundle
        assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
        assert bundle["text/plain"] == repr(make(RUNNING.problem()))
        assert not plt.get_fignums()

    def test_keeps_names_as_text(self, make):
        names = ["<b>$a$</b>", 'x & "y"']
        labels = np.where(RUNNING.y > 0, "<i>", "$&")
        toy = make(Problem(RUNNING.X, labels, feature_names=names))
        assert [name.text for name in shapes(toy, "name")] == names
        assert "<i> (y = +1)" in words(toy, "key")

    @pytest.mark.parametrize(
        "message",
        [
            None,
            "drag",
            {},
            {"type": "drag", "x": 1},
            {"type": "drag", "x": "1", "y": 2},
            {"type": "press", "x": math.nan, "y": 2},
            {"type": "press", "x": 2, "y": math.inf},
            {"type": "set", "name": "nothing", "index": 0},
            *(
                {"type": "set", "name": name, "index": index}
                for name in ("C", "turn", "iteration")
                for index in (-1, 10**6, 0.5)
            ),
        ],
    )
    def test_answers_a_malformed_message_and_changes_nothing(self, make, message):
        toy, sent = make(RUNNING.problem()), []
        toy.send, before = sent.append, toy.scene
        toy._handle_custom_msg(message, [])
        assert "cannot act on" in words(toy) and sent == ["ready"]
        assert toy.scene | {"status": ""} == before | {"status": ""}

    def test_refuses_too_many_points(self, make):
        X = np.column_stack([np.arange(2001) ** 2, np.zeros(2001)])
        with pytest.raises(TooLargeError, match="not 2,001"):
            make(Problem(X, X[:, 0] > 0))


@pytest.mark.parametrize(
    "make, given, cause",
    [
        (playground, datasets.gaussians(6, 3).problem(), "two features"),
        (playground, Problem(np.eye(2), [0, 1], kernel="precomputed"), "two features"),
        (playground, RUNNING, "Problem"),
        (beat_the_margin, RUNNING.problem(kernel=kernels.RBF()), "no kernel"),
        (path_slider, RUNNING.problem(), "regularization_path"),
        (step_through, solve(RUNNING.problem()), "record=True"),
    ],
)
def test_unsuitable_input_is_refused_with_its_cause(make, given, cause):
    with pytest.raises(InputError, match=cause):
        make(given)


def test_no_line_beats_the_optimum_and_the_right_one_ties():
    toy = beat_the_margin(RUNNING.problem())
    assert 0 < toy.margin < 0.8 * toy.optimum.margin
    for stop in range(0, 720, 7):
        choose(toy, "turn", stop)
        choose(toy, "shift", 250 + stop % 100)
    assert toy.record < 4 / math.sqrt(5)
    drag(toy, (1, 5), (2, 3))
    handle = shapes(toy, "handle")[0]
    toy.handle(
        {"type": "press", "x": float(handle.get("cx")), "y": float(handle.get("cy"))}
    )
    point(toy, "drag", (3, 5))
    assert toy.margin == pytest.approx(4 / math.sqrt(5)) == toy.record
    assert "100%" in words(toy) and len(shapes(toy, "FREE")) == 3


def test_a_line_that_does_not_separate_marks_the_points_on_the_wrong_side():
    toy = beat_the_margin(RUNNING.problem())
    choose(toy, "turn", 0)
    point(toy, "press", (5, 3))
    assert "2 points are on the wrong side" in words(toy)
    assert len(shapes(toy, "MISCLASSIFIED")) == 2
    assert "margin 0" in toy.still().axes[0].get_title()
    choose(toy, "optimum", "Show")
    assert f_along(toy, "optimum", toy.optimum) == pytest.approx(
        [-1, -1, 0, 0, 1, 1], abs=0.01
    )


def test_dragging_moves_the_point_the_boundary_and_the_table():
    toy = playground(RUNNING.problem())
    drag(toy, (4, 3), (5.01, 4.99))
    assert toy.problem.X[3].tolist() == [5, 5]
    solution = solve(toy.problem)
    assert solution.w == pytest.approx([1 / 6, 2 / 3])
    assert f_along(toy, "boundary", solution) == pytest.approx(0, abs=0.01)
    rows = [[cell.text for cell in row] for row in parsed(toy, "side").iter("tr")]
    assert rows[2] == ["1", "-1", "1", "0", "0.236", "free support vector"]
    assert rows[4] == ["3", "+1", "1.5", "0", "0", "outside the band"]


def test_a_drag_stays_in_view_and_one_on_empty_ground_does_nothing():
    problem = RUNNING.problem()
    toy = playground(problem)
    drag(toy, (5, 2), (3, 3))
    drag(toy, (4, 3), (4.01, 3))
    assert toy.problem is problem
    drag(toy, (6, 4), (1e6, 1e6))
    assert toy.problem.X[5] == pytest.approx(toy.canvas.corners[1], abs=0.01)


def test_edits_keep_labels_names_weights_and_C():
    labels = np.where(RUNNING.y > 0, "yes", "no")
    problem = Problem(
        RUNNING.X,
        labels,
        Fraction(1, 3),
        weights=[1, 2, 3, 4, 5, 6],
        feature_names="ab",
    )
    toy = playground(problem)
    for tool, spot in ("Add ■", (3, 1)), ("Relabel", (2, 2)), ("Remove", (1, 1)):
        choose(toy, "tool", tool)
        point(toy, "press", spot)
    now = toy.problem
    assert now.X.tolist() == [*RUNNING.X[1:].tolist(), [3, 1]]
    assert now.label(now.y).tolist() == ["yes", "no", "yes", "yes", "yes", "no"]
    assert 3 * now.bounds == pytest.approx([2, 3, 4, 5, 6, 1])
    assert now.feature_names == ("a", "b")
    choose(toy, "reset", "Start again")
    assert toy.problem is problem


def test_classes_that_meet_show_their_common_point_until_C_is_lowered():
    toy = playground(Problem(*XOR))
    assert "Not separable" in words(toy)
    assert len(shapes(toy, "hull")) == 2
    star = re.findall(r"[\d.]+", shapes(toy, "common")[0].get("d"))
    centre = np.array(star, float).reshape(-1, 2).mean(axis=0)
    assert centre == pytest.approx(toy.canvas.pixels((0.5, 0.5)), abs=0.1)
    assert toy.still().axes[0].get_title() == "Not separable"
    choose(toy, "C", -2)
    assert "w = 0" in words(toy) and not shapes(toy, "boundary")


@pytest.mark.parametrize("family, knob", [("RBF", "gamma"), ("Polynomial", "degree")])
def test_a_kernel_bends_the_boundary_and_has_a_slider(family, knob):
    toy = playground(Problem(*XOR))
    choose(toy, "kernel", family)
    before = getattr(toy.problem.kernel, knob)
    choose(toy, knob, control(toy, knob)["index"] + 1)
    assert getattr(toy.problem.kernel, knob) > before
    solution = solve(toy.problem)
    assert f_along(toy, "boundary", solution) == pytest.approx(0, abs=0.02)
    assert abs(f_along(toy, "margin", solution)) == pytest.approx(1, abs=0.02)


def test_a_readers_own_kernel_stays_on_offer():
    problem = Problem(*XOR, kernel=lambda A, B: (A @ B.T + 1) ** 2)
    toy = playground(problem)
    choose(toy, "kernel", "Linear")
    assert "Not separable" in words(toy)
    choose(toy, "kernel", "Yours")
    assert toy.outcome.objective == pytest.approx(solve(problem).objective)


def test_one_class_or_no_points_ask_for_more_and_recover():
    toy = playground(Problem([(0, 0), (2, 2)], [-1, 1]))
    choose(toy, "tool", "Remove")
    for spot, left in ((0, 0), 1), ((2, 2), 0), ((2, 2), 0):
        point(toy, "press", spot)
        assert "a point of each class" in words(toy)
        assert len(shapes(toy, "point")) == len(toy.still().axes[0].collections) == left
    with pytest.raises(InputError, match="each class"):
        _ = toy.problem
    for tool, spot in ("Add ■", (0, 1)), ("Add ●", (2, 1)):
        choose(toy, "tool", tool)
        point(toy, "press", spot)
    assert "w = (1, 0) · b = -1" in words(toy)


def test_the_path_slider_visits_each_breakpoint_and_ends_at_the_hard_margin():
    path = regularization_path(RUNNING.X, RUNNING.y)
    toy = path_slider(path)
    choose(toy, "C", 0)
    for k, C in enumerate(path.breakpoints, 1):
        choose(toy, "jump", "Next ▶")
        assert toy.solution.problem.C == C and f"At breakpoint {k} " in words(toy)
        solution = solve(RUNNING.problem(C))
        assert f_along(toy, "boundary", solution) == pytest.approx(0, abs=0.01)
    choose(toy, "C", -1)
    assert "this is the hard margin" in words(toy)
    assert toy.still().axes[2].lines[0].get_ydata()[-1] == pytest.approx(
        4 / math.sqrt(5)
    )
    choose(toy, "jump", "◀ Previous")
    assert path.breakpoints[-1] == toy.solution.problem.C


@pytest.mark.parametrize(
    "X, y, told",
    [
        (*XOR, "no breakpoint"),
        ([2, 3, 4, 5, 6, 9], [-1, -1, 1, -1, 1, 1], "no longer moves"),
        (np.eye(4), [1, 1, 1, -1], "hard margin"),
    ],
)
def test_the_path_slider_takes_any_data(X, y, told):
    toy = path_slider(regularization_path(X, y))
    choose(toy, "C", -1)
    assert told in words(toy) and len(shapes(toy, "point")) == len(y)
    toy.still().draw_without_rendering()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "problem",
    [
        RUNNING.problem(),
        OVERLAP.problem(C=1),
        OVERLAP.problem(C=1, kernel=kernels.RBF(0.5)),
        datasets.gaussians(10, 4).problem(C=1),
    ],
    ids=["hard", "soft", "kernel", "four features"],
)
def test_stepping_draws_every_iterate_and_ends_on_the_optimum(problem, method):
    solution = solve(problem, method, record=True)
    toy = step_through(solution)
    for iterate in solution.record[1:]:
        choose(toy, "step", "Step ▶")
        assert toy.iterate is iterate and "The start" not in words(toy)
        assert not re.search(r"\b(nan|inf)\b", json.dumps(toy.scene, allow_nan=False))
    choose(toy, "step", "Step ▶")
    assert toy.iterate is solution.record[-1]
    if problem.d == 2:
        assert f_along(toy, "boundary", solution) == pytest.approx(0, abs=0.02)
    bars = [bar.get_height() for bar in toy.still().axes[1].patches]
    assert bars == toy.iterate.multipliers.tolist()


def test_an_smo_step_marks_its_pair():
    solution = solve(RUNNING.problem(), "smo", record=True)
    toy = step_through(solution)
    choose(toy, "iteration", 1)
    marked = [[float(c.get("cx")), float(c.get("cy"))] for c in shapes(toy, "moved")]
    pair = RUNNING.X[list(solution.record[1].details["pair"])]
    assert np.allclose(marked, toy.canvas.pixels(pair), atol=0.1)
