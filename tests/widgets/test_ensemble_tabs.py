import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import eac_widgets as ew
from eac_widgets.plots.base.marks import Texts, Tiles
from eac_widgets.widgets.base.canvas import Pointer

VIEWS = ["methods", "voting", "mcla", "members"]
SMALL = {"n_samples": 150, "noise": 0.1, "recipe": "classic", "n_partitions": 20, "n_clusters": 2}


def charts(ex):
    return {name: c.frame.chart for name, c in ex.wait().tab(ex.view).board.canvases.items()}


def styles(chart):
    return chart.marks[0].styles


def test_each_panel_is_what_consensus_gives_and_follows_the_controls():
    ex = ew.Explorer("moons", view="methods", **SMALL)
    for change in {}, {"noise": 0.2, "n_partitions": 7, "n_clusters": 3}:
        shown, result = charts(ex.set(**change)), ex.result
        assert ari(styles(shown["eac"]), result.labels) == 1
        for method in "cspa", "mcla", "hbgf", "lwgp", "voting":
            labels = ew.consensus(result.partitions, result.n_clusters, method=method).labels
            assert ari(styles(shown[method]), labels) == 1
            assert shown[method].x.label.endswith(f"ARI {ari(ex.shown.data.truth, labels):z.2f}")


def test_equal_clusterings_have_equal_colours():
    shown = charts(ew.Explorer("blobs", view="methods", recipe="classic", linkage="average"))
    assert shown["disputed"].x.label == "they all agree"
    assert all((styles(shown[name]) == styles(shown["eac"])).all() for name in ("mcla", "voting"))


def test_the_matching_counts_the_rows_of_the_pictures_beside_it():
    ex, titles = ew.Explorer("moons", view="voting", **SMALL), set()
    for _ in range(3):
        shown = charts(ex)
        own, reference = styles(shown["member"]), styles(shown["reference"])
        counts = [((own == a) & (reference == b)).sum() for a in set(own) for b in set(reference)]
        cells = next(mark for mark in shown["matching"].marks if isinstance(mark, Texts))
        assert sorted(map(int, cells.texts)) == sorted(counts)
        assert ari(own, ex.result.partitions[:, int(shown["member"].title.split()[-1]) - 1]) == 1
        titles.add(shown["member"].title)
        ex.tab("voting").board.canvases["member"].on_pointer(Pointer("key", key="ArrowRight"))
    assert len(titles) == 3


def test_a_line_of_tiles_ends_with_the_rows_that_its_meta_cluster_wins():
    ex = ew.Explorer("moons", view="mcla", **SMALL)
    tiles = next(mark for mark in charts(ex)["meta"].marks if isinstance(mark, Tiles))
    labels = ew.consensus(ex.result.partitions, 2, method="mcla").labels
    assert ari(tiles.labels[4] >= 0, labels) == ari(tiles.labels[9] >= 0, labels) == 1


def test_the_members_are_scored_against_the_classes():
    ex = ew.Explorer("moons", view="members", **SMALL)
    legend, truth = [key.label for key in charts(ex)["members"].legend], ex.shown.data.truth
    scores = [ari(truth, member) for member in ex.result.partitions.T]
    assert legend[1:] == [
        f"best {max(scores):.2f}",
        f"mean member {np.mean(scores):.2f}",
        f"consensus {ari(truth, ex.result.labels):z.2f}",
    ]


@pytest.mark.parametrize("view", VIEWS)
def test_it_draws_odd_ensembles(view):
    P = np.random.default_rng(0).integers(-2, 3, (40, 5))
    P[0], P[:, 1] = -1, -1
    ex = ew.Explorer(partitions=P, weights=[1, 1, 0, 2, 1], view=view)
    for change in {"n_clusters": 1}, {"n_clusters": 40}, {"n_clusters": 3, "n_partitions": 1}:
        assert all(charts(ex.set(**change)).values())
    assert ex.tab(view).board.picture().startswith(b"\x89PNG")


def test_too_many_clusters_are_declined_in_words():
    ex = ew.Explorer("moons", view="methods", **SMALL | {"n_clusters": 120}).wait()
    assert "takes up to 100" in ex.tab("methods").board.children[-1].value
    assert charts(ex.set(n_clusters=2))["cspa"].x.label.startswith("2 clusters")
