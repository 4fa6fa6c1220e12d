"""Scenarios from orbits. `ssa_wargame.envs` does not load this package, and play never needs it."""
