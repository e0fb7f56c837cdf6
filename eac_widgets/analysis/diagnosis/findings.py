"""``diagnose``: why a clustering went wrong, in sentences computed from its own ensemble."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.scores import ari, encode_classes
from eac_widgets.analysis.diagnosis import faults
from eac_widgets.analysis.diagnosis.doubts import N_SEEDS, Doubts, find_doubts
from eac_widgets.analysis.diagnosis.repairs import (
    CUT,
    RIGHT,
    RepairSearch,
    Trial,
    is_default_recipe,
)
from eac_widgets.analysis.reruns import Reruns
from eac_widgets.core.options import Options
from eac_widgets.core.result import Result
from eac_widgets.core.tree import ROUNDING

_MOST_CLASSES = 200
_NO_CLASSES = "There are no true labels to score against."


@dataclass(frozen=True)
class Finding:
    """One cause of a wrong or doubtful clustering, with the best repair that was found.

    Attributes
    ----------
    cause : {"cut", "outliers", "chaining", "bridging", "overlap", "linkage", "seed"}
        The kind of fault.
    text : str
        The evidence and the repair, in sentences.
    settings : dict
        The repair, for ``set_params``. Empty if nothing that was tried helps.
    score : float or None
        The ARI that the settings reached.
    """

    cause: str
    text: str
    settings: dict[str, Any] = field(default_factory=dict)
    score: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """What the true classes show about the ensemble and the tree. Arrays count leaves."""

    truth: Ints
    class_names: tuple[str, ...]
    score: float
    bridging: faults.Bridging
    within: Floats
    across: Floats
    cut_scores: Floats  # The ARI at k = 1, 2, …
    wrong_merge: faults.WrongMerge | None
    chain: Ints
    strays: Ints  # The leaves of the clusters that went to outliers.


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What :func:`~eac_widgets.diagnose` found. It prints as its sentences.

    Attributes
    ----------
    summary : str
        The score, or without true classes the checks that raised no doubt.
    findings : list of Finding
        The main cause comes first. A right result (ARI ≥ 0.95) has none.
    result : Result
        The clustering that was examined.
    evidence : Evidence or None
        With true classes, the measurements behind the findings, which the plots draw.
    doubts : Doubts or None
        The same without true classes.
    complete : bool
        False only for the drafts that the explorer shows while other fits are tried.
    """

    result: Result
    summary: str
    findings: list[Finding]
    evidence: Evidence | None = None
    doubts: Doubts | None = None
    complete: bool = True

    def __repr__(self) -> str:
        return "\n\n".join([self.summary, *(finding.text for finding in self.findings)])


def diagnose(
    model: Any, y: Any = None, *, options: Options | None = None, progress: Progress = no_progress
) -> Diagnosis:
    """Explain why a clustering misses the true classes, and try settings that repair it.

    Without true classes, it reports where single and average linkage disagree and which rows
    change cluster with the seed.

    Parameters
    ----------
    model : EAC or Result
        A fitted estimator, or the result of :func:`consensus`.
    y : (n_samples,) array, optional
        The true classes, at most 200.
    options : Options, optional
        Needed only for a bare :class:`Result` that was fitted on data: the ``options_`` of its
        estimator.
    progress : callable, optional
        Called as ``progress(stage, share)`` with a text and a number from 0 to 1. It can stop the
        work by raising.

    Returns
    -------
    Diagnosis

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> model = ew.EAC(2, recipe="classic", random_state=0).fit(X)
    >>> finding = ew.diagnose(model, y).findings[0]
    >>> finding.cause
    'cut'
    >>> model.set_params(**finding.settings).fit(X).n_clusters_
    3
    """
    *_, diagnosis = diagnosis_drafts(Reruns(model, options), y, progress)
    return diagnosis


