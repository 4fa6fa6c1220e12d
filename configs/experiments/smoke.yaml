version: 1
description: A check of the installation, in seconds and with no model.
scenarios: [drill]
presets: [none, heavy]
agents: [random, doctrine, cfr]
opponents: [cfr]
seeds: [0, 1]
games: 100
