# As `response`, for a game that has no control by asset.
version: 1
learner: mmd
scenario: drill
opponent: {policy: doctrine, share: 1.0}
iterations: 300
evaluations: 0
threads: 2

games: 2048
exploration: 0.1
critic: action
gae_lambda: 0.95

magnet: 0.0
natural: 0.45
entropy: {start: 0.1, end: 0.001}
barrier: {start: 0.03, end: 0.0003}
averaging: 0.1
