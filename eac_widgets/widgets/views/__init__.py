"""The tabs of the explorer."""

from eac_widgets.widgets.views.base import View
from eac_widgets.widgets.views.panels import PanelsView

VIEWS: dict[str, type[View]] = {
    "panels": PanelsView,
}
