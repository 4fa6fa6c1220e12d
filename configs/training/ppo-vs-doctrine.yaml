# RLlib's PPO learns to beat doctrine, in both seats. The result is itself easy to exploit.
version: 1
learner: rllib-ppo
scenario: skirmish
iterations: 60
opponent: {policy: doctrine, share: 1.0}
entropy: {start: 0.3, end: 0.0}
