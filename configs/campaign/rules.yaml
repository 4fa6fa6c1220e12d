# The campaign's budgets, chances and payoffs. `scenario build` replaces the tables and the costs
# of manoeuvres with those of the orbits. Every signed number is a payoff to Red.
version: 1
extends: capstone
name: campaign
description: Twelve turns, six SENTINELs, two radars and a team of three Red vehicles.
turns: 12

blue:
  isr: 24
  burns: 3
  orders_per_turn: 2
  sentinels:
    - blind_turns: [3, 6, 9, 12]
    - blind_turns: [2, 5, 8, 11]
    - blind_turns: [1, 4, 7, 10]
    - blind_turns: [3, 6, 9, 12]
    - blind_turns: [2, 5, 8, 11]
    - blind_turns: [1, 4, 7, 10]
  optical: {cost: 3}
  radar:
    cost: 1
    passes: null
    stations:
      - name: North
        passes: {2: [1, 2, 3], 3: [4, 5, 6], 5: [1, 2, 3], 6: [3, 4, 5, 6], 9: [1, 2, 3], 11: [4, 5, 6]}
      - name: South
        passes: {2: [3, 4], 4: [1, 2, 5, 6], 6: [1, 6], 8: [2, 3, 4, 5], 10: [1, 4, 5, 6], 12: [1, 2, 3]}
    shadowing: 0.9
    close: 0.7
    ecm_factor: 0.8
    cover_factor: 0.1
  evade: {from_turn: 2, payoff: 0.3}
  accuse: {from_turn: 3, close: -4, shadowing: 4, elsewhere: 7}

red:
  fuel: 14
  vehicles: [NOMAD-7, NOMAD-8, NOMAD-9]

score: {close_to_target: 1, close_to_other: 0.2, shadowing_target: 0.15}
