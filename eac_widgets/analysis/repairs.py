"""Other settings, really tried on the same data, and the scores that they reached."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eac_widgets.analysis.reruns import Reruns
from eac_widgets.core.arrays import Ints
from eac_widgets.core.lifetime import K_RULES
from eac_widgets.core.options import ONLY_RULE
from eac_widgets.core.scores import ari
from eac_widgets.core.threads import Progress

RIGHT = 0.95
"""The ARI from which a result counts as right."""
_WORTHWHILE = 0.05
_OTHER_SEEDS = (1, 2)
_MOST_CONFIRMED = 5
_RUNGS = (0.2, 0.5, 1.0, 1.7, 2.6, 4.0, 6.5)
"""The smallest k of each range that is tried, in units of √n. The largest is half as much again."""


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    score: float  # With the seed at hand.
    worst: float  # The lowest over all seeds tried.
    n_clusters: int


class Workshop:
    """Tries other cuts, linkages and ranges of k, then checks the best on other seeds."""

    def __init__(self, reruns: Reruns, truth: Ints, best_k: int, progress: Progress) -> None:
        self._reruns, self._truth, self._progress = reruns, truth[reruns.leaves], progress
        self._n_classes = len(np.unique(self._truth[self._truth >= 0]))
        self._best_k = best_k
        self._confirmed: dict[str, Trial] = {}
        self.baseline = ari(truth, reruns.result.cut.labels)
        ensembles, self.trials = list(self._ensembles()), []
        for done, ensemble in enumerate(ensembles):
            progress("Trying other settings", done / len(ensembles))
            self.trials += [self._try(settings) for settings in self._variations(ensemble)]

    def best(self, allowed: Callable[[dict[str, Any]], bool] = lambda _: True) -> Trial | None:
        """The best of the ``allowed`` settings that helps on every seed tried, if any does."""
        helpful = (t for t in self.trials if self._helps(t) and allowed(t.settings))
        best = None
        for trial in sorted(helpful, key=self._rank)[:_MOST_CONFIRMED]:
            if best is None or self._rank(trial) < self._rank(best):
                trial = self._confirm(trial)
                if self._helps(trial) and (best is None or self._rank(trial) < self._rank(best)):
                    best = trial
        return best

    def _helps(self, trial: Trial) -> bool:
        """A gain of 0.05 or, from a low score, a quarter of the way to 1."""
        gain = max(_WORTHWHILE, (1 - self.baseline) / 4)
        return trial.worst >= min(RIGHT, self.baseline + gain)

    def _rank(self, trial: Trial) -> tuple[float, ...]:
        """Lower is better: the score, then the right number of clusters, then fewer changes."""
        settings, miss = trial.settings, abs(trial.n_clusters - self._n_classes)
        # Of several ranges that work, one whose neighbours work too is safest on other seeds.
        alike = [t for t in self.trials if t.settings | {"k_range": 0} == settings | {"k_range": 0}]
        at = next(i for i, other in enumerate(alike) if other.settings == settings)
        safety = np.mean([t.score for t in alike[max(0, at - 1) : at + 2]])
        shortfall = 0 if trial.worst >= RIGHT else 1 + round((RIGHT - trial.worst) / 0.02)
        changes = sum(value is not None for value in settings.values())
        changes += 2 * ("recipe" in settings)  # It changes everything, and so explains nothing.
        return shortfall, miss > 0, changes, round(1 - trial.worst, 2), -round(float(safety), 1)

    def _confirm(self, trial: Trial) -> Trial:
        key = repr(trial.settings)
        if key not in self._confirmed:
            others = (self._try(trial.settings, draw).score for draw in _OTHER_SEEDS)
            self._confirmed[key] = replace(trial, worst=min(trial.score, *others))
        return self._confirmed[key]

    def _try(self, settings: dict[str, Any], draw: int = 0) -> Trial:
        result = self._reruns.run(
            draw, lambda *_: self._progress("Trying other settings", 0), **settings
        )
        score = ari(self._truth, result.cut.labels)
        return Trial(settings, score, score, result.n_clusters)

    def _ensembles(self) -> Iterator[dict[str, Any]]:
        yield {}
        if not self._reruns.has_data:
            return
        plan = self._reruns.result.plan.ensemble
        n = int(len(self._truth) * self._reruns.options.subsample)
        lows = {max(2, _round(rung * n**0.5)) for rung in _RUNGS}
        for low in sorted(low for low in lows if 3 * low <= n):
            if (k_range := (low, _round(1.5 * low))) != plan.k_range:
                yield {"k_range": k_range}
        if self._reruns.options.recipe != "auto":
            yield _FORGET | {"recipe": "auto"}

    def _variations(self, ensemble: dict[str, Any]) -> Iterator[dict[str, Any]]:
        options, plan = self._reruns.options, self._reruns.result.plan
        others = [name for name in ("single", "average") if name != plan.linkage]
        for linkage in [{}, *({"linkage": name} for name in others if "recipe" not in ensemble)]:
            cuts: list[dict[str, Any]] = [{}]
            ks = [self._n_classes]
            if not ensemble and not linkage:
                ks.append(self._best_k)
                rules = [] if plan.linkage in ONLY_RULE else K_RULES
                # Left to the default recipe, the linkage would change with the rule.
                same_tree = {"linkage": plan.linkage} if options.recipe == "auto" else {}
                if plan.n_clusters or plan.distance_threshold is not None:
                    cuts.append({"n_clusters": None, "distance_threshold": None})
                cuts += [
                    {"k_rule": rule, "n_clusters": None, "distance_threshold": None} | same_tree
                    for rule in rules
                ]
            cuts += [{"n_clusters": k, "distance_threshold": None} for k in dict.fromkeys(ks)]
            changes = (
                {
                    name: value
                    for name, value in (ensemble | linkage | cut).items()
                    if value != getattr(options, name)
                }
                for cut in cuts
            )
            yield from {repr(change): change for change in changes if change}.values()


_FORGET = dict.fromkeys(["k_range", "init", "max_iter", "linkage", "k_rule"])


def _round(k: float) -> int:
    """A number that a person would choose."""
    step = 1 if k < 15 else 5 if k < 60 else 10
    return step * round(k / step)
