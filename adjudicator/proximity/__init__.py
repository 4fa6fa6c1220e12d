"""Reading the proximity game's names, ranges and claims, and the encoder that is tuned to them."""
