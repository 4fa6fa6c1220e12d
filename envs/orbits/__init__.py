"""Orbital physics, and readers of elements and stations. Only `build` and `recipe` know a game.

`ssa_wargame.envs` does not load this package, and play never needs it.
"""
