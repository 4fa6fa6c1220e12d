"""Reading the counter-drone game's moves in English."""
