"""How far to trust a clustering and its k."""
