import io

import numpy as np

import eac_widgets as ew
from eac_widgets.plots.agreement import ConfusionPanel
from eac_widgets.plots.base.style import axes_or_new


def test_class_names_stay_text():
    ax = ew.plots.confusion([0, 0, 1], ["$a_$", "$a_$", "b"])
    ax.figure.savefig(io.BytesIO())
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["$a_$", "b", "size"]


def test_what_has_no_room_is_summed():
    panel = ConfusionPanel(axes_or_new(None))
    panel.update(np.arange(60) % 30, np.arange(60) % 30, styles=np.arange(30))
    assert panel.description.endswith(f"cluster +19 holds {[0] * 11 + [38]}.")


def test_a_new_number_of_clusters_keeps_the_backdrop():
    panel, truth = ConfusionPanel(axes_or_new(None)), np.arange(60) % 3
    panel.update(np.arange(60) % 2, truth)
    before = dict(panel.backdrop)
    panel.update(np.arange(60) % 7, truth)
    assert panel.backdrop == before
