version: 1
description: The spread of outcomes in a matrix game, with the model in every seat.
scenarios: [debris]
agents: [llm]
games: 20
