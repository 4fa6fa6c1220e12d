# RLlib's PPO with a quarter of its games against past copies of itself.
version: 1
learner: rllib-ppo
scenario: skirmish
iterations: 400
entropy: {start: 0.4, end: 0.15}
league: {share: 0.25, size: 16, every: 10}
averaging: 0.01
