"""Why ensembles work: the consensus beside its best and its mean member."""

from eac_widgets._support.progress import Progress
from eac_widgets._support.scores import ari
from eac_widgets._support.words import plural
from eac_widgets.analysis.members import Members, members_of
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.rivals.members import members_chart
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene
from eac_widgets.widgets.explorer.tabs.ensemble.base import (
    EnsembleTab,
    Page,
    eac_styles,
    eac_title,
    leaves_chart,
    scored_caption,
)


class MembersTab(EnsembleTab):
    label = "Members"
    tooltip = "Each partition's quality and diversity, and what the consensus gains on them"
    MOSAIC = (*["members members consensus best"] * 5, *["members members words typical"] * 5)
    most_clusters = float("inf")

    def canvases(self) -> list[Canvas]:
        scatters = (lassoed(self.dashboard, name) for name in ("consensus", "best", "typical"))
        return [Canvas("members", hint="Point at a member for its number.", zoom=True), *scatters]

    def page(self, scene: Scene, progress: Progress) -> Page:
        result, truth = scene.result, scene.data.truth
        target, score = result.cut.labels, None
        if truth is not None and scene.has_classes:
            target, score = scene.of_leaves(truth), ari(truth, result.labels)
        members = members_of(self.combiner(scene).evidence().listed(), target, progress)

        def member(title: str, number: int) -> Chart:
            labels = result.partitions[:, number]
            caption = scored_caption(labels, members.quality[number])
            title = f"{title}: partition {number + 1}"
            return leaves_chart(scene, title, labels, eac_styles(scene, labels, 1), caption)

        charts = {
            "members": members_chart(members, score),
            "consensus": leaves_chart(scene, eac_title(scene), result.cut.labels, scene.styles),
            "best": member("Closest" if score is None else "Best", members.best),
            "typical": member("Typical", members.typical),
        }
        return charts, _words(members, score)


def _words(members: Members, score: float | None) -> list[str]:
    diversity = f"Their mean diversity is {members.diversity.mean():.2f}."
    why = "Members can correct each other only where they make different mistakes."
    if score is None:
        unscored = "There are no true classes, so the members are scored against the consensus."
        return [f"{unscored} {diversity}", why]
    beaten, count = int((members.quality < score - 1e-9).sum()), len(members.quality)
    return [f"The consensus beats {beaten:,} of its {plural(count, 'member')}. {diversity}", why]
