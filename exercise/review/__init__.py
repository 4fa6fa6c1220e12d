"""A game looked back on: its story, and what each decision cost."""
