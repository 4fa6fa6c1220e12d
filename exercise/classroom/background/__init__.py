"""Slow work, done away from the requests: the model, the solver and the agents."""
