"""The proximity game at the table: its several assets, its pictures and its review."""
