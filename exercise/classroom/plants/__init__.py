"""Errors planted in drafts and advice, to see whether people catch them."""
