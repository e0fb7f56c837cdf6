"""The ways to combine partitions, and the ensemble that they combine."""
