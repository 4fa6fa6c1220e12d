# RLlib's PPO in self-play on the full exercise.
version: 1
learner: rllib-ppo
scenario: capstone
iterations: 450
minibatch_size: 384
learning_rate: {start: 0.004, end: 0.00002}
entropy: {start: 0.4, end: 0.15}
evaluations: 3
averaging: 0.015
