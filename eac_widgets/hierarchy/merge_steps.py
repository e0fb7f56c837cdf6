"""AGNES, one merge at a time."""

import math

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.tree import ROUNDING, Tree
from eac_widgets.hierarchy.algorithms import agglomerate
from eac_widgets.hierarchy.metrics import Dissimilarity
from eac_widgets.hierarchy.steps import RowLabel, Step, Steps, Worksheet, figure, some_pairs

_MOST_COORDINATES = 4
"""Of a mean that a formula writes out."""


class Merges(Steps):
    """Step i shows the clusters P and Q that merge i-th, just before they do."""

    def __init__(
        self,
        distances: Dissimilarity,
        linkage: str,
        progress: Progress = no_progress,
        row_label: RowLabel = str,
    ) -> None:
        super().__init__(distances, row_label)
        self.linkage = linkage
        self.tree = Tree(agglomerate(distances, linkage, progress))
        self.heirs = self.tree.sizes[self.tree.children].argmax(axis=1)
        self._between_nodes = _node_distances(self) if self.by_hand else None

    def __len__(self) -> int:
        return self.tree.n_leaves - 1

    def number_of(self, merge: int) -> int:
        return merge + 1

    def step(self, number: int, progress: Progress = no_progress) -> Step:
        tree, merge = self.tree, number - 1
        # The later cluster comes first: the weighted distance is defined by its two parts.
        q_node, p_node = np.sort(tree.children[merge]).tolist()
        if p_node < tree.n_leaves:
            p_node, q_node = q_node, p_node
        p, q, height = tree.leaves(p_node), tree.leaves(q_node), tree.linkage_matrix[merge, 2]
        pairs, shape, formula = self._measure(p_node, q_node, height, progress)
        news = f"P ({self.name(*p)}) and Q ({self.name(*q)}) are the closest clusters, and merge."
        if height < tree.levels[merge] * (1 - ROUNDING):
            news += f" An inversion: an earlier merge was higher, at {figure(tree.levels[merge])}."
        if self.linkage == "weighted" and len(p) > 1 and not self.by_hand:
            news += " P₁ and P₂ merged to make P."
        if shape == "pairs" and 1 < len(pairs) < len(p) * len(q):
            news += f" {len(pairs)} of the pairs are drawn."
        return Step(
            merge,
            tree.n_leaves - merge,
            (p, q),
            (p_node, q_node),
            "PQ",
            height,
            f"P and Q merge at {figure(height)}",
            (news, f"d(P, Q) = {formula} = {figure(height)}"),
            pairs,
            shape,
            worksheet=self._worksheet(merge, p_node, q_node),
        )

    def _measure(
        self, p_node: int, q_node: int, height: float, progress: Progress
    ) -> tuple[Ints, str, str]:
        """The pairs and the shape to draw, and the formula."""
        p, q = self.tree.leaves(p_node), self.tree.leaves(q_node)
        linkage, count = self.linkage, len(p) * len(q)
        if linkage in ("single", "complete"):
            word, pick = ("min", np.argmin) if linkage == "single" else ("max", np.argmax)
            pair = self.extreme_pair(p, q, pick, progress)
            ends = ", ".join(map(self.name, pair))
            return pair[None], "pairs", f"{word} d(p, q) over p in P and q in Q = d({ends})"
        pairs = some_pairs(p, q)
        if linkage == "centroid":
            return pairs[:0], "centroids", self._centroid_formula(p, q, height)
        if linkage == "ward":
            factor = np.sqrt(2 * count / (len(p) + len(q)))
            formula = (
                "√(2 × rise in the sum of squares) = √(2·|P|·|Q| ÷ (|P| + |Q|)) × "
                f"‖mean of P − mean of Q‖ = {figure(factor)} × {figure(height / factor)}"
            )
            return pairs[:0], "spokes", formula
        if linkage == "weighted":
            return pairs, "pairs", self._weighted_formula(p_node, q_node, progress)
        power = "²" * (linkage == "mean-squared")
        numbers = f"{figure(height * count)} ÷ ({len(p):,} × {len(q):,})"
        return pairs, "pairs", f"Σ d(p, q){power} ÷ (|P|·|Q|) = {numbers}"

    def _centroid_formula(self, p: Ints, q: Ints, height: float) -> str:
        values, scale = self.distances.values, self.distances.scale
        means = [values[rows].mean(axis=0) / scale for rows in (p, q)]
        if values.shape[1] > _MOST_COORDINATES:
            return f"‖mean of P − mean of Q‖ = √(Σ differences²) = √{figure(height**2)}"
        return f"‖mean of P − mean of Q‖ = ‖{' − '.join(_point(m, height) for m in means)}‖"

    def _weighted_formula(self, p_node: int, q_node: int, progress: Progress) -> str:
        tree = self.tree
        if p_node < tree.n_leaves:
            return f"d({self.name(p_node)}, {self.name(q_node)})"
        parts, q = tree.children[p_node - tree.n_leaves], tree.leaves(q_node)
        halves, q_weights = [], _halving_weights(tree, q_node)[q]
        for part in parts:
            weights, blocks = (
                _halving_weights(tree, part),
                self.blocks(tree.leaves(part), q, progress),
            )
            halves.append(math.fsum(weights[rows] @ block @ q_weights for rows, block in blocks))
        names = [self.name(*tree.leaves(part)) for part in parts] if self.by_hand else ["P₁", "P₂"]
        return (
            f"½ d({names[0]}, Q) + ½ d({names[1]}, Q) = "
            f"½ × {figure(halves[0])} + ½ × {figure(halves[1])}"
        )

    def _worksheet(self, merge: int, p_node: int, q_node: int) -> Worksheet | None:
        if self._between_nodes is None:
            return None
        nodes = self.standing(self.tree.n_leaves - merge)
        names = tuple(self.name(*self.tree.leaves(node)) for node in nodes)
        rows, columns = nodes[1:, None], nodes[None, :-1]
        in_p, in_q = ((rows == node) | (columns == node) for node in (p_node, q_node))
        below = np.tri(len(nodes) - 1, dtype=bool)
        return Worksheet(
            "Cluster distances: the least is boxed",
            names[1:],
            names[:-1],
            np.where(below, self._between_nodes[rows, columns], np.nan),
            np.select([in_p & in_q, in_p, in_q], [-1, 0, 1], -1),
            in_p & in_q & below,
        )


