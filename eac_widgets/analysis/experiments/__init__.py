"""Several clusterers, repeated and swept."""
