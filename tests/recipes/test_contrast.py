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

    def strength(self, a, b):
        chance = self.links[a].sum() * self.links[b].sum() / self.links.sum()
        fine = self.links[np.ix_(a, b)].sum() / chance + 0.03 * self.say**6 + 1e-7
        return fine * self.overlaps[np.ix_(a, b)].mean() ** (2.5 * self.say)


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

    def made_at(a, b):
        return naive.strength(a, b) + 0.1 * (1 / len(a) + 1 / len(b)) / 2

    for k in range(2, 5):
        lifetime = 1
        for made in splits[: k - 1]:
            for side in made:
                own = next(j for j, (a, b) in enumerate(splits) if {*a, *b} == {*side})
                if own >= k - 1:
                    lifetime *= (naive.strength(*splits[own]) / made_at(*made)) ** (len(side) / 200)
        step = naive.strength(*splits[k - 1]) / made_at(*splits[k - 2])
        expected = (lifetime**3 * step / k**0.5) ** 0.25
        assert model.lifetimes_[k - 1] == pytest.approx(expected, rel=0.01)


def test_the_chosen_k_has_the_highest_bar(fit):
    assert fit[0].n_clusters_ == 1 + fit[0].lifetimes_.argmax()
