import numpy as np
import pytest

from svmlib import InputError, datasets
from svmlib.display import number, vector


@pytest.mark.parametrize(
    ("load", "shape", "classes"),
    [
        (datasets.penguins, (219, 2), 2),
        (datasets.breast_cancer, (569, 30), 2),
        (datasets.digits, (1797, 64), 10),
    ],
)
def test_real_data(load, shape, classes):
    data = load().standardised()
    assert data.X.shape == shape and len(set(data.y)) == classes
    assert len(data.feature_names) == shape[1]
    assert data.X.mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert f"{shape[0]:,} rows" in repr(data)


def test_an_unknown_species():
    with pytest.raises(InputError, match="Gentoo"):
        datasets.penguins(species=("Adelie", "Emperor"))


def test_gaussians_have_the_stated_means_and_variance():
    data = datasets.gaussians(40_000, 4)
    assert data.X[data.y > 0].mean(axis=0) == pytest.approx(0.5, abs=0.03)
    assert np.var(data.X[data.y < 0], axis=0) == pytest.approx(1, abs=0.05)


def test_numbers_show_no_rounding_noise():
    assert vector([1.0, -1e-17]) == "(1, 0)"
    assert number(-0.0) == "0"
    assert number(0.1015625 + 1e-16) == number(0.1015625 - 1e-16)
