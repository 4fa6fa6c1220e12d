"""Closed questions, and the small models and the language model that vote on them."""
