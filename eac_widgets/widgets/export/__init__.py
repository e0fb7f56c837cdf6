"""The ways out of a dashboard: downloads and scripts."""
