# Makes the shipped force `mmd`.
version: 1
learner: mmd
scenario: capstone
seed: 0
iterations: 4000
evaluations: 8
exceptions: {games: 48, chance: 0.15, after: 0.88}
