"""Speed, memory and accuracy, measured beside peers. Run each as ``python -m benchmarks.NAME``."""
