"""The study of the counter-drone game's solvers."""
