# RLlib's PPO in self-play on the two-turn drill.
version: 1
learner: rllib-ppo
scenario: drill
iterations: 250
averaging: 0.02
