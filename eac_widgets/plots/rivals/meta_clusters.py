"""MCLA's meta-clusters: a row of tiles for each, with some of the clusters that it holds."""

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import plural
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.geometry import thin
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.method.partitions import tiles_chart
from eac_widgets.rivals.hypergraph import Hypergraph, winners
from eac_widgets.rivals.mcla import MetaClusters

PER_PAGE = 3
_EXAMPLES = 4


def meta_clusters_chart(
    view: Projection, graph: Hypergraph, meta: MetaClusters, styles: Ints, page: int = 0
) -> Chart:
    """A row ends with the points that its meta-cluster wins. The pages go round."""
    found, labels = np.unique(meta.of_cluster), winners(meta.association)
    wins = np.bincount(labels[labels >= 0], minlength=found.max() + 1)
    found = found[np.argsort(-wins[found], kind="stable")]
    first = page % -(-len(found) // PER_PAGE) * PER_PAGE
    shown = found[first : first + PER_PAGE]
    tiles, captions = [], []
    for number in shown:
        clusters = np.flatnonzero(meta.of_cluster == number)
        examples = clusters[_examples(graph.sizes[clusters])]
        blanks, won = _EXAMPLES - len(examples), labels == number
        lit = [*(graph.H[examples].toarray() > 0), *[np.zeros_like(won)] * blanks, won]
        tiles += [np.where(rows, styles[number], -1) for rows in lit]
        captions += [
            *(
                f"{plural(graph.sizes[c], 'row')}\nof partition {graph.partition[c] + 1}"
                for c in examples
            ),
            *["no more"] * blanks,
            f"All {plural(len(clusters), 'cluster')}\nwin {plural(int(won.sum()), 'row')}",
        ]
    which = f"s {first + 1}–{first + len(shown)}" if len(shown) > 1 else f" {first + 1}"
    title = f"Meta-cluster{which} of {len(found)}, one to a line: some clusters, and the rows won"
    return tiles_chart(view, np.column_stack(tiles), (len(shown), _EXAMPLES + 1), title, captions)


def _examples(sizes: Ints) -> Ints:
    """From large to small, spread by rows: most of the clusters may be single strays."""
    order = np.argsort(-sizes, kind="stable")
    if len(order) <= _EXAMPLES:
        return order
    places = np.searchsorted(np.cumsum(sizes[order]), thin(sizes.sum(), _EXAMPLES), "right")
    steps = np.arange(_EXAMPLES)  # No cluster twice.
    places = np.maximum.accumulate(places - steps).clip(0, len(order) - _EXAMPLES) + steps
    return np.asarray(order[places])
