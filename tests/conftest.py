import pytest
from hypothesis import settings

from eac_widgets.widgets.dashboard import Dashboard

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


@pytest.fixture
def dashboards(monkeypatch):
    """Every dashboard that is made, also one that an example gives no name."""
    made, make = [], Dashboard.__init__

    def make_and_note(dashboard, *arguments, **settings):
        make(dashboard, *arguments, **settings)
        made.append(dashboard)

    monkeypatch.setattr(Dashboard, "__init__", make_and_note)
    yield made
    for dashboard in made:
        dashboard.close()
