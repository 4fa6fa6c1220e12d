"""From a player's text to an order, or to a plan for an exception."""
