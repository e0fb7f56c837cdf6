import numpy as np
import pytest
from sklearn import datasets

import eac_widgets as ew
from eac_widgets.data.datasets import DATASETS, MEASURED, SYNTHETIC


def in_order(X, y):
    table = np.column_stack([X, y]).round(9) + 0
    return table[np.lexsort(table.T)]


@pytest.mark.parametrize("name", ["circles", "moons"])
def test_shapes_are_scikit_learns(name):
    theirs = getattr(datasets, f"make_{name}")(301)
    assert np.allclose(in_order(*ew.make_dataset(name, 301)), in_order(*theirs))


@pytest.mark.parametrize("name", MEASURED)
def test_measured_sets_are_whole_and_stay_so(name):
    ew.make_dataset(name, noise=1, outliers=0.5)
    X, y = ew.make_dataset(name)
    expected = getattr(datasets, f"load_{name}")()
    assert np.array_equal(X, expected.data)
    assert np.array_equal(y, expected.target)


@pytest.mark.parametrize("name", SYNTHETIC)
@pytest.mark.parametrize("n", [1, 2, 7, 333])
def test_a_shape_has_the_size_asked_for(name, n):
    X, y = ew.make_dataset(name, n)
    assert (X.shape, y.shape) == ((n, 2), (n,))


@pytest.mark.parametrize("name", DATASETS)
def test_more_noise_moves_the_same_points_farther(name):
    (clean, y), (some, _), (more, same_y) = (ew.make_dataset(name, noise=s) for s in (0, 0.1, 0.2))
    assert np.allclose(more - clean, 2 * (some - clean))
    assert np.array_equal(y, same_y)
    unit = clean.std(axis=0) if name in MEASURED else np.ones(2)
    assert ((some - clean)[:, unit > 0] / unit[unit > 0]).std() == pytest.approx(0.1, rel=0.1)


def test_outliers_replace_rows_and_more_keep_the_earlier_ones():
    (clean, _), (few, y_few), (many, y) = (
        ew.make_dataset("moons", outliers=s) for s in (0, 0.02, 0.1)
    )
    assert ((y_few == -1).sum(), (y == -1).sum()) == (12, 60)
    assert np.array_equal(many[y >= 0], clean[y >= 0])
    assert np.array_equal(many[y_few < 0], few[y_few < 0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name": "rings"}, "dataset must be one of 'circles'"),
        ({"name": "moons", "noise": -1}, "noise"),
        ({"name": "moons", "outliers": 2}, "outliers"),
        ({"name": "moons", "n_samples": 0}, "n_samples"),
        ({"name": "circles", "gap": 0.1}, "its options are factor"),
        ({"name": "Three rings", "gap": 0.9}, "gap must be a number"),
    ],
)
def test_bad_settings_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ew.make_dataset(**arguments)
