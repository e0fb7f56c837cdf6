import numpy as np
import pytest

from eac_widgets import EAC
from eac_widgets._kernels.votes.links import links_of
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto import contrast


def naive_ratio(tree, splits, k, W, least_cost, doubtful_rows):
    def cost(merge):
        a, b = (tree.leaves(side) for side in tree.children[merge])
        return W[np.ix_(a, b)].sum() * (1 / W[a].sum() + 1 / W[b].sum())

    labels = branch_labels(tree, splits[: k - 1])
    costs, leaks, sizes = [], [], []
    for own in labels == np.arange(k)[:, None]:
        inner = [m for m in splits[k - 1 :] if own[tree.leaves(tree.n_leaves + m)].all()]
        costs.append(cost(inner[0]) if inner else contrast.SOLID_COST)
        leaks.append(W[own][:, ~own].sum() / W[own].sum())
        sizes.append(own.sum())
    doubt = least_cost + doubtful_rows * np.mean(1 / np.array(sizes))
    return min(costs) / (sum(leaks) / (k - 1) + doubt)


@pytest.mark.parametrize("seed", range(3))
def test_contrast_follows_its_definition(seed):
    X = np.random.default_rng(seed).standard_t(3, size=(200, 2))
    evidence = EAC(random_state=seed).fit(X).result_.evidence
    C, graph = evidence.block(), links_of(evidence.source, evidence.scale)
    tree = Tree(link_by_volume(graph))
    splits = splits_of(tree, 7)
    scores = contrast.contrasts(tree, splits, graph)
    for k in range(2, len(splits) + 2):
        sharp = naive_ratio(tree, splits, k, C, contrast.LEAST_COST, contrast.DOUBTFUL_ROWS)
        soft = naive_ratio(
            tree, splits, k, C**0.5, contrast.SOFT_LEAST_COST, contrast.SOFT_DOUBTFUL_ROWS
        )
        assert scores[k - 1] == pytest.approx((sharp * soft) ** 0.5, rel=1e-4, abs=1e-6)
    assert not scores[len(splits) + 1 :].any()
