version: 1
name: small
description: ''
turns: 1
blue:
  isr: 10
  burns: 1
  orders_per_turn: 1
  sentinels:
  - blind_turns: []
  optical: {cost: 2, contact: 0.9, false_alarm: 0.05, payoff: 0.05}
  radar:
    cost: 2
    stations: []
    passes: [2, 4, 6]
    shadowing: 0.8
    close: 0.35
    ecm_factor: 0.7
    payoff: 0.05
  evade: {from_turn: 2, payoff: 0.3}
  accuse: {from_turn: 2, close: -2.0, shadowing: 0.5, elsewhere: 2.0}
red:
  fuel: 8
  vehicles: [NOMAD-7]
  shadow: {cost: 1}
  close: {cost: 2}
  withdraw: {cost: 1}
  ecm: {payoff: -0.05}
score: {close_to_target: 1.0, close_to_other: 0.3, shadowing_target: 0.15}
effects: {}
cards: {}
comms: {loss: 0.0}
