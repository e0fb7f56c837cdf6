import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from eac_widgets._support.scores import ari, encode_classes, nmi


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 4)), min_size=1, max_size=40))
def test_scores_are_scikit_learns_on_the_rows_with_a_class(pairs):
    truth, labels = np.array([(0, 0), *pairs]).T
    known = truth[truth >= 0], labels[truth >= 0]
    assert ari(truth, labels) == pytest.approx(metrics.adjusted_rand_score(*known))
    assert nmi(truth, labels) == pytest.approx(
        metrics.normalized_mutual_info_score(*known), abs=1e-9
    )


def test_classes_of_any_type():
    codes, names = encode_classes(["b", None, "a", "b"], 4)
    assert (codes.tolist(), names) == ([1, -1, 0, 1], ("a", "b"))
    codes, names = encode_classes([7, -1, np.nan, 3], 4)
    assert (codes.tolist(), names) == ([1, -1, -1, 0], ("3", "7"))
    with pytest.raises(ValueError, match="one for each of the 3 rows"):
        encode_classes([1, 2], 3)
