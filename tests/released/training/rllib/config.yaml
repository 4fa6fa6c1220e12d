version: 1
learner: rllib-ppo
scenario: scenario.yaml
seed: 0
iterations: 4
evaluations: 2
checkpoint_seconds: 0.0
games: 128
minibatch_size: 256
epochs: 1
hidden_layers: [2]
learning_rate: {start: 0.005, end: 2e-05}
entropy: {start: 0.5, end: 0.18}
clip: 0.2
gae_lambda: 0.5
averaging: 1.0
league: {share: 0.5, size: 1, every: 1}
opponent: null
address: null
workers: null
