"""Built-in data sets and users' tables."""
