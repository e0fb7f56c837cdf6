import base64
import gc
import io
import threading
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import adjusted_rand_score
from traitlets import TraitError

import eac_widgets as ew
from eac_widgets.data.datasets import DATASETS
from eac_widgets.widgets.base.canvas import Pointer
from eac_widgets.widgets.base.controls import UNSET
from eac_widgets.widgets.explorer.scenarios import SCENARIOS


def images(ex):
    return shown(ex.wait())


def shown(ex):
    return {name: canvas.frame.parts for name, canvas in ex.board.canvases.items()}


def walk(widget):
    yield widget
    inside = [*getattr(widget, "children", ()), *filter(None, [getattr(widget, "content", None)])]
    for child in inside:
        yield from walk(child)


def control(ex, label):
    return next(
        w for w in walk(ex) if getattr(w, "description", "") == label and w.layout.display != "none"
    )


def test_the_result_is_the_estimators():
    ex = ew.Explorer("circles")
    assert np.array_equal(
        ex.result.labels, ew.EAC(random_state=0).fit_predict(ew.make_dataset("circles")[0])
    )
    ex.dataset, ex.noise, ex.n_partitions, ex.data_seed, ex.linkage = "iris", 0.05, 70, 1, "ward"
    X, _ = ew.make_dataset("iris", noise=0.05, random_state=1)
    model = ew.EAC(n_partitions=70, linkage="ward", random_state=0).fit(X)
    assert np.array_equal(ex.result.linkage_matrix, model.linkage_matrix_)
    exec(ex.to_code(), names := {})
    assert np.array_equal(names["labels"], ex.result.labels)


@pytest.mark.parametrize(
    ("label", "name", "first", "second"),
    [
        ("Dataset", "dataset", "iris", "moons"),
        ("Noise", "noise", 0.04, 0.9),
        ("Ensemble size", "n_partitions", 40, 600),
        ("Linkage", "linkage", "average", None),
        ("Points", "n_samples", 90, 120),
        ("Inner radius", "factor", 0.5, 0.6),
        ("k range", "k_range", (4, 9), (100, 200)),
        ("Clusters", "n_clusters", 3, 55),
        ("Ensemble seed", "random_state", 3, 1234),
    ],
)
def test_controls_and_attributes_follow_each_other(label, name, first, second):
    ex = ew.Explorer(recipe="classic").wait()
    control(ex, label).value = first
    assert getattr(ex, name) == first
    setattr(ex, name, second)
    assert getattr(ex, name) == second
    assert control(ex.wait(), label).value == (UNSET if second is None else second)


def test_every_control_has_a_tooltip():
    kinds = ipywidgets.Button | ipywidgets.ValueWidget
    ex = ew.Explorer()
    found = [w for w in walk(ex) if isinstance(w, kinds)]
    assert len(found) > 25
    tooltips = ex.status.tooltips
    assert [w for w in found if not (tooltips.get(w.description) or w.tooltip)] == []


def test_a_new_cut_or_linkage_reuses_the_earlier_stages():
    ex = ew.Explorer(recipe="classic")
    first, before = ex.result, images(ex)
    assert ex.set(n_clusters=5).result.tree is first.tree
    assert images(ex) == before  # The browser looks the cut up.
    assert ex.set(linkage="average").result.evidence is first.evidence
    assert ex.set(distance_threshold=0.5).n_clusters is None


def test_earlier_settings_leave_no_trace():
    ex = ew.Explorer(recipe="classic", n_clusters=1)
    before = images(ex)
    for settings in [
        {"dataset": "wine"},
        {"focus": 3},
        {"linkage": "ward"},
        {"linkage": None, "k_rule": "log-lifetime"},
    ]:
        ex.set(**settings).wait()
    assert images(ex.set(dataset="circles", k_rule=None, n_clusters=1)) == before


def test_an_error_is_shown_over_the_last_good_picture():
    ex = ew.Explorer("iris")
    before = images(ex)
    ex.k_range = (2, 500)
    with pytest.raises(ValueError, match="k_range"):
        _ = ex.result
    assert "from 2 to 150" in ex.status.error
    assert ex.status.stale
    assert shown(ex) == before
    ex.set(k_range=None).wait()
    assert (ex.status.error, ex.status.stale) == ("", 0)


def test_an_error_in_a_callback_is_shown():
    ex = ew.Explorer().wait()
    ex.guarded(lambda: 1 / 0)()
    assert ex.status.error == "ZeroDivisionError: division by zero"


