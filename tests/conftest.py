import pytest
from hypothesis import settings

# The first example may compile kernels, so no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def dask_client():
    """A real cluster, in another process, on loopback."""
    from distributed import Client, LocalCluster

    place = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **place) as cluster,
        Client(cluster) as client,
    ):
        yield client
