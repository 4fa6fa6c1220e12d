"""Evaluation, plots and benchmarks."""
