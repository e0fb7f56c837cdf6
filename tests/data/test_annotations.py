import numpy as np
import pandas as pd
import pytest

from eac_widgets.data.loading import accept_input, from_table, open_table
from eac_widgets.data.user_table import ColumnChoices

FRAME = pd.DataFrame(
    {
        "sample": ["001", "002", "003", "004", "005", "006"],
        "x": [0.5, 1.5, np.nan, 2.5, 4.5, 3.5],
        "batch": [10, 9, 9, 10, 10, 9],
        "sex": ["m", "f", "f", "NA", "m", "f"],
    }
)
DATA = from_table(open_table(accept_input(FRAME), {}), ColumnChoices())


def spelled(annotation):
    return [(*annotation.levels, None)[code] for code in annotation.values]


def test_columns_annotate_the_clustered_rows():
    found = DATA.annotations()
    assert found["batch"].levels == ("9", "10")
    assert spelled(found["sex"]) == ["m", "f", None, "m", "f"]
    assert DATA.annotations(["x"])["x"].values.tolist() == [0.5, 1.5, 2.5, 4.5, 3.5]


@pytest.mark.parametrize("names", [["006", "001", "099", "004"], [6, 1, 99, 4]])
@pytest.mark.parametrize("as_index", [False, True])
def test_a_second_table_is_matched_by_row_name(names, as_index):
    second = pd.DataFrame({"stage": ["c", "a", "z", "b"], "who": names})
    found = DATA.annotations(second.set_index("who") if as_index else second)
    assert list(found) == ["stage"]
    assert spelled(found["stage"]) == ["a", None, "b", None, "c"]


@pytest.mark.parametrize(
    ("names", "message"), [(["p", "q"], "none of the rows' names"), (["001"] * 2, "several rows")]
)
def test_a_second_table_that_cannot_be_matched(names, message):
    with pytest.raises(ValueError, match=message):
        DATA.annotations(pd.DataFrame({"stage": ["a", "b"]}, names))
