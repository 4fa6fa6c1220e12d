version: 1
study: convergence
description: Exploitability against time, and the time to a target at 3, 10 and 30 effectors.
scenarios: [tripwire, vanguard, stillwater]
seed: 0
iterations: {tripwire: 5000000, vanguard: 300000, stillwater: 300000}
training: 100000
games: 10000
target: 0.1 # for each drone of the raid, since the stakes grow with it
