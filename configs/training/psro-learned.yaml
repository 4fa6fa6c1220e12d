# PSRO whose best responses are trained by the torch PPO.
version: 1
learner: psro
scenario: skirmish
iterations: 30
weights: nash
learned_responses:
  iterations: 60
  games: 1024
  hidden_layers: [64, 64]
  learning_rate: {start: 0.02, end: 0.005}
  # From a low start, Blue settles on never accusing.
  entropy: {start: 0.4, end: 0.0}
  averaging: 1.0
