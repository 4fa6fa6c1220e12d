# RLlib's PPO with a quarter of its games against past copies of itself.
version: 1
learner: rllib-ppo
scenario: skirmish
iterations: 500
league: {share: 0.25, size: 16, every: 10}
