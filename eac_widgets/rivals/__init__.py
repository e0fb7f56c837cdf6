"""The other ways to combine partitions, each from a hypergraph of clusters to k labels."""