def _halving_weights(tree: Tree, top: int) -> Floats:
    """(n,) each row's weight in a node, which the weighted linkage halves at each merge."""
    weights, waiting = np.zeros(tree.n_leaves), [(top, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        if node < tree.n_leaves:
            weights[node] = weight
        else:
            waiting += [(child, weight / 2) for child in tree.children[node - tree.n_leaves]]
    return weights


def _point(coordinates: Floats, distance: float) -> str:
    """Coordinates to as many places as ``figure`` gives the distance that is taken from them."""
    places = max(0, 3 - math.floor(math.log10(distance or 1)))
    texts = (f"{round(value, places) + 0:.15g}" for value in coordinates.tolist())
    return f"({', '.join(texts)})".replace("-", "−")


def _node_distances(merges: Merges) -> Floats:
    """The distance between any two nodes of a small tree, by the linkage's definition."""
    tree, distances, linkage = merges.tree, merges.distances, merges.linkage
    n, everyone = tree.n_leaves, np.arange(tree.n_leaves)
    between = distances.between(everyone, everyone)
    weights = np.eye(2 * n - 1, n)
    for node, children in enumerate(tree.children, n):
        shares = np.ones(2) if linkage == "weighted" else tree.sizes[children]
        weights[node] = shares @ weights[children] / shares.sum()
    if linkage in ("single", "complete"):
        across = (weights > 0)[:, None, :, None] & (weights > 0)[None, :, None, :]
        if linkage == "single":
            return np.where(across, between, np.inf).min(axis=(2, 3))  # type: ignore[no-any-return]
        return np.where(across, between, 0).max(axis=(2, 3))  # type: ignore[no-any-return]
    if linkage in ("centroid", "ward"):
        means = weights @ distances.values / distances.scale
        table: Floats = np.linalg.norm(means[:, None] - means, axis=2)
        inverse = 1 / tree.sizes
        return table * (np.sqrt(2 / (inverse[:, None] + inverse)) if linkage == "ward" else 1)
    return weights @ between ** (1 + (linkage == "mean-squared")) @ weights.T
