"""What the controls call the distances between points."""

METRIC_LABELS = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "cosine": "cosine",
    "correlation": "correlation",
    "spearman": "Spearman",
}
