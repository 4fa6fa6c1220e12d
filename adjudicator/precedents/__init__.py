"""Earlier rulings: their file, and finding the one that governs a move."""
