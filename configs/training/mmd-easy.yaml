# Makes the shipped force `mmd-easy`. The entropy stays high, so it errs, but not predictably.
version: 1
learner: mmd
scenario: capstone
seed: 0
iterations: 500
evaluations: 5
games: 4096
hidden_layers: [64, 64]
entropy: {start: 0.45, end: 0.45}
exceptions: {games: 32, chance: 0.15, after: 0.7}
