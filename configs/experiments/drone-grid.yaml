version: 1
description: Each counter-drone agent on each side, in each scenario and state of communications.
scenarios: [tripwire, vanguard, stillwater]
presets: [none, light, heavy]
agents: [doctrine, doctrine-cfr, random, cfr]
opponents: [doctrine-cfr]
seeds: [0]
games: 400

skip:
  - {agent: cfr, scenario: [vanguard, stillwater]} # too large to solve exactly
