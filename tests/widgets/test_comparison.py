import _thread
import signal

import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances

import eac_widgets as ew
from eac_widgets.widgets.comparison import _sweep_words
from tests.browser.waiting import until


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


def pausing_at(fit, action):
    """Methods that call ``action`` in that fit, and the seeds of all their fits."""
    seeds = []

    def halves(X, seed):
        seeds.append(seed)
        if len(seeds) == fit:
            action()
        return KMeans(2, n_init=1, random_state=seed).fit_predict(X)

    return {"halves": halves}, seeds


def test_resuming_runs_each_fit_once_and_gives_the_unstopped_result():
    methods, seeds = pausing_at(4, lambda: dashboard.stop())
    dashboard = ew.Comparison("moons", methods=methods, n_repeats=1, synchronous=True)
    dashboard.n_repeats = 9
    assert (len(dashboard.table), dashboard._stop_button.action) == (3, "Resume")
    dashboard.resume()
    assert (len(seeds), dashboard._stop_button.action) == (1 + 9, "")
    unstopped = ew.compare(methods, "moons", n_repeats=9).table
    assert dashboard.table.drop(columns="seconds").equals(unstopped.drop(columns="seconds"))


def test_an_interrupt_ends_the_wait_for_the_result_and_keeps_the_fits():
    def interrupt():
        until(lambda: signal.getsignal(signal.SIGINT) is not usual)
        _thread.interrupt_main()
        until(lambda: dashboard._stop)

    usual = signal.getsignal(signal.SIGINT)
    dashboard = ew.Comparison("moons", methods=pausing_at(3, interrupt)[0], n_repeats=9)
    with pytest.warns(UserWarning, match="only 3 of the fits"):
        assert not dashboard.result.complete
    assert signal.getsignal(signal.SIGINT) is usual


def test_a_sweep_of_iris_ends_at_its_150_rows():
    methods = {"k-means": KMeans(3, n_init=1)}
    shown = ew.Comparison("iris", methods=methods, vary="n_samples", sweep_repeats=1)
    assert shown.table["n_samples"].tolist() == [50, 100, 150]
    assert shown.figure().axes[0].get_xlim()[1] < 200


def test_a_score_that_comes_from_being_given_one_cluster_is_marked():
    shown = ew.Comparison("uniform", n_samples=80, n_repeats=1, sweep_repeats=1).wait()
    assert shown.status.summary.endswith("one class: k-means, EAC-AL, single linkage.")
    titles = [shown.board.canvases[f"method{i}"].frame.chart.title for i in range(4)]
    assert ["given k = 1" in title for title in titles] == [True, False, True, True]
    shown.set(vary="noise", values=[0, 0.1]).wait()
    assert shown.board.canvases["sweep"].description.count("given k = 1") == 3
    assert "k = 1" not in shown.set(dataset="moons").wait().status.summary
