"""The tabs on the ensemble itself, and on the other ways to combine it."""
