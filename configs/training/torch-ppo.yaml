# The torch PPO in self-play. Without a magnet it needs more entropy than `mmd`.
version: 1
learner: ppo
scenario: capstone
iterations: 1500
evaluations: 5
games: 8192
minibatches: 1
learning_rate: {start: 0.01, end: 0.001}
entropy: {start: 0.2, end: 0.04}
barrier: {start: 0.03, end: 0.002}
decay: geometric
momentum: 0.3
gae_lambda: 0.5
visit_power: 0.9
averaging: 0.0
