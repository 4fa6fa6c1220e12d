"""Weighing an exception: whether each reason is so, and whether it bears on the act."""
