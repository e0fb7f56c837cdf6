"""Other settings, really tried on the same data, and the scores that they reached."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.scores import ari
from eac_widgets.analysis.reruns import UNCUT, Reruns, Series
from eac_widgets.core.cut import Cut
from eac_widgets.core.lifetime import K_RULES
from eac_widgets.recipes.planning import ONLY_RULE

RIGHT = 0.95
"""The ARI from which a result counts as right."""
OTHER_SEEDS = 3
CUT = {*UNCUT, "k_rule"}
"""The settings that leave the tree as it is."""
_STAGE = "Trying other settings"
_WORTHWHILE = 0.05
_MOST_CONFIRMED = 5
_FLAWLESS = 0.99
"""After the first, a repair that keeps this ARI is checked on one seed fewer."""
_AMPLE_PARTITIONS = 200
_DEFAULT_RECIPE = {
    "recipe": "auto",
    **dict.fromkeys(["k_range", "init", "max_iter", "split_at_gaps", "linkage", "k_rule"]),
}
_RUNGS = (0.2, 0.5, 1.0, 1.7, 2.6, 4.0, 6.5)
"""The smallest k of each range that is tried, in units of √n. The largest is half as much again."""


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    score: float  # With the seed at hand.
    worst: float  # The lowest over all seeds tried.
    n_clusters: int
    n_other_seeds: int = 0


class RepairSearch:
    """Tries other cuts, linkages and ranges of k, then checks the best on other seeds.

    Against ``strays`` it goes on to the default recipe, which alone is proof against them.
    """

    def __init__(
        self, reruns: Reruns, truth: Ints, best_k: int, strays: bool, progress: Progress
    ) -> None:
        self._reruns, self._truth = reruns, truth[reruns.leaves]
        self._n_classes = len(np.unique(self._truth[self._truth >= 0]))
        self._best_k, self.other_draws = best_k, reruns.other_draws
        self._wants_default = strays and reruns.has_data and bool(self._changes(_DEFAULT_RECIPE))
        self._confirmed: dict[str, Trial] = {}
        self.baseline = ari(truth, reruns.result.cut.labels)
        self.trials: list[Trial] = []
        own, *others = (list(self._variations(each)) for each in self._ensembles())
        recuts = [settings for settings in own if settings.keys() <= CUT]
        rest = [settings for settings in own if settings not in recuts]
        series = [Series(0, changes) for changes in (recuts, rest, *others)]
        self._progress, self._done = progress, 0.0
        # The first two need no new partitions and often end the search, so each runs alone.
        for part in series[:1], series[1:2], series[2:]:
            with closing(reruns.cuts(part, _STAGE, self._report)) as found:
                for (_, changes), cuts in zip(part, found, strict=True):
                    self.trials += map(self._trial, changes, cuts)
                    if self._solved():
                        return
                    self._done += 1 / (len(series) + 1)

    def best(self, allowed: Callable[[dict[str, Any]], bool] = lambda _: True) -> Trial | None:
        """The best of the ``allowed`` settings that helps on every seed tried, if any does."""
        helpful = (t for t in self.trials if self._helps(t) and allowed(t.settings))
        best = None
        for trial in sorted(helpful, key=self._rank)[:_MOST_CONFIRMED]:
            trial, first = self._confirmed.get(repr(trial.settings), trial), not self._confirmed
            draws = range(trial.n_other_seeds + 1, OTHER_SEEDS + 1)
            series = [Series(draw, [trial.settings]) for draw in draws]
            with closing(self._reruns.cuts(series, _STAGE, self._report)) as found:
                while self._helps(trial) and (best is None or self._rank(trial) < self._rank(best)):
                    spared = trial.worst >= _FLAWLESS and not first
                    if trial.n_other_seeds >= OTHER_SEEDS - spared:
                        best = trial
                    else:
                        trial = self._on_another_seed(trial, *next(found))
        return best

    def is_finer(self, settings: dict[str, Any]) -> bool:
        """Whether ``settings`` draw larger ks than the ensemble at hand did."""
        return sum(settings.get("k_range") or ()) > sum(self._reruns.result.k_range)

    def _solved(self) -> bool:
        """Whether the cut alone, or else a range of k with one to spare below it, is right.

        If some cut of the tree is right, the partitions are not to blame, and no range is needed.
        """
        right = [t.settings for t in self.trials if t.score >= RIGHT and self._is_exact(t)]
        enough = [settings for settings in right if settings.keys() <= CUT]
        sound = any(t.score >= RIGHT and t.settings.keys() <= CUT for t in self.trials)
        tried_default = any(t.settings == self._changes(_DEFAULT_RECIPE) for t in self.trials)
        if sound and (tried_default or not self._wants_default):
            enough += [each for each in right if not each.get("k_range")]
        ranges = [each for each in right if self.is_finer(each) and "linkage" not in each]
        enough += [each for each in ranges if each["k_range"] != ranges[0]["k_range"]]
        best = self.best(lambda settings: settings in enough)
        return best is not None and best.worst >= RIGHT

    def _is_exact(self, trial: Trial) -> bool:
        return trial.n_clusters == self._n_classes

    def _helps(self, trial: Trial) -> bool:
        """A gain of 0.05 or, from a low score, a quarter of the way to 1."""
        gain = max(_WORTHWHILE, (1 - self.baseline) / 4)
        return trial.worst >= min(RIGHT, self.baseline + gain)

    def _rank(self, trial: Trial) -> tuple[float, ...]:
        """Lower is better: the score, then the right number of clusters, then fewer changes."""
        settings = trial.settings
        # Of several ranges that work, one whose neighbours work too is safest on other seeds.
        alike = [t for t in self.trials if t.settings | {"k_range": 0} == settings | {"k_range": 0}]
        at = next(i for i, other in enumerate(alike) if other.settings == settings)
        safety = np.mean([t.score for t in alike[max(0, at - 1) : at + 2]])
        shortfall = 0 if trial.worst >= RIGHT else 1 + round((RIGHT - trial.worst) / 0.02)
        changes = sum(value is not None for value in settings.values())
        changes += 2 * ("recipe" in settings)  # It changes everything, and so explains nothing.
        return (
            shortfall,
            not self._is_exact(trial),
            changes,
            round(1 - trial.worst, 2),
            -round(float(safety), 1),
        )

    def _on_another_seed(self, trial: Trial, cut: Cut) -> Trial:
        worst = min(trial.worst, ari(self._truth, cut.labels))
        trial = replace(trial, worst=worst, n_other_seeds=trial.n_other_seeds + 1)
        self._confirmed[repr(trial.settings)] = trial
        return trial

    def _trial(self, settings: dict[str, Any], cut: Cut) -> Trial:
        score = ari(self._truth, cut.labels)
        return Trial(settings, score, score, cut.n_clusters)

    def _report(self, stage: str, _done: float) -> None:
        self._progress(stage, self._done)

    def _ensembles(self) -> Iterator[dict[str, Any]]:
        yield {}
        if not self._reruns.has_data:
            return
        if self._wants_default:
            yield _DEFAULT_RECIPE
        n = int(len(self._truth) * self._reruns.options.subsample)
        lows = {max(2, _round(rung * n**0.5)) for rung in _RUNGS}
        for low in sorted(low for low in lows if 2 * low <= n):
            if (k_range := (low, _round(1.5 * low))) != self._reruns.result.k_range:
                yield {"k_range": k_range}
        if self._reruns.result.plan.n_partitions < _AMPLE_PARTITIONS // 4:
            yield {"n_partitions": _AMPLE_PARTITIONS}
        if self._changes(_DEFAULT_RECIPE) and not self._wants_default:
            yield _DEFAULT_RECIPE

    def _variations(self, ensemble: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Each linkage and cut that is worth a try on this ensemble."""
        own = self._reruns.result.plan.linkage
        others = [] if "recipe" in ensemble else [x for x in ("single", "average") if x != own]
        for base in [ensemble, *(ensemble | {"linkage": name} for name in others)]:
            cuts = [{}, *([] if base else self._other_rules())]
            ks = [self._n_classes] if base else [self._n_classes, self._best_k]
            cuts += [{"n_clusters": k, "distance_threshold": None} for k in ks]
            changes = (self._changes(base | cut) for cut in cuts)
            yield from {repr(change): change for change in changes if change}.values()

    def _other_rules(self) -> list[dict[str, Any]]:
        """The ways to let a rule cut the tree at hand."""
        plan = self._reruns.result.plan
        rules = [] if plan.linkage in ONLY_RULE else K_RULES
        # Left to the default recipe, the linkage would change with the rule.
        same_tree = {"linkage": plan.linkage} if self._reruns.options.recipe == "auto" else {}
        return [UNCUT, *({"k_rule": rule} | UNCUT | same_tree for rule in rules)]

    def _changes(self, settings: dict[str, Any]) -> dict[str, Any]:
        options = self._reruns.options
        return {name: value for name, value in settings.items() if value != getattr(options, name)}


def is_default_recipe(settings: dict[str, Any]) -> bool:
    """Whether ``settings`` hand the linkage back to the default recipe."""
    return "recipe" in settings or settings.get("linkage", "") is None


def _round(k: float) -> int:
    """A number that a person would choose."""
    step = 1 if k < 15 else 5 if k < 60 else 10
    return step * round(k / step)
