"""Turns plain English into orders and rulings."""
