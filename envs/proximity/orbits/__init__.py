"""What orbits mean for this game: its windows, its costs and their pictures."""
