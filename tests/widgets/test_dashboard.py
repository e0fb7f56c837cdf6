"""What the three dashboards share: tabs, the upload, Data and Export."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import eac_widgets as ew

METHODS = {"k-means": KMeans(3, n_init=1)}
DASHBOARDS = {
    "explorer": ew.Explorer,
    "hierarchy": ew.HierarchyExplorer,
    "comparison": lambda *data, **more: ew.Comparison(*data, methods=METHODS, n_repeats=2, **more),
}
each_dashboard = pytest.mark.parametrize("make", DASHBOARDS.values(), ids=DASHBOARDS)


def table():
    X, y = ew.make_dataset("blobs", 60)
    return pd.DataFrame(X, columns=["length", "width"]).assign(species=y)


class RowCount(ew.Tab):
    label = "Row count"

    def plot(self, scene, ax):
        ax.set_title(f"{len(scene.data.X)} rows")


@each_dashboard
def test_a_users_tab_follows_the_settings(make):
    dashboard = make("blobs", tabs=[RowCount], view="row_count", n_samples=50)
    canvas = dashboard.wait().tab("row_count").board.canvases["plot"]
    assert "50 rows" in canvas.description
    dashboard.set(n_samples=70).wait()
    assert "70 rows" in canvas.description


def test_what_is_no_tab_is_named():
    with pytest.raises(ValueError, match="subclasses of Tab"):
        ew.Explorer(tabs=["sizes"])


@each_dashboard
def test_each_has_the_data_tab_and_every_export_has_content(make):
    dashboard = make(table(), view="data").wait()
    assert dashboard.shown.data.feature_names == ("length", "width")
    files = {e.noun: e.make(e.formats[0]) for e in dashboard.set(view="export").wait().exports()}
    rows = pd.read_csv(io.BytesIO(files.get("clusters") or files["fits"]))
    assert len(rows) == (60 if "clusters" in files else 2)
    assert files["figure"].startswith(b"\x89PNG")
    assert b"import eac_widgets" in files["eac"]


@pytest.mark.parametrize("sweep", [{}, {"vary": "n_init", "values": [1, 2], "sweep_repeats": 2}])
@pytest.mark.parametrize("own", [False, True])
def test_a_comparisons_script_gives_its_scores(own, sweep):
    frame = table()
    comparison = DASHBOARDS["comparison"](frame if own else "moons", **sweep).wait()
    exec(comparison.to_code(), names := {"table": frame})
    np.testing.assert_array_equal(names["result"].table["ari"], comparison.table["ari"])
