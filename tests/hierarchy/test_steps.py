import math
import re
from ast import literal_eval

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from eac_widgets._kernels.linkage.divisive import SPLINTER_RULES
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES
from eac_widgets.hierarchy.merge_steps import Merges
from eac_widgets.hierarchy.metrics import dissimilarity
from eac_widgets.hierarchy.split_steps import Splits
from eac_widgets.plots.hierarchy.worksheet import worksheet_chart

few_points = arrays(float, st.tuples(st.integers(2, 12), st.just(1)), elements=st.integers(0, 30))


def distances_of(X):
    return dissimilarity(X, "euclidean", len(X))


def every(steps):
    return [steps.step(number) for number in range(1, len(steps) + 1)]


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
@given(few_points)
def test_each_merge_is_the_least_of_a_shrinking_table(linkage, X):
    for done, step in enumerate(every(Merges(distances_of(X), linkage))):
        sheet = step.worksheet
        assert sheet.values.shape == (len(X) - 1 - done,) * 2
        assert sheet.values[sheet.decisive].tolist() == pytest.approx([step.value])
        assert np.nanmin(sheet.values) == pytest.approx(step.value)


@pytest.mark.parametrize("linkage", ["single", "complete"])
def test_the_pair_drawn_is_the_one_measured(linkage):
    X = np.random.default_rng(0).normal(size=(40, 3))
    for step in every(Merges(distances_of(X), linkage)):
        [(p, q)] = step.pairs
        assert p in step.parts[0]
        assert q in step.parts[1]
        assert np.linalg.norm(X[p] - X[q]) == pytest.approx(step.value)


@pytest.mark.parametrize(
    ("linkage", "ending"),
    [
        ("single", "= d(B, C) = 5"),
        ("complete", "= d(A, C) = 7"),
        ("average", "= 12 ÷ (2 × 1) = 6"),
        ("mean-squared", "= 74 ÷ (2 × 1) = 37"),
        ("weighted", "= ½ d(A, Q) + ½ d(B, Q) = ½ × 7 + ½ × 5 = 6"),
        ("centroid", "= ‖(1) − (7)‖ = 6"),
        ("ward", "= 1.155 × 6 = 6.928"),
    ],
)
def test_formulas_by_hand(linkage, ending):
    news, formula = Merges(distances_of([[0], [2], [7], [30]]), linkage).step(2).words
    assert news.startswith("P (AB) and Q (C)")
    assert formula.endswith(ending)


@pytest.mark.parametrize("n", [9, 40])
def test_the_halves_of_the_weighted_formula_add_up_to_the_height(n):
    X = np.random.default_rng(n).normal(size=(n, 3))
    steps = [s for s in every(Merges(distances_of(X), "weighted")) if len(s.parts[0]) > 1]
    halves = [sum(map(float, re.findall(r"½ × ([\d.]+)", s.words[1]))) / 2 for s in steps]
    assert halves == pytest.approx([step.value for step in steps], rel=1e-3)


@pytest.mark.parametrize(("size", "offset"), [(1, 0), (1, -1e6), (1e-5, 0), (1e5, 0)])
def test_the_means_of_the_centroid_formula_are_the_height_apart(size, offset):
    X = offset + size * np.random.default_rng(0).normal(size=(20, 2))
    for step in every(Merges(distances_of(X), "centroid")):
        points = re.search(r"‖(\(.*\)) − (\(.*\))‖", step.words[1]).groups()
        p, q = (literal_eval(point.replace("−", "-")) for point in points)
        assert math.dist(p, q) == pytest.approx(step.value, rel=2e-3)


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
def test_the_table_has_the_digits_of_the_formula(linkage):
    X = np.random.default_rng(0).normal(size=(8, 2))
    for step in every(Merges(distances_of(X), linkage)):
        table = worksheet_chart(step.worksheet, (0, 1)).description
        assert step.words[1].split()[-1] in re.split("[ ;]", table)


def test_an_inversion_is_pointed_out():
    steps = Merges(distances_of([[0, 0], [2, 0], [1, 1.8]]), "centroid")
    assert ["inversion" in step.words[0] for step in every(steps)] == [False, True]


def test_a_split_by_hand():
    steps = every(Splits(distances_of([[0], [2], [7], [9], [10]]), "average"))
    assert [step.title for step in steps[:3]] == [
        "A starts the splinter group S",
        "B moves from R to S",
        "S and R split at 10",
    ]
    assert [step.words[1] for step in steps[:3]] == [
        "mean d(A, R) = 28 ÷ 4 = 7",
        "mean d(B, R) − mean d(B, S) = 6.667 − 2 = 4.667",
        "mean d(C, R) − mean d(C, S) = 2.5 − 6 = −3.5",
    ]
    assert steps[1].worksheet.values[steps[1].worksheet.decisive] == pytest.approx([2, 20 / 3])


@pytest.mark.parametrize("rule", SPLINTER_RULES)
@pytest.mark.parametrize("n", [2, 12, 40])
def test_the_splinter_group_grows_point_by_point_into_a_branch(rule, n):
    X = np.random.default_rng(n).normal(size=(n, 2))
    steps, group = Splits(distances_of(X), rule), []
    for number, step in enumerate(every(steps), 1):
        if number != steps.number_of(step.merge):
            assert step.value >= 0
            group.append(step.point)
            assert step.parts[0].tolist() == group
            if len(group) == 1:
                ends = X[list(step.diameter)]
                assert cdist(ends, ends).max() == pytest.approx(steps.tree.levels[step.merge])
        else:
            assert step.point is None or step.value <= 0
            assert sorted(group) == sorted(steps.tree.leaves(step.nodes[0]))
            assert step.parts[1].tolist() == sorted(steps.tree.leaves(step.nodes[1]))
            group = []


@pytest.mark.parametrize("rule", SPLINTER_RULES)
@given(few_points)
def test_every_split_under_ties_can_be_told(rule, X):
    steps = every(Splits(distances_of(X), rule))
    assert steps[-1].n_clusters == len(X)
    assert not any("nan" in " ".join(step.words) for step in steps)
