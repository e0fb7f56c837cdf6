"""A recipe is a choice of defaults and stages for the pipeline. Start at ``planning``."""
