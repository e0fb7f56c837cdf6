"""The tabs of the explorer."""

from eac_widgets.widgets.views.base import View
from eac_widgets.widgets.views.choose_k import ChooseKView
from eac_widgets.widgets.views.classes import ClassesView
from eac_widgets.widgets.views.data import DataView
from eac_widgets.widgets.views.draw import DrawView
from eac_widgets.widgets.views.export import ExportView
from eac_widgets.widgets.views.k_map import KMapView
from eac_widgets.widgets.views.panels import PanelsView
from eac_widgets.widgets.views.profile import ProfileView
from eac_widgets.widgets.views.trust import TrustView
from eac_widgets.widgets.views.why import WhyView

VIEWS: dict[str, type[View]] = {
    "panels": PanelsView,
    "why": WhyView,
    "k_map": KMapView,
    "choose_k": ChooseKView,
    "trust": TrustView,
    "classes": ClassesView,
    "profile": ProfileView,
    "data": DataView,
    "draw": DrawView,
    "export": ExportView,
}
