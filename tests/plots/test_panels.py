import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

import eac_widgets as ew
from eac_widgets.analysis.experiments.sweeps import Sweep
from eac_widgets.plots.base.projection import project
from eac_widgets.plots.base.style import DPI, PALETTE, SHADES, cluster_styles
from eac_widgets.plots.stability.k_measures import KMeasurePanel

X, Y = ew.make_dataset("unequal_blobs", 60)


@pytest.fixture(scope="module")
def model():
    return ew.EAC(3, recipe="classic", linkage="average", random_state=0).fit(X)


def colour_at(ax, *points):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = ax.transData.transform(points).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][y, x, :3] / 255


def test_each_cell_of_the_heatmap_has_its_pairs_colour(model):
    order = hierarchy.leaves_list(model.linkage_matrix_)
    rows, columns = np.indices((60, 60)).reshape(2, -1)
    found = colour_at(ew.plots.coassociation(model), *np.column_stack([columns, rows]) + 0.5)
    expected = SHADES(model.coassociation_[order[rows], order[columns]] ** 0.5)[:, :3]
    assert np.abs(found - expected).max() < 0.02


def test_a_cluster_has_one_colour_in_all_panels(model):
    order = hierarchy.leaves_list(model.linkage_matrix_)
    scatter = ew.plots.clusters(X, model.labels_)
    drawn = {tuple(xy): line.get_color() for line in scatter.lines for xy in line.get_xydata()}
    expected = [drawn[tuple(X[row])].lower() for row in order]
    places = np.arange(60) + 0.5
    for ax, y in [(ew.plots.dendrogram(model), -0.035), (ew.plots.coassociation(model), -1.65)]:
        assert [to_hex(c) for c in colour_at(ax, *((x, y) for x in places))] == expected


def test_the_dendrogram_has_a_bar_at_each_height(model):
    ax = ew.plots.dendrogram(model.linkage_matrix_)
    links = [line.get_xydata().reshape(-1, 5, 2) for line in ax.lines if len(line.get_xdata()) > 5]
    assert np.allclose(np.sort(np.concatenate(links)[:, 1, 1]), model.linkage_matrix_[:, 2])


def test_the_bars_are_the_lifetimes(model):
    bars = ew.plots.lifetimes(model.linkage_matrix_).collections[0].get_paths()
    heights = {round(bar.vertices[:4, 0].mean()): bar.vertices[:, 1].max() for bar in bars}
    assert [heights[k] for k in range(2, 9)] == pytest.approx(
        np.diff(model.linkage_matrix_[:, 2])[:-8:-1]
    )


def test_each_tile_names_its_k(model):
    ax = ew.plots.partition_grid(X, model.partitions_, page=1)
    expected = [f"k = {len(set(p))}" for p in model.partitions_.T[12:24]]
    assert [text.get_text() for text in ax.texts] == expected


def test_twelve_clusters_are_told_apart():
    ax = ew.plots.clusters(*ew.make_dataset("blobs", n_blobs=12))
    assert len({line.get_color() for line in ax.lines if len(line.get_xdata())}) == 12


def test_a_cluster_keeps_its_colour_when_others_split_or_labels_swap():
    before = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([3, 5])
    assert cluster_styles(np.array([2, 2, 2, 1, 0, 0, 0]), before).tolist() == [5, 0, 3]
    assert cluster_styles(np.zeros(7, int), (before[0], np.array([30, 40])))[0] < len(PALETTE)


def test_column_names_stay_text():
    frame = pd.DataFrame(X, columns=["$a_1$", r"$\frac{$"])
    ax = ew.plots.clusters(frame, np.where(Y, "$x^$", "_other"))
    ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert all(name in svg.getvalue() for name in [*frame, "$x^$", "_other"])


def live_axes(width, height):
    """Axes that are placed by the panel's margins, as in a dashboard."""
    figure = Figure((width / DPI, height / DPI), DPI)
    FigureCanvasAgg(figure)
    return figure.add_axes((0, 0, 1, 1))


@pytest.mark.parametrize("size", [(300, 220), (300, 330), (500, 600)])
def test_the_colour_bars_label_is_not_clipped(model, size):
    ax = ew.plots.coassociation(model, ax=live_axes(*size))
    ax.figure.canvas.draw()
    assert ax.child_axes[0].yaxis.label.get_window_extent().x1 <= size[0]


@pytest.mark.parametrize("unit", [1e-9, 1e-4, 0.01, 1, 300, 4000, 1e5, 1e9])
@pytest.mark.parametrize("x_unit", [None, 1e-12])
def test_long_ticks_leave_room_for_the_label_and_the_title(unit, x_unit):
    ax = ew.plots.clusters(X * [x_unit or unit, unit], Y, ax=live_axes(300, 220))
    ax.figure.canvas.draw()
    assert ax.yaxis.label.get_window_extent().x0 >= 0
    assert ax.yaxis.get_offset_text().get_window_extent().x1 <= ax.bbox.x0 + 1


def test_one_large_unit_does_not_flatten_the_components():
    assert not project(ew.make_dataset("wine")[0]).to_scale
    assert project(ew.make_dataset("iris")[0]).to_scale
    assert project(X[:, :1] * [1, 2, 3]).to_scale  # Its second component is rounding error.


def test_the_chosen_k_is_named_clear_of_the_bars(model):
    for k in range(1, 12):
        ax = ew.plots.lifetimes(model.linkage_matrix_, k, ax=live_axes(300, 220))
        caption = next(text for text in ax.texts if text.get_text() == f"k = {k}")
        box = caption.get_window_extent().transformed(ax.transData.inverted())
        assert not any(bar.get_extents().overlaps(box) for bar in ax.collections[0].get_paths())


def test_the_current_k_is_shaded_below_the_legend():
    table = pd.DataFrame({"k": range(2, 11), "pac": 0.4, "reference_pac": 0.5})
    panel = KMeasurePanel(live_axes(230, 220))
    panel.update(table, "pac", None, 6)
    panel.ax.figure.canvas.draw()
    shade, words = panel.live[0], panel.ax.get_legend().get_texts()[0]
    assert shade.get_window_extent().y1 <= words.get_window_extent().y0


def test_an_unfinished_sweep_has_the_whole_axis():
    whole = ew.sweep({"k-means": KMeans(2)}, "moons", noise=[0, 0.1, 0.2], n_repeats=1)
    begun = Sweep(whole.varied, whole.runs[:1], False)
    assert ew.plots.sweep_curves(begun).get_xlim() == ew.plots.sweep_curves(whole).get_xlim()
