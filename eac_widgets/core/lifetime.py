"""Step 4, the lifetime of k: the range of heights at which a cut gives k clusters."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.votes.listed import pairs_joined
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.tree import ROUNDING, Tree

K_RULES = ("lifetime", "gap", "log-lifetime")
LOG_FLOOR = 1e-4
"""The ε in −log(C + ε), which keeps a co-association of 0 at a finite height."""
_SHORT_LIFE = 0.2
_FINE_SHARE = 0.1
"""Partitions are fine if they join less than this share of the pairs."""


class KScores(NamedTuple):
    rule: str
    values: (
        Floats  # (n,) for k = 1, 2, …; the highest wins. NaN at k = 1 leaves that to the verdict.
    )


def score_by_lifetime(
    tree: Tree, evidence: Coassociation, work: Work, k_rule: str | None, judged: bool = False
) -> KScores:
    """With no rule named, ``"lifetime"`` or, where the votes need it, ``"log-lifetime"``.

    If ``judged``, k = 1 is left to the verdict.
    """
    k_rule = k_rule or (
        "log-lifetime" if needs_log_scale(tree, evidence.partitions) else "lifetime"
    )
    lives = lifetimes(tree, k_rule)
    return KScores(k_rule, np.append(np.nan, lives[1:]) if judged else lives)


def lifetimes(tree: Tree, k_rule: str) -> Floats:
    """(n,) the lifetimes of k = 1, 2, …, n as the rule measures them.

    ``"lifetime"`` (Fred and Jain) lets k = 1 live from the last merge up to height 1. ``"gap"``
    gives k = 1 nothing. ``"log-lifetime"`` is ``"lifetime"`` on −log(1 − height + ε).
    """
    top = tree.levels.max(initial=0.0) if k_rule == "gap" else 1.0
    heights = np.concatenate([[0.0], tree.levels, [top]])
    if k_rule == "log-lifetime":
        heights = log_heights(heights)
    return np.maximum(np.diff(heights)[::-1], 0)


def log_heights(heights: Floats) -> Floats:
    return -np.log(np.maximum(1 - heights, 0) + LOG_FLOOR)


def longest_lived(lifetimes: Floats) -> int:
    """The k that lives longest, the smaller of equals. Never k = n, and 1 if none lives at all."""
    candidates = lifetimes[:-1]
    longest = candidates.max(initial=0.0)
    return 1 + int(np.argmax(candidates >= longest * (1 - ROUNDING))) if longest > ROUNDING else 1


def needs_log_scale(tree: Tree, partitions: Ints) -> bool:
    """Fine partitions and local weights leave few votes, and the merges then crowd near height 1.

    The log scale spreads those, but on many votes it answers one cluster. So it takes over only
    from an answer that is short-lived, or has more clusters than any partition.
    """
    lives = lifetimes(tree, "lifetime")
    k = longest_lived(lives)
    short_lived = bool(lives[k - 1] < _SHORT_LIFE)
    log_finds_clusters = longest_lived(lifetimes(tree, "log-lifetime")) > 1
    if k > max(partitions.max() + 1, 1):
        return short_lived or log_finds_clusters
    return (
        short_lived and log_finds_clusters and bool(pairs_joined(partitions).mean() < _FINE_SHARE)
    )
