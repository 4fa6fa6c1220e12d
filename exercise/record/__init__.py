"""A game's record: the file, and what its entries add up to."""
