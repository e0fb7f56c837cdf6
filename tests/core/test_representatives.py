"""Data past 20,000 rows, and the limits."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.core.representatives import leaves_of

X, Y = ew.make_dataset("moons", 200_000, noise=0.05)


@pytest.fixture(scope="module")
def model():
    return ew.EAC(2, n_partitions=30, random_state=0).fit(X)


def test_many_rows_follow_their_nearest_representative(model):
    result = model.result_
    assert adjusted_rand_score(Y, model.labels_) > 0.99
    assert "representative rows of 200,000" in result.note
    assert len(model.partitions_) == len(model.linkage_matrix_) + 1 == len(result.leaf_rows)
    found = np.linalg.norm(X - X[result.leaf_rows][model.leaf_of_row_], axis=1)
    np.testing.assert_allclose(found, KDTree(X[result.leaf_rows]).query(X)[0], atol=1e-6)
    np.testing.assert_array_equal(model.predict(X), model.labels_)
    assert model.confidence_.shape == Y.shape


def test_the_matrix_of_all_rows_is_refused_with_its_size(model):
    with pytest.raises(ValueError, match=r"200,000 × 200,000 matrix of 320\.0 GB"):
        model.result_.coassociation_of_rows()
    assert model.result_.coassociation_of_rows([5, 199_999, 5])[0, 2] == 1


def test_up_to_20000_rows_each_is_a_leaf():
    np.testing.assert_array_equal(leaves_of(X[:20_000]).of_row, np.arange(20_000))
    assert not leaves_of(X[:20_001]).exact
    assert ew.EAC(n_partitions=5).fit(X[:50]).result_.note == ""


@pytest.mark.parametrize("form", [np.asarray, np.float32, sparse.csr_array])
@pytest.mark.slow
def test_a_tiny_far_group_has_a_representative(form):
    data = X[:21_000].copy()
    data[[7, 70, 700]] += 50
    leaves = leaves_of(form(data))
    assert set(leaves.rows[leaves.of_row[[7, 70, 700]]]) <= {7, 70, 700}


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_an_unmeasurable_value_is_named_by_its_own_row(form):
    data = X[:21_000].copy()
    data[20_345, 1] = 1e300
    with pytest.raises(ValueError, match="row 20345, column 1"):
        leaves_of(form(data))


def test_sparse_data_is_never_made_dense():
    data = sparse.random_array(
        (400, 500_000), density=1e-4, format="csr", random_state=np.random.default_rng(0)
    )
    ew.EAC(n_partitions=2).fit(data[:20]).predict(data[20:30])  # Compiling takes memory too.
    tracemalloc.start()
    ew.EAC(n_partitions=3).fit(data).predict(2 * data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 400 * 500_000 / 20


UNDER_CAPS = """
import resource, numpy as np, psutil, eac_widgets as ew, pandas
from scipy import sparse
room = psutil.Process().memory_info().vms + 2**28
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(psutil.Process().cpu_times()[:2])) + 3,) * 2)
for work in (
    lambda: ew.EAC().fit(np.broadcast_to(np.int8(0), (20_000_001, 100))),
    lambda: ew.EAC().fit(np.broadcast_to(np.int8(0), (1000, 2_000_001))),
    lambda: ew.EAC().fit(sparse.coo_array((10**10, 5))),
    lambda: ew.EAC(n_partitions=10**9).fit(np.eye(5)),
    lambda: ew.consensus(np.broadcast_to(0, (20_000, 10_001))),
    lambda: ew.consensus(np.broadcast_to(0, (20_000_001, 50))),
):
    try:
        work()
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.slow
def test_input_past_a_limit_is_refused_under_caps_on_memory_and_time():
    run = subprocess.run([sys.executable, "-c", UNDER_CAPS], capture_output=True, text=True)
    limits = ["20,000,000", "2,000,000", "20,000,000", "10,000", "10,000", "20,000,000"]
    assert run.returncode == 0, run.stderr
    for line, limit in zip(run.stdout.splitlines(), limits, strict=True):
        assert limit in line
