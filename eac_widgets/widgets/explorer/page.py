"""The five panels as one HTML file that needs no Python, for each of some settings."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from string import Template
from typing import Any

from eac_widgets._support.progress import no_progress
from eac_widgets.plots.method.heatmap import FINE
from eac_widgets.plots.method.tracks import extra_height
from eac_widgets.widgets.base import packing
from eac_widgets.widgets.base.assets import asset, bundle
from eac_widgets.widgets.base.canvas import Use
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.data_source.source import DataSource
from eac_widgets.widgets.explorer.charts import MOSAIC, MethodCharts
from eac_widgets.widgets.explorer.report import report_html
from eac_widgets.widgets.explorer.scene import ROW_SETTINGS, Scene, on_own_rows
from eac_widgets.widgets.explorer.scene_maker import SceneMaker
from eac_widgets.widgets.explorer.tabs.panels import USES

MOST_RESULTS = 200
_SCORED_CUTS = 200
_OFFLINE: dict[str, dict[str, Any]] = {
    "partitions": {"hint": "", "click": "", "buttons": ()},
    "clusters": {"hint": "Lasso or click points to select them. Esc clears.", "click": ""},
}
"""In place of the uses that take a kernel."""
_CUT = ("n_clusters", "distance_threshold")


def checked_vary(vary: Any, known: Sequence[str]) -> dict[str, list[Any]]:
    """``vary`` as lists of values, for settings among ``known``."""
    if not isinstance(vary, Mapping):
        raise ValueError(f'vary takes lists by name, such as {{"noise": [0, 0.1]}}; got {vary!r}.')
    lists = {}
    for name, values in vary.items():
        if name not in known:
            raise ValueError(f"vary has no setting {name!r}. It takes {', '.join(sorted(known))}.")
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        lists[name] = [getattr(v, "tolist", lambda v=v: v)() for v in values] if listed else []
        if not lists[name]:
            raise ValueError(f"vary[{name!r}] must be a list of values; got {values!r}.")
    if (count := prod(map(len, lists.values()))) > MOST_RESULTS:
        raise ValueError(f"vary asks for {count:,} results, and a page holds {MOST_RESULTS}.")
    return lists


def page_html(
    source: DataSource,
    current: Scene,
    settings: Settings,
    vary: dict[str, list[Any]],
    profiles: bool,
) -> str:
    """``current`` is the scene of ``settings``. ``source`` loads the data for the others."""
    maker, charts = SceneMaker(current), MethodCharts(_SCORED_CUTS, FINE)
    fixed = vars(settings) | {"focus": None, "colour_by": "cluster"}
    if vary.keys() & set(_CUT):
        fixed |= dict.fromkeys(_CUT)
    if vary.keys() & set(ROW_SETTINGS):
        fixed |= {"selection": settings.selection[:0], "_naming": None}
    blobs: dict[bytes, int] = {}  # Results share many of their parts.
    results = []
    for values in product(*vary.values()):
        chosen = Settings(**fixed | dict(zip(vary, values, strict=True)))
        scene = replace(current, settings=on_own_rows(chosen, current.data), colouring=None)
        if vary:
            scene = maker.scene(source, chosen, no_progress)
        parts = {name: blobs.setdefault(part, len(blobs)) for name, part in _parts(scene, charts)}
        report = report_html(scene) if profiles else ""
        # Not the data's summary, which names columns that the page does not show.
        results.append({"summary": scene.about_result, "report": report, "parts": parts})
    page = {
        "uses": [vars(Use(**use | _OFFLINE.get(n, {}))) | {"name": n} for n, use in USES.items()],
        "theme": packing.THEME,
        "settings": [_control(name, values, fixed[name]) for name, values in vary.items()],
        "results": results,
        "blobs": [base64.b64encode(blob).decode() for blob in blobs],
    }
    return Template(asset("page.html")).substitute(
        style=asset("dashboard.css"),
        mosaic=" ".join(f'"{row}" 1fr' for row in MOSAIC) + " / 1fr 1fr 1fr",
        extra=len(MOSAIC) * extra_height(current.tracks),
        data=json.dumps(page).replace("<", "\\u003c"),  # No text can then end the <script>.
        script=bundle("panels", "page.js"),
    )


def _parts(scene: Scene, charts: MethodCharts) -> Iterable[tuple[str, bytes]]:
    parts = packing.cuts_part(scene.cuts) | packing.cursor_parts(replace(scene.cursor, gesture=0))
    for name, chart in charts(scene).items():
        parts |= packing.chart_parts(name, replace(chart, detail=None))
    return parts.items()


def _control(name: str, values: list[Any], current: Any) -> dict[str, Any]:
    labels = ["auto" if value is None else str(value) for value in values]
    first = values.index(current) if current in values else 0
    return {"name": name.replace("_", " "), "values": labels, "first": first}
