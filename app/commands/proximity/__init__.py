"""The commands that only the proximity game has."""
