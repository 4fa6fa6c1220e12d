# A few seconds of RLlib, to check an installation. The policy it makes is weak.
version: 1
learner: rllib-ppo
scenario: drill
iterations: 3
games: 256
minibatch_size: 128
league: {share: 0.5, size: 2, every: 1}
