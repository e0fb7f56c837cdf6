import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances

import eac_widgets as ew
from eac_widgets.widgets.comparison import _sweep_words


def test_the_table_is_that_of_compare():
    shown = ew.Comparison(n_repeats=3).table
    assert shown.drop(columns="seconds").equals(
        ew.compare(n_repeats=3).table.drop(columns="seconds")
    )


def test_a_sweep_is_that_of_sweep():
    methods = {"k-means": KMeans(2, n_init=1)}
    shown = ew.Comparison("moons", methods=methods, vary="noise", values=[0, 0.2], sweep_repeats=2)
    expected = ew.sweep(methods, "moons", noise=[0, 0.2], n_repeats=2)
    assert shown.result.summary.equals(expected.summary)
    assert len(shown.figure().axes) == 1


def test_stopping_keeps_what_is_finished():
    dashboard = ew.Comparison(n_repeats=5000)
    dashboard._wait_until_current()
    dashboard.stop()
    assert 0 < len(dashboard.table) < 20_000
    assert not dashboard.result.complete


def test_a_sweep_needs_true_labels():
    with pytest.raises(ValueError, match="true labels"):
        ew.Comparison(ew.make_dataset("moons")[0], vary="n_partitions").wait()


def test_a_sweep_is_drawn_at_full_size_before_any_browser_reports_one():
    comparison = ew.Comparison(n_samples=60, vary="noise", values=[0, 0.1], sweep_repeats=1).wait()
    assert comparison.board.canvases["sweep"].frame.call[0][0] > 600


def test_the_first_frame_of_a_later_sweep_is_not_a_thumbnail():
    comparison = ew.Comparison(n_samples=60, n_repeats=1, sweep_repeats=1).wait()
    comparison.set(vary="noise", values=[0, 0.1]).wait()
    assert comparison.board.canvases["sweep"].frame.call[0][0] > 600


def test_the_control_of_what_is_swept_is_switched_off():
    comparison = ew.Comparison(n_samples=60, vary="noise", values=[0, 0.1], sweep_repeats=1)
    sliders = comparison.data_controls.noise.control, comparison.data_controls.outliers.control
    assert [slider.disabled for slider in sliders] == [True, False]
    comparison.set(vary="outliers").wait()
    assert [slider.disabled for slider in sliders] == [False, True]


def test_a_function_is_a_method():
    methods = {"left or right": lambda X: X[:, 0] > 0}
    shown = ew.Comparison("bridge", methods=methods, n_repeats=2)
    assert shown.table["ari"].tolist() == [1, 1]


def test_a_table_of_distances_is_not_taken_for_points():
    names = list("abcdefgh")
    distances = pairwise_distances(ew.make_dataset("blobs", 8)[0])
    with pytest.raises(ValueError, match="holds distances"):
        ew.Comparison(pd.DataFrame(distances, names, names)).wait()


def test_a_stopped_sweep_does_not_say_that_no_method_breaks():
    dashboard = ew.Comparison(vary="noise", sweep_repeats=500)
    dashboard._wait_until_current()
    dashboard.stop()
    assert "not finished" in _sweep_words(dashboard.result)[-1]
