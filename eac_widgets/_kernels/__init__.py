"""The numba code, behind functions that say what they compute."""
