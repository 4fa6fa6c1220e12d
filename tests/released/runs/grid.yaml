version: 1
description: A network and the script against the equilibrium.
scenarios: [drill]
agents: [doctrine, ../policies/drill.safetensors]
opponents: [cfr]
sides: [red]
games: 4
