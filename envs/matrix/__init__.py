"""Open matrix games: parties with their own aims, and moves made of an action and its reasons."""
