"""The plots of a diagnosis."""
