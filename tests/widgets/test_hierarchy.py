import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import chebyshev, pdist, squareform

import eac_widgets as ew
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES
from eac_widgets.plots.hierarchy.step_tree import branch_styles
from eac_widgets.widgets.base.canvas import Pointer


@pytest.fixture
def explore():
    opened = []

    def open_explorer(*args, kind=ew.HierarchyExplorer, **settings):
        opened.append(kind(*args, **settings))
        return opened[-1].wait()

    yield open_explorer
    for explorer in opened:
        explorer.close()


def says(explorer, name):
    return explorer.wait().board.canvases[name].description


def test_ward_on_iris(explore):
    ex = explore("iris", linkage="ward", n_clusters=4, x_column=0, y_column=1, view="clusters")
    assert sorted(np.bincount(ex.result.labels)) == [26, 36, 38, 50]
    for held in ("[50, 0, 0]", "[0, 24, 14]", "[0, 1, 35]", "[0, 25, 1]"):
        assert held in says(ex, "confusion")
    labels = {(ax.get_xlabel(), ax.get_ylabel()) for ax in ex.figure().axes}
    assert ("sepal length (cm)", "sepal width (cm)") in labels
    assert ex.set(algorithm="diana").result.coefficient == pytest.approx(0.953798, abs=1e-6)


@pytest.mark.parametrize("settings", [{"linkage": "complete"}, {"algorithm": "diana"}])
def test_the_script_gives_the_same_labels(explore, settings):
    ex = explore("moons", n_samples=80, noise=0.1, metric="manhattan", n_clusters=5, **settings)
    exec(ex.to_code(), names := {})
    np.testing.assert_array_equal(names["labels"], ex.result.labels)


@pytest.mark.parametrize("algorithm", ["agnes", "diana"])
def test_the_step_follows_k_until_it_is_set(explore, algorithm):
    ex = explore(n_samples=30, algorithm=algorithm, n_clusters=5)
    assert ex.shown.step.n_clusters == 5
    assert ex.set(step=10**6).wait().shown.number == len(ex.result.steps)
    assert ex.result.n_clusters == 5


def test_rows_that_are_left_out_keep_their_places(explore):
    table = pd.DataFrame({"x": [np.nan, *np.arange(14.0) ** 2 + 0.5], "y": np.linspace(0, 1, 15)})
    ex = explore(table, missing="drop", scaling="none", linkage="single", n_clusters=2, step=1)
    assert ex.result.labels.tolist() == [-1] + [0] * 13 + [1]
    assert "d(row 1, row 2)" in says(ex, "step")
    exec(ex.to_code(), names := {"table": table})
    np.testing.assert_array_equal(names["labels"], ex.result.labels)


def test_a_dozen_points_get_the_table(explore):
    ex = explore(np.array([[0], [2], [7], [15]]), linkage="single", step=2)
    assert says(ex, "table").endswith("Columns AB C. C: 5; D: 13 8")
    assert says(ex, "step").endswith("= d(B, C) = 5")
    assert explore(n_samples=12).board.canvases["table"].frame
    assert not explore(n_samples=13).board.canvases["table"].frame


def test_a_click_on_a_link_goes_to_its_step(explore):
    ex = explore(np.array([[0], [2], [7], [15]]), linkage="single", step=1)
    ex.board.canvases["tree"].on_pointer(Pointer("click", np.array([[2.0, 5.2]])))
    assert ex.step == 2


def test_side_by_side_shows_chaining_and_round_clusters(explore):
    ex = explore("circles", n_samples=300, view="linkages")
    assert "ARI 1.00" in says(ex, "single")
    assert "ARI 0.00" in says(ex, "ward")
    ex.set(dataset="blobs", outliers=0.05)
    assert "ARI 0.00" in says(ex, "single")
    assert "ARI 1.00" in says(ex, "ward")
    ex.metric = "cosine"
    assert says(ex, "ward") == "ward. needs Euclidean distance"


def test_errors_are_shown_and_the_picture_stays(explore):
    ex = explore("iris", linkage="ward")
    picture = ex.board.canvases["step"].frame
    with pytest.raises(ValueError, match="centroids"):
        ex.set(metric="cosine").wait()
    assert "centroids" in ex.status.error
    assert ex.status.stale
    assert ex.board.canvases["step"].frame == picture
    with pytest.raises(ValueError, match="from 1 to 150"):
        ex.set(metric="euclidean", n_clusters=151).wait()
    assert not ex.set(n_clusters=150).wait().status.error


@pytest.mark.parametrize(
    "X", [[[0, 0], [1, 1]], np.ones((5, 2)), [[0, 0], [2, 0], [1, 1.8]], [[0], [1], [1.7e9]]]
)
def test_awkward_data_can_be_stepped_through(explore, X):
    ex = explore(np.array(X), linkage="centroid")
    for algorithm in ("agnes", "diana"):
        for step in range(1, len(ex.set(algorithm=algorithm).result.steps) + 1):
            assert "nan" not in says(ex.set(step=step), "step") + says(ex, "table")
    assert "No point has a class" in says(ex.set(view="clusters"), "confusion")


def test_a_matrix_or_a_function_as_the_metric(explore):
    X = np.random.default_rng(0).normal(size=(15, 2))
    expected = ew.agnes(X, metric="manhattan")
    given = explore(pd.DataFrame(squareform(pdist(X, "cityblock"))), metric="precomputed")
    called = explore(X, metric=lambda u, v: np.abs(u - v).sum())
    np.testing.assert_allclose(given.result.linkage_matrix, expected)
    np.testing.assert_allclose(called.result.linkage_matrix, expected)


def test_distances_condensed_or_in_a_file_are_used_as_they_are(explore, tmp_path):
    distances = pdist(np.c_[[0.5, 1.25, 3, 7.5, 900]]) ** 0.5
    names = list("pqrst")
    pd.DataFrame(squareform(distances), names, names).to_csv(tmp_path / "d.csv")
    for ex in (
        explore(distances, metric="precomputed"),
        explore(tmp_path / "d.csv", metric="precomputed", scaling="standard"),
    ):
        np.testing.assert_allclose(ex.result.linkage_matrix, hierarchy.average(distances))


def test_the_script_imports_a_librarys_metric(explore):
    ex, names = explore("iris", n_samples=20, metric=chebyshev), {}
    exec(ex.to_code(), names)
    np.testing.assert_array_equal(names["labels"], ex.result.labels)


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
def test_merging_clusters_differ_in_colour_and_the_larger_keeps_its_own(explore, linkage):
    steps = explore(n_samples=60, linkage=linkage, step=40).result.steps
    tree, styles = steps.tree, branch_styles(steps.tree, steps.heirs)
    assert (np.diff(styles[tree.children] % 12) != 0).all()
    for merge, children in enumerate(tree.children):
        assert styles[60 + merge] == styles[max(children, key=tree.sizes.__getitem__)]
    assert len(set(styles[steps.standing(12)] % 12)) == 12


def test_the_eac_explorer_compares_with_the_classes(explore):
    X, y = ew.make_dataset("blobs", 90)
    settings = {"kind": ew.Explorer, "n_partitions": 20, "n_clusters": 3, "linkage": "average"}
    for truth, words in ((y, "100.0% in the matched cells"), (None, "No point has a class")):
        ex = explore(X, true_labels=truth, view="classes", **settings)
        assert words in ex.tab("classes").board.canvases["confusion"].description
