"""The exact solver, and what is built on it. Playing a solved policy does not load numba."""
