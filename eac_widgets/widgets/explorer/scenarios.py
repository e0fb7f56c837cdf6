"""Settings that each make one point about the method. Anything not named is at its default."""

from typing import Any

_CIRCLES = {"dataset": "circles", "recipe": "classic"}
SCENARIOS: dict[str, dict[str, Any]] = {
    "single link works": _CIRCLES | {"linkage": "single"},
    "average link fails": _CIRCLES | {"linkage": "average", "n_clusters": 2},
    "average link repaired": _CIRCLES
    | {"linkage": "average", "n_clusters": 2, "k_range": (40, 60)},
    "noise breaks single link": _CIRCLES
    | {"linkage": "single", "n_clusters": 2, "k_range": (24, 47), "factor": 0.5, "noise": 0.08},
    "no structure": {
        "dataset": "uniform",
        "recipe": "classic",
        "linkage": "single",
        "k_rule": "lifetime",
    },
}
