import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

import eac_widgets as ew
from eac_widgets.analysis.experiments.sweeps import Sweep
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.cuts import cuts_of
from eac_widgets.plots.base.projection import project
from eac_widgets.plots.base.style import PALETTE, SHADES, cluster_styles
from eac_widgets.plots.method.partitions import partitions_chart
from eac_widgets.plots.method.tree import heights_of

X, Y = ew.make_dataset("unequal_blobs", 60)


@pytest.fixture(scope="module")
def model():
    return ew.EAC(3, recipe="classic", linkage="average", random_state=0).fit(X)


def colour_at(ax, points, pixels_up):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = (ax.transData.transform(points) + np.array([0, pixels_up])).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][y, x, :3] / 255


def test_each_cell_of_the_heatmap_has_its_pairs_colour(model):
    order = hierarchy.leaves_list(model.linkage_matrix_)
    rows, columns = np.indices((60, 60)).reshape(2, -1)
    ax = ew.plots.coassociation(model)
    (bar,) = ax.child_axes
    tenth = bar.get_yticks()[[text.get_text() for text in bar.get_yticklabels()].index("0.1")]
    expected = SHADES(model.coassociation_[order[rows], order[columns]] ** -np.log10(tenth))
    assert np.abs(ax.images[0].get_array().reshape(-1, 4) / 255 - expected).max() < 0.02


def test_a_cluster_has_one_colour_in_all_panels(model):
    order = hierarchy.leaves_list(model.linkage_matrix_)
    scatter = ew.plots.clusters(X, model.labels_)
    drawn = {tuple(xy): line.get_color() for line in scatter.lines for xy in line.get_xydata()}
    expected = [drawn[tuple(X[row])].lower() for row in order]
    places = np.arange(60) + 0.5
    for ax, up in [(ew.plots.dendrogram(model), -4), (ew.plots.coassociation(model), 4)]:
        assert [to_hex(c) for c in colour_at(ax, [(x, 0) for x in places], up)] == expected


def test_the_dendrogram_has_a_bar_at_each_height(model):
    ax = ew.plots.dendrogram(model.linkage_matrix_)
    bars = [line.get_ydata()[1::5] for line in ax.lines if len(line.get_xdata()) > 5]
    assert np.allclose(np.sort(np.concatenate(bars)), model.linkage_matrix_[:, 2])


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


@pytest.mark.parametrize("unit", [1e-9, 1, 4000, 1e9])
def test_long_ticks_leave_room_for_the_label_and_the_title(unit):
    ax = ew.plots.clusters(X * unit, Y)
    ax.figure.draw_without_rendering()
    assert ax.yaxis.label.get_window_extent().x0 >= 0
    assert ax.yaxis.get_offset_text().get_window_extent().x1 <= ax.bbox.x0 + 1


def test_one_large_unit_does_not_flatten_the_components():
    assert not project(ew.make_dataset("wine")[0]).to_scale
    assert project(ew.make_dataset("iris")[0]).to_scale
    assert project(X[:, :1] * [1, 2, 3]).to_scale  # Its second component is rounding error.


def test_the_chosen_k_is_named_clear_of_the_bars(model):
    for k in range(1, 12):
        ax = ew.plots.lifetimes(model.linkage_matrix_, k)
        ax.figure.draw_without_rendering()
        caption = next(text for text in ax.texts if text.get_text() == f"k = {k}")
        box = caption.get_window_extent().transformed(ax.transData.inverted())
        assert not any(bar.get_extents().overlaps(box) for bar in ax.collections[0].get_paths())


def test_a_tile_with_more_pieces_than_its_k_names_both():
    partitions = np.arange(60)[:, None] % [3, 5]
    chart = partitions_chart(project(X), partitions, np.array([3, 4]))
    assert chart.description.endswith("k = 3; k = 4, 5 pieces")


@pytest.mark.parametrize("method", ["single", "average", "centroid"])
def test_the_lookup_gives_every_cut_and_a_split_recolours_only_the_smaller_part(method):
    tree = Tree(hierarchy.linkage(X, method))
    cuts = cuts_of(tree, tree.labels(3))
    before = np.full(60, cuts.styles[0])
    for k in range(2, 61):
        styles, labels = cuts.styles[cuts.branches(k)], tree.labels(k)[tree.order]
        assert len(set(styles)) == len(set(zip(styles, labels, strict=True))) == k
        assert (styles != before).sum() == tree.sizes[tree.children[60 - k]].min()
        before = styles


@pytest.mark.parametrize("recipe", ["auto", "classic"])
def test_the_gap_that_the_cut_lies_in_can_be_seen(recipe):
    result = ew.EAC(2, recipe=recipe, random_state=0).fit(ew.make_dataset("circles")[0]).result_
    heights = heights_of(result)
    below, above = heights.place(result.tree.levels[-2:])
    assert above - below > 0.15 * heights.axis().limits[1]


def test_an_unfinished_sweep_has_the_whole_axis():
    whole = ew.sweep({"k-means": KMeans(2)}, "moons", noise=[0, 0.1, 0.2], n_repeats=1)
    begun = Sweep(whole.varied, whole.runs[:1], False)
    assert ew.plots.sweep_curves(begun).get_xlim() == ew.plots.sweep_curves(whole).get_xlim()
