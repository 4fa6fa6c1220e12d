# The campaign's budgets, chances and payoffs. `scenario build` adds the SENTINELs, the radar passes
# and the costs of manoeuvres from the orbits. Every signed number is a payoff to Red.
version: 1
extends: capstone
turns: 12

blue:
  isr: 26
  burns: 4
  orders_per_turn: 2
  # Searches are dear, so Blue leans on the radar, and jamming it matters.
  optical: {cost: 3}
  radar: {cost: 1, shadowing: 0.95, close: 0.6, ecm_factor: 0.95, cover_factor: 0.15, payoff: 0.02}
  evade: {payoff: 0.2}
  # A wrong accusation costs about what Red could still score on turn 7. With less, Blue would end
  # the game on a guess. With more, Red would do best to bait one.
  accuse: {from_turn: 7, close: -6, shadowing: 6, elsewhere: 10}

red:
  fuel: 12

score: {close_to_target: 1, close_to_other: 0.2, shadowing_target: 0.15}
