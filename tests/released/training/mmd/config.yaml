version: 1
learner: mmd
scenario: scenario.yaml
seed: 0
iterations: 4
evaluations: 2
checkpoint_seconds: 0.0
games: 256
exceptions: null
epochs: 1
minibatches: 1
hidden_layers: [2]
critic: view
critic_layers: [2]
learning_rate: {start: 0.012, end: 0.002}
entropy: {start: 0.08, end: 0.014}
barrier: {start: 0.03, end: 0.0007}
decay: geometric
momentum: 0.3
clip: 0.2
gae_lambda: 0.5
visit_power: 0.9
averaging: 0.0
device: cpu
precision: float32
threads: 1
proximal: 0.05
magnet: 0.6
magnet_rate: 0.04
natural: 0.6
