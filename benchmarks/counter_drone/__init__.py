"""Benchmarks of the counter-drone game."""
