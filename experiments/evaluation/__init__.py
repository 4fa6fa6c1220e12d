"""Scoring policies: exactly, or from played games."""
