"""Every floating-point solver on the one catalogue, and on real data."""

import math

import numpy as np
import pytest
from catalogue import CASES, ROUTES

from svmlib import (
    NotConvergedError,
    NotSeparableError,
    Problem,
    check_kkt,
    compare,
    datasets,
    solve,
)

FIRST_ORDER = "gradient-projection", "conjugate-gradient", "smo"
every_route = pytest.mark.parametrize("route", ROUTES)


@every_route
@pytest.mark.parametrize(
    "case", [c for c in CASES if c.objective], ids=lambda c: c.name
)
def test_known_optimum(case, route):
    problem, may_give_up = case.problem, case.ill_conditioned and route in FIRST_ORDER
    try:
        found = ROUTES[route](
            problem, **{"max_iterations": 5000} if may_give_up else {}
        )
    except NotConvergedError as error:
        assert may_give_up and error.gap > 1e-6
        return
    w = None if case.kernel else found.w
    assert found.objective == pytest.approx(
        case.floats("objective")[0], rel=1e-9, abs=0
    )
    assert found.bias_interval == pytest.approx(case.floats("bias"), abs=1e-8)
    assert found.b == pytest.approx(np.mean(found.bias_interval))
    assert found.gap <= 1e-9
    assert check_kkt(problem, w, found.b, found.multipliers).ok
    if case.w:
        truth = case.floats("w")
        assert np.linalg.norm(w - truth) <= 1e-8 * np.linalg.norm(truth)
        assert 2 / found.margin == pytest.approx(np.linalg.norm(truth), rel=1e-8, abs=0)
    if case.multipliers:
        truth = case.floats("multipliers")
        assert found.multipliers == pytest.approx(truth, rel=1e-7, abs=0)
        assert list(found.multipliers == case.C) == list(truth == case.C)


@every_route
@pytest.mark.parametrize(
    "case", [c for c in CASES if not c.objective], ids=lambda c: c.name
)
def test_witness_is_in_both_hulls(case, route):
    problem = case.problem
    with pytest.raises(NotSeparableError, match="finite C") as caught:
        ROUTES[route](problem)
    assert caught.value.witness.min() >= 0
    for side in problem.y > 0, problem.y < 0:
        weights = caught.value.witness[side]
        assert weights.sum() == pytest.approx(1)
        assert weights @ problem.X[side] == pytest.approx(caught.value.point, abs=1e-12)


@every_route
def test_free_slack_leaves_w_zero_and_any_b(route):
    found = ROUTES[route](datasets.running_example().problem(C=0))
    assert not found.w.any() and not found.multipliers.any()
    assert found.bias_interval == (-math.inf, math.inf)
    assert (found.b, found.objective, found.margin) == (0, 0, math.inf)


@every_route
def test_a_huge_price_on_separable_data_is_the_hard_margin(route):
    data = datasets.penguins(species=("Adelie", "Gentoo")).standardised()
    found = ROUTES[route](data.problem(C=1e13))
    assert found.gap <= 1e-9
    assert found.objective == pytest.approx(solve(data.problem()).objective, rel=1e-9)


@every_route
def test_a_weight_is_a_repeated_point(route):
    data, weights = datasets.overlapping_example(), [1, 2, 1, 3, 1, 1, 2, 4]
    weighted = ROUTES[route](Problem(data.X, data.y, 0.1, weights=weights))
    repeated = solve(Problem(data.X.repeat(weights, 0), data.y.repeat(weights), 0.1))
    assert weighted.w == pytest.approx(repeated.w)
    assert weighted.bias_interval == pytest.approx(repeated.bias_interval)


@every_route
def test_identical_points(route):
    found = ROUTES[route](Problem([[3, 3]] * 3, [0, 1, 1], C=2))
    assert (found.objective, found.b, found.margin) == (4, 1, math.inf)


@every_route
def test_units_and_price_at_the_foot_of_their_range(route):
    X = np.array([[0, 0], [2, 1], [3, 3], [0, 1]]) * 1e-59
    found = ROUTES[route](Problem(X, [0, 1, 1, 0], C=1e-59))
    assert found.objective == pytest.approx(4e-59, rel=1e-9, abs=0)


@every_route
def test_wide_data_with_one_point_under_both_labels(route):
    data = datasets.gaussians(12, 500)
    X, y = np.vstack([data.X, data.X[:3]]), np.append(data.y, -data.y[:3])
    found = ROUTES[route](Problem(X, y, C=10))
    assert found.slack.sum() == pytest.approx(6)
    assert check_kkt(found.problem, found.w, found.b, found.multipliers).ok


@every_route
def test_many_more_features_than_points(route):
    problem = datasets.gaussians(20, 2000).problem()
    found = ROUTES[route](problem)
    assert check_kkt(problem, found.w, found.b, found.multipliers).ok


@pytest.mark.parametrize("route", ["primal", "dual", "interior-point", "active-set"])
@pytest.mark.parametrize(
    ("C", "objective"), [(1, 48.875725714504355), (math.inf, 292126013.4547394)]
)
def test_unscaled_breast_cancer(route, C, objective):
    problem = datasets.breast_cancer().problem(C)
    found = ROUTES[route](problem)
    assert found.objective == pytest.approx(objective, rel=1e-9)
    assert compare(found, solve(problem)).ok
