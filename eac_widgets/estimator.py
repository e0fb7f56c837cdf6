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
    """Evidence Accumulation Clustering, as a scikit-learn clusterer.

    Runs k-means many times, counts how often each pair of rows lands in one cluster, builds a
    tree from that co-association, and cuts it. An option that is left at None comes from the
    recipe, and one that is set is obeyed.

    Parameters
    ----------
    n_clusters : int, optional
        Cut the tree into exactly this many clusters.
    distance_threshold : float, optional
        Cut the tree at this height; merges at or below it count. With neither this nor
        ``n_clusters``, ``k_rule`` chooses.
    recipe : {"auto", "classic"}, default "auto"
        ``"auto"`` takes quick k-means partitions at two scales, fine and coarse. ``"classic"`` is
        the textbook method. The options below give the value that each recipe takes.
    metric : {"euclidean", "cosine", "correlation", "spearman", "precomputed"}, default "euclidean"
        The distance between rows, which are mapped to Euclidean coordinates for it. With
        ``"precomputed"``, ``fit`` takes the (n, n) distances, and ``predict`` the (m, n) distances
        from the new rows to the fitted ones.
    n_partitions : int, optional
        The size of the ensemble. Auto: 200, and down to 64 on large, wide data. Classic: 200. A
        larger ensemble starts with the partitions of a smaller one.
    k_range : (int, int), optional
        Each partition draws its k from this range, both ends included. Auto: from 2, with most
        partitions between about √n and 3√n. Classic: 2 to 2⌊√n⌋ − 1.
    init : {"k-means++", "random"}, optional
        How k-means picks its first centres. Auto: ``"random"``. Classic: ``"k-means++"``.
    max_iter : int, optional
        The most rounds of one k-means run. Auto: 7. Classic: 300.
    split_at_gaps : bool, optional
        Split each cluster of a partition where near neighbours do not hold it together. Auto:
        True, unless there is a ``base_estimator``. Classic: False.
    linkage : {"robust", "single", "average", "complete", "weighted", "ward", "diana"}, optional
        How the tree is built. ``"robust"`` merges the clusters that fine and coarse votes together
        tie most strongly, and makes no cluster of a few stray rows. The others work on 1 minus the
        co-association. Auto: ``"robust"``, unless ``k_rule`` needs another. Classic: ``"single"``.
    k_rule : {"contrast", "lifetime", "gap", "log-lifetime"}, optional
        ``"contrast"`` takes the k whose clusters live long and part along deep splits. The others
        take the k that holds over the longest range of heights: ``"gap"`` never picks 1 over a
        split, and ``"log-lifetime"`` measures on a log scale. Auto: ``"contrast"``. Classic:
        ``"gap"``. The robust linkage always takes ``"contrast"``, and Ward's ``"gap"``.
    weighting : {None, "local"}, default None
        ``"local"`` (LWEA) gives less weight to a cluster that the other partitions split.
    base_estimator : clusterer or list of clusterers, optional
        Used in turn in place of k-means, through joblib. Each partition sets the ``n_clusters``
        (or else ``n_components``) and the ``random_state`` of those that have them.
    subsample : float, default 1.0
        The share of the rows that each partition sees. A pair's votes are counted over the
        partitions that hold both.
    max_features : float or int, default 1.0
        The share of the features that each partition sees, or with an int their number.
    n_jobs : int, optional
        The number of threads, by default one for each core. The result does not depend on it.
    random_state : int, RandomState or Generator, optional
        Makes the partitions repeatable.

    Attributes
    ----------
    labels_ : (n_samples,) int
        Each row's cluster, numbered from 0 in order of first appearance.
    n_clusters_ : int
        The number of clusters.
    result_ : Result
        Everything that the fit found.
    confidence_, cluster_confidence_, structure_, explanation_, reassigned_
        As on :class:`Result`, where the names have no trailing underscore.
    partitions_, coassociation_, linkage_matrix_, lifetimes_, leaf_of_row_
        The output of each stage, also as on :class:`Result`.
    options_ : Options
        The parameters as they were at the fit, which :func:`diagnose` and other analyses repeat.
    n_iter_ : int
        The rounds of accumulation, one for each partition.

    Notes
    -----
    Features are not scaled: put a ``StandardScaler`` first if their units differ. The estimator
    works in a ``Pipeline``, with ``clone`` and with pickle. A pickle is for the version that wrote
    it; to keep a result, see :func:`label_table`.

    References
    ----------
    Fred and Jain, "Combining Multiple Clusterings Using Evidence Accumulation", IEEE TPAMI 27(6),
    2005. For the local weighting: Huang, Wang and Lai, 2018.

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> model = ew.EAC(random_state=0).fit(X)
    >>> model.n_clusters_
    3
    >>> bool((model.predict(X) == model.labels_).all())
    True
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
        """Cluster the rows of ``X``, and return the estimator.

        Parameters
        ----------
        X : (n_samples, n_features) array, DataFrame or sparse matrix
            Finite numbers.
        y : ignored
            Accepted so that the estimator fits in a ``Pipeline``.
        """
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
        """Give each row the cluster of the fitted row with which it shares the most votes.

        Parameters
        ----------
        X : (n_new, n_features) array, DataFrame or sparse matrix
            New rows, with the features of the fit.

        Returns
        -------
        (n_new,) int
        """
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