def test_bad_settings_are_refused_at_once():
    ex = ew.Explorer()
    with pytest.raises(TraitError, match="linkage"):
        ex.linkage = "median"
    with pytest.raises(ValueError, match="dataset must be one of"):
        ex.dataset = "rings"
    with pytest.raises(TypeError, match="no setting 'nois'"):
        ew.Explorer(nois=0.1)


def test_a_step_is_the_smaller_ensemble():
    ex = ew.Explorer(recipe="classic")
    whole = ex.result.partitions
    assert np.array_equal(ex.set(step=7).result.partitions, whole[:, :7])


@pytest.mark.parametrize(
    ("name", "expected"), list(zip(SCENARIOS, [1, 0, 1, 0.14, 1], strict=True))
)
def test_a_scenario_makes_its_point_from_any_state(name, expected):
    ex = ew.Explorer("wine", noise=0.2, linkage="ward", n_clusters=9, subsample=0.5, step=3)
    ex.scenario = name
    assert adjusted_rand_score(ex.result.labels, ex.shown.data.truth) == pytest.approx(
        expected, abs=0.02
    )
    assert ex.scenario == name
    assert ex.set(noise=0.013).scenario is None


@pytest.mark.parametrize("name", DATASETS)
def test_every_dataset_is_drawn(name):
    assert all(images(ew.Explorer(name, n_partitions=10, outliers=0.02)).values())


@pytest.mark.parametrize("view", [tab.name for tab in ew.Explorer.TABS])
@pytest.mark.parametrize("kind", ["two rows", "equal rows", "one feature", "partitions"])
def test_every_view_copes_with_odd_data(view, kind):
    values = np.random.default_rng(0).integers(3, size=(30, 4))
    arguments = {
        "two rows": {"data": np.eye(2), "true_labels": ["a", "b"]},
        "equal rows": {"data": np.ones((9, 3))},
        "one feature": {"data": np.arange(30.0)[:, None] ** 2, "true_labels": values[:, 0]},
        "partitions": {"partitions": values, "true_labels": values[:, 0]},
    }
    ex = ew.Explorer(**arguments[kind], n_partitions=4, view=view).wait()
    assert (ex.status.error, ex.status.stale) == ("", 0)


@pytest.mark.parametrize("synchronous", [False, True])
def test_a_saved_notebook_gets_a_picture(synchronous):
    ex = ew.Explorer(synchronous=synchronous)
    bundle = ex._repr_mimebundle_()
    picture = np.asarray(Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))))
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert 0.03 < (picture.min(axis=2) < 200).mean() < 0.5
    assert len(ex.figure().axes) == 5


def test_the_saved_picture_is_of_the_open_tab_unless_that_has_none():
    ex = ew.Explorer("blobs", n_samples=60)
    views = ("panels", "trust", "export")
    panels, trust, export = (ex.set(view=v).wait()._repr_mimebundle_()["image/png"] for v in views)
    assert panels == export != trust


@pytest.mark.filterwarnings("ignore:Widget.widgets is deprecated")  # Version 7 has no other list.
@pytest.mark.parametrize("kind", ["Explorer", "HierarchyExplorer", "Comparison"])
def test_closing_frees_every_widget(kind):
    open_widgets = ipywidgets.Widget.widgets
    before = set(open_widgets)
    dashboard = getattr(ew, kind)(n_samples=40).wait()
    if kind == "Explorer":
        dashboard.panel("dendrogram")
        for view in [tab.name for tab in ew.Explorer.TABS]:
            dashboard.set(view=view, n_partitions=5).wait()
    dashboard.close()
    assert set(open_widgets) <= before
    for thread in threading.enumerate():
        if getattr(getattr(thread, "_target", None), "__self__", None) is dashboard._worker:
            thread.join(10)
    gone = weakref.ref(dashboard)
    del dashboard
    gc.collect()
    assert gone() is None


def test_a_bare_explorer_is_classic_until_it_gets_data_unless_a_recipe_was_chosen():
    X, small = ew.make_dataset("moons", 40)[0], {"n_partitions": 5}
    assert ew.Explorer(**small).set(dataset="moons").recipe == "classic"
    assert ew.Explorer(**small).load(X).recipe == "auto"
    assert ew.Explorer(**small).draw(X).recipe == "auto"
    assert ew.Explorer(X, **small).recipe == ew.Explorer("moons", **small).recipe == "auto"
    assert ew.Explorer(recipe="classic", **small).load(X).recipe == "classic"
    assert ew.Explorer(**small).load(X, recipe="classic").recipe == "classic"
    assert ew.Explorer(**small).set(recipe="classic").load(X).recipe == "classic"


