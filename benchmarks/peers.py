"""What users would run instead of the default recipe. Each gives labels for ``X`` and a seed."""

import numpy as np
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import kneighbors_graph


def lumbermark(X, k, seed):
    from lumbermark import Lumbermark

    return Lumbermark(n_clusters=k).fit_predict(X)


def spectral(X, k, seed):
    return SpectralClustering(k, affinity="nearest_neighbors", random_state=seed).fit_predict(X)


def _components(X):
    return PCA(10, random_state=0).fit_transform(X) if min(X.shape) > 10 else X


def mixture(X, k, seed):
    return GaussianMixture(k, n_init=3, random_state=seed).fit_predict(_components(X))


def ward(X, k, seed):
    return AgglomerativeClustering(k).fit_predict(X)


def kmeans(X, k, seed):
    return KMeans(k, n_init=10, random_state=seed).fit_predict(X)


def plscan(X, seed):
    from fast_plscan import PLSCAN

    return PLSCAN().fit_predict(X)


def hdbscan(X, seed):
    return HDBSCAN(copy=True).fit_predict(X)


def mixture_by_bic(X, seed):
    X = _components(X)
    fits = (
        GaussianMixture(k, covariance_type=kind, random_state=seed).fit(X)
        for k in range(1, 13)
        for kind in ("full", "tied", "diag")
    )
    return min(fits, key=lambda fit: fit.bic(X)).predict(X)


def kmeans_by_silhouette(X, seed):
    cuts = (KMeans(k, n_init=3, random_state=seed).fit_predict(X) for k in range(2, 21))
    return max(cuts, key=lambda cut: silhouette_score(X, cut, sample_size=1000, random_state=seed))


def leiden(X, seed):
    import igraph

    edges = np.column_stack(kneighbors_graph(X, 15).nonzero())
    graph = igraph.Graph(len(X), edges).simplify()
    return np.array(graph.community_leiden("modularity").membership)


GIVEN_K = {
    "Lumbermark": lumbermark,
    "spectral, 10 neighbours": spectral,
    "Gaussian mixture": mixture,
    "Ward": ward,
    "k-means": kmeans,
}
FINDING_K = {
    "PLSCAN": plscan,
    "HDBSCAN": hdbscan,
    "mixture by BIC": mixture_by_bic,
    "k-means by silhouette": kmeans_by_silhouette,
    "Leiden, 15 neighbours": leiden,
}