def diagnosis_drafts(reruns: Reruns, y: Any, progress: Progress) -> Iterator[Diagnosis]:
    """What the result itself shows comes first, and the complete diagnosis last."""
    result = reruns.result
    codes, names = (
        (None, ()) if y is None else encode_classes(intake(y, "true labels"), len(result.labels))
    )
    if codes is None or codes[result.leaf_rows].max() < 0:
        yield Diagnosis(result, _NO_CLASSES, [], complete=False)
        yield from (_without_classes(reruns, doubts) for doubts in find_doubts(reruns, progress))
        return
    if len(names) > _MOST_CLASSES:
        raise ValueError(
            f"y has {len(names):,} classes; a diagnosis takes at most {_MOST_CLASSES}."
        )
    evidence = _gather(result, codes[result.leaf_rows], names)
    if evidence.score >= RIGHT:
        yield Diagnosis(result, f"The result is right: ARI {evidence.score:.2f}.", [], evidence)
        return
    seen = (_wrong_cut if evidence.cut_scores.max() >= RIGHT else _mixing)(result, evidence)
    yield Diagnosis(result, f"ARI {evidence.score:z.2f}. {seen}", [], evidence, complete=False)
    best_k, strays = int(evidence.cut_scores.argmax()) + 1, len(evidence.strays) > 0
    search = RepairSearch(reruns, evidence.truth, best_k, strays, progress)
    summary = f"ARI {evidence.score:z.2f}. {len(search.trials)} other settings were tried."
    findings = list(_explain(result, evidence, search))
    yield Diagnosis(result, f"{summary} {reruns.note}".strip(), findings, evidence)


def _gather(result: Result, truth: Ints, names: tuple[str, ...]) -> Evidence:
    labels, none = result.cut.labels, np.empty(0, np.intp)
    score, n_classes = ari(truth, labels), len(names)
    scores = faults.cut_scores(result, truth)
    wrong = (
        None
        if max(score, scores[:n_classes].max()) >= RIGHT
        else faults.first_wrong_merge(result, truth)
    )
    chain: Ints = none
    chained = result.plan.linkage == "single" and scores.max() < RIGHT
    # Where all pairs across two groups are equally strong, no one link is to blame.
    if wrong and chained and wrong.made.mean < wrong.made.strongest - ROUNDING:
        chain = faults.chain(result.evidence, wrong.made, truth, wrong.classes)
    wasted = faults.wasted_clusters(labels, truth)
    # Small clusters are to blame only if classes had to share a cluster for them.
    blamed = score < RIGHT and result.n_clusters - len(wasted) in range(1, n_classes)
    strays = np.flatnonzero(np.isin(labels, wasted)) if blamed else none
    bridging = faults.bridging(result.partitions, truth)
    votes = faults.votes_by_class(result.evidence, truth)
    return Evidence(truth, names, score, bridging, *votes, scores, wrong, chain, strays)


def _explain(result: Result, evidence: Evidence, search: RepairSearch) -> Iterator[Finding]:
    """The causes that the evidence supports, main one first, each with its own best repair."""
    best, tried = search.best(), len(search.trials)
    good_enough = min(RIGHT, best.worst - 0.05) if best else np.inf

    def repair(allowed: Callable[[dict[str, Any]], bool]) -> Trial | None:
        trial = search.best(allowed)
        return trial if trial and trial.worst >= good_enough else None

    recut = repair(lambda settings: settings.keys() <= CUT)
    finer = None
    if evidence.bridging.count and not recut:
        finer = repair(lambda settings: search.is_finer(settings) and "linkage" not in settings)
    tree_is_right = evidence.cut_scores.max() >= RIGHT
    causes = []
    if len(evidence.strays):
        # Only the robust linkage is proof against strays. The others can dodge them by luck.
        causes.append(("outliers", _outliers(result, evidence), repair(is_default_recipe) or best))
    if len(evidence.chain) and not recut:
        # Strays come off first from any chained tree, so then they are a symptom.
        where = len(causes) if (evidence.truth[evidence.strays] < 0).any() else 0
        causes.insert(where, ("chaining", _chaining(evidence), best))
    if recut or tree_is_right:
        causes.append(("cut", _wrong_cut(result, evidence), recut or best))
    elif finer:
        causes.append(("bridging", _bridging(result, evidence), finer))
    elif not causes and evidence.bridging.count and best and search.is_finer(best.settings):
        causes.append(("bridging", _bridging(result, evidence), best))
    if not causes:
        causes.append(("linkage" if best else "overlap", _mixing(result, evidence), best))
    for cause, text, trial in causes:
        if trial is None:
            yield Finding(cause, f"{text} Nothing that was tried helps, of {tried} other settings.")
        else:
            yield Finding(
                cause,
                f"{text} {_outcome(trial, search.other_draws)}",
                trial.settings,
                trial.score,
            )


def _outcome(trial: Trial, draws: str) -> str:
    changes = [f"{name}={value!r}" for name, value in trial.settings.items() if value is not None]
    unset = [name for name, value in trial.settings.items() if value is None and name not in CUT]
    if unset and "recipe" not in trial.settings:
        changes.append(f"{' and '.join(unset)} left to the recipe")
    return (
        f"With {', '.join(changes) or 'the cut left to the rule'} the ARI is {trial.score:.2f}, "
        f"and no less than {trial.worst:.2f} on {trial.n_other_seeds} {draws}."
    )


