"""The table that the app's three dashboards share."""

import pytest

from eac_widgets.data.loading import accept_input
from eac_widgets.widgets.app import App

EXPLORER, COMPARISON, HIERARCHY = range(3)


@pytest.fixture
def app():
    yield (app := App())
    for tab in app.children:
        for dashboard in tab.children:
            dashboard.close()


def opened(app, index):
    app.selected_index = index
    return app.children[index].children[0]


def upload(dashboard, path, n_rows, **options):
    rows = (f"{i % 3 * 9}.{i:02};{i * i % 7}.25;{i % 5}.5\n" for i in range(n_rows))
    path.write_text("x;y;z\n" + "".join(rows))
    dashboard.source.receive(accept_input(path), options)


def shape(dashboard):
    return dashboard.wait().shown.data.X.shape


def test_a_table_arrives_with_the_way_it_was_read_and_its_columns(app, tmp_path):
    hierarchy = opened(app, HIERARCHY)
    upload(hierarchy, tmp_path / "a.csv", 30, header_line=3)
    hierarchy.features = hierarchy.wait().shown.data.feature_names[:2]
    assert shape(opened(app, EXPLORER)) == (28, 2)
    assert shape(opened(app, COMPARISON).set(n_repeats=1)) == (28, 2)


def test_only_a_new_table_replaces_the_data_set_and_only_in_the_open_tab(app, tmp_path):
    explorer = opened(app, EXPLORER)
    upload(explorer, tmp_path / "a.csv", 30)
    hierarchy = opened(app, HIERARCHY).set(dataset="iris")
    assert shape(opened(app, EXPLORER)) == (30, 3)
    assert shape(opened(app, HIERARCHY)) == (150, 4)

    upload(opened(app, EXPLORER), tmp_path / "b.csv", 20)
    assert hierarchy.dataset == "iris"
    assert shape(opened(app, HIERARCHY)) == (20, 3)
