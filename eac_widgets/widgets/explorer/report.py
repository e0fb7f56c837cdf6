"""The clusters' profiles in words, for the Profile tab and for a saved page."""

from dataclasses import replace
from html import escape

import numpy as np

from eac_widgets._support.words import plural, shorten
from eac_widgets.analysis.profiles import Profiles, profile_clusters
from eac_widgets.plots.base.style import colour_of
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.explorer.scene import Scene

_MOST_DESCRIBED = 30
_MOST_WITHOUT_MARKERS = 20


def lack_of_profiles(scene: Scene) -> str:
    """Why there are none, or else an empty string."""
    if scene.data.X is None or scene.data.is_distances:
        return "A profile needs measurements of the rows."
    return "A profile needs two clusters." * (scene.result.n_clusters < 2)


def profiles_of(scene: Scene) -> Profiles:
    return profile_clusters(scene.data.measured(), scene.result.labels, scene.data.feature_names)


def named(profiles: Profiles, scene: Scene) -> Profiles:
    return replace(profiles, clusters=tuple(scene.name_of(int(k)) for k in profiles.clusters))


def describe(profiles: Profiles, scene: Scene) -> str:
    """As HTML, the largest cluster first."""
    parts, markers = [], profiles.markers()
    for i in np.argsort(-profiles.sizes, kind="stable")[:_MOST_DESCRIBED]:
        traits, k = profiles.describe(i), int(profiles.clusters[i])
        if profiles.n_numbers > _MOST_WITHOUT_MARKERS:
            own = markers["feature"][markers["cluster"] == profiles.clusters[i]]
            traits.append(f"markers: {', '.join(map(shorten, own)) or 'none'}")
        lines = (f'<span class="eac-trait">{escape(trait)}</span>' for trait in traits)
        name = escape(scene.names.get(k, f"Cluster {k}"))
        parts.append(
            f'<p><span class="eac-swatch" style="color: {colour_of(scene.styles[k])}">■</span> '
            f"<b>{name}</b>, {plural(profiles.sizes[i], 'row')}<br>"
            f"{''.join(lines) or 'No mean stands out.'}</p>"
        )
    which = "Each cluster's" if len(parts) == len(scene.styles) else "The largest clusters'"
    return controls.paragraphs(f"{which} means, against those of all rows.") + "".join(parts)


def report_html(scene: Scene) -> str:
    lack = lack_of_profiles(scene)
    words = controls.paragraphs(lack) or describe(profiles_of(scene), scene)
    return f"<h2>Profiles of the {plural(scene.result.n_clusters, 'cluster')}</h2>{words}"
