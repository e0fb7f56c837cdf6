"""Co-association as counts or as lists of members."""
