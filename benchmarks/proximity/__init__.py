"""The benchmarks that only the proximity game has."""
