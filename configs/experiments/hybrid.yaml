version: 1
description: What words do to the game. It asks the real adjudicator.
scenarios: [capstone]
agents: [cfr-nearest, mmd, doctrine, llm]
opponents: [cfr-nearest]
seeds: [0]
games: 1000

# The share of turns with an exception, for whoever speaks. The other's orders skip the adjudicator.
talk:
  none: {}
  speaks-0: {agent: 0}
  speaks-10: {agent: 0.1}
  speaks-30: {agent: 0.3}
  hears-0: {opponent: 0}
  hears-10: {opponent: 0.1}
  hears-30: {opponent: 0.3}
rulings: once
objections: false

# Exceptions lead the model's player to thousands of new prompts, which is hours on a CPU.
skip:
  - {agent: llm, talk: [speaks-10, speaks-30, hears-0, hears-10, hears-30]}
