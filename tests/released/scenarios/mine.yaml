version: 1
extends: drill
name: mine
description: Less fuel, a likelier tracking pass, and an ally's radar.
blue:
  sentinels: [{}, {blind_turns: [2]}]
  radar: {passes: [1, 2]}
red: {fuel: 4}
comms: light
effects:
  refuel: null
  extra_pass: {base_rate: 72}
  allied_radar:
    side: blue
    summary: borrow an ally's radar
    cost: 1
    base_rate: 72
    cap: 1
    success: {kind: look, shadowing: 0.6, close: 0.2, false_alarm: 0}
    examples: [Ask an ally to sweep the shell]
