"""Tree builders for any source of distances. Start at ``trees``."""
