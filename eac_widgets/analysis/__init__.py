"""Questions about a clustering: why it failed, how it compares, how far to trust it."""
