"""The lessons: as notebooks to work in, and as pages that need no Python."""
