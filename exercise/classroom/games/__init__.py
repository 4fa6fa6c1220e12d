"""One game in a class, and what its players and its umpire may do to it."""
