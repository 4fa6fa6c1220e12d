"""`ssa-wargame run`: a grid of games, played from a config into a folder."""
