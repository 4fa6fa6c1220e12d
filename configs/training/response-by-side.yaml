# A response in each seat to one policy, in a game that has no control by asset. `exploit POLICY`
# trains this, with its own opponent and scenario. A best response need not mix, so entropy ends low.
version: 1
learner: rllib-ppo
scenario: drill
opponent: {policy: doctrine, share: 1.0}
iterations: 100
evaluations: 0
entropy: {start: 0.1, end: 0.0}
