import numpy as np
import pandas as pd

import eac_widgets as ew


def test_the_telling_feature_of_many_comes_first_and_its_name_stays_text():
    labels = np.repeat([0, 1], 50)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 30)))
    ax = ew.plots.profiles(frame.assign(**{"$a_1$": labels}), labels)
    top = ax.get_yticklabels()[0]
    assert (top.get_text(), top.get_parse_math()) == ("$a_1$", False)
    dots = [line for line in ax.lines if line.get_marker() == "o"]
    assert [line.get_xdata()[0] for line in dots] == [-1, 1]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["0 (50)", "1 (50)"]
