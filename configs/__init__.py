"""Data shipped with the game: scenarios, settings, prompts and experiments."""
