"""What an exception is worth against the equilibrium, and making a card of one."""
