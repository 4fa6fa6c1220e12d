"""The counter-drone game in an exercise: its pages, its proposals and its review."""
