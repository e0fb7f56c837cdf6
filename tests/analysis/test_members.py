from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from eac_widgets.analysis.disagreement import pairwise_ari, row_disagreement
from eac_widgets.analysis.members import members_of
from eac_widgets.core.weighting import list_votes


def naive_ari(a, b):
    held = (a != -2) & (b != -2)
    a, b = (np.where(x == -1, 100 + np.arange(len(x)), x)[held] for x in (a, b))
    return adjusted_rand_score(a, b)


@pytest.mark.parametrize("lowest", [0, -2])
def test_quality_and_diversity_are_those_of_scikit_learn(lowest):
    random = np.random.default_rng(0)
    truth = random.integers(-1, 3, 80)
    P = np.where(
        random.random((80, 6)) < 0.5, abs(truth[:, None]), random.integers(lowest, 5, (80, 6))
    )
    found = members_of(list_votes(P), truth)
    assert np.allclose(found.quality, [naive_ari(p, np.where(truth < 0, -2, truth)) for p in P.T])
    alike = [np.mean([naive_ari(P[:, i], q) for q in np.delete(P, i, 1).T]) for i in range(6)]
    assert np.allclose(found.diversity, 1 - np.array(alike))


def test_disagreement_compares_the_company_of_each_row():
    found = list(np.random.default_rng(0).integers(-1, 3, (4, 30)))

    def distance(a, b, row):
        return 1 - ((a == a[row]) & (b == b[row])).sum() / ((a == a[row]) | (b == b[row])).sum()

    expected = [np.mean([distance(a, b, i) for a, b in combinations(found, 2)]) for i in range(30)]
    assert np.allclose(row_disagreement(found), expected)
    assert np.allclose(
        pairwise_ari(found), [[adjusted_rand_score(a, b) for a in found] for b in found]
    )
