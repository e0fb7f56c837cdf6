"""Strength and contrast, worked out again from the partitions with dense matrices."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from eac_widgets import EAC


class Naive:
    def __init__(self, partitions):
        together = partitions[:, None] == partitions
        pairs = together.sum(axis=(0, 1))
        coarse = pairs > 3 * np.median(pairs)
        self.links = together[..., ~coarse].mean(axis=2) ** 1.5
        self.overlaps = 0.001 + 0.999 * together[..., coarse].mean(axis=2)
        self.say = min(coarse.mean() / 0.3, 1)
        self.volumes = self.links.sum(axis=1)
        self.densities = (self.volumes / self.volumes.mean()) ** 2

    def tie(self, a, b, weights):
        flow = weights[a] @ self.links[np.ix_(a, b)] @ weights[b]
        volumes = weights * self.volumes
        return flow / (volumes[a].sum() * volumes[b].sum() / self.volumes.sum())

    def strength(self, a, b):
        fine = self.tie(a, b, self.densities) + 0.03 * self.say**6 + 1e-7
        return fine * self.overlaps[np.ix_(a, b)].mean() ** (5 * self.say**2)

    def valley(self, a, b):
        links = self.links[np.ix_(a, b)]
        if not links.any():
            return np.inf
        border = np.average(np.outer(self.densities[a], self.densities[b]), weights=links)
        inside = min(np.average(self.densities[s], weights=self.volumes[s]) for s in (a, b))
        return inside**2 / border


@pytest.fixture(params=[2, 4, 10])
def fit(request):
    X, _ = make_blobs(200, request.param, centers=4, cluster_std=6, random_state=1)
    model = EAC(random_state=0).fit(X)
    tree = model.result_.tree
    splits = [[tree.leaves(side) for side in sides] for sides in tree.children[::-1]]
    return model, Naive(model.partitions_), splits


def test_a_height_is_one_over_one_plus_the_lowest_strength_so_far(fit):
    model, naive, splits = fit
    lowest = np.minimum.accumulate([naive.strength(*split) for split in splits[::-1]])
    assert model.linkage_matrix_[-5:, 2] == pytest.approx(1 / (1 + lowest[-5:]), rel=1e-3)


def test_contrast_follows_its_definition(fit):
    model, naive, splits = fit

    def tie(a, b):
        return naive.tie(a, b, np.ones(200))

    def parting(a, b):
        return tie(a, b) + 0.1 * (1 / len(a) + 1 / len(b)) / 2

    count = 28 + np.count_nonzero(model.linkage_matrix_[:, 2] > 0.9)  # 2√n more than the high ones

    def own_split(side):
        return next((j for j, (a, b) in enumerate(splits) if {*a, *b} == {*side}), count)

    def sheds(split):
        return min(map(len, split)) < 5

    def holding(side):
        if own_split(side) >= count:
            return np.exp(np.median([np.log(tie(*low)) for low in splits[count - 14 : count]]))
        split = splits[own_split(side)]
        return max(tie(*split) + 1e-7, holding(max(split, key=len)) if sheds(split) else 0)

    def held(side):
        return min(holding(side), naive.volumes.sum() / naive.volumes[side].sum())

    for k in range(2, 5):
        hold = parted = 1
        for made in splits[: k - 1]:
            for side in made:
                if own_split(side) >= k - 1:
                    hold *= held(side) ** (len(side) / 200)
                    parted *= parting(*made) ** (len(side) / 200)
        product = (hold / parted) ** 0.75
        for made in splits[: k - 1]:
            neck = (np.cbrt(hold**2 * min(map(held, made))) / parting(*made) / 2) ** 0.5
            product *= np.clip(max(naive.valley(*made), neck), 1, 1 if sheds(made) else 4) / 2.5
        assert model.lifetimes_[k - 1] == pytest.approx(np.log1p(product), rel=0.01)


def test_the_chosen_k_has_the_highest_bar(fit):
    assert fit[0].n_clusters_ == 1 + fit[0].lifetimes_.argmax()
