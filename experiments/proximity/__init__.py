"""What the experiments know of the proximity game."""
