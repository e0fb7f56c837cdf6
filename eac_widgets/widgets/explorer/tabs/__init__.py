"""The explorer's own tabs."""