@pytest.mark.parametrize("kind", [ew.Explorer, ew.HierarchyExplorer])
def test_a_cut_is_for_one_data_set(kind):
    X = ew.make_dataset("moons", 40)[0]
    ex = kind("circles", n_samples=200, n_clusters=200)
    assert ex.set(dataset="iris").result.n_clusters < 10
    assert ex.set(n_clusters=3).load(X).n_clusters is None
    assert ex.set(n_clusters=3).draw(X).n_clusters is None
    assert ex.set(dataset="moons", n_clusters=4).result.n_clusters == 4
    assert ex.set(noise=0.02).n_clusters == 4


def test_a_replay_past_the_end_of_a_smaller_ensemble_is_over():
    ex = ew.Explorer(n_samples=60, step=101)
    ex.n_partitions = 50
    assert ex.set(n_partitions=300).result.partitions.shape[1] == 300


def test_a_paused_replay_can_be_paged_and_ends_in_the_colours_it_began_with():
    ex = ew.Explorer("moons", recipe="classic", n_samples=200, noise=0.04).wait()
    before, tiles = ex.shown.styles[ex.result.labels], ex.board.canvases["partitions"]
    for step in range(1, 21):
        ex.set(step=step).wait()
    assert tiles.description.startswith("Partitions 19–20 of 20")
    tiles.on_pointer(Pointer("key", key="ArrowLeft"))
    assert ex.wait().board.canvases["partitions"].description.startswith("Partitions 13–18 of 20")
    assert np.array_equal(ex.set(step=None).wait().shown.styles[ex.result.labels], before)
    assert set(before) == {0, 1}


@pytest.mark.parametrize("choice", ["cluster", "class"])
def test_colour_by_ends_the_focus_on_a_point(choice):
    ex = ew.Explorer(n_samples=60, n_partitions=5, focus=3).wait()
    assert control(ex, "Colour by").value == "co-association"
    control(ex, "Colour by").value = choice
    assert (ex.focus, ex.colour_by, control(ex, "Colour by").value) == (None, choice, choice)


def test_a_repair_is_applied_only_to_the_settings_that_it_was_found_for():
    ex = ew.Explorer(scenario="average link fails", n_samples=150, view="why").wait()
    apply = control(ex.tab("why").board, "Apply")
    with ex._worker._handover:  # The new diagnosis cannot show meanwhile.
        ex.dataset = "blobs"
        apply.click()
    assert (ex.k_range, ex.n_clusters) == (None, None)


def test_a_failure_points_to_the_diagnosis():
    ex = ew.Explorer(n_samples=300).set(k_range=(30, 40)).wait()
    assert not ex.status.pointer
    assert "why" in ex.set(linkage="average", k_range=None).wait().status.pointer


def test_colour_by_shows_only_where_it_acts():
    ex = ew.Explorer(n_samples=60, n_partitions=5, view="classes")
    assert control(ex, "Colour by").layout.visibility == "hidden"
    assert control(ex.set(view="panels").wait(), "Colour by").layout.visibility is None


def test_a_list_that_returns_to_none_shows_its_first_entry():
    ex = ew.Explorer(scenario="average link fails").wait()
    ex.set(linkage=None).wait()
    assert control(ex, "Linkage").label == "recipe's choice"
    assert control(ex, "Scenario").label == "choose…"


def test_an_axis_chosen_for_one_data_set_leaves_the_next_alone():
    ex = ew.Explorer("iris", n_partitions=5).wait()
    axis = control(ex, "Show as x")
    axis.label = "petal length (cm)"
    assert ex.wait().shown.points.xlabel == "petal length (cm)"
    assert ex.set(dataset="wine").wait().shown.points.xlabel.startswith("component 1")
    assert axis.label == "automatic (PCA)"
    assert ex.set(x_column=0).wait().shown.points.xlabel == axis.label == "alcohol"


def test_a_name_outside_matplotlibs_font_is_displayed_without_a_warning(recwarn):
    table = pd.DataFrame(ew.make_dataset("moons", 40)[0], columns=["长度", "宽度"])
    assert "image/png" in ew.Explorer(table, n_partitions=5)._repr_mimebundle_()
    assert not [warning for warning in recwarn if warning.category is UserWarning]
