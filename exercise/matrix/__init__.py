"""A matrix game's seats, pages and review."""
