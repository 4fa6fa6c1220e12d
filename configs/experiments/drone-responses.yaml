version: 1
study: responses
description: The scripted Blue beside the solver's, each against a Red that is trained against it.
scenarios: [tripwire, vanguard, stillwater]
presets: [none, light, heavy]
seed: 0
training: 200000
games: 10000
