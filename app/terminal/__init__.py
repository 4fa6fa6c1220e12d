"""The terminal: what is drawn there, and the seats that are played from it."""
