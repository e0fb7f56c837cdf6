"""The parts that dashboards are made of."""
