version: 1
learner: mappo
scenario: scenario.yaml
seed: 0
iterations: 4
evaluations: 2
checkpoint_seconds: 0.0
games: 128
minibatch_size: 512
epochs: 1
hidden_layers: [2]
learning_rate: {start: 0.003, end: 0.0003}
entropy: {start: 0.03, end: 0.002}
clip: 0.2
gae_lambda: 0.7
averaging: 1.0
league: null
opponent: null
address: null
workers: null
side: both
sees: local
