# Makes the shipped force `mmd`.
version: 1
learner: mmd
scenario: capstone
seed: 0
iterations: 3000
evaluations: 4
threads: 2

games: 6144
exploration: 0.08
hidden_layers: [192, 192]
critic: action
gae_lambda: 0.9
visit_power: 0.6

learning_rate: {start: 0.012, end: 0.002}
entropy: {start: 0.02, end: 0.001}
barrier: {start: 0.02, end: 0.0025}
rare: 0.003
magnet: 0.3
natural: 0.45

exceptions: {games: 24, chance: 0.15, after: 0.8}
