"""``EAC``, a scikit-learn face on the core."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.checks import check_finite, check_table
from eac_widgets._support.intake import intake
from eac_widgets.core.options import Options
from eac_widgets.core.result import Result
from eac_widgets.recipes.planning import pipeline_for_data


class EAC(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Evidence Accumulation Clustering (Fred and Jain, 2005).

    Runs k-means many times, counts how often each pair of points lands together, builds a tree
    on one minus that co-association, and cuts it. An option left at None is set by the recipe.

    Parameters
    ----------
    n_clusters : int, optional
        Cut the tree into exactly this many clusters.
    distance_threshold : float, optional
        Cut the tree at this height; merges at or below it count. With neither this nor
        ``n_clusters``, ``k_rule`` chooses.
    recipe : {"auto", "classic"}
        ``"auto"`` takes 200 quick k-means partitions at two scales: fine ones with k from √n to
        3√n, split at gaps, and coarse ones. It uses the ``"robust"`` linkage and ``"contrast"``.
        ``"classic"`` is the textbook method: 200 converged k-means++ partitions with k from 2 to
        2⌊√n⌋ − 1, single linkage and ``"gap"``.
    metric : {"euclidean", "cosine", "correlation", "spearman", "precomputed"}
        The distance between rows, which are mapped to Euclidean coordinates for it. With
        ``"precomputed"``, ``fit`` takes the (n, n) distances, and ``predict`` the (m, n) distances
        from the new rows to the fitted ones.
    n_partitions : int, optional
        The size of the ensemble. A larger ensemble starts with the partitions of a smaller one.
    k_range : (int, int), optional
        Each partition draws its k from this range, both ends included.
    init : {"k-means++", "random"}, optional
    max_iter : int, optional
        As in scikit-learn's ``KMeans``.
    split_at_gaps : bool, optional
        Whether each k-means cluster falls into the pieces that near neighbours hold together.
    linkage : {"robust", "single", "average", "complete", "weighted", "ward", "diana"}, optional
        ``"robust"`` merges the clusters that fine and coarse votes together tie most strongly. A
        few stray rows are no cluster in it.
    k_rule : {"contrast", "lifetime", "gap", "log-lifetime"}, optional
        ``"contrast"`` takes the k whose clusters are much harder to split than they were to part.
        The others take the k that holds over the longest range of heights. ``"gap"`` never picks
        1 over a split, and ``"log-lifetime"`` measures on a log scale.
    weighting : {None, "local"}
        ``"local"`` (LWEA) gives less weight to a cluster that the other partitions split.
    base_estimator : clusterer or list of clusterers, optional
        Used in turn in place of k-means, through joblib. Each partition sets the ``n_clusters``
        (or else ``n_components``) and the ``random_state`` of those that have them.
    subsample : float
        The share of the rows that each partition sees. A pair's votes are counted over the
        partitions that hold both.
    max_features : float or int
        The share of the features that each partition sees, or with an int their number.
    n_jobs : int, optional
        Threads; all cores by default. The result does not depend on it.
    random_state : int, RandomState or Generator, optional

    Attributes
    ----------
    labels_ : (n_samples,) int
    n_clusters_ : int
    explanation_ : str, what was chosen and why; ``result_.plan`` has the same as values
    structure_ : {"separated", "overlapping", "none"}, the verdict on the data, whatever the options
    reassigned_ : (n_samples,) bool, the rows that the robust linkage joined across empty space
    n_iter_ : int, the rounds of accumulation, one for each partition
    confidence_ : (n_samples,) float from 0 to 1, NaN for a row alone in its cluster
    cluster_confidence_ : (n_clusters,) float
    partitions_ : (n_leaves, n_partitions) int, with -1 for noise and -2 for a row left out
    coassociation_ : (n_leaves, n_leaves) float, built on first use
    linkage_matrix_ : (n_leaves - 1, 4) float, in SciPy's format
    lifetimes_ : (n_leaves,) float, of k = 1, 2, … as ``k_rule`` measures them
    leaf_of_row_ : (n_samples,) int
        Up to 20,000 rows, each is a leaf. Beyond that, the leaves are representative rows.
    result_ : Result, which holds all of the above
    options_ : Options, the parameters as they were at the fit
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        distance_threshold: float | None = None,
        recipe: str = "auto",
        metric: str = "euclidean",
        n_partitions: int | None = None,
        k_range: tuple[int, int] | None = None,
        init: str | None = None,
        max_iter: int | None = None,
        split_at_gaps: bool | None = None,
        linkage: str | None = None,
        k_rule: str | None = None,
        weighting: str | None = None,
        base_estimator: Any = None,
        subsample: float = 1.0,
        max_features: float = 1.0,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.distance_threshold = distance_threshold
        self.recipe = recipe
        self.metric = metric
        self.n_partitions = n_partitions
        self.k_range = k_range
        self.init = init
        self.max_iter = max_iter
        self.split_at_gaps = split_at_gaps
        self.linkage = linkage
        self.k_rule = k_rule
        self.weighting = weighting
        self.base_estimator = base_estimator
        self.subsample = subsample
        self.max_features = max_features
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of ``X``, dense or sparse (n_samples, n_features). ``y`` is ignored."""
        self._fit(X).result_.cut.warn_if_tied()
        return self

    def _fit(self, X: Any) -> Self:
        before = dict(vars(self))
        try:
            X, options = self._checked(X, reset=True), Options.of(self)
            self.result_: Result = pipeline_for_data(X, self.metric).run(options).light()
        except BaseException:  # Checking has already noted the new data's width and names.
            self.__dict__ = before
            raise
        self.options_ = options
        self.labels_ = self.result_.labels
        self.n_clusters_ = self.result_.n_clusters
        self.n_iter_ = self.result_.plan.n_partitions
        return self

    def predict(self, X: Any) -> Ints:
        """Give each row the cluster with which it has the strongest co-association."""
        return self._fitted.predict(self._checked(X, reset=False), self.n_jobs)

    def _checked(self, X: Any, reset: bool) -> Matrix:
        check_table(X := intake(X))
        kinds = {"dtype": [np.float64, np.float32], "accept_sparse": "csr"}
        X = validate_data(self, X, reset=reset, ensure_all_finite=False, **kinds)
        check_finite(X, getattr(self, "feature_names_in_", None))
        return X

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    @property
    def _fitted(self) -> Result:
        check_is_fitted(self, "result_")
        return self.result_

    @property
    def explanation_(self) -> str:
        return self._fitted.explanation

    @property
    def structure_(self) -> str:
        return self._fitted.structure

    @property
    def reassigned_(self) -> Bools:
        return self._fitted.reassigned

    @property
    def confidence_(self) -> Floats:
        return self._fitted.confidence

    @property
    def cluster_confidence_(self) -> Floats:
        return self._fitted.cluster_confidence

    @property
    def partitions_(self) -> Ints:
        return self._fitted.partitions

    @property
    def coassociation_(self) -> Floats:
        return self._fitted.coassociation

    @property
    def linkage_matrix_(self) -> Floats:
        return self._fitted.linkage_matrix

    @property
    def lifetimes_(self) -> Floats:
        return self._fitted.lifetimes

    @property
    def leaf_of_row_(self) -> Ints:
        return self._fitted.leaf_of_row
