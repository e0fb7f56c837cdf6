"""Hierarchical clustering of data: AGNES, DIANA, and their steps."""
