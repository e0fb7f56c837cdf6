import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import eac_widgets as ew

IRIS = datasets.load_iris(as_frame=True)
FEATURES = tuple(IRIS.feature_names)
RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(1, 151), "a row counter"),
        ("Unnamed: 0", RNG.permutation(1000)[:150], "an identifier"),
        ("shuffled", RNG.permutation(150), "a row counter"),
        ("CustomerID", RNG.integers(0, 90, 150), "an identifier"),
        ("barcode", RNG.integers(10**11, 10**12, 150), "an identifier"),
        ("tag", [f"P{i}" for i in range(150)], "names"),
        ("postal", [f"0{i}" for i in range(150)], "names"),
        ("kind of iris", IRIS.target_names[IRIS.target], "classes"),
        ("Class", RNG.integers(0, 3, 150), "classes"),
        ("y", RNG.integers(0, 3, 150), "classes"),
        ("sorted codes", IRIS.target, "classes"),
        ("column 5", RNG.integers(1, 4, 150), "classes"),
        ("lab", 0.1, "constant"),
        ("blank", np.nan, "empty"),
        ("rare", [1.5, 2.5] + [None] * 148, "more than half missing"),
        ("day", pd.date_range("2024", periods=150), "dates or times"),
        ("mass", ["1.5", "2", "heavy"] + ["3"] * 147, "row 2 holds 'heavy', not a number"),
    ],
)
def test_what_is_no_measurement_is_set_aside_with_its_reason(name, values, reason):
    guess = ew.guess_columns(IRIS.data.assign(**{name: values}))
    assert guess.features == FEATURES
    assert guess.set_aside == {name: reason}
    assert guess.true_labels == (name if reason == "classes" else None)
    assert guess.row_names == (name if reason in ("names", "an identifier") else None)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", RNG.integers(18, 70, 150)),
        ("income", RNG.permutation(np.arange(20_000, 95_000, 7))[:150]),
        ("children", RNG.integers(0, 4, 150)),
        ("number of rooms", RNG.integers(1, 7, 150)),
        ("lipid", RNG.integers(100, 200, 150)),
        ("typed", [str(value) for value in RNG.random(150)]),
    ],
)
def test_counts_and_amounts_stay_features(name, values):
    assert ew.guess_columns(IRIS.data.assign(**{name: values})).features == (*FEATURES, name)


def test_the_only_numbers_are_never_set_aside():
    assert ew.guess_columns(pd.DataFrame({"n": range(30)})).features == ("n",)


def test_an_earlier_result_is_neither_feature_nor_truth():
    frame = IRIS.frame.assign(cluster=IRIS.target % 2, confidence=RNG.random(150))
    guess = ew.guess_columns(frame)
    assert (guess.features, guess.true_labels) == (FEATURES, "target")


@pytest.mark.parametrize(
    ("frame", "scaling"),
    [
        (IRIS.data, "none"),
        (datasets.load_digits(as_frame=True).data, "none"),
        (pd.DataFrame(RNG.normal(size=(99, 2)) * [10, 1], columns=["x", "y"]), "none"),
        (pd.DataFrame(RNG.normal(size=(99, 2)) * [1, 1000], columns=["x", "y"]), "standard"),
        (pd.DataFrame(RNG.normal(size=(99, 2)) * [10, 1]), "none"),
        (IRIS.data * [1, 1000, 1, 1], "standard"),
        (IRIS.data * [1000, 1, 1000, 1000], "standard"),
        (datasets.load_wine(as_frame=True).data, "standard"),
        (datasets.load_breast_cancer(as_frame=True).data, "standard"),
    ],
)
def test_scaling_only_where_a_unit_would_drown_the_rest(frame, scaling):
    assert ew.guess_columns(frame).scaling == scaling
