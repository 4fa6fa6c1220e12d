# PSRO with exact best responses: the double oracle algorithm.
version: 1
learner: psro
scenario: skirmish
iterations: 100
weights: nash
