"""Many seeded matrix games between model players."""
