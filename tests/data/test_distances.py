import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import eac_widgets as ew

D = squareform(pdist(np.random.default_rng(0).normal(0, 9, (7, 2)))).round(2)


@pytest.mark.parametrize("names", [list("abcdefg"), list(range(1, 8))])
@pytest.mark.parametrize("hidden", [np.zeros((7, 7), bool), np.triu(D, 1) > 0, np.tril(D, -1) > 0])
def test_a_file_of_distances_is_recognised_whole_or_as_a_triangle(names, hidden):
    table = ew.read_table(pd.DataFrame(D, names, names).mask(hidden).to_csv().encode())
    guess = ew.guess_columns(table)
    assert (guess.distances, guess.row_names) == (True, "column 1")
    np.testing.assert_array_equal(ew.distance_matrix(table), D)


def test_columns_in_another_order_are_matched_by_name():
    frame = pd.DataFrame(D, list("abcdefg"), list("abcdefg"))
    np.testing.assert_array_equal(ew.distance_matrix(frame[list("gfedcba")]), D)


@pytest.mark.parametrize(
    ("values", "reason"),
    [(D + 1, "is not 0"), (-D, "negative"), (D + np.triu(D), "the one back"), (D[:4], "4 rows")],
)
def test_what_holds_no_distances(values, reason):
    assert not ew.guess_columns(pd.DataFrame(values)).distances
    with pytest.raises(ValueError, match=reason):
        ew.distance_matrix(values)
