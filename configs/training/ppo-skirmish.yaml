# RLlib's PPO in self-play on the three-turn skirmish. Copy this file to change it.
version: 1
learner: rllib-ppo
scenario: skirmish # a name, or a path from this file's folder
seed: 0

iterations: 400
games: 512
minibatch_size: 256
epochs: 1
hidden_layers: [64, 64]

learning_rate: {start: 0.005, end: 0.00002}
# With less entropy the sides chase each other in circles, or Blue settles on never accusing.
entropy: {start: 0.4, end: 0.15}
clip: 0.2
gae_lambda: 0.5
# Self-play circles the equilibrium, so a running average of the weights is exported.
averaging: 0.01
