# A response in each seat to one policy. `exploit POLICY` trains this, with its own opponent and
# scenario. Each asset is shown the whole side's past, since a stronger response is a tighter bound.
version: 1
learner: mappo
scenario: campaign
sees: side
opponent: {policy: doctrine, share: 1.0}
iterations: 100
