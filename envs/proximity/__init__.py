"""The proximity game: Blue's SENTINEL satellites try to catch Red's NOMAD-7 as it sneaks close."""