def _outliers(result: Result, evidence: Evidence) -> str:
    taken = len(np.unique(result.cut.labels[evidence.strays]))
    return (
        f"Outliers took {taken} of the {result.n_clusters} clusters: {len(evidence.strays)} of the "
        "points stand farther from the rest than the classes do from each other, so the cut "
        "splits them off and leaves classes together."
    )


def _chaining(evidence: Evidence) -> str:
    merge = evidence.wrong_merge
    assert merge is not None
    a, b = (evidence.class_names[code] for code in merge.classes)
    strays = int((evidence.truth[evidence.chain] < 0).sum())
    through = f" ({strays} of them outliers)" if strays else ""
    return (
        f"A chain of {len(evidence.chain)} points{through} joins class {a} to class {b}. Single "
        f"linkage needs only one link, and the chain's weakest is {merge.made.strongest:.2f}, "
        f"against {merge.right.strongest:.2f} to more of class {a}. The two groups' mean "
        f"co-association is only {merge.made.mean:#.2g}."
    )


def _bridging(result: Result, evidence: Evidence) -> str:
    bridging = evidence.bridging
    clean = bridging.ks[bridging.mixed == 0]
    until = f"; all those with k below {clean.min()} do" if len(clean) else ""
    text = (
        f"{bridging.count} of the {len(bridging.ks)} partitions hold a cluster that bridges two "
        f"classes{until}."
    )
    return text if len(evidence.chain) else f"{text} {_wrong_merge(result, evidence)}".strip()


def _wrong_merge(result: Result, evidence: Evidence) -> str:
    if (merge := evidence.wrong_merge) is None:
        return ""
    a, b = (evidence.class_names[code] for code in merge.classes)
    return (
        f"With {merge.n_left} clusters left, {result.plan.linkage} linkage joins a group of "
        f"{len(merge.made.a)}, mainly class {a}, to one of {len(merge.made.b)}, mainly class {b} "
        f"(mean co-association {merge.made.mean:#.2g}), and not to more of its own "
        f"({merge.right.mean:#.2g}). A merge is never undone."
    )


def _wrong_cut(result: Result, evidence: Evidence) -> str:
    k, score = int(evidence.cut_scores.argmax()) + 1, evidence.cut_scores.max()
    plan = result.plan
    chooser = "it is cut at" if plan.cut_is_given else f"the k rule {plan.k_rule!r} chose"
    verdict = (
        "The tree is right, and only k is wrong" if score >= RIGHT else "The tree has a better cut"
    )
    return f"{verdict}: k = {k} gives ARI {score:.2f}, but {chooser} k = {result.n_clusters}."


def _mixing(result: Result, evidence: Evidence) -> str:
    within, across = (
        votes.mean() if len(votes) else 0 for votes in (evidence.within, evidence.across)
    )
    least = evidence.bridging.mixed.min()
    purest = f"even the purest partition puts {least:.1%} of the points with another class"
    return (
        f"Pairs have a mean co-association of {within:.2f} within a class and {across:.2f} across "
        f"classes, and {purest if least else 'some partitions keep the classes wholly apart'}. "
        f"{_wrong_merge(result, evidence)}"
    ).strip()


def _without_classes(reruns: Reruns, doubts: Doubts) -> Diagnosis:
    n, complete = len(doubts.leaves), doubts.n_seeds == N_SEEDS
    draws = f"{doubts.n_seeds} {reruns.other_draws}"
    disputed, moving = np.count_nonzero(doubts.disputed), np.count_nonzero(doubts.moves)
    findings, agreed = [], []
    if disputed:
        text = (
            f"Cut into {doubts.n_clusters} clusters, single and average linkage disagree on "
            f"{disputed:,} of {n:,} points."
        )
        findings.append(Finding("linkage", text))
    else:
        agreed.append(f"Single and average linkage agree at k = {doubts.n_clusters}.")
    if moving and doubts.n_seeds > 1:
        text = f"{moving:,} of {n:,} points change cluster with at least one of {draws}."
        findings.append(Finding("seed", text))
    elif doubts.n_seeds > 1:
        agreed.append(f"No point changes cluster with {draws}.")
    summary = " ".join([_NO_CLASSES, *agreed, reruns.note])
    return Diagnosis(reruns.result, summary.strip(), findings, doubts=doubts, complete=complete)
