"""The dashboards, and the parts that they are made of."""
