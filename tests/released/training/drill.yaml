version: 1
learner: mmd
scenario: drill
seed: 1
iterations: 6
evaluations: 2
games: 256
hidden_layers: [2]
critic_layers: [2]
precision: float32
device: cpu
exceptions: {games: 8, chance: 0.15}
