"""Lloyd's k-means, many runs to a call. Start at ``runs``."""
