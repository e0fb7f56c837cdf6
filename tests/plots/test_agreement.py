import io

import numpy as np

import eac_widgets as ew
from eac_widgets.plots.agreement import confusion_chart


def test_class_names_stay_text():
    ax = ew.plots.confusion([0, 0, 1], ["$a_$", "$a_$", "b"])
    ax.figure.savefig(io.BytesIO())
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["$a_$", "b", "size"]


def test_what_has_no_room_is_summed():
    chart = confusion_chart(np.arange(60) % 30, np.arange(60) % 30, styles=np.arange(30))
    assert chart.description.endswith(f"cluster +19 holds {[0] * 11 + [38]}.")
