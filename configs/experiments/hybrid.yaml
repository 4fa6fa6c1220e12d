version: 1
description: What a talker who chooses its exceptions wins. It asks the real adjudicator.
scenarios: [capstone]
agents: [mmd-talker, mmd]
opponents: [cfr-nearest, doctrine, mmd, mmd-wary]
seeds: [0]
games: 4000

talk:
  none: {}
  chosen: {agent: chosen} # its own exceptions, in words; its orders skip the adjudicator
  spoken: {agent: 0} # its orders in words too, and a misread one is played
  random: {agent: 0.1} # as a control, a random exception in that share of turns
rulings: once
objections: true

skip:
  - {agent: mmd, talk: [chosen, spoken]}
  - {agent: mmd-talker, talk: random}
  - {talk: [spoken, random], opponent: [doctrine, mmd, mmd-wary]}
  - {agent: mmd, opponent: [doctrine, mmd, mmd-wary]}
