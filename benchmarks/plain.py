"""The peers: EAC as a capable user would write it without this package."""

from functools import lru_cache, partial

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans


def draw_ks(n, seed, n_partitions=200):
    return np.random.default_rng(seed).integers(2, 2 * int(n**0.5), n_partitions)


def sklearn_partitions(X, ks, seed, init="k-means++", max_iter=300, processes=1):
    run = partial(_sklearn_labels, init=init, max_iter=max_iter)
    return _partitions(run, X, ks, seed, processes)


def faiss_partitions(X, ks, seed, max_iter=10, processes=1):
    return _partitions(partial(_faiss_labels, max_iter=max_iter), X, ks, seed, processes)


def _sklearn_labels(X, k, seed, **settings):
    return KMeans(k, n_init=1, random_state=seed, **settings).fit(X).labels_


def _faiss_labels(X, k, seed, max_iter):
    import faiss

    every_point = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
    run = faiss.Kmeans(X.shape[1], k, niter=max_iter, seed=seed, **every_point)
    run.train(X)
    return run.assign(X)[1]


def _partitions(run, X, ks, seed, processes):
    """One task for each process, so that X is sent once. joblib keeps them for the next call."""
    X = np.ascontiguousarray(X, np.float32)

    def run_all(numbers):
        return [run(X, int(ks[i]), 1000 * seed + i) for i in numbers.tolist()]

    shares = np.array_split(np.arange(len(ks)), processes)
    parts = Parallel(processes)(map(delayed(run_all), shares))
    return np.column_stack([labels for part in parts for labels in part])


def coassociation(partitions, dense=False):
    """By the product of the membership matrix with itself, sparse or dense."""
    n, count = partitions.shape
    firsts = np.cumsum([0, *(partitions.max(axis=0) + 1)])
    columns = (partitions + firsts[:-1]).ravel()
    members = sparse.csr_array((np.ones(n * count, np.float32), columns, np.arange(n + 1) * count))
    if dense:
        members = members.toarray()
        return members @ members.T / count
    return (members @ members.T).toarray() / count


def tree(C, linkage="single"):
    return hierarchy.linkage(squareform(1 - C, checks=False), linkage)


def interact_explorer(linkage="single", processes=1):
    """The explorer's five panels by ``interact`` and pyplot. A new cut reuses the fit."""
    import ipywidgets
    import matplotlib.pyplot as plt
    from sklearn.datasets import make_circles
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    @lru_cache(1)
    def fit(noise):
        X, y = make_circles(600, noise=noise, random_state=0)
        partitions = sklearn_partitions(X, draw_ks(600, 0), 0, processes=processes)
        C = coassociation(partitions, dense=True)
        return X, y, partitions, C, tree(C, linkage)

    def show(noise, k):
        X, y, partitions, C, Z = fit(noise)
        labels, height = hierarchy.fcluster(Z, k, "maxclust"), Z[-k : len(Z) - k + 2, 2].mean()
        mosaic = [list("012hhhsss"), list("345hhhsss"), list("ddddddlll"), list("ddddddlll")]
        _, axes = plt.subplot_mosaic(mosaic, figsize=(11.5, 5.4), dpi=100)
        for i in range(6):
            axes[str(i)].scatter(*X.T, c=partitions[:, i], s=2, cmap="tab20")
            axes[str(i)].set_title(f"k = {partitions[:, i].max() + 1}")
            axes[str(i)].set_axis_off()
        drawn = hierarchy.dendrogram(Z, color_threshold=height, no_labels=True, ax=axes["d"])
        axes["d"].axhline(height, linestyle="--")
        axes["d"].set(title="Dendrogram", ylabel="1 − co-association")
        order = drawn["leaves"]
        plt.colorbar(axes["h"].imshow(C[np.ix_(order, order)], cmap="Blues"), ax=axes["h"])
        axes["h"].set(title="Co-association", xticks=[], yticks=[])
        scores = adjusted_rand_score(y, labels), normalized_mutual_info_score(y, labels)
        axes["s"].scatter(*X.T, c=labels, s=8, cmap="tab10")
        axes["s"].set(title="ARI {:.2f}, NMI {:.2f}".format(*scores), xlabel="x", ylabel="y")
        axes["l"].bar(range(2, 25), np.diff(Z[:, 2])[::-1][:23])
        axes["l"].set(title="Lifetimes", xlabel="k", ylabel="lifetime")
        plt.show()

    noise = ipywidgets.FloatSlider(0, min=0, max=0.3, step=0.002, description="Noise")
    ipywidgets.interact(show, noise=noise, k=ipywidgets.IntSlider(2, min=2, max=99))
