"""A staff that advises a seat: its framework, its brief, its gates and its seams."""
