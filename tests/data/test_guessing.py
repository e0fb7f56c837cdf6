import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.decomposition import PCA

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
        ("CLASSLABEL", RNG.integers(0, 3, 150), "classes"),
        ("type_of_plant", RNG.integers(0, 3, 150), "classes"),
        ("SAMPLEID", RNG.permutation(9000)[:150], "an identifier"),
        ("Plant No.", RNG.permutation(9000)[:150], "an identifier"),
        ("timestamp", 1.7e9 + 1e5 * RNG.random(150), "dates or times"),
        ("shape", [b"\xff" + bytes([i]) for i in range(150)], "names"),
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
        ("number of species", RNG.integers(1, 9, 150)),
        ("amount paid", RNG.permutation(9000)[:150]),
        ("lipid", RNG.integers(100, 200, 150)),
        ("typed", [str(value) for value in RNG.random(150)]),
    ],
)
def test_counts_and_amounts_stay_features(name, values):
    assert ew.guess_columns(IRIS.data.assign(**{name: values})).features == (*FEATURES, name)


def test_shuffled_codes_that_separate_the_rows_are_classes_under_any_name():
    frame = IRIS.data.assign(sex=["f", "m"] * 75, k=IRIS.target).sample(frac=1, random_state=0)
    guess = ew.guess_columns(frame)
    assert (guess.features, guess.true_labels) == (FEATURES, "k")
    assert "rooms" in ew.guess_columns(frame.rename(columns={"k": "rooms"})).features
    X, y = datasets.load_wine(return_X_y=True)
    assert ew.guess_columns(pd.DataFrame(RNG.permutation(np.c_[y + 1, X]))).true_labels == "0"


def test_the_likeliest_name_gives_the_true_labels():
    frame = IRIS.data.assign(species=IRIS.target, group=["a", "b"] * 75, site=[1, 2] * 75)
    assert ew.guess_columns(frame).true_labels == "species"


def test_a_first_column_of_amounts_is_no_identifier():
    prices = IRIS.data.assign(price=RNG.permutation(np.arange(100_000, 999_999, 50))[:150])
    assert "price" in ew.guess_columns(prices[["price", *FEATURES]]).features
    by_hand = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [2, 9, 1, 7, 3]})
    assert ew.guess_columns(by_hand).features == ("a", "b")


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
        (pd.DataFrame(RNG.random((99, 30)) * np.repeat([100, 1], [20, 10])), "standard"),
        (IRIS.data * [1000, 1, 1000, 1000], "standard"),
        (datasets.load_wine(as_frame=True).data, "standard"),
        (datasets.load_breast_cancer(as_frame=True).data, "standard"),
    ],
)
def test_scaling_only_where_a_unit_would_drown_the_rest(frame, scaling):
    assert ew.guess_columns(frame).scaling == scaling


@pytest.mark.parametrize("name", ["folic acid", "FLUID", "Thyroid"])
def test_a_word_that_ends_in_id_is_no_key(name):
    frame = IRIS.data.assign(**{name: np.random.default_rng(1).permutation(9000)[:150]})
    assert name in ew.guess_columns(frame).features


@pytest.mark.parametrize(
    ("name", "levels"),
    [("smoker", [0, 1]), ("shop", [1, 2, 3]), ("caught", [2019, 2020, 2021]), ("month", range(12))],
)
def test_a_code_beside_measurements_is_no_feature(name, levels):
    frame = IRIS.data.copy()
    frame.insert(2, name, np.random.default_rng(1).choice(levels, 150))
    guess = ew.guess_columns(frame)
    assert (guess.features, guess.categories, guess.true_labels) == (FEATURES, (name,), None)


def test_ratings_and_flags_are_features_where_they_are_the_table():
    rng = np.random.default_rng(1)
    ratings = pd.DataFrame(rng.integers(1, 5, (90, 4)), columns=list("abcd"))
    assert ew.guess_columns(ratings.assign(age=rng.normal(40, 9, 90))).features == (*"abcd", "age")
    answers = pd.DataFrame(rng.choice(["y", "n"], (90, 5)), columns=list("abcde"))
    guess = ew.guess_columns(answers.assign(side=["left", "right"] * 45, id=range(90)))
    assert (guess.features, guess.true_labels, guess.row_names) == (tuple("abcde"), "side", "id")
    assert ew.guess_columns((answers == "y").astype(int)).features == tuple("abcde")


def test_a_repeated_key_and_a_class_without_a_header():
    rng = np.random.default_rng(1)
    keys = rng.integers(50_000, 2_000_000, 80)
    keys[5] = keys[4]
    frame = pd.DataFrame(np.c_[keys, rng.integers(1, 11, (80, 4)), rng.choice([2, 4], 80)])
    guess = ew.guess_columns(frame)
    assert (guess.features, guess.true_labels, guess.row_names) == (tuple("1234"), "5", "0")


def test_a_key_names_the_rows_and_free_text_does_not():
    frame = IRIS.data.assign(id=range(150), seen=[f"by the gate on day {i}" for i in range(150)])
    assert ew.guess_columns(frame).row_names == "id"


def test_columns_in_one_unit_stay_as_they_are():
    rng = np.random.default_rng(1)
    genes = rng.normal(rng.uniform(4, 12, 300), rng.uniform(0.2, 2.5, 300), (60, 300))
    components = PCA(30).fit_transform(datasets.load_digits().data ** 2) * np.geomspace(9, 1, 30)
    for X in (genes, components):
        assert ew.guess_columns(pd.DataFrame(X)).scaling == "none"
