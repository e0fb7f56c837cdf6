"""Small helpers that every layer shares: types, checks, scores and wording."""
