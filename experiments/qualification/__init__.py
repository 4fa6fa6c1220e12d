"""Qualifying a model before a class: fitting its say, and measuring the result."""
