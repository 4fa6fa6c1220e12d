"""A game with seats, an umpire and a record."""
